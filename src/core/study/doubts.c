#include "knnlab/core/study/doubts.h"

#include "knnlab/core/evaluate/dependence.h"
#include "probes.h"

#include <sys/param.h>

// On a table above LARGE rows, the other score comes from a small holdout.
enum { LARGE = 10000, SAMPLED_TRAINING = 2000, SAMPLED_TEST = 500 };
static const double many_twins = 0.1;

const char *doubt_name(DoubtKind kind)
{
    static const char *const names[] = {
        [DOUBT_GIVEAWAY] = "giveaway", [DOUBT_ORDER] = "order", [DOUBT_TWINS] = "twins"};
    return names[kind];
}

static Doubt *add_doubt(Doubts *doubts, DoubtKind kind, const Settings *settings)
{
    Doubt *doubt = &doubts->items[doubts->count++];
    *doubt = (Doubt){.kind = kind, .settings = *settings};
    return doubt;
}

static void add_column(Columns *columns, size_t column, Arena *arena)
{
    size_t *items = ARENA_NEW(arena, size_t, columns->count + 1);
    for (size_t i = 0; i < columns->count; i++)
        items[i] = columns->items[i];
    items[columns->count] = column;
    *columns = (Columns){items, columns->count + 1};
}

static void add_giveaways(Doubts *doubts, const Settings *settings, const ProbeResults *probes,
                          Arena *arena)
{
    Doubt *doubt = add_doubt(doubts, DOUBT_GIVEAWAY, settings);
    for (size_t i = 0; i < probes->giveaway_count; i++) {
        add_column(&doubt->columns, probes->giveaways[i], arena);
        add_column(&doubt->settings.ignore, probes->giveaways[i], arena);
    }
}

static void add_near_twins(Doubts *doubts, const Settings *settings, size_t id, Arena *arena)
{
    Doubt *doubt = add_doubt(doubts, DOUBT_TWINS, settings);
    add_column(&doubt->columns, id, arena);
    doubt->settings.split.group = id;
}

// The share of the test rows that have a copy among the rows that they are predicted from.
static bool find_twin_share(const Split *split, const Table *table, const uint32_t *copies,
                            double *share, Arena *arena, Error *error)
{
    const uint32_t several = UINT32_MAX;
    // For each set of copies, one more than the group of those that train.
    uint32_t *trained = ARENA_TRY(arena, uint32_t, table->rows + table->test_rows, error);
    if (!trained)
        return false;
    for (size_t i = 0; i < split->pool.count; i++) {
        uint32_t row = split->pool.items[i], own = (uint32_t)split_group_of(split, row) + 1;
        uint32_t *seen = &trained[copies[row]];
        *seen = *seen == 0 || *seen == own ? own : several;
    }
    size_t twins = 0;
    for (size_t i = 0; i < split->tested.count; i++) {
        uint32_t row = split->tested.items[i], seen = trained[copies[row]];
        twins += seen != 0 && seen != split_group_of(split, row) + 1;
    }
    *share = (double)twins / (double)split->tested.count;
    return true;
}

static bool check_twins(const Experiment *experiment, const Settings *settings, Doubts *doubts,
                        Arena *arena, Error *error)
{
    const SplitPlan *plan = &experiment->plan;
    const Table *table = experiment->problem->table;
    if (plan->kind == SPLIT_TRAIN || (split_keeps_groups(plan) && plan->group == GROUP_COPIES))
        return true;
    bool has_copies;
    if (!dependence_has_copies(settings, table, plan->kind == SPLIT_FILE, &has_copies, error))
        return false;
    if (!has_copies)
        return true;
    const uint32_t *copies;
    Split split;
    double share;
    if (!dependence_groups(settings, table, GROUP_COPIES, &copies, error))
        return false;
    if (!split_draw(&split, experiment->problem, plan, 0, arena, error))
        return false;
    if (!find_twin_share(&split, table, copies, &share, arena, error))
        return false;
    if (share < many_twins)
        return true;
    Doubt *doubt = add_doubt(doubts, DOUBT_TWINS, settings);
    doubt->twin_share = share;
    if (!split_keeps_groups(plan))
        doubt->settings.split.kind = SPLIT_CV;
    if (split_keeps_groups(plan) || plan->group == GROUP_NONE)
        doubt->settings.split.group = GROUP_COPIES;
    return true;
}

static void take_sample(Doubt *doubt, size_t rows)
{
    SplitPlan *plan = &doubt->settings.split;
    doubt->is_sampled = true;
    plan->kind = SPLIT_HOLDOUT;
    plan->test_rows = (RowRange){0};
    plan->repeats = 1;
    size_t training = MAX(SAMPLED_TRAINING, rows / 50);
    plan->train_size = (Size){(double)training, false};
    plan->test_size = (Size){SAMPLED_TEST, false};
}

// The score stays NaN where those settings cannot be scored, as when k is too large for them.
static bool score_doubt(Doubt *doubt, const Table *table, Progress *progress, Error *error)
{
    Arena arena = {0};
    Experiment experiment = {.progress = progress};
    doubt->score = NAN;
    bool ok =
        experiment_from_settings(&experiment, &doubt->settings, table, false, &arena, error) &&
        experiment_score(&experiment, &doubt->settings.method, &doubt->score, error);
    arena_free(&arena);
    return ok || !error->cancelled;
}

static bool shuffles_rows(const SplitPlan *plan)
{
    return plan->kind == SPLIT_LOO || (plan->kind != SPLIT_FILE && split_is_random(plan));
}

bool doubts_find(const Settings *settings, const Table *table, double score, Progress *progress,
                 Doubts *doubts, Arena *arena, Error *error)
{
    Experiment experiment = {.progress = progress};
    if (!experiment_from_settings(&experiment, settings, table, false, arena, error))
        return false;
    const SplitPlan *plan = &experiment.plan;
    *doubts = (Doubts){.group = plan->groups && split_keeps_groups(plan) ? plan->group_name : NULL};
    progress_stage(progress, 0, 0);
    ProbeResults probes;
    if (!probes_run(&experiment, &probes, error))
        return false;
    Doubts found = {0};
    if (probes.giveaway_count)
        add_giveaways(&found, settings, &probes, arena);
    if (probes.order_flatters && shuffles_rows(plan)) {
        SplitPlan *unshuffled = &add_doubt(&found, DOUBT_ORDER, settings)->settings.split;
        unshuffled->kind = SPLIT_CV;
        unshuffled->sample = SAMPLE_BLOCKS;
    }
    if (probes.unnamed_id != NO_COLUMN && shuffles_rows(plan))
        add_near_twins(&found, settings, probes.unnamed_id, arena);
    else if (!check_twins(&experiment, settings, &found, arena, error))
        return false;
    for (size_t i = 0; i < found.count; i++) {
        Doubt *doubt = &found.items[i];
        if (experiment.problem->rows.count > LARGE)
            take_sample(doubt, experiment.problem->rows.count);
        if (!score_doubt(doubt, table, progress, error))
            return false;
        bool is_lower = isnan(score) || score_better(experiment.score, score, doubt->score);
        if (!isnan(doubt->score) && (is_lower || doubt->twin_share > 0))
            doubts->items[doubts->count++] = *doubt;
    }
    return true;
}
