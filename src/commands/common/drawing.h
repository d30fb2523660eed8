// Building a plot in a result. What a plot points to must last as long as the result.
#ifndef KNNLAB_COMMANDS_COMMON_DRAWING_H
#define KNNLAB_COMMANDS_COMMON_DRAWING_H

#include "knnlab/shell/command.h"

// A new plot in the result, with this title and the name of the data.
Plot *plot_begin(Call *call, const char *format, ...) PRINTF_LIKE(2);
void plot_add_series(Call *call, Plot *plot, Series series); // copies its name
void plot_add_mark(Call *call, Plot *plot, Mark mark);
// Zeroed room that lasts as long as the result; NULL and an error if there is none.
double *plot_numbers(Call *call, size_t count);

#endif
