#include "knnlab/core/evaluate/significance.h"
#include "sweep.h"

#include <stdlib.h>
#include <string.h>

const Factor *sweep_axis(const Design *design)
{
    for (size_t f = 0; f < design->factor_count; f++)
        if (design->factors[f].setting->type->list == LIST_OF_NUMBERS &&
            design->factors[f].values.count > 1)
            return &design->factors[f];
    return NULL;
}

const Entry *sweep_entry(const Design *design, const Factor *axis, size_t series, size_t step)
{
    size_t faster = series % axis->stride, slower = series / axis->stride;
    return &design->entries[faster + axis->stride * (step + axis->values.count * slower)];
}

static Axis score_axis(const Design *design)
{
    const ScoreInfo *info = score_info(design->entries->experiment->score);
    for (size_t i = 1; i < design->count; i++)
        if (design->entries[i].experiment->score != design->entries->experiment->score)
            return (Axis){.label = "score"};
    return (Axis){.label = info->title, .percent = info->percent};
}

// One standard error either way, where there are folds to take it from.
static Interval spread_of(const Entry *entry)
{
    double score = entry_score(entry),
           error = evaluation_standard_error(entry->evaluation, entry->outcome);
    bool capped = !score_info(entry->experiment->score)->lower_is_better;
    return (Interval){score - error, capped && score + error > 1 ? 1 : score + error};
}

// A size such as "30%" stands at 30, and `radius off` nowhere.
static double value_at(const Factor *axis, size_t step)
{
    char *end;
    double value = strtod(axis->values.items[step], &end);
    return end == axis->values.items[step] ? NAN : value;
}

// A list such as 1,10,100,1000 would huddle at one end of a true scale, so it is spaced evenly.
static bool is_spaced_evenly(const Factor *axis)
{
    enum { MOST_NAMES = 16, UNEVEN = 9 };
    size_t last = axis->values.count - 1;
    return last >= 2 && last < MOST_NAMES &&
           fabs(value_at(axis, last) - value_at(axis, last - 1)) >=
               UNEVEN * fabs(value_at(axis, 1) - value_at(axis, 0));
}

static double axis_position(const Factor *axis, size_t step)
{
    return is_spaced_evenly(axis) ? (double)step : value_at(axis, step);
}

static Series line_series(Call *call, const Design *design, const Factor *axis, size_t series)
{
    Arena *arena = &call->result->arena;
    size_t count = axis->values.count;
    double *x = ARENA_NEW(arena, double, 4 * count), *y = x + count, *low = y + count;
    double *high = low + count;
    for (size_t step = 0; step < count; step++) {
        const Entry *entry = sweep_entry(design, axis, series, step);
        x[step] = axis_position(axis, step);
        y[step] = entry_score(entry);
        low[step] = spread_of(entry).low;
        high[step] = spread_of(entry).high;
    }
    const Entry *first = sweep_entry(design, axis, series, 0);
    const char *label = design_label(call, design, first, axis);
    bool has_spread = first->evaluation->fold_count > 1;
    return (Series){.name = *label ? arena_format(arena, "%s", label) : NULL,
                    .kind = SERIES_LINE,
                    .style = series,
                    .count = count,
                    .x = x,
                    .y = y,
                    .low = has_spread ? low : NULL,
                    .high = has_spread ? high : NULL};
}

Plot *sweep_plot(Call *call, const Design *design, const Entry *best)
{
    Arena *arena = &call->result->arena;
    const Factor *axis = sweep_axis(design);
    if (!axis) {
        const Entry **entries = ARENA_NEW(call->arena, const Entry *, design->count);
        for (size_t i = 0; i < design->count; i++)
            entries[i] = &design->entries[i];
        return sweep_dot_plot(call, design, entries, design->count);
    }
    Plot *plot = result_plot(call->result);
    const Setting *setting = axis->setting;
    plot->y = score_axis(design);
    plot->x = (Axis){.label = arena_format(arena, "%s%s", setting->name,
                                           strchr(axis->values.items[0], '%') ? " (%)" : ""),
                     .whole = setting->type == &type_count};
    for (size_t step = 0; step < axis->values.count && is_spaced_evenly(axis); step++)
        strings_format(&plot->x.names, arena, "%s", axis->values.items[step]);
    if (design->entries[design->count - 1].evaluation->fold_count > 1)
        plot->y.label = arena_format(arena, "%s +/- standard error", plot->y.label);
    plot->data_name = arena_format(arena, "%s", call->table->name);
    plot->title = arena_format(arena, "%s against %s", score_axis(design).label, setting->name);
    for (size_t series = 0; series < design->count / axis->values.count; series++)
        ARENA_PUSH(arena, plot->series, plot->series_count,
                   line_series(call, design, axis, series));
    if (best) {
        double x = axis_position(axis, factor_index(axis, (size_t)(best - design->entries)));
        ARENA_PUSH(arena, plot->marks, plot->mark_count,
                   (Mark){MARK_BEST, x, entry_score(best), .name = "best"});
    }
    return plot;
}

Plot *sweep_dot_plot(Call *call, const Design *design, const Entry *const *entries, size_t count)
{
    Arena *arena = &call->result->arena;
    Plot *plot = result_plot(call->result);
    double *x = ARENA_NEW(arena, double, 4 * count), *y = x + count, *low = y + count;
    double *high = low + count;
    const char *meaning = NULL;
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = entries[i];
        const char *label = design_label(call, design, entry, NULL);
        strings_format(&plot->y.names, arena, "%s", *label ? label : call->table->name);
        x[i] = entry_score(entry);
        y[i] = (double)i;
        bool wilson = entry->experiment->score == SCORE_ACCURACY;
        Interval interval =
            wilson ? significance_wilson(x[i], entry->evaluation->distinct_rows) : spread_of(entry);
        low[i] = interval.low;
        high[i] = interval.high;
        if (!isnan(interval.low))
            meaning = wilson ? "95% interval" : "one standard error";
    }
    plot->x = score_axis(design);
    plot->data_name = arena_format(arena, "%s", call->table->name);
    plot->title = arena_format(arena, "%s of each setting", plot->x.label);
    if (meaning)
        plot->x.label = arena_format(arena, "%s, with %s", plot->x.label, meaning);
    ARENA_PUSH(
        arena, plot->series, plot->series_count,
        (Series){NULL, SERIES_POINTS, 0, count, x, y, meaning ? low : NULL, meaning ? high : NULL});
    return plot;
}
