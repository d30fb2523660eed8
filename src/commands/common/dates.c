#include "dates.h"

#include "knnlab/data/table/date.h"

#include <math.h>

NumberText dated_text(const Column *column, double number)
{
    return column->date_format ? date_text(number) : number_brief(number);
}

Value dated_value(const Column *column, Value value, Arena *arena)
{
    if (!column->date_format || value.kind != VALUE_NUMBER || isnan(value.number))
        return value;
    return TEXT(arena_format(arena, "%s", date_text(value.number).text));
}
