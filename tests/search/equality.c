// Every route, in every instruction set at hand and on 1 to 3 threads, must give bit for bit the
// neighbors that sorting all distances gives. It prints TAP and needs only libc, so that it can be
// built for another processor. EQUALITY_ROUNDS asks for so many rounds of fresh data.
#include "awkward.h"
#include "bounds.h"

#include "core/metric/loops.h"
#include "knnlab/base/parallel.h"
#include "knnlab/core/metric/formula.h"

#include <stdio.h>
#include <stdlib.h>

extern const Kernels KERNELS_PORTABLE_WIDE;

enum { CLASSES = 3, FORMULA_TURNS = 12 };
enum { QUERIES = 43, MOST_ROWS = 4200, MOST_COLUMNS = 141, STRIDE = MOST_COLUMNS + 1 };

typedef struct {
    double values[(MOST_ROWS + QUERIES) * STRIDE];
    uint32_t picks[MOST_ROWS], own_rows[QUERIES];
    Matrix train, queries;
    Search search;
    const MetricType *type;
    Parameters parameters;
    double truth[MOST_ROWS];
    Neighbor expected[QUERIES][MOST_ROWS];
    size_t counts[QUERIES];
    atomic_int right[QUERIES], wrong;
} Case;

typedef struct {
    const Kernels *sets[MAX_KERNEL_SETS + 1];
    size_t count;
    size_t answered[MAX_KERNEL_SETS + 1][ROUTE_COUNT];
    size_t asked, asked_fast; // queries: all, and those under a metric with a fast route
    size_t asked_warping, asked_formula;
} RouteCounts;

#define ONE_OF(random, Type, ...)                                                                  \
    ((const Type[]){__VA_ARGS__})[random_below(random, COUNT_OF(((const Type[]){__VA_ARGS__})))]

// A setting that is neither a number above 0 nor an extent keeps its default.
static void draw_parameters(Case *test, Random *random)
{
    test->parameters = (Parameters){0};
    double number = ONE_OF(random, double, 0.02, 0.5, 1.5, 3, 3, 40, 1000);
    for (const Setting *const *own = test->type->settings;
         own < test->type->settings + MOST_METRIC_SETTINGS; own++)
        if (*own && (*own)->type == &type_positive)
            parameter_set(&test->parameters, *own, (SettingValue){.number = number});
        else if (*own && (*own)->type == &type_extent)
            parameter_set(&test->parameters, *own,
                          (SettingValue){.size.amount = ONE_OF(random, double, -1, 1, 2, 5, 11)});
}

static void make_data(Case *test, const Awkward *awkward, Random *random)
{
    size_t rows = ONE_OF(random, size_t, 2, 17, 64, 97, 257, 300, 500);
    size_t columns = ONE_OF(random, size_t, 1, 2, 3, 3, 5, 8, 9, 17, 41), categories = 0;
    if (rows < 100 && random_below(random, 4) == 0 && !test->type->fit)
        columns = MOST_COLUMNS;
    if (columns <= 5 && random_below(random, 30) == 0)
        rows = MOST_ROWS; // a tree of four levels
    if (test->type->categories != CATEGORIES_ONE_HOT && random_below(random, 3) == 0)
        categories = 1 + random_below(random, columns);
    size_t queries = ONE_OF(random, size_t, 1, 5, 9, 11, 21, QUERIES);
    size_t levels = ONE_OF(random, size_t, 2, 5, 1000);
    for (size_t row = 0; row < rows + QUERIES; row++)
        for (size_t column = 0; column < columns; column++)
            test->values[row * STRIDE + column] = column < columns - categories
                                                      ? awkward->cell(random, row, column)
                                                      : (double)random_below(random, levels);
    for (size_t i = 0; test->type->data == DATA_NONNEGATIVE && i < (rows + QUERIES) * STRIDE; i++)
        test->values[i] = fabs(test->values[i]);
    for (size_t row = 0; row < rows; row++) {
        test->picks[row] = (uint32_t)(rows - 1 - row);
        test->truth[row] = (double)(row % CLASSES);
    }
    const uint32_t *picks = random_below(random, 2) ? test->picks : NULL;
    test->train = (Matrix){.values = test->values,
                           .rows = rows,
                           .columns = columns,
                           .stride = STRIDE,
                           .picks = picks,
                           .categories = categories};
    test->queries = (Matrix){.values = test->values + rows * STRIDE,
                             .rows = queries,
                             .columns = columns,
                             .stride = STRIDE,
                             .picks = NULL,
                             .categories = categories};
    test->search = (Search){.train = &test->train, .queries = &test->queries, .context = test};
    if (random_below(random, 4) == 0) {
        test->queries = test->train;
        test->queries.rows = rows < queries ? rows : queries;
        for (uint32_t query = 0; query < QUERIES; query++)
            test->own_rows[query] = query;
        test->search.left_out = random_below(random, 3) ? test->own_rows : NULL;
    }
    size_t visible = rows - (test->search.left_out != NULL);
    size_t k = ONE_OF(random, size_t, 0, 1, 1, 2, 5, 5, 20, 70, 500);
    test->search.k = k < visible ? k : visible;
}

static int by_distance_and_row(const void *left, const void *right)
{
    const Neighbor *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

static bool every_distance_is_defined(const Case *test)
{
    const Search *search = &test->search;
    for (size_t query = 0; query < test->queries.rows && search->metric->program; query++)
        for (size_t row = 0; row < test->train.rows; row++)
            if ((!search->left_out || row != search->left_out[query]) &&
                !is_distance(metric_distance(search->metric, matrix_row(&test->queries, query),
                                             matrix_row(&test->train, row))))
                return false;
    return true;
}

// A radius is put exactly on a row of the first query.
static void sort_everything(Case *test)
{
    Search *search = &test->search;
    for (size_t query = 0; query < test->queries.rows; query++) {
        Neighbor *all = test->expected[query];
        const double *x = matrix_row(&test->queries, query);
        size_t count = 0;
        for (uint32_t row = 0; row < test->train.rows; row++)
            if (!search->left_out || row != search->left_out[query])
                all[count++] = (Neighbor){
                    metric_distance(search->metric, x, matrix_row(&test->train, row)), row};
        qsort(all, count, sizeof *all, by_distance_and_row);
        if (query == 0)
            search->radius = all[count / 16].distance;
        double last = search->k ? all[search->k - 1].distance : search->radius;
        while (count > 0 && all[count - 1].distance > last * (1 + TIE_TOLERANCE))
            count--;
        test->counts[query] = count;
    }
}

static void compare(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                    size_t count)
{
    Case *test = context;
    bool same = count == test->counts[query] && worker < 3;
    for (size_t i = 0; same && i < count; i++)
        same = neighbors[i].row == test->expected[query][i].row &&
               neighbors[i].distance == test->expected[query][i].distance;
    atomic_fetch_add(same ? &test->right[query] : &test->wrong, 1);
}

static bool complain(const Case *test, const char *fault, const char *way)
{
    printf("# %s (%s): %s %g, %zu x %zu with %zu categories, k %zu\n", fault, way, test->type->name,
           test->search.metric->values[0].number, test->train.rows, test->train.columns,
           test->train.categories, test->search.k);
    return false;
}

// True if each query was answered once, and rightly.
static bool judge(Case *test, bool done, const char *way, Route route)
{
    done &= atomic_exchange(&test->wrong, 0) == 0;
    for (size_t query = 0; query < test->queries.rows; query++)
        done &= atomic_exchange(&test->right[query], 0) == 1;
    char fault[32];
    snprintf(fault, sizeof fault, "route %d is wrong", (int)route);
    return done || complain(test, fault, way);
}

static void ignore(void *context UNUSED, size_t worker UNUSED, size_t query UNUSED,
                   const Neighbor *neighbors UNUSED, size_t count UNUSED)
{
}

static bool fails_in_every_set(Case *test, const RouteCounts *totals)
{
    test->search.sink = ignore;
    for (size_t set = 0; set < totals->count; set++)
        if (search_by(&test->search, ROUTE_FORMULA, totals->sets[set], &(size_t){0}, &(Error){0}))
            return complain(test, "an undefined distance passes", totals->sets[set]->name);
    return true;
}

static bool is_scanned_alone(const MetricType *type)
{
    return type->runs_formula && type->fast.formula == FAST_NONE;
}

static bool try_every_way(Case *test, RouteCounts *totals)
{
    Arena arena = {0};
    Error error;
    const char *route_taken;
    MetricTraining training = {.rows = &test->train, .truth = test->truth, .class_count = CLASSES};
    test->search.metric = metric_fit(test->type, &test->parameters, &training, &arena, &error);
    if (!every_distance_is_defined(test)) {
        bool fails = fails_in_every_set(test, totals);
        arena_free(&arena);
        return fails;
    }
    test->search.sink = compare;
    sort_everything(test);
    bool good =
        judge(test, search_run(&test->search, &route_taken, &error), "as planned", ROUTE_COUNT);
    totals->asked += test->queries.rows;
    if (test->search.metric->program)
        totals->asked_formula += test->queries.rows;
    bool is_screened = search_can_screen(&test->search);
    if (is_screened)
        totals->asked_fast += test->queries.rows;
    if (test->search.metric->type->warping_window)
        totals->asked_warping += test->queries.rows;
    for (size_t set = 0; set < totals->count; set++)
        for (Route route = 0; route < ROUTE_COUNT; route++) {
            if (set > 0 &&
                (route == ROUTE_DISTINCT || route == ROUTE_MANY_NEIGHBORS || route == ROUTE_PLAIN))
                continue; // they have no kernel of their own
            if (is_scanned_alone(test->type) && route != ROUTE_FORMULA && route != ROUTE_DISTINCT)
                continue; // they would leave it to the plain route
            size_t answered = 0;
            bool done = search_by(&test->search, route, totals->sets[set], &answered, &error);
            good &= judge(test, done, totals->sets[set]->name, route);
            totals->answered[set][route] += answered;
        }
    for (size_t set = 0; set < totals->count && is_screened; set++)
        good &= bounds_hold(&test->search, totals->sets[set]) ||
                complain(test, "a bound fails", totals->sets[set]->name);
    arena_free(&arena);
    return good;
}

// The first seven are screened as built-in metrics are, but round in their own way. The next are
// screened by their products, and the last has a total between its steps for each feature.
static const char *const TYPED[] = {
    "sqrt(sum((x - y)^2))",
    "sum(abs(x - y) / (abs(x) + abs(y)))",
    "mean(abs(x - y) / (abs(x) + abs(y)))",
    "sum(abs(x - y) / (x + y))",
    "sum(abs(x - y)) / sum(x + y)",
    "sum(abs(x - y)) / sum(abs(x + y))",
    "1 - sum(x * y) / sqrt(sum(x^2) * sum(y^2))",
    "sqrt(sum(x * x) - 2 * sum(x * y) + sum(y * y))",
    "mean(x^2 - 2 * x * y + y^2 + 1) - 1",
    "1 - sum((x - mean(x)) * (y - mean(y)) / sqrt(sum((x - mean(x))^2) * sum((y - mean(y))^2)))",
    "sum((x - y)^2 / abs(y)) + 1 / (sum(x) * sum(y))^2",
    "log(1 + mean(abs(x - y - mean(x - y))))",
};

static bool try_typed(Case *test, size_t awkward, size_t rounds, RouteCounts *totals)
{
    bool good = true;
    for (size_t round = 0; round < rounds * COUNT_OF(TYPED); round++) {
        Arena arena = {0};
        Random random = random_start(awkward, ~round);
        MetricType type;
        good &= formula_describe(&type, "typed", TYPED[round % COUNT_OF(TYPED)], &(FormulaFault){0},
                                 &arena, &(Error){0});
        test->type = &type;
        make_data(test, &AWKWARD[awkward], &random);
        good &= try_every_way(test, totals);
        test->type = NULL;
        arena_free(&arena);
    }
    return good;
}

static bool try_data(Case *test, size_t awkward, size_t rounds, RouteCounts *totals)
{
    bool good = true;
    for (size_t round = 0; round < rounds * metric_count(); round++) {
        Random random = random_start(awkward, round);
        test->type = metric_at(round % metric_count());
        // The formulas share all their code, so each kind of data tries some of them.
        if (is_scanned_alone(test->type) && random_below(&random, FORMULA_TURNS) > 0)
            continue;
        draw_parameters(test, &random);
        make_data(test, &AWKWARD[awkward], &random);
        // Threads that outnumber the cores take long to meet, so most cases go without.
        parallel_set_workers(round % 29 == awkward ? 2 + round % 2 : 1);
        good &= try_every_way(test, totals);
    }
    return try_typed(test, awkward, rounds, totals) && good;
}

static bool report(bool good, size_t *number, const char *what, const char *name)
{
    printf("%s %zu - %s %s\n", good ? "ok" : "not ok", ++*number, what, name);
    return good;
}

int main(void)
{
    const char *asked = getenv("EQUALITY_ROUNDS");
    size_t rounds = asked ? strtoul(asked, NULL, 10) : 3, number = 0;
    Arena arena = {0};
    Case *test = ARENA_NEW(&arena, Case, 1);
    RouteCounts totals = {0};
    totals.count = kernels_available(totals.sets);
#ifndef EMULATED // the run without emulation tests this set, in a fraction of the time
    totals.sets[totals.count++] = &KERNELS_PORTABLE_WIDE;
#endif
    bool good = true;
    for (size_t awkward = 0; awkward < AWKWARD_COUNT; awkward++)
        good &= report(try_data(test, awkward, rounds, &totals), &number, "the same neighbors with",
                       AWKWARD[awkward].name);
    // A route that left everything to the plain one would pass the above. Integers serve over half
    // of the metrics with a fast route, and two passes a third.
    for (size_t set = 0; set < totals.count; set++) {
        const size_t *answered = totals.answered[set];
        bool busy = totals.answered[0][ROUTE_DISTINCT] > totals.asked * 99 / 100 &&
                    answered[ROUTE_WARPING] > totals.asked_warping * 8 / 10 &&
                    answered[ROUTE_FORMULA] == totals.asked_formula &&
                    answered[ROUTE_TREE] > totals.asked_fast * 8 / 10 &&
                    answered[ROUTE_FLOATS] > totals.asked_fast * 8 / 10 &&
                    answered[ROUTE_BYTES] > totals.asked_fast * 2 / 5 &&
                    answered[ROUTE_SHORTS] > totals.asked_fast / 4 &&
                    answered[ROUTE_TWO_PASSES] > totals.asked_fast / 5;
        if (totals.sets[set]->has_dot_product)
            busy &= answered[ROUTE_SCALED_BYTES] > totals.asked_fast / 5;
        good &= report(busy, &number, "every route did its own work in", totals.sets[set]->name);
    }
    arena_free(&arena);
    return !good;
}
