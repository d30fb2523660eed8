#include "sweep_plot.h"

#include "sweep_report.h"

#include <stdlib.h>
#include <string.h>

const SettingList *sweep_axis(const Sweep *sweep)
{
    const SettingList *handicap = sweep_handicap(sweep);
    if (handicap)
        return handicap;
    for (size_t i = 0; i < sweep->list_count; i++) {
        const SettingList *list = &sweep->lists[i];
        if (list->setting->type->list == LIST_OF_NUMBERS && list->count > 1)
            return list;
    }
    return NULL;
}

static Axis score_axis(const Sweep *sweep)
{
    const ScoreInfo *info = score_info(sweep->entries->experiment->score);
    for (size_t i = 1; i < sweep->count; i++)
        if (sweep->entries[i].experiment->score != sweep->entries->experiment->score)
            return (Axis){.label = "score"};
    return (Axis){.label = info->title, .percent = info->percent};
}

static Interval error_bar(const Entry *entry)
{
    return experiment_error_bar(entry->experiment, entry->evaluation, entry->outcome);
}

// A size such as "30%" stands at 30, and `radius off` nowhere.
static double value_at(const SettingList *axis, size_t step)
{
    char *end;
    double value = strtod(axis->values[step].text, &end);
    return end == axis->values[step].text ? NAN : value;
}

// A list such as 1,10,100,1000 would crowd at one end of a true scale, so it is spaced evenly.
static bool is_spaced_evenly(const SettingList *axis)
{
    enum { MOST_NAMES = 16, UNEVEN = 9 };
    size_t last = axis->count - 1;
    return last >= 2 && last < MOST_NAMES &&
           fabs(value_at(axis, last) - value_at(axis, last - 1)) >=
               UNEVEN * fabs(value_at(axis, 1) - value_at(axis, 0));
}

static double axis_position(const SettingList *axis, size_t step)
{
    return is_spaced_evenly(axis) ? (double)step : value_at(axis, step);
}

static Series line_series(Call *call, const Sweep *sweep, const SettingList *axis, size_t series)
{
    Arena *arena = &call->result->arena;
    size_t count = axis->count;
    double *x = ARENA_NEW(arena, double, 4 * count), *y = x + count, *low = y + count;
    double *high = low + count;
    for (size_t step = 0; step < count; step++) {
        const Entry *entry = sweep_series_entry(sweep, axis, series, step);
        x[step] = axis_position(axis, step);
        y[step] = entry_score(entry);
        low[step] = error_bar(entry).low;
        high[step] = error_bar(entry).high;
    }
    const Entry *first = sweep_series_entry(sweep, axis, series, 0);
    const char *label = entry_label(sweep, first, axis, call->arena);
    bool has_bars = first->evaluation->fold_count > 1;
    return (Series){.name = *label ? arena_format(arena, "%s", label) : NULL,
                    .kind = SERIES_LINE,
                    .style = series,
                    .count = count,
                    .x = x,
                    .y = y,
                    .low = has_bars ? low : NULL,
                    .high = has_bars ? high : NULL};
}

static const bool *find_worse(const Sweep *sweep, const Standings *standings,
                              const SettingList *axis, size_t series, Arena *arena)
{
    bool *worse = ARENA_NEW(arena, bool, axis->count);
    for (size_t step = 0; step < axis->count; step++)
        worse[step] = standings_is_worse(standings, sweep_series_entry(sweep, axis, series, step));
    return worse;
}

// The axis shows how far chance reaches from the best, so that a gap within it looks small.
static void show_reach_of_chance(Axis *axis, const Sweep *sweep, const Standings *standings)
{
    Score score = standings->best->experiment->score;
    const ScoreInfo *info = score_info(score);
    double widest = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        const Difference *difference = standings_difference(standings, &sweep->entries[i]);
        if (difference && difference->verdict != VERDICT_WORSE)
            widest = fmax(widest, info->lower_is_better ? difference->interval.high
                                                        : -difference->interval.low);
    }
    axis->has_reach = true;
    axis->reach = entry_score(standings->best) + (info->lower_is_better ? widest : -widest);
    if (score_is_bounded(score))
        axis->reach = fmax(info->least, fmin(1, axis->reach));
}

static void mark_standings(Plot *plot, const Sweep *sweep, const Standings *standings, Arena *arena)
{
    const SettingList *axis = sweep_axis(sweep);
    const Entry *best = standings->best;
    double x = axis_position(axis, sweep_position(sweep, axis, best));
    ARENA_PUSH(arena, plot->marks, plot->mark_count,
               (Mark){MARK_BEST, x, entry_score(best), .name = "best"});
    for (size_t series = 0; series < plot->series_count; series++)
        plot->series[series].faded = find_worse(sweep, standings, axis, series, arena);
    if (plot->series_count == 1 && !plot->series->name)
        plot->series->name = "could be best";
    if (standings->comparison.worse_count)
        plot->faded_name = "clearly worse";
    show_reach_of_chance(&plot->y, sweep, standings);
}

void sweep_plot(Call *call, const Sweep *sweep, const Standings *standings)
{
    Arena *arena = &call->result->arena;
    const SettingList *axis = sweep_axis(sweep);
    if (!axis) {
        const Entry **entries = ARENA_NEW(call->arena, const Entry *, sweep->count);
        for (size_t i = 0; i < sweep->count; i++)
            entries[i] = &sweep->entries[i];
        sweep_dot_plot(call, sweep, entries);
        return;
    }
    Plot *plot = result_plot(call->result);
    const Setting *setting = axis->setting;
    bool is_percent = strchr(axis->values[axis->count - 1].text, '%') != NULL;
    plot->y = score_axis(sweep);
    plot->x = (Axis){.label = arena_format(arena, "%s%s", setting->name, is_percent ? " (%)" : ""),
                     .whole = setting->type->is_whole && !is_percent};
    if (is_spaced_evenly(axis))
        for (size_t step = 0; step < axis->count; step++)
            strings_format(&plot->x.names, arena, "%s", axis->values[step].text);
    if (sweep->entries[sweep->count - 1].evaluation->fold_count > 1)
        plot->y.label = arena_format(arena, "%s +/- standard error", plot->y.label);
    plot->data_name = arena_format(arena, "%s", call->table->name);
    plot->title = arena_format(arena, "%s against %s", score_axis(sweep).label, setting->name);
    for (size_t series = 0; series < sweep_series_count(sweep, axis); series++)
        ARENA_PUSH(arena, plot->series, plot->series_count, line_series(call, sweep, axis, series));
    if (standings->best)
        mark_standings(plot, sweep, standings, arena);
}

void sweep_dot_plot(Call *call, const Sweep *sweep, const Entry *const *order)
{
    size_t count = sweep->count;
    Arena *arena = &call->result->arena;
    Plot *plot = result_plot(call->result);
    double *x = ARENA_NEW(arena, double, 4 * count), *y = x + count, *low = y + count;
    double *high = low + count;
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = order[i];
        const char *label = entry_label(sweep, entry, NULL, call->arena);
        strings_format(&plot->y.names, arena, "%s", *label ? label : call->table->name);
        x[i] = entry_score(entry);
        y[i] = (double)i;
        Interval interval =
            evaluation_interval(entry->evaluation, entry->outcome, entry->experiment->score);
        low[i] = interval.low;
        high[i] = interval.high;
    }
    plot->x = score_axis(sweep);
    plot->data_name = arena_format(arena, "%s", call->table->name);
    plot->title = arena_format(arena, "%s of each setting", plot->x.label);
    plot->x.label = arena_format(arena, "%s, with 95%% interval", plot->x.label);
    ARENA_PUSH(
        arena, plot->series, plot->series_count,
        (Series){.kind = SERIES_POINTS, .count = count, .x = x, .y = y, .low = low, .high = high});
}
