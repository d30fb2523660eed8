// The options for reading a file, which `load` and `predict from` share.
#ifndef KNNLAB_COMMANDS_DATA_READING_H
#define KNNLAB_COMMANDS_DATA_READING_H

#include "knnlab/data/load.h"
#include "knnlab/shell/command.h"

// clang-format off
#define READING_OPTIONS                                                                            \
    {"sep", "comma|semicolon|tab|space", "what separates the fields; or any one character"},       \
    {"header", "yes|no", "whether the first row names the columns"},                               \
    {"decimal", "point|comma", "the decimal mark"},                                                \
    {"encoding", "NAME", "for text that is not UTF-8, such as gb18030, cp932 or windows-1252"},             \
    {"sheet", "NAME", "which sheet of a workbook"},                                                \
    {"na", "WORDS", "missing values: WORD in any feature, COLUMN=WORD, or none"}
// clang-format on

bool reading_options(Call *call, LoadOptions *options);
// The path that this word names; NULL if it is "-" and the commands come from there.
const char *reading_path(Call *call, Word *word);
LoadReport reading_report(const Call *call);
void reading_notes(Call *call, const LoadReport *report);
void complete_data(const Call *call, Completions *completions); // bundled sets and paths

#endif
