// Every random split shuffles the rows once and deals them out by quota. The rows fall into strata
// (the classes, or a single one under `sample random`), and each stratum has its own quota.
#include "knnlab/core/evaluate/split.h"

#include "knnlab/base/random.h"

#include <math.h>
#include <sys/param.h>

enum { UNUSED, TRAINS, TESTED }; // a row's role; in cross-validation, TESTED + its fold

typedef struct {
    const Problem *problem;
    Rows rows;
    bool by_class, balanced;
    size_t strata;
    size_t *left;    // rows of each stratum not dealt yet
    size_t occupied; // strata that have rows at all
    size_t smallest; // the rows in the smallest of those
    uint32_t *order; // places in `rows`, shuffled
    uint32_t *roles; // by place in `rows`
    Arena *arena;
} Deck;

static size_t stratum_of(const Deck *deck, size_t place)
{
    return deck->by_class ? (size_t)deck->problem->truth[deck->rows.items[place]] : 0;
}

static bool deck_shuffle(Deck *deck, const Problem *problem, Rows rows, Sampling sample,
                         Random *random, Arena *arena, Error *error)
{
    bool by_class = problem->task == TASK_CLASSIFICATION && sample != SAMPLE_RANDOM;
    if (sample == SAMPLE_BALANCED && !by_class)
        return FAIL(error, "`sample balanced` needs classes, and this is regression");
    *deck = (Deck){.problem = problem,
                   .rows = rows,
                   .by_class = by_class,
                   .balanced = sample == SAMPLE_BALANCED,
                   .smallest = rows.count};
    deck->arena = arena;
    deck->strata = by_class ? problem->labels.count : 1;
    deck->left = ARENA_NEW(arena, size_t, deck->strata);
    deck->order = ARENA_TRY(arena, uint32_t, rows.count, error);
    deck->roles = ARENA_TRY(arena, uint32_t, rows.count, error);
    if (!deck->order || !deck->roles)
        return false;
    for (size_t place = 0; place < rows.count; place++) {
        deck->order[place] = (uint32_t)place;
        deck->occupied += deck->left[stratum_of(deck, place)]++ == 0;
    }
    for (size_t stratum = 0; stratum < deck->strata; stratum++)
        if (deck->left[stratum])
            deck->smallest = MIN(deck->smallest, deck->left[stratum]);
    random_shuffle(random, deck->order, rows.count);
    return true;
}

// Sizes count in rounds: one row, or in a balanced sample one row of every class.
static size_t deck_rounds(const Deck *deck)
{
    return deck->balanced ? deck->smallest : deck->rows.count;
}

static size_t round_rows(const Deck *deck)
{
    return deck->balanced ? MAX(deck->occupied, 1) : 1;
}

static size_t size_rounds(const Deck *deck, Size size, uint32_t role)
{
    if (!size.percent)
        return (size_t)size.amount / round_rows(deck);
    double exact = size.amount * (double)deck_rounds(deck) / 100;
    return (size_t)(role == TESTED ? ceil(exact * (1 - 1e-12)) : floor(exact * (1 + 1e-12)));
}

// Hamilton's method: whole parts first, then the largest remainders. A class's last row goes to
// the test set only if no other can, so that the model has seen every class.
static void apportion(const Deck *deck, size_t wanted, uint32_t role, size_t *quotas)
{
    size_t total = 0, given = 0;
    for (size_t stratum = 0; stratum < deck->strata; stratum++)
        total += deck->left[stratum];
    for (size_t stratum = 0; stratum < deck->strata && total; stratum++)
        given += quotas[stratum] = deck->left[stratum] * wanted / total;
    for (; given < wanted; given++) {
        size_t neediest = 0;
        double most = -INFINITY;
        for (size_t stratum = 0; stratum < deck->strata; stratum++) {
            size_t left = deck->left[stratum], quota = quotas[stratum];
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

static void deck_deal(Deck *deck, size_t rounds, uint32_t role)
{
    size_t *quotas = ARENA_NEW(deck->arena, size_t, deck->strata);
    if (deck->balanced)
        for (size_t stratum = 0; stratum < deck->strata; stratum++)
            quotas[stratum] = MIN(rounds, deck->left[stratum]);
    else
        apportion(deck, rounds, role, quotas);
    for (size_t i = 0; i < deck->rows.count; i++) {
        size_t place = deck->order[i], stratum = stratum_of(deck, place);
        if (deck->roles[place] == UNUSED && quotas[stratum]) {
            deck->roles[place] = role;
            quotas[stratum]--;
            deck->left[stratum]--;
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
    return collect(from, roles, TRAINS, TRAINS, &split->pool, arena, error) &&
           collect(from, roles, TESTED, TESTED, &split->tested, arena, error);
}

static bool check_supply(const Deck *deck, size_t rounds, const char *what, Error *error)
{
    if (rounds <= deck_rounds(deck))
        return true;
    return FAIL(error, "%s would take %zu rows, but there are only %zu%s", what,
                rounds * round_rows(deck), deck_rounds(deck) * round_rows(deck),
                deck->balanced ? " with as many of each class" : "");
}

static bool draw_holdout(Split *split, Deck *deck, const SplitPlan *plan, Error *error)
{
    size_t all = deck_rounds(deck), train = size_rounds(deck, plan->train_size, TRAINS);
    size_t test = size_rounds(deck, plan->test_size, TESTED);
    if (!check_supply(deck, train, "train-size", error) ||
        !check_supply(deck, test, "test-size", error) ||
        !check_supply(deck, train + test, "train-size and test-size together", error))
        return false;
    if (plan->test_size.amount == 0)
        test = MIN(size_rounds(deck, (Size){DEFAULT_TEST_PERCENT, true}, TESTED), all - train);
    if (plan->train_size.amount == 0)
        train = all - test;
    deck_deal(deck, test, TESTED);
    deck_deal(deck, train, TRAINS);
    return collect_both(split, deck->rows, deck->roles, deck->arena, error);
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

// Deals each stratum round the folds, going on where the one before stopped.
static bool draw_folds(Split *split, Deck *deck, size_t folds, Error *error)
{
    size_t count = deck_rounds(deck) * round_rows(deck);
    if (folds < 2 || folds > count)
        return FAIL(error, "%zu folds need as many rows, but there are only %zu", folds, count);
    deck_deal(deck, deck_rounds(deck), TRAINS);
    size_t *turns = ARENA_NEW(deck->arena, size_t, deck->strata + 1);
    size_t *starts = ARENA_TRY(deck->arena, size_t, folds + 2, error);
    uint32_t *tested = ARENA_TRY(deck->arena, uint32_t, count, error);
    if (!starts || !tested)
        return false;
    for (size_t place = 0; place < deck->rows.count; place++)
        turns[stratum_of(deck, place) + 1] += deck->roles[place] == TRAINS;
    for (size_t stratum = 1; stratum < deck->strata; stratum++)
        turns[stratum] += turns[stratum - 1];
    for (size_t i = 0; i < deck->rows.count; i++) {
        size_t place = deck->order[i];
        if (deck->roles[place] == TRAINS)
            deck->roles[place] = TESTED + (uint32_t)(turns[stratum_of(deck, place)]++ % folds);
    }

    // While filling, starts[fold + 1] runs from the fold's start to its end.
    for (size_t fold = 0; fold < folds; fold++)
        starts[fold + 2] = starts[fold + 1] + count / folds + (fold < count % folds);
    for (size_t place = 0; place < deck->rows.count; place++)
        if (deck->roles[place] != UNUSED)
            tested[starts[deck->roles[place] - TESTED + 1]++] = deck->rows.items[place];
    *split =
        (Split){.kind = SPLIT_CV, .tested = {tested, count}, .folds = folds, .fold_starts = starts};
    return collect(deck->rows, deck->roles, TESTED, UINT32_MAX, &split->pool, deck->arena, error);
}

// One of the two files: all of it, or a sample.
static bool draw_file(Rows *rows, const Problem *problem, const SplitPlan *plan, uint32_t role,
                      Random *random, Arena *arena, Error *error)
{
    Size size = role == TESTED ? plan->test_size : plan->train_size;
    *rows = role == TESTED ? problem->file_rows : problem->rows;
    if (size.amount == 0 && plan->sample != SAMPLE_BALANCED)
        return true;
    Deck deck;
    if (!deck_shuffle(&deck, problem, *rows, plan->sample, random, arena, error))
        return false;
    size_t rounds = size.amount == 0 ? deck_rounds(&deck) : size_rounds(&deck, size, role);
    if (!check_supply(&deck, rounds, role == TESTED ? "test-size" : "train-size", error))
        return false;
    deck_deal(&deck, rounds, role);
    return collect(deck.rows, deck.roles, role, role, rows, arena, error);
}

static bool draw(Split *split, const Problem *problem, const SplitPlan *plan, Random *random,
                 Arena *arena, Error *error)
{
    if (plan->kind == SPLIT_LOO || plan->kind == SPLIT_TRAIN) {
        split->pool = split->tested = problem->rows;
        return true;
    }
    if (plan->kind == SPLIT_FILE)
        return draw_file(&split->tested, problem, plan, TESTED, random, arena, error) &&
               draw_file(&split->pool, problem, plan, TRAINS, random, arena, error);
    if (!split_is_random(plan))
        return draw_range(split, problem, plan->test_rows, arena, error);
    Deck deck;
    if (!deck_shuffle(&deck, problem, problem->rows, plan->sample, random, arena, error))
        return false;
    return plan->kind == SPLIT_CV ? draw_folds(split, &deck, plan->folds, error)
                                  : draw_holdout(split, &deck, plan, error);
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
    return split_fewest_training(split) > 0 || FAIL(error, "this split leaves no rows to train on");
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
