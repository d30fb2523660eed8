// A column of dates holds days since 1970. People get to see the dates.
#ifndef KNNLAB_COMMANDS_COMMON_DATES_H
#define KNNLAB_COMMANDS_COMMON_DATES_H

#include "knnlab/data/table/table.h"
#include "knnlab/report/result.h"

// A number in the column's units, for a sentence: a date, or else the number in brief.
NumberText dated_text(const Column *column, double number);
// Likewise for a listing. In any other column, and if it is missing, the value stays as it is.
Value dated_value(const Column *column, Value value, Arena *arena);

#endif
