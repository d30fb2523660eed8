// From a plan to the rows that train and those that are tested. roles.c does the drawing.
#include "knnlab/core/evaluate/split.h"

#include "roles.h"

#include <assert.h>
#include <sys/param.h>

// The rows whose role is from `low` to `high`, in file order.
static bool collect(Rows from, const uint32_t *roles, uint32_t low, uint32_t high, Rows *rows,
                    Arena *arena, Error *error)
{
    uint32_t *items = ARENA_TRY(arena, uint32_t, from.count, error);
    if (!items)
        return false;
    size_t count = 0;
    for (size_t place = 0; place < from.count; place++) {
        items[count] = from.items[place];
        count += roles[place] >= low && roles[place] <= high;
    }
    *rows = (Rows){items, count};
    return true;
}

static bool collect_both(Split *split, Rows from, const uint32_t *roles, Arena *arena, Error *error)
{
    if (!collect(from, roles, TRAINS, TRAINS, &split->pool, arena, error))
        return false;
    return collect(from, roles, TESTED, TESTED, &split->tested, arena, error);
}

static bool draw_range(Split *split, const Problem *problem, RowRange range, Arena *arena,
                       Error *error)
{
    const Table *table = problem->table;
    size_t last = table->row_numbers[table->rows - 1];
    if (range.last > last)
        return FAIL(error, "test-rows goes to %zu, but the last row is %zu", range.last, last);
    uint32_t *roles = ARENA_TRY(arena, uint32_t, problem->rows.count, error);
    if (!roles)
        return false;
    for (size_t place = 0; place < problem->rows.count; place++) {
        size_t number = table->row_numbers[problem->rows.items[place]];
        roles[place] = number >= range.first && number <= range.last ? TESTED : TRAINS;
    }
    return collect_both(split, problem->rows, roles, arena, error);
}

static bool collect_folds(Split *split, Rows rows, Roles roles, Arena *arena, Error *error)
{
    size_t *starts = ARENA_TRY(arena, size_t, roles.folds + 2, error);
    uint32_t *tested = ARENA_TRY(arena, uint32_t, rows.count, error);
    if (!starts || !tested)
        return false;
    // While filling, starts[fold + 1] runs from the fold's start to its end.
    for (size_t place = 0; place < rows.count; place++)
        if (roles.items[place] >= TESTED)
            starts[roles.items[place] - TESTED + 2]++;
    for (size_t fold = 0; fold < roles.folds; fold++)
        starts[fold + 2] += starts[fold + 1];
    for (size_t place = 0; place < rows.count; place++)
        if (roles.items[place] >= TESTED)
            tested[starts[roles.items[place] - TESTED + 1]++] = rows.items[place];
    split->tested = (Rows){tested, starts[roles.folds]};
    split->folds = roles.folds;
    split->fold_starts = starts;
    uint32_t last = TESTED + (uint32_t)roles.folds - 1 - split->is_ordered;
    if (!collect(rows, roles.items, TRAINS, last, &split->pool, arena, error))
        return false;
    if (!split->is_ordered)
        return true;
    size_t count = 0;
    for (size_t place = 0; place < rows.count; place++)
        if (roles.items[place] >= TRAINS && roles.items[place] <= last)
            roles.items[count++] = roles.items[place] - TRAINS;
    split->first_folds = roles.items;
    return true;
}

// One of the two files: all of it, or a sample.
static bool draw_file(Rows *rows, const Problem *problem, const SplitPlan *plan, uint32_t role,
                      Random *random, Arena *arena, Error *error)
{
    Size size = role == TESTED ? plan->test_size : plan->train_size;
    *rows = role == TESTED ? problem->file_rows : problem->rows;
    if (size.amount == 0 && plan->sample != SAMPLE_BALANCED)
        return true;
    Roles roles;
    if (!roles_sample_file(&roles, problem, plan, role, random, arena, error))
        return false;
    return collect(*rows, roles.items, role, role, rows, arena, error);
}

// Edited data keeps the split of the data as it came, unless that was too small for this plan.
static bool draw_roles(Roles *roles, const Problem *problem, const SplitPlan *plan, Random *random,
                       Arena *arena, Error *error)
{
    if (plan->origin) {
        SplitPlan original = *plan;
        original.groups = plan->origin->groups;
        if (roles_draw(roles, &plan->origin->problem, &original, random, arena, error))
            return roles_carry_over(roles, problem, plan, arena, error);
    }
    return roles_draw(roles, problem, plan, random, arena, error);
}

static bool find_largest_group(Split *split, const Table *table, Arena *arena, Error *error)
{
    uint32_t *sizes = ARENA_TRY(arena, uint32_t, table->rows, error);
    if (!sizes)
        return false;
    for (size_t place = 0; place < split->pool.count; place++) {
        size_t size = ++sizes[split->groups[split->pool.items[place]]];
        split->largest_group = MAX(split->largest_group, size);
    }
    return true;
}

static bool draw(Split *split, const Problem *problem, const SplitPlan *plan, Random *random,
                 Arena *arena, Error *error)
{
    if (plan->kind == SPLIT_LOO || plan->kind == SPLIT_TRAIN) {
        split->pool = split->tested = problem->rows;
        return !split->groups || find_largest_group(split, problem->table, arena, error);
    }
    if (plan->kind == SPLIT_FILE) {
        if (!draw_file(&split->tested, problem, plan, TESTED, random, arena, error))
            return false;
        return draw_file(&split->pool, problem, plan, TRAINS, random, arena, error);
    }
    if (!split_is_drawn(plan))
        return draw_range(split, problem, plan->test_rows, arena, error);
    Roles roles;
    if (!draw_roles(&roles, problem, plan, random, arena, error))
        return false;
    if (plan->kind == SPLIT_CV)
        return collect_folds(split, problem->rows, roles, arena, error);
    return collect_both(split, problem->rows, roles.items, arena, error);
}

bool split_draw(Split *split, const Problem *problem, const SplitPlan *plan, size_t repeat,
                Arena *arena, Error *error)
{
    Random random = random_start(plan->seed, repeat);
    *split = (Split){.kind = plan->kind, .folds = 1, .sample = plan->sample};
    split->is_ordered = plan->sample == SAMPLE_ORDERED && split_is_drawn(plan);
    if (split_keeps_groups(plan)) {
        split->groups = plan->groups;
        split->group_name = plan->group_name;
    }
    if (!draw(split, problem, plan, &random, arena, error))
        return false;
    if (split->tested.count == 0)
        return FAIL(error, "this split leaves no rows to test");
    if (!split->fold_starts) {
        size_t *starts = ARENA_NEW(arena, size_t, 2);
        starts[1] = split->tested.count;
        split->fold_starts = starts;
    }
    if (split_fewest_training(split) == 0)
        return FAIL(error, "this split leaves no rows to train on");
    return true;
}

bool split_is_drawn(const SplitPlan *plan)
{
    if (plan->kind == SPLIT_FILE)
        return plan->test_size.amount > 0 || plan->train_size.amount > 0 ||
               plan->sample == SAMPLE_BALANCED;
    return plan->kind == SPLIT_CV || (plan->kind == SPLIT_HOLDOUT && plan->test_rows.first == 0);
}

bool split_is_random(const SplitPlan *plan)
{
    return split_is_drawn(plan) && sampling_shuffles(plan->sample);
}

bool split_keeps_groups(const SplitPlan *plan)
{
    return plan->kind == SPLIT_LOO || (plan->kind != SPLIT_FILE && split_is_drawn(plan));
}

size_t split_repeats(const SplitPlan *plan)
{
    return split_is_random(plan) ? plan->repeats : 1;
}

Rows split_tested(const Split *split, size_t fold)
{
    assert(fold < split->folds);
    size_t start = split->fold_starts[fold];
    return (Rows){split->tested.items + start, split->fold_starts[fold + 1] - start};
}

// Both are in file order.
static bool subtract(Rows rows, Rows held, Rows *rest, Arena *arena, Error *error)
{
    uint32_t *items = ARENA_TRY(arena, uint32_t, rows.count, error);
    if (!items)
        return false;
    size_t count = 0, next = 0;
    for (size_t i = 0; i < rows.count; i++) {
        if (next < held.count && held.items[next] == rows.items[i])
            next++;
        else
            items[count++] = rows.items[i];
    }
    *rest = (Rows){items, count};
    return true;
}

static bool all_but_group(const Split *split, size_t row, Rows *rest, Arena *arena, Error *error)
{
    uint32_t *items = ARENA_TRY(arena, uint32_t, split->pool.count, error);
    if (!items)
        return false;
    size_t count = 0, group = split_group_of(split, row);
    for (size_t i = 0; i < split->pool.count; i++)
        if (split_group_of(split, split->pool.items[i]) != group)
            items[count++] = split->pool.items[i];
    *rest = (Rows){items, count};
    return true;
}

bool split_training(const Split *split, size_t place, Rows *training, Arena *arena, Error *error)
{
    assert(place < split->tested.count);
    *training = split->pool;
    if (split->kind == SPLIT_LOO)
        return all_but_group(split, split->tested.items[place], training, arena, error);
    if (split->kind != SPLIT_CV)
        return true;
    size_t fold = 0;
    while (split->fold_starts[fold + 1] <= place)
        fold++;
    if (split->first_folds)
        return collect(split->pool, split->first_folds, 0, (uint32_t)fold, training, arena, error);
    return subtract(split->pool, split_tested(split, fold), training, arena, error);
}

bool split_all_but(Rows rows, size_t place, Rows *others, Arena *arena, Error *error)
{
    return subtract(rows, (Rows){rows.items + place, 1}, others, arena, error);
}

size_t split_fewest_training(const Split *split)
{
    size_t held = split->kind == SPLIT_LOO ? MAX(split->largest_group, 1) : 0;
    if (split->first_folds) {
        for (size_t place = 0; place < split->pool.count; place++)
            held += split->first_folds[place] > 0;
        return split->pool.count - held;
    }
    for (size_t fold = 0; fold < split->folds && split->kind == SPLIT_CV; fold++)
        held = MAX(held, split_tested(split, fold).count);
    return split->pool.count - held;
}
