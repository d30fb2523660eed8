// The score against k, and against two settings.
#include "commands/common/doubt_report.h"
#include "commands/common/evaluation.h"
#include "commands/study/sweep_plot.h"
#include "commands/study/sweep_report.h"
#include "commands/study/sweep_setup.h"
#include "plots.h"

#include <sys/param.h>

static void show_best(Call *call, const Sweep *sweep, const Standings *standings)
{
    sweep_add_fields(call, sweep, standings);
    sweep_show_best(call, sweep, standings);
    doubts_show(call);
}

// The rows that train under the call's settings; SIZE_MAX if it lists values, or is wrong in a way
// that the sweep will report.
static size_t training_rows(const Call *call)
{
    Call trial = *call;
    Experiment experiment = {0};
    size_t rows;
    if (!call_apply_pairs(&trial, trial.table, &trial.settings))
        return SIZE_MAX;
    if (!call_experiment(&trial, &trial.settings, &experiment))
        return SIZE_MAX;
    return experiment_training_rows(&experiment, &rows, trial.error) ? rows : SIZE_MAX;
}

// A single number is the last k; anything else is a list.
static void list_k(Call *call, Word *values)
{
    size_t last;
    if (parse_count("k", values->text, 1, SWEEP_MOST_ENTRIES, &last, call->error))
        call_add_setting(call, "k",
                         arena_format(call->arena, "1..%zu", MIN(last, training_rows(call))));
    else
        ARENA_PUSH(call->arena, call->pairs, call->pair_count,
                   (Pair){setting_find("k"), .value = values});
}

bool plot_k(Call *call)
{
    if (call->argument_count && call_setting(call, "k"))
        return REFUSE(call, call->arguments, "k is given twice");
    if (call->argument_count)
        list_k(call, call->arguments);
    call->settings.method.vote.radius = RADIUS_OFF;
    Sweep sweep;
    Standings standings;
    if (!call_build_sweep_over_k(call, &sweep) || !call_run_sweep(call, &sweep, &standings))
        return false;
    sweep_plot(call, &sweep, &standings);
    show_best(call, &sweep, &standings);
    return true;
}

// Counts the lists that have several values, and gives the first two.
static size_t find_axes(const Sweep *sweep, const SettingList *axes[2])
{
    size_t count = 0;
    for (size_t i = 0; i < sweep->list_count; i++) {
        if (sweep->lists[i].count == 1)
            continue;
        if (count < 2)
            axes[count] = &sweep->lists[i];
        count++;
    }
    return count;
}

static bool require_two_axes(Call *call, const Sweep *sweep, const SettingList *axes[2])
{
    size_t count = find_axes(sweep, axes);
    if (count == 2)
        return true;
    error_set(call->error, "a heat map needs lists for two settings, not %zu", count);
    error_hint(call->error, "try `plot heat metric euclidean,manhattan,cosine`");
    return false;
}

static Axis list_axis(Call *call, const SettingList *list)
{
    Axis axis = {.label = list->setting->name};
    for (size_t i = 0; i < list->count; i++)
        strings_format(&axis.names, &call->result->arena, "%s", list->values[i].text);
    return axis;
}

static bool draw_heat(Call *call, const Sweep *sweep, const Standings *standings,
                      const SettingList *const axes[2])
{
    double *scores = plot_numbers(call, sweep->combinations);
    if (!scores)
        return false;
    for (size_t i = 0; i < sweep->combinations; i++)
        scores[i] = entry_score(sweep->grid[i]);
    const ScoreInfo *score = score_info(sweep->entries->experiment->score);
    Plot *plot = plot_begin(call, "%s by %s and %s", score->title, axes[0]->setting->name,
                            axes[1]->setting->name);
    plot->x = list_axis(call, axes[0]);
    plot->y = list_axis(call, axes[1]);
    plot->shading = (Shading){.kind = SHADING_TILES,
                              .raster = {axes[0]->count, axes[1]->count, scores},
                              .amount = {.label = score->title, .percent = score->percent}};
    bool *worse = ARENA_NEW(&call->result->arena, bool, sweep->combinations);
    for (size_t i = 0; i < sweep->combinations; i++)
        worse[i] = standings_is_worse(standings, sweep->grid[i]);
    plot->shading.faded = worse;
    if (standings->comparison.worse_count)
        plot->faded_name = "clearly worse";
    const Entry *best = standings->best;
    if (best)
        plot_add_mark(call, plot,
                      (Mark){.kind = MARK_BEST,
                             .x = (double)sweep_position(sweep, axes[0], best),
                             .y = (double)sweep_position(sweep, axes[1], best)});
    show_best(call, sweep, standings);
    return true;
}

bool plot_heat(Call *call)
{
    if (call->pair_count == 0)
        call_add_setting(call, "metric", metric_short_list(call->arena));
    Sweep sweep;
    const SettingList *axes[2];
    if (!call_build_sweep(call, &sweep))
        return false;
    // Two lists leave no room for a range of k, so it stays as it is.
    if (find_axes(&sweep, axes) != 2 && !sweep_add_default_k(&sweep, call->arena, call->error))
        return false;
    Standings standings;
    if (!require_two_axes(call, &sweep, axes) || !call_run_sweep(call, &sweep, &standings))
        return false;
    // One training row cuts the range of k to a single value.
    return require_two_axes(call, &sweep, axes) && draw_heat(call, &sweep, &standings, axes);
}
