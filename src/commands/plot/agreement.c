// For each two metrics, the share of neighbors that both pick.
#include "commands/common/evaluation.h"
#include "commands/common/facts.h"
#include "commands/common/geometry.h"
#include "commands/study/sweep_setup.h"
#include "knnlab/core/study/neighborhoods.h"
#include "knnlab/core/study/row_sample.h"
#include "plots.h"

#include <assert.h>

enum { MOST_ENTRIES = 100, MOST_QUERIES = 1000 };

typedef struct {
    Strings labels;
    double *shares; // for each two entries
    bool has_ties;
} Agreement;

static bool find_neighbors(Call *call, const Problem *problem, const Entry *entry, Rows queries,
                           Neighborhoods *found)
{
    Arena scratch = {0};
    Model model;
    bool ok = geometry_fit(call, problem, &entry->settings, &model, &scratch);
    progress_plan(call->host->progress, "searching", queries.count);
    if (ok)
        ok = neighborhoods_find(&model, queries, entry->settings.method.vote.k, found, call->arena,
                                call->error);
    arena_free(&scratch);
    return ok;
}

static bool measure(Call *call, const Problem *problem, const Sweep *sweep, Rows queries,
                    Agreement *agreement)
{
    size_t count = sweep->count;
    Neighborhoods *found = ARENA_NEW(call->arena, Neighborhoods, count);
    *agreement = (Agreement){.shares = arena_get(call->arena, count, count * sizeof(double))};
    for (size_t a = 0; a < count; a++) {
        progress_stage(call->host->progress, a, count);
        if (!find_neighbors(call, problem, &sweep->entries[a], queries, &found[a]))
            return false;
        strings_add(&agreement->labels, call->arena,
                    geometry_label(call, sweep, &sweep->entries[a]));
        agreement->has_ties |= found[a].tied > 0;
        for (size_t b = 0; b <= a; b++)
            agreement->shares[a * count + b] = agreement->shares[b * count + a] =
                neighborhoods_agreement(&found[a], &found[b]);
    }
    return true;
}

// In whole percent, so that twelve tiles fit a line. Only full agreement reads 100.
static bool draw_tiles(Call *call, const Agreement *agreement)
{
    size_t count = agreement->labels.count;
    double *percents = plot_numbers(call, count * count);
    if (!percents)
        return false;
    for (size_t i = 0; i < count * count; i++)
        percents[i] = agreement->shares[i] == 1 ? 100 : fmin(99, round(100 * agreement->shares[i]));
    Plot *plot = plot_begin(call, "neighbors that two metrics share");
    plot->x.names = plot->y.names = strings_copy(agreement->labels, &call->result->arena);
    plot->shading = (Shading){.kind = SHADING_TILES,
                              .raster = {count, count, percents},
                              .amount = {.label = "% shared", .high = 100}};
    return true;
}

static void show_pair(Call *call, const char *title, const Agreement *agreement, size_t place)
{
    Strings labels = agreement->labels;
    assert(labels.count > 1);
    result_text(call->result, TONE_PLAIN, "%s: %s and %s share %.1f%% of their neighbors", title,
                labels.items[place / labels.count], labels.items[place % labels.count],
                text_percent(agreement->shares[place]));
}

static void show_pairs(Call *call, const Agreement *agreement)
{
    size_t count = agreement->labels.count, most = 1, least = 1;
    const double *shares = agreement->shares;
    FactTable table = fact_table(call->result, "pairs", call->arena);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            size_t place = a * count + b;
            Facts *facts = fact_table_add_row(&table);
            fact_text(facts, "first", agreement->labels.items[a]);
            fact_text(facts, "second", agreement->labels.items[b]);
            fact_number(facts, "agreement", shares[place]);
            most = shares[place] > shares[most] ? place : most;
            least = shares[place] < shares[least] ? place : least;
        }
    }
    fact_table_export(&table, call->result);
    show_pair(call, most == least ? "agreement" : "most alike", agreement, most);
    if (most != least)
        show_pair(call, "least alike", agreement, least);
    if (agreement->has_ties)
        result_note(call->result,
                    "of rows that tie for the last place, the first in the file count");
}

static bool build_entries(Call *call, Sweep *sweep)
{
    if (!geometry_build_sweep(call, MOST_ENTRIES, sweep))
        return false;
    if (sweep->count == 1 && !call_setting(call, "metric")) {
        call_add_setting(call, "metric", metric_short_list(call->arena));
        return geometry_build_sweep(call, MOST_ENTRIES, sweep);
    }
    if (sweep->count > 1)
        return true;
    error_set(call->error, "agreement needs at least two metrics");
    error_hint(call->error, "try `plot agreement metric %s`", metric_short_list(call->arena));
    return call_point_at(call, call_setting(call, "metric"));
}

bool plot_agreement(Call *call)
{
    Sweep sweep;
    if (!build_entries(call, &sweep))
        return false;
    const Settings *settings = &sweep.entries->settings;
    const Problem *problem = call_problem(call, settings);
    Rows queries;
    if (!problem || !row_sample_draw(problem->rows.count, MOST_QUERIES, settings->split.seed,
                                     &queries, call->arena, call->error))
        return false;
    Agreement agreement;
    if (!measure(call, problem, &sweep, queries, &agreement))
        return false;
    geometry_heading(call, settings, &sweep, settings->method.vote.k, queries.count,
                     problem->rows.count);
    field_count(call->result->fields, "rows", queries.count);
    if (!draw_tiles(call, &agreement))
        return false;
    show_pairs(call, &agreement);
    return true;
}
