// Differences are taken between halves, so that a range as wide as a double's does not overflow.
#include "ruler.h"

#include "knnlab/report/canvas.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

enum { MOST_TICKS = 500 };

static double half_span(const Ruler *ruler)
{
    return ruler->high / 2 - ruler->low / 2;
}

double ruler_place(const Ruler *ruler, double value)
{
    return (value / 2 - ruler->low / 2) / half_span(ruler);
}

double ruler_value(const Ruler *ruler, double place)
{
    return ruler->low * (1 - place) + ruler->high * place;
}

double ruler_round_step(double size)
{
    double power = pow(10, floor(log10(size))), digit = size / power - 1e-9;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

bool series_has_markers(const Series *series)
{
    return series->kind == SERIES_POINTS || series->kind == SERIES_LINE;
}

bool series_is_bare_line(const Series *series)
{
    return !series_has_markers(series) && series->kind != SERIES_BARS;
}

bool plot_has_bars(const Plot *plot)
{
    return plot->series_count && plot->series[0].kind == SERIES_BARS;
}

bool plot_lies_flat(const Plot *plot)
{
    return plot->y.names.count > 0 && !plot->crowd;
}

double plot_spacing(const Plot *plot)
{
    double least = INFINITY;
    for (size_t s = 0; s < plot->series_count; s++) {
        const Series *series = &plot->series[s];
        const double *along = plot_lies_flat(plot) ? series->y : series->x;
        for (size_t i = 1; i < series->count; i++)
            if (along[i] != along[i - 1])
                least = fmin(least, fabs(along[i] - along[i - 1]));
    }
    return isfinite(least) ? least : 1;
}

static void include(Ruler *ruler, const double *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++) {
        if (isfinite(values[i])) {
            ruler->low = MIN(ruler->low, values[i]);
            ruler->high = MAX(ruler->high, values[i]);
        }
    }
}

static void include_series(Ruler *ruler, const Plot *plot, const Series *series, Direction along)
{
    const double *values = along == ALONG_X ? series->x : series->y;
    include(ruler, values, series->count);
    if ((along == ALONG_X) == plot_lies_flat(plot)) {
        include(ruler, series->low, series->count);
        include(ruler, series->high, series->count);
        include(ruler, &(double){0}, series->kind == SERIES_BARS);
    } else if (series->kind == SERIES_BARS && series->count) {
        double half = plot_spacing(plot) / 2;
        include(ruler, (double[]){values[0] - half, values[series->count - 1] + half}, 2);
    }
}

// A single value gets some room around it.
static Ruler opened(Ruler ruler, const Axis *axis)
{
    if (ruler.low > ruler.high)
        return (Ruler){0, 1, 1};
    double size = fmax(fabs(ruler.low), fabs(ruler.high));
    if (half_span(&ruler) > fmax(size * 1e-14, 1e-300))
        return ruler;
    double room = axis->percent ? 0.01 : axis->whole || size < 1e-290 ? 1 : size / 10;
    double top = axis->percent && ruler.high <= 1 ? 1 : DBL_MAX;
    return (Ruler){fmax(ruler.low - room, -DBL_MAX), fmin(ruler.high + room, top), 1};
}

bool axis_follows_data(const Axis *axis)
{
    return !axis->names.count && axis->low == axis->high;
}

Ruler ruler_of_plot(const Plot *plot, Direction direction)
{
    const Axis *axis = direction == ALONG_X ? &plot->x : &plot->y;
    double end = (double)axis->names.count - 0.5;
    if (axis->names.count)
        return direction == ALONG_X ? (Ruler){-0.5, end, 1} : (Ruler){end, -0.5, 1};
    if (!axis_follows_data(axis))
        return opened((Ruler){axis->low, axis->high, 1}, axis);

    Ruler ruler = {INFINITY, -INFINITY, 1};
    for (size_t i = 0; i < plot->series_count; i++)
        include_series(&ruler, plot, &plot->series[i], direction);
    for (size_t i = 0; i < plot->mark_count; i++)
        include(&ruler, direction == ALONG_X ? &plot->marks[i].x : &plot->marks[i].y, 1);
    return opened(ruler, axis);
}

Ruler ruler_of_shading(const Shading *shading)
{
    Ruler ruler = {shading->amount.low, shading->amount.high, 1};
    if (axis_follows_data(&shading->amount)) {
        ruler = (Ruler){INFINITY, -INFINITY, 1};
        include(&ruler, shading->raster.values, shading->raster.rows * shading->raster.columns);
    }
    return opened(ruler, &shading->amount);
}

void ruler_widen(Ruler *ruler, double fraction)
{
    double room = half_span(ruler) * (2 * fraction);
    ruler->low = fmax(ruler->low - room, -DBL_MAX);
    ruler->high = fmin(ruler->high + room, DBL_MAX);
}

void ruler_keep_aspect(const Plot *plot, Ruler *x, Ruler *y, double shape)
{
    if (!(plot->aspect > 0) || plot->x.names.count || plot->y.names.count)
        return;
    double stretch = half_span(y) / half_span(x) * plot->aspect * shape;
    if (stretch > 1)
        ruler_widen(x, (stretch - 1) / 2);
    else
        ruler_widen(y, (1 / stretch - 1) / 2);
}

void ruler_divide(Ruler *ruler, const Axis *axis, double ticks)
{
    ruler->step = ruler_round_step(fmin(1e308, fabs(half_span(ruler)) / fmax(ticks, 1) * 2));
    if (axis->whole || axis->names.count)
        ruler->step = fmax(ruler->step, 1);
}

static const char *tick_label(const Ruler *ruler, const Axis *axis, double value, Arena *arena)
{
    if (axis->names.count)
        return axis->names.items[(size_t)value];
    double unit = axis->percent ? 100 : 1;
    double size = fmax(fabs(ruler->low), fabs(ruler->high)) * unit;
    double last_digit = floor(log10(ruler->step) + log10(unit) + 1e-9);
    if (last_digit < -6 || last_digit > 6 || size >= 1e15) {
        int digits = (int)fmax(1, fmin(17, floor(log10(size)) - last_digit + 1));
        return arena_format(arena, "%.*g", digits, value * unit + 0.0);
    }
    return arena_format(arena, "%.*f%s", (int)fmax(0, -last_digit), value * unit + 0.0,
                        axis->percent ? "%" : "");
}

Ticks ruler_ticks(const Ruler *ruler, const Axis *axis, Arena *arena)
{
    Ticks ticks = {0};
    double first = ceil(fmin(ruler->low, ruler->high) / ruler->step - 1e-9);
    double last = floor(fmax(ruler->low, ruler->high) / ruler->step + 1e-9);
    for (int i = 0; i < MOST_TICKS && first + i <= last; i++) {
        double value = (first + i) * ruler->step;
        if (axis->percent && value > 1 + 1e-9) // a share has no such value
            break;
        Tick tick = {value, tick_label(ruler, axis, value, arena)};
        ticks.width = MAX(ticks.width, glyphs_width(tick.label));
        ARENA_PUSH(arena, ticks.items, ticks.count, tick);
    }
    return ticks;
}

NumberText axis_amount(const Axis *axis, double value)
{
    NumberText amount = number_brief(value);
    if (axis->percent)
        snprintf(amount.text, sizeof amount.text, "%.1f%%", text_percent(value));
    return amount;
}

double raster_at(const Raster *raster, double across, double down)
{
    size_t column = MIN((size_t)(across * (double)raster->columns), raster->columns - 1);
    size_t row = MIN((size_t)(down * (double)raster->rows), raster->rows - 1);
    return raster->values[row * raster->columns + column];
}
