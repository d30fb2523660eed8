// Arguments that name a row or give the values of one.
#ifndef KNNLAB_COMMANDS_COMMON_ARGUMENTS_H
#define KNNLAB_COMMANDS_COMMON_ARGUMENTS_H

#include "knnlab/shell/command.h"

// The values in these words, each of which may be a comma list, in brackets or not.
Strings arguments_values(const Word *words, size_t count, Arena *arena);
// What to say if an argument such as 170,5 may be meant as one number; else NULL.
const char *arguments_comma_advice(const Call *call);
// A one-row table from one value for each feature.
const Table *arguments_query(Call *call, Columns features, Strings values);
// The table's row that this word numbers, in the data or in its test file.
bool arguments_row(Call *call, const Word *word, bool in_test_file, size_t *row);

#endif
