// Differences are taken between halves, so that a range as wide as a double's does not overflow.
#include "axis.h"

#include "knnlab/base/range.h"
#include "knnlab/report/canvas.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

enum { MOST_TICKS = 500 };

static double half_span(const AxisRange *range)
{
    return range->high / 2 - range->low / 2;
}

double axis_range_place(const AxisRange *range, double value)
{
    return range_fraction((Range){range->low, range->high}, value);
}

double axis_range_value(const AxisRange *range, double place)
{
    return range_value((Range){range->low, range->high}, place);
}

double axis_round_step(double size)
{
    double power = pow(10, floor(log10(size))), digit = size / power - 1e-9;
    static const double DIGITS[] = {1, 2, 5};
    for (size_t i = 0; i < COUNT_OF(DIGITS); i++)
        if (digit <= DIGITS[i])
            return power * DIGITS[i];
    return power * 10;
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
    return plot->y.names.count > 0 && !plot->points_are_rows;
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

static void include(AxisRange *range, const double *values, size_t count)
{
    double low = range->low, high = range->high;
    for (size_t i = 0; values && i < count; i++) {
        if (values[i] < low && isfinite(values[i]))
            low = values[i];
        if (values[i] > high && isfinite(values[i]))
            high = values[i];
    }
    range->low = low;
    range->high = high;
}

static void include_series(AxisRange *range, const Plot *plot, const Series *series,
                           AxisDirection along)
{
    const double *values = along == ALONG_X ? series->x : series->y;
    include(range, values, series->count);
    if ((along == ALONG_X) == plot_lies_flat(plot)) {
        include(range, series->low, series->count);
        include(range, series->high, series->count);
        include(range, &(double){0}, series->kind == SERIES_BARS);
    } else if (series->kind == SERIES_BARS && series->count) {
        double half = plot_spacing(plot) / 2;
        include(range, (double[]){values[0] - half, values[series->count - 1] + half}, 2);
    }
}

// A single value gets some room around it.
static AxisRange with_room(AxisRange range, const Axis *axis)
{
    if (range.low > range.high)
        return (AxisRange){0, 1, 1};
    double size = fmax(fabs(range.low), fabs(range.high));
    if (half_span(&range) > fmax(size * 1e-14, 1e-300))
        return range;
    double room = axis->whole || size < 1e-290 ? 1 : size / 10;
    if (axis->percent)
        room = 0.01;
    double top = axis->percent && range.high <= 1 ? 1 : DBL_MAX;
    return (AxisRange){fmax(range.low - room, -DBL_MAX), fmin(range.high + room, top), 1};
}

// Whether the rows are counts or other amounts that are never negative along this axis. A query at
// 0 or below asks to see the other side.
static bool starts_at_zero(const Plot *plot, AxisDirection direction)
{
    if (!plot->points_are_rows)
        return false;
    for (size_t i = 0; i < plot->mark_count; i++) {
        const Mark *mark = &plot->marks[i];
        if (mark->kind == MARK_QUERY && (direction == ALONG_X ? mark->x : mark->y) <= 0)
            return false;
    }
    for (size_t s = 0; s < plot->series_count; s++) {
        const Series *series = &plot->series[s];
        const double *values = direction == ALONG_X ? series->x : series->y;
        for (size_t i = 0; i < series->count && series->kind != SERIES_OUTLINE; i++)
            if (values[i] < 0)
                return false;
    }
    return true;
}

bool axis_follows_data(const Axis *axis)
{
    return !axis->names.count && axis->low == axis->high;
}

AxisRange axis_range_of_plot(const Plot *plot, AxisDirection direction)
{
    const Axis *axis = direction == ALONG_X ? &plot->x : &plot->y;
    double end = (double)axis->names.count - 0.5;
    if (axis->names.count)
        return direction == ALONG_X ? (AxisRange){-0.5, end, 1} : (AxisRange){end, -0.5, 1};
    if (!axis_follows_data(axis))
        return with_room((AxisRange){axis->low, axis->high, 1}, axis);

    AxisRange range = {INFINITY, -INFINITY, 1};
    for (size_t i = 0; i < plot->series_count; i++)
        include_series(&range, plot, &plot->series[i], direction);
    for (size_t i = 0; i < plot->mark_count; i++)
        include(&range, direction == ALONG_X ? &plot->marks[i].x : &plot->marks[i].y, 1);
    include(&range, &axis->reach, axis->has_reach);
    if (range.low < 0 && starts_at_zero(plot, direction)) // the ball of a query reaches there
        range.low = 0;
    AxisRange roomy = with_room(range, axis);
    if (range.low >= 0 && !plot->points_are_rows) // a score of 0 may have nothing below it
        roomy.low = fmax(roomy.low, 0);
    return roomy;
}

AxisRange axis_range_of_shading(const Shading *shading)
{
    AxisRange range = {shading->amount.low, shading->amount.high, 1};
    if (axis_follows_data(&shading->amount)) {
        range = (AxisRange){INFINITY, -INFINITY, 1};
        include(&range, shading->raster.values, shading->raster.rows * shading->raster.columns);
    }
    return with_room(range, &shading->amount);
}

void axis_range_widen(AxisRange *range, double fraction)
{
    double room = half_span(range) * (2 * fraction);
    range->low = fmax(range->low - room, -DBL_MAX);
    range->high = fmin(range->high + room, DBL_MAX);
}

// Moves a range that has grown far below 0, where nothing can be, up to a small margin.
static void slide_to_zero(const Plot *plot, AxisDirection direction, AxisRange *range)
{
    double least = -0.08 * half_span(range);
    if (range->low >= least || !starts_at_zero(plot, direction))
        return;
    range->high = fmin(range->high + (least - range->low), DBL_MAX);
    range->low = least;
}

void axis_range_keep_aspect(const Plot *plot, AxisRange *x, AxisRange *y, double shape)
{
    if (!(plot->aspect > 0) || plot->x.names.count || plot->y.names.count)
        return;
    double stretch = half_span(y) / half_span(x) * plot->aspect * shape;
    if (stretch > 1)
        axis_range_widen(x, (stretch - 1) / 2);
    else
        axis_range_widen(y, (1 / stretch - 1) / 2);
    slide_to_zero(plot, ALONG_X, x);
    slide_to_zero(plot, ALONG_Y, y);
}

double plot_widest_shape(const Plot *plot)
{
    const double margin = 1.2;
    if (!(plot->aspect > 0) || !plot->points_are_rows || plot->is_panel)
        return INFINITY;
    AxisRange x = axis_range_of_plot(plot, ALONG_X), y = axis_range_of_plot(plot, ALONG_Y);
    for (size_t i = 0; i < plot->series_count; i++)
        if (plot->series[i].kind == SERIES_POINTS) // under a zoom, those outside the range too
            include(&x, plot->series[i].x, plot->series[i].count);
    return margin * fmax(1, half_span(&x) / half_span(&y) / plot->aspect);
}

void axis_range_divide(AxisRange *range, const Axis *axis, double ticks)
{
    range->step = axis_round_step(fmin(1e308, fabs(half_span(range)) / fmax(ticks, 1) * 2));
    if (axis->whole || axis->names.count)
        range->step = fmax(range->step, 1);
}

static const char *tick_label(const AxisRange *range, const Axis *axis, double value, Arena *arena)
{
    if (axis->names.count)
        return axis->names.items[(size_t)value];
    double unit = axis->percent ? 100 : 1;
    double size = fmax(fabs(range->low), fabs(range->high)) * unit;
    double last_digit = floor(log10(range->step) + log10(unit) + 1e-9);
    if (last_digit < -6 || last_digit > 6 || size >= 1e15) {
        int digits = (int)fmax(1, fmin(17, floor(log10(size)) - last_digit + 1));
        return arena_format(arena, "%.*g", digits, value * unit + 0.0);
    }
    return arena_format(arena, "%.*f%s", (int)fmax(0, -last_digit), value * unit + 0.0,
                        axis->percent ? "%" : "");
}

Ticks axis_range_ticks(const AxisRange *range, const Axis *axis, Arena *arena)
{
    Ticks ticks = {0};
    double first = ceil(fmin(range->low, range->high) / range->step - 1e-9);
    double last = floor(fmax(range->low, range->high) / range->step + 1e-9);
    for (int i = 0; i < MOST_TICKS && first + i <= last; i++) {
        double value = (first + i) * range->step;
        if (axis->percent && value > 1 + 1e-9) // a share has no such value
            break;
        Tick tick = {value, tick_label(range, axis, value, arena)};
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
