#include "drawing.h"

#include <string.h>

Plot *plot_begin(Call *call, const char *format, ...)
{
    Plot *begun = result_plot(call->result);
    va_list arguments;
    va_start(arguments, format);
    begun->data_name = arena_format(&call->result->arena, "%s", call->table->name);
    begun->title = arena_vformat(&call->result->arena, format, arguments);
    va_end(arguments);
    field_text(call->result->fields, "title",
               arena_format(call->arena, "%s: %s", begun->data_name, begun->title));
    return begun;
}

void plot_add_series(Call *call, Plot *plot, Series series)
{
    Arena *arena = &call->result->arena;
    if (series.name)
        series.name = arena_copy(arena, series.name, strlen(series.name));
    ARENA_PUSH(arena, plot->series, plot->series_count, series);
}

void plot_add_mark(Call *call, Plot *plot, Mark mark)
{
    ARENA_PUSH(&call->result->arena, plot->marks, plot->mark_count, mark);
}

double *plot_numbers(Call *call, size_t count)
{
    return ARENA_TRY(&call->result->arena, double, count, call->error);
}
