// Rows in the order of time, and the plan that follows from that and from their groups.
#include "knnlab/core/evaluate/dependence.h"

#include "knnlab/base/random.h"
#include "knnlab/base/statistics.h"
#include "knnlab/data/table/memo.h"

#include <string.h>
#include <sys/param.h>

enum { FEWEST_ROWS = 30, FEWEST_DATES = 10, ROWS_FOR_A_STRAY = 50, SAMPLED = 5000, RUN = 50 };

Rows dependence_sample(Rows rows, size_t most, size_t run, Arena *arena)
{
    size_t wanted = MIN(most, rows.count), count = 0, runs = (rows.count + run - 1) / run;
    uint32_t *items = ARENA_NEW(arena, uint32_t, wanted);
    Random random = random_start(0, 0);
    // The gaps between chosen runs are geometric, so no time goes to the rows between them.
    double next = 0;
    while (count < wanted) {
        size_t left = runs - (size_t)next, needed = (wanted - count + run - 1) / run;
        if (left > needed) {
            double gap = log1p(-random_uniform(&random)) / log1p(-(double)needed / (double)left);
            next += fmin(floor(gap), (double)(left - needed));
        }
        size_t start = (size_t)next++ * run, end = MIN(start + run, rows.count);
        for (size_t place = start; place < end && count < wanted; place++)
            items[count++] = rows.items ? rows.items[place] : (uint32_t)place;
        if (end == rows.count)
            break;
    }
    return (Rows){items, count};
}

// The chance that two of the values differ.
static double chance_of_change(const double *values, size_t count)
{
    Arena arena = {0};
    double *sorted = memcpy(ARENA_NEW(&arena, double, count), values, count * sizeof *values);
    statistics_sort(sorted, count);
    double equal_pairs = 0, earlier = 0;
    for (size_t i = 1; i < count; i++) {
        earlier = sorted[i] == sorted[i - 1] ? earlier + 1 : 0;
        equal_pairs += earlier;
    }
    arena_free(&arena);
    return 1 - 2 * equal_pairs / ((double)count * (double)(count - 1));
}

double dependence_autocorrelation(const double *values, size_t count, Task task,
                                  size_t ignored_changes)
{
    if (count < 2)
        return NAN;
    double change = 0;
    if (task == TASK_CLASSIFICATION) {
        for (size_t i = 1; i < count; i++)
            change += values[i] != values[i - 1];
        change = fmax(change - (double)ignored_changes, 0);
        return 1 - change / (double)(count - 1) / chance_of_change(values, count);
    }
    double deviation = statistics_deviation(values, count);
    for (size_t i = 1; i < count; i++)
        change += pow((values[i] - values[i - 1]) / deviation, 2) / 2;
    return 1 - change / (double)(count - 1);
}

// `direction` is 1 or -1. A few rows may be out of place.
static bool is_in_order(const Table *table, size_t column, double direction)
{
    double latest = -INFINITY;
    size_t dates = 0, strays = 0;
    for (size_t row = 0; row < table->rows; row++) {
        double time = direction * table_row(table, row)[column];
        dates += time > latest;
        strays += time < latest;
        latest = fmax(latest, time);
        if (strays * ROWS_FOR_A_STRAY > table->rows)
            return false;
    }
    return dates >= FEWEST_DATES;
}

static bool targets_are_alike(const Table *table, size_t target, Task task)
{
    Arena arena = {0};
    Rows sample = dependence_sample((Rows){NULL, table->rows}, SAMPLED, RUN, &arena);
    double *values = ARENA_NEW(&arena, double, sample.count);
    size_t count = 0;
    for (size_t i = 0; i < sample.count; i++)
        if (!isnan(table_row(table, sample.items[i])[target]))
            values[count++] = table_row(table, sample.items[i])[target];
    double autocorrelation = dependence_autocorrelation(values, count, task, 0);
    arena_free(&arena);
    // By chance it has a deviation of one over the root of the count.
    return count >= FEWEST_ROWS && autocorrelation >= fmax(0.2, 3.5 / sqrt((double)count));
}

TimeOrder dependence_time_order(const Settings *settings, const Table *table)
{
    Task task = settings_task(settings, table);
    if (table->origin)
        table = table->origin;
    size_t target = settings_target(settings, table);
    MemoKey key = {.question = "time order", .numbers = {target, task}};
    const TimeOrder *known = memo_find(table, &key);
    if (known)
        return *known;
    TimeOrder order = {.column = NO_COLUMN};
    for (size_t column = 0; column < table->column_count; column++) {
        if (!table->columns[column].date_format || column == target)
            continue;
        bool backward = is_in_order(table, column, -1);
        if (backward || is_in_order(table, column, 1)) {
            order = (TimeOrder){column, backward, targets_are_alike(table, target, task)};
            break;
        }
    }
    Error ignored; // without memory, it is worked out again
    memo_store(table, &key, &order, sizeof order, &ignored);
    return order;
}

Sampling dependence_sampling(const Settings *settings, const Table *table)
{
    if (settings->split.sample != SAMPLE_AUTO)
        return settings->split.sample;
    if (settings->split.kind == SPLIT_FILE)
        return SAMPLE_STRATIFIED;
    if (!dependence_time_order(settings, table).neighbors_are_alike)
        return SAMPLE_STRATIFIED;
    // Groups that each run through all the time cannot also be cut at a date.
    size_t group;
    Error ignored; // dependence_plan meets the same failure, and reports it
    bool has_ids = dependence_group(settings, table, &group, &ignored) && group < GROUP_COPIES;
    return has_ids ? SAMPLE_STRATIFIED : SAMPLE_ORDERED;
}

// Without it, as when the target has changed its kind since, the split is drawn anew.
static const SplitOrigin *find_origin(const Settings *settings, const Table *table, size_t group,
                                      Arena *arena)
{
    SplitOrigin *origin = ARENA_NEW(arena, SplitOrigin, 1);
    Settings same_task = *settings;
    same_task.task = settings_task(settings, table);
    Error ignored;
    if (!settings_problem(&same_task, table->origin, &origin->problem, arena, &ignored))
        return NULL;
    if (!dependence_groups(settings, table->origin, group, &origin->groups, &ignored))
        return NULL;
    return origin;
}

bool dependence_plan(const Settings *settings, const Table *table, SplitPlan *plan, Arena *arena,
                     Error *error)
{
    *plan = settings->split;
    if (!dependence_group(settings, table, &plan->group, error))
        return false;
    if (plan->group == settings_target(settings, table))
        return FAIL(error, "%s is the target, so it cannot be the group",
                    table->columns[plan->group].name);
    if (!dependence_groups(settings, table, plan->group, &plan->groups, error))
        return false;
    plan->sample = dependence_sampling(settings, table);
    plan->runs_backward = dependence_time_order(settings, table).runs_backward;
    if (plan->groups)
        plan->group_name =
            plan->group == GROUP_COPIES ? "copies" : table->columns[plan->group].name;
    if (table->origin)
        plan->origin = find_origin(settings, table, plan->group, arena);
    return true;
}
