// Every random split shuffles the rows once and assigns them by quota. The rows fall into strata
// (the classes, or a single one under `sample random`), and each stratum has its own quota.
#include "knnlab/core/evaluate/split.h"

#include "knnlab/base/random.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

enum { UNUSED, TRAINS, TESTED }; // a row's role; in cross-validation, TESTED + its fold

typedef struct {
    const Problem *problem;
    Rows rows;
    bool by_class, balanced;
    size_t strata;
    size_t *left;    // rows of each stratum not assigned yet
    size_t occupied; // strata that have rows at all
    size_t smallest; // the rows in the smallest of those
    uint32_t *order; // places in `rows`, shuffled
    uint32_t *roles; // by place in `rows`
    Arena *arena;
} Sampler;

static size_t stratum_of(const Sampler *sampler, size_t place)
{
    return sampler->by_class ? (size_t)sampler->problem->truth[sampler->rows.items[place]] : 0;
}

static bool sampler_start(Sampler *sampler, const Problem *problem, Rows rows, Sampling sample,
                          Random *random, Arena *arena, Error *error)
{
    bool by_class = problem->task == TASK_CLASSIFICATION && sample != SAMPLE_RANDOM;
    if (sample == SAMPLE_BALANCED && !by_class)
        return FAIL(error, "`sample balanced` needs classes, and this is regression");
    *sampler = (Sampler){.problem = problem,
                         .rows = rows,
                         .by_class = by_class,
                         .balanced = sample == SAMPLE_BALANCED,
                         .smallest = rows.count};
    sampler->arena = arena;
    sampler->strata = by_class ? problem->labels.count : 1;
    sampler->left = ARENA_NEW(arena, size_t, sampler->strata);
    sampler->order = ARENA_TRY(arena, uint32_t, rows.count, error);
    sampler->roles = ARENA_TRY(arena, uint32_t, rows.count, error);
    if (!sampler->order || !sampler->roles)
        return false;
    for (size_t place = 0; place < rows.count; place++) {
        sampler->order[place] = (uint32_t)place;
        sampler->occupied += sampler->left[stratum_of(sampler, place)]++ == 0;
    }
    for (size_t stratum = 0; stratum < sampler->strata; stratum++)
        if (sampler->left[stratum])
            sampler->smallest = MIN(sampler->smallest, sampler->left[stratum]);
    random_shuffle(random, sampler->order, rows.count);
    return true;
}

// Sizes count in units: one row, or in a balanced sample one row of every class.
static size_t available_units(const Sampler *sampler)
{
    return sampler->balanced ? sampler->smallest : sampler->rows.count;
}

static size_t unit_rows(const Sampler *sampler)
{
    return sampler->balanced ? MAX(sampler->occupied, 1) : 1;
}

static size_t size_units(const Sampler *sampler, Size size, uint32_t role)
{
    if (!size.percent)
        return (size_t)size.amount / unit_rows(sampler);
    double exact = size.amount * (double)available_units(sampler) / 100;
    return (size_t)(role == TESTED ? ceil(exact * (1 - 1e-12)) : floor(exact * (1 + 1e-12)));
}

// Hamilton's method: whole parts first, then the largest remainders. A class's last row goes to
// the test set only if no other can, so that the model has seen every class.
static void apportion(const Sampler *sampler, size_t wanted, uint32_t role, size_t *quotas)
{
    size_t total = 0, given = 0;
    for (size_t stratum = 0; stratum < sampler->strata; stratum++)
        total += sampler->left[stratum];
    for (size_t stratum = 0; stratum < sampler->strata && total; stratum++)
        given += quotas[stratum] = sampler->left[stratum] * wanted / total;
    for (; given < wanted; given++) {
        size_t neediest = 0;
        double most = -INFINITY;
        for (size_t stratum = 0; stratum < sampler->strata; stratum++) {
            size_t left = sampler->left[stratum], quota = quotas[stratum];
            double owed = (double)(left * wanted) - (double)(quota * total);
            if (role == TESTED && quota + 1 == left)
                owed -= (double)(total * total);
            if (quota < left && owed > most) {
                most = owed;
                neediest = stratum;
            }
        }
        quotas[neediest]++;
    }
}

static void assign_rows(Sampler *sampler, size_t units, uint32_t role)
{
    size_t *quotas = ARENA_NEW(sampler->arena, size_t, sampler->strata);
    if (sampler->balanced)
        for (size_t stratum = 0; stratum < sampler->strata; stratum++)
            quotas[stratum] = MIN(units, sampler->left[stratum]);
    else
        apportion(sampler, units, role, quotas);
    for (size_t i = 0; i < sampler->rows.count; i++) {
        size_t place = sampler->order[i], stratum = stratum_of(sampler, place);
        if (sampler->roles[place] == UNUSED && quotas[stratum]) {
            sampler->roles[place] = role;
            quotas[stratum]--;
            sampler->left[stratum]--;
        }
    }
}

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

static bool check_available(const Sampler *sampler, size_t units, const char *what, Error *error)
{
    if (units <= available_units(sampler))
        return true;
    return FAIL(error, "%s would take %zu rows, but there are only %zu%s", what,
                units * unit_rows(sampler), available_units(sampler) * unit_rows(sampler),
                sampler->balanced ? " with as many of each class" : "");
}

static bool draw_holdout(Split *split, Sampler *sampler, const SplitPlan *plan, Error *error)
{
    size_t all = available_units(sampler), train = size_units(sampler, plan->train_size, TRAINS);
    size_t test = size_units(sampler, plan->test_size, TESTED);
    if (!check_available(sampler, train, "train-size", error))
        return false;
    if (!check_available(sampler, test, "test-size", error))
        return false;
    if (!check_available(sampler, train + test, "train-size and test-size together", error))
        return false;
    if (plan->test_size.amount == 0)
        test = MIN(size_units(sampler, (Size){DEFAULT_TEST_PERCENT, true}, TESTED), all - train);
    if (plan->train_size.amount == 0)
        train = all - test;
    assign_rows(sampler, test, TESTED);
    assign_rows(sampler, train, TRAINS);
    return collect_both(split, sampler->rows, sampler->roles, sampler->arena, error);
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

// Gives each stratum's rows to the folds in turn, going on where the one before stopped.
static bool draw_folds(Split *split, Sampler *sampler, size_t folds, Error *error)
{
    size_t count = available_units(sampler) * unit_rows(sampler);
    if (folds < 2 || folds > count)
        return FAIL(error, "%zu folds need as many rows, but there are only %zu", folds, count);
    assign_rows(sampler, available_units(sampler), TRAINS);
    size_t *turns = ARENA_NEW(sampler->arena, size_t, sampler->strata + 1);
    size_t *starts = ARENA_TRY(sampler->arena, size_t, folds + 2, error);
    uint32_t *tested = ARENA_TRY(sampler->arena, uint32_t, count, error);
    if (!starts || !tested)
        return false;
    for (size_t place = 0; place < sampler->rows.count; place++)
        turns[stratum_of(sampler, place) + 1] += sampler->roles[place] == TRAINS;
    for (size_t stratum = 1; stratum < sampler->strata; stratum++)
        turns[stratum] += turns[stratum - 1];
    for (size_t i = 0; i < sampler->rows.count; i++) {
        size_t place = sampler->order[i];
        if (sampler->roles[place] == TRAINS)
            sampler->roles[place] =
                TESTED + (uint32_t)(turns[stratum_of(sampler, place)]++ % folds);
    }

    // While filling, starts[fold + 1] runs from the fold's start to its end.
    for (size_t fold = 0; fold < folds; fold++)
        starts[fold + 2] = starts[fold + 1] + count / folds + (fold < count % folds);
    for (size_t place = 0; place < sampler->rows.count; place++)
        if (sampler->roles[place] != UNUSED)
            tested[starts[sampler->roles[place] - TESTED + 1]++] = sampler->rows.items[place];
    *split =
        (Split){.kind = SPLIT_CV, .tested = {tested, count}, .folds = folds, .fold_starts = starts};
    return collect(sampler->rows, sampler->roles, TESTED, UINT32_MAX, &split->pool, sampler->arena,
                   error);
}

// One of the two files: all of it, or a sample.
static bool draw_file(Rows *rows, const Problem *problem, const SplitPlan *plan, uint32_t role,
                      Random *random, Arena *arena, Error *error)
{
    Size size = role == TESTED ? plan->test_size : plan->train_size;
    *rows = role == TESTED ? problem->file_rows : problem->rows;
    if (size.amount == 0 && plan->sample != SAMPLE_BALANCED)
        return true;
    Sampler sampler;
    if (!sampler_start(&sampler, problem, *rows, plan->sample, random, arena, error))
        return false;
    size_t units = size.amount == 0 ? available_units(&sampler) : size_units(&sampler, size, role);
    if (!check_available(&sampler, units, role == TESTED ? "test-size" : "train-size", error))
        return false;
    assign_rows(&sampler, units, role);
    return collect(sampler.rows, sampler.roles, role, role, rows, arena, error);
}

static bool draw(Split *split, const Problem *problem, const SplitPlan *plan, Random *random,
                 Arena *arena, Error *error)
{
    if (plan->kind == SPLIT_LOO || plan->kind == SPLIT_TRAIN) {
        split->pool = split->tested = problem->rows;
        return true;
    }
    if (plan->kind == SPLIT_FILE) {
        if (!draw_file(&split->tested, problem, plan, TESTED, random, arena, error))
            return false;
        return draw_file(&split->pool, problem, plan, TRAINS, random, arena, error);
    }
    if (!split_is_random(plan))
        return draw_range(split, problem, plan->test_rows, arena, error);
    Sampler sampler;
    if (!sampler_start(&sampler, problem, problem->rows, plan->sample, random, arena, error))
        return false;
    return plan->kind == SPLIT_CV ? draw_folds(split, &sampler, plan->folds, error)
                                  : draw_holdout(split, &sampler, plan, error);
}

bool split_draw(Split *split, const Problem *problem, const SplitPlan *plan, size_t repeat,
                Arena *arena, Error *error)
{
    Random random = random_start(plan->seed, repeat);
    *split = (Split){.kind = plan->kind, .folds = 1};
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

bool split_is_random(const SplitPlan *plan)
{
    if (plan->kind == SPLIT_FILE)
        return plan->test_size.amount > 0 || plan->train_size.amount > 0 ||
               plan->sample == SAMPLE_BALANCED;
    return plan->kind == SPLIT_CV || (plan->kind == SPLIT_HOLDOUT && plan->test_rows.first == 0);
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

bool split_training(const Split *split, size_t place, Rows *training, Arena *arena, Error *error)
{
    assert(place < split->tested.count);
    *training = split->pool;
    if (split->kind == SPLIT_LOO)
        return subtract(split->pool, (Rows){split->tested.items + place, 1}, training, arena,
                        error);
    if (split->kind != SPLIT_CV)
        return true;
    size_t fold = 0;
    while (split->fold_starts[fold + 1] <= place)
        fold++;
    return subtract(split->pool, split_tested(split, fold), training, arena, error);
}

bool split_all_but(Rows rows, size_t place, Rows *others, Arena *arena, Error *error)
{
    return subtract(rows, (Rows){rows.items + place, 1}, others, arena, error);
}

size_t split_fewest_training(const Split *split)
{
    size_t held = split->kind == SPLIT_LOO;
    for (size_t fold = 0; fold < split->folds && split->kind == SPLIT_CV; fold++)
        held = MAX(held, split_tested(split, fold).count);
    return split->pool.count - held;
}
