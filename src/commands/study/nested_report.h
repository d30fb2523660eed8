// What `tune` and `select` both say about their split and their final test.
#ifndef KNNLAB_COMMANDS_STUDY_NESTED_REPORT_H
#define KNNLAB_COMMANDS_STUDY_NESTED_REPORT_H

#include "knnlab/core/study/nested.h"
#include "knnlab/shell/command.h"

const char *nested_split_text(const NestedSplit *nested, const Evaluation *test, Arena *arena);
// Writes the line, the fields and the notes for the test of the chosen settings.
bool nested_show_test(Call *call, const NestedSplit *nested, const Settings *chosen,
                      double cv_score, const Evaluation *test);

#endif
