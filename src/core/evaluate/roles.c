// Every drawn split lines the rows up, shuffled or latest first, and assigns them by quota. The
// rows fall into strata (the classes, or a single one), and each stratum has its own quota. A group
// of rows is drawn through its first row, its leader, and is in that row's stratum.
#include "roles.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

enum { FETCHED_AHEAD = 16 };

typedef struct {
    const Problem *problem;
    Rows rows;
    bool by_class, balanced;
    size_t strata;
    size_t *left;              // rows of each stratum not assigned yet
    size_t occupied;           // strata that have rows at all
    size_t smallest;           // the rows in the smallest of those
    uint32_t *order;           // places in `rows`, in the order of drawing
    uint16_t *strata_of;       // by place in `rows`
    uint32_t *roles;           // by place in `rows`
    uint32_t *leaders, *sizes; // by place: its leader's, and the rows it leads; NULL without groups
    Progress *progress;
    Arena *arena;
} Sampler;

static size_t leader_of(const Sampler *sampler, size_t place)
{
    return sampler->leaders ? sampler->leaders[place] : place;
}

// 0 for a row that follows another.
static size_t rows_led(const Sampler *sampler, size_t place)
{
    return sampler->sizes ? sampler->sizes[place] : 1;
}

static size_t stratum_of(const Sampler *sampler, size_t place)
{
    return sampler->strata_of[place];
}

// The place that is drawn at this turn. Shuffled places lie far apart, so later ones are fetched.
static size_t drawn_place(const Sampler *sampler, size_t turn)
{
    size_t later = sampler->order[MIN(turn + FETCHED_AHEAD, sampler->rows.count - 1)];
    __builtin_prefetch(&sampler->strata_of[later]);
    __builtin_prefetch(&sampler->roles[later]);
    if (sampler->sizes)
        __builtin_prefetch(&sampler->sizes[later]);
    return sampler->order[turn];
}

static bool find_leaders(Sampler *sampler, const uint32_t *groups, Error *error)
{
    Rows rows = sampler->rows;
    uint32_t *firsts = ARENA_TRY(sampler->arena, uint32_t, sampler->problem->table->rows, error);
    sampler->leaders = ARENA_TRY(sampler->arena, uint32_t, rows.count, error);
    sampler->sizes = ARENA_TRY(sampler->arena, uint32_t, rows.count, error);
    if (!firsts || !sampler->leaders || !sampler->sizes)
        return false;
    for (size_t place = rows.count; place-- > 0;)
        firsts[groups[rows.items[place]]] = (uint32_t)place;
    for (size_t place = 0; place < rows.count; place++) {
        sampler->leaders[place] = firsts[groups[rows.items[place]]];
        sampler->sizes[sampler->leaders[place]]++;
    }
    return true;
}

static bool sampler_start(Sampler *sampler, const Problem *problem, Rows rows,
                          const SplitPlan *plan, Random *random, Arena *arena, Error *error)
{
    Sampling sample = plan->sample;
    bool by_class =
        problem->task == TASK_CLASSIFICATION && sample != SAMPLE_RANDOM && sample != SAMPLE_ORDERED;
    if (sample == SAMPLE_BALANCED && !by_class)
        return FAIL(error, "`sample balanced` needs classes, and this is regression");
    *sampler = (Sampler){.problem = problem,
                         .rows = rows,
                         .by_class = by_class,
                         .balanced = sample == SAMPLE_BALANCED,
                         .smallest = rows.count,
                         .progress = plan->progress};
    sampler->arena = arena;
    sampler->strata = by_class ? problem->labels.count : 1;
    sampler->left = ARENA_NEW(arena, size_t, sampler->strata);
    sampler->order = ARENA_TRY(arena, uint32_t, rows.count, error);
    sampler->roles = ARENA_TRY(arena, uint32_t, rows.count, error);
    sampler->strata_of = ARENA_TRY(arena, uint16_t, rows.count, error);
    if (!sampler->order || !sampler->roles || !sampler->strata_of)
        return false;
    if (plan->groups && split_keeps_groups(plan) && !find_leaders(sampler, plan->groups, error))
        return false;
    bool from_the_end = !sampling_shuffles(sample) && !plan->runs_backward;
    for (size_t place = 0; place < rows.count; place++) {
        sampler->order[place] = (uint32_t)(from_the_end ? rows.count - 1 - place : place);
        if (by_class)
            sampler->strata_of[place] =
                (uint16_t)problem->truth[rows.items[leader_of(sampler, place)]];
        sampler->occupied += sampler->left[stratum_of(sampler, place)]++ == 0;
    }
    for (size_t stratum = 0; stratum < sampler->strata; stratum++)
        if (sampler->left[stratum])
            sampler->smallest = MIN(sampler->smallest, sampler->left[stratum]);
    if (!progress_check(plan->progress, error))
        return false;
    if (sampling_shuffles(sample))
        random_shuffle(random, sampler->order, rows.count);
    return progress_check(plan->progress, error);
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
        size_t chosen = 0;
        double most = -INFINITY;
        for (size_t stratum = 0; stratum < sampler->strata; stratum++) {
            size_t left = sampler->left[stratum], quota = quotas[stratum];
            double remainder = (double)(left * wanted) - (double)(quota * total);
            if (role == TESTED && quota + 1 == left)
                remainder -= (double)(total * total);
            if (quota < left && remainder > most) {
                most = remainder;
                chosen = stratum;
            }
        }
        quotas[chosen]++;
    }
}

static void assign_group(Sampler *sampler, size_t leader, uint32_t role)
{
    sampler->roles[leader] = role;
    sampler->left[stratum_of(sampler, leader)] -= rows_led(sampler, leader);
}

// A group is taken if that brings its stratum nearer to the quota. Returns the rows assigned.
static size_t assign_rows(Sampler *sampler, size_t units, uint32_t role)
{
    size_t *quotas = ARENA_NEW(sampler->arena, size_t, sampler->strata);
    if (sampler->balanced)
        for (size_t stratum = 0; stratum < sampler->strata; stratum++)
            quotas[stratum] = MIN(units, sampler->left[stratum]);
    else
        apportion(sampler, units, role, quotas);
    size_t assigned = 0, smallest = NO_ROW;
    for (size_t i = 0; i < sampler->rows.count && !progress_is_cancelled(sampler->progress); i++) {
        size_t place = drawn_place(sampler, i), stratum = stratum_of(sampler, place);
        size_t size = rows_led(sampler, place);
        if (size == 0 || sampler->roles[place] != UNUSED)
            continue;
        if (2 * quotas[stratum] >= size) {
            assign_group(sampler, place, role);
            quotas[stratum] -= MIN(size, quotas[stratum]);
            assigned += size;
        } else if (smallest == NO_ROW || size < rows_led(sampler, smallest)) {
            smallest = place;
        }
    }
    if (assigned > 0 || units == 0 || smallest == NO_ROW)
        return assigned;
    assign_group(sampler, smallest, role); // every group is too large, but one has to go
    return rows_led(sampler, smallest);
}

static bool check_available(const Sampler *sampler, size_t units, const char *what, Error *error)
{
    if (units <= available_units(sampler))
        return true;
    return FAIL(error, "%s would take %zu rows, but there are only %zu%s", what,
                units * unit_rows(sampler), available_units(sampler) * unit_rows(sampler),
                sampler->balanced ? " with as many of each class" : "");
}

static bool draw_holdout(Sampler *sampler, const SplitPlan *plan, Error *error)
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
    size_t tested = assign_rows(sampler, test, TESTED);
    size_t rest = all - (sampler->balanced ? test : tested);
    assign_rows(sampler, plan->train_size.amount == 0 ? rest : MIN(train, rest), TRAINS);
    return progress_check(plan->progress, error);
}

// The role of the group that is drawn at `rank`, of `count` in its stratum, from the latest on.
static uint32_t block_role(Sampling sample, size_t rank, size_t count, size_t folds)
{
    assert(count > 0 && (sample != SAMPLE_ORDERED || count > folds));
    // Under `ordered` the earliest block only trains, and it takes the rows that are left over.
    size_t block = sample == SAMPLE_ORDERED ? rank / (count / (folds + 1)) : rank * folds / count;
    return block < folds ? TESTED + (uint32_t)(folds - 1 - block) : TRAINS;
}

// Shuffled, each stratum's groups go to the folds in turn, going on where the one before stopped.
static bool draw_folds(Sampler *sampler, const SplitPlan *plan, size_t *folds, Error *error)
{
    size_t rows = available_units(sampler) * unit_rows(sampler);
    if (plan->folds < 2 || plan->folds > rows)
        return FAIL(error, "%zu folds need as many rows, but there are only %zu", plan->folds,
                    rows);
    assign_rows(sampler, available_units(sampler), TRAINS);
    if (!progress_check(plan->progress, error))
        return false;
    size_t *counts = ARENA_NEW(sampler->arena, size_t, sampler->strata);
    size_t *turns = ARENA_NEW(sampler->arena, size_t, sampler->strata + 1), largest = 0;
    for (size_t place = 0; place < sampler->rows.count; place++)
        counts[stratum_of(sampler, place)] += sampler->roles[place] == TRAINS;
    for (size_t stratum = 0; stratum < sampler->strata; stratum++) {
        turns[stratum + 1] = turns[stratum] + counts[stratum];
        largest = MAX(largest, counts[stratum]);
    }
    bool shuffles = sampling_shuffles(plan->sample);
    size_t most = shuffles ? turns[sampler->strata] : largest - (plan->sample == SAMPLE_ORDERED);
    *folds = MIN(plan->folds, most);
    if (*folds < 2)
        return FAIL(error, "there are too few %s for two folds", plan->groups ? "groups" : "rows");
    size_t *ranks = ARENA_NEW(sampler->arena, size_t, sampler->strata);
    for (size_t i = 0; i < sampler->rows.count; i++) {
        size_t place = drawn_place(sampler, i), stratum = stratum_of(sampler, place);
        if (sampler->roles[place] != TRAINS)
            continue;
        size_t rank = ranks[stratum]++;
        sampler->roles[place] = shuffles ? TESTED + (uint32_t)((turns[stratum] + rank) % *folds)
                                         : block_role(plan->sample, rank, counts[stratum], *folds);
    }
    return progress_check(plan->progress, error);
}

bool roles_draw(Roles *roles, const Problem *problem, const SplitPlan *plan, Random *random,
                Arena *arena, Error *error)
{
    Sampler sampler;
    if (!sampler_start(&sampler, problem, problem->rows, plan, random, arena, error))
        return false;
    *roles = (Roles){sampler.roles, 1};
    bool drawn = plan->kind == SPLIT_CV ? draw_folds(&sampler, plan, &roles->folds, error)
                                        : draw_holdout(&sampler, plan, error);
    if (!drawn)
        return false;
    for (size_t place = 0; place < problem->rows.count && sampler.leaders; place++)
        roles->items[place] = roles->items[sampler.leaders[place]];
    return true;
}

bool roles_sample_file(Roles *roles, const Problem *problem, const SplitPlan *plan, uint32_t role,
                       Random *random, Arena *arena, Error *error)
{
    Size size = role == TESTED ? plan->test_size : plan->train_size;
    Rows rows = role == TESTED ? problem->file_rows : problem->rows;
    Sampler sampler;
    if (!sampler_start(&sampler, problem, rows, plan, random, arena, error))
        return false;
    size_t units = size.amount == 0 ? available_units(&sampler) : size_units(&sampler, size, role);
    if (!check_available(&sampler, units, role == TESTED ? "test-size" : "train-size", error))
        return false;
    assign_rows(&sampler, units, role);
    *roles = (Roles){sampler.roles, 1};
    return progress_check(plan->progress, error);
}

// An added row trains. Shuffled folds test every row once, so there it joins one by its number.
static uint32_t added_role(const SplitPlan *plan, size_t number, size_t folds)
{
    bool joins_fold = plan->kind == SPLIT_CV && plan->sample != SAMPLE_ORDERED;
    return joins_fold ? TESTED + (uint32_t)(number % folds) : TRAINS;
}

bool roles_carry_over(Roles *roles, const Problem *problem, const SplitPlan *plan, Arena *arena,
                      Error *error)
{
    const Problem *origin = &plan->origin->problem;
    const Table *table = problem->table;
    uint32_t *items = ARENA_TRY(arena, uint32_t, problem->rows.count, error);
    uint32_t *firsts = ARENA_TRY(arena, uint32_t, table->rows, error); // one more than a place
    if (!items || !firsts)
        return false;
    size_t old = 0;
    for (uint32_t place = 0; place < problem->rows.count; place++) {
        uint32_t row = problem->rows.items[place], number = table->row_numbers[row];
        const uint32_t *numbers = origin->table->row_numbers;
        while (old < origin->rows.count && numbers[origin->rows.items[old]] < number)
            old++;
        uint32_t *first = &firsts[plan->groups ? plan->groups[row] : row];
        if (*first)
            items[place] = items[*first - 1];
        else if (old < origin->rows.count && numbers[origin->rows.items[old]] == number)
            items[place] = roles->items[old];
        else
            items[place] = added_role(plan, number, roles->folds);
        *first = place + 1;
    }
    roles->items = items;
    return true;
}
