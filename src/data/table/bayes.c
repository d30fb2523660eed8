// A class is Gaussian noise around its centers, so its density is the mean of their bells. The
// boundary is traced through a grid of the likeliest classes, as in marching squares.
#include "knnlab/data/table/bayes.h"

#include "knnlab/data/table/memo.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { CELLS = 72, NODES = CELLS + 1, NEGLIGIBLE_EXPONENT = -20 };

typedef struct {
    const Generator *generator;
    GeneratorOptions options;
} Recipe;

typedef struct {
    Recipe recipe;
    const BayesBoundary *boundary;
    GeneratorPoint *centers; // class after class
    double *squares;         // room for the squared distances to one class's centers
    double *scores;          // for each node and class: the log of its share times its density
    size_t *winners;         // for each node
    GeneratorPoint *points;  // of the boundary
    size_t count;
    Arena *arena;
} Tracing;

typedef struct {
    size_t count;
    double values[]; // all x, then all y
} StoredBoundary;

static const MemoKey recipe_key = {.question = "recipe"};

bool bayes_remember(const Table *table, const Generator *generator, const GeneratorOptions *options,
                    Error *error)
{
    Recipe recipe = {generator, *options};
    recipe.options.progress = NULL;
    if (generator->spread > 0)
        recipe.options.noise = generator->spread;
    return memo_store(table, &recipe_key, &recipe, sizeof recipe, error) != NULL;
}

// Less a constant. The nearest center is taken out of the sum, so that it cannot underflow.
static double log_density(const Tracing *tracing, size_t label, GeneratorPoint point)
{
    size_t count = tracing->recipe.generator->centers;
    const GeneratorPoint *centers = tracing->centers + label * count;
    double noise = tracing->recipe.options.noise, factor = -0.5 / (noise * noise);
    double least = INFINITY, sum = 0;
    for (size_t i = 0; i < count; i++) {
        double across = point.x - centers[i].x, up = point.y - centers[i].y;
        tracing->squares[i] = across * across + up * up;
        least = tracing->squares[i] < least ? tracing->squares[i] : least;
    }
    for (size_t i = 0; i < count; i++) {
        double exponent = factor * (tracing->squares[i] - least);
        if (exponent > NEGLIGIBLE_EXPONENT)
            sum += exp(exponent);
    }
    return factor * least + log(sum);
}

static GeneratorPoint node_place(const Tracing *tracing, size_t node)
{
    const Range *window = tracing->boundary->window;
    size_t column = node % NODES, row = node / NODES;
    return (GeneratorPoint){range_value(window[0], (double)column / CELLS),
                            range_value(window[1], (double)row / CELLS)};
}

static void score_node(const Tracing *tracing, size_t node)
{
    size_t classes = tracing->recipe.options.classes, rarity = tracing->recipe.generator->rarity;
    GeneratorPoint point = node_place(tracing, node);
    if (tracing->boundary->columns[0] == 1)
        point = (GeneratorPoint){point.y, point.x};
    double *scores = tracing->scores + node * classes;
    for (size_t label = 0; label < classes; label++) {
        scores[label] = log_density(tracing, label, point);
        if (rarity && label == 0)
            scores[label] += log((double)rarity - 1);
        if (scores[label] > scores[tracing->winners[node]])
            tracing->winners[node] = label;
    }
}

// Where, between two nodes, their winners are equally likely.
static GeneratorPoint find_crossing(const Tracing *tracing, size_t from, size_t to)
{
    size_t classes = tracing->recipe.options.classes;
    size_t first = tracing->winners[from], second = tracing->winners[to];
    const double *here = tracing->scores + from * classes, *there = tracing->scores + to * classes;
    double lead = here[first] - here[second], lag = there[second] - there[first];
    double part = lead / (lead + lag);
    GeneratorPoint a = node_place(tracing, from), b = node_place(tracing, to);
    return (GeneratorPoint){a.x + part * (b.x - a.x), a.y + part * (b.y - a.y)};
}

static void add_segment(Tracing *tracing, GeneratorPoint from, GeneratorPoint to)
{
    const GeneratorPoint points[] = {from, to, {NAN, NAN}};
    for (size_t i = 0; i < COUNT_OF(points); i++)
        ARENA_PUSH(tracing->arena, tracing->points, tracing->count, points[i]);
}

// Three or four crossings on the sides of a cell meet at their mean.
static void trace_cell(Tracing *tracing, size_t node)
{
    const size_t corners[] = {node, node + 1, node + NODES + 1, node + NODES, node};
    GeneratorPoint crossings[4], mean = {0};
    size_t count = 0;
    for (size_t side = 0; side < 4; side++)
        if (tracing->winners[corners[side]] != tracing->winners[corners[side + 1]])
            crossings[count++] = find_crossing(tracing, corners[side], corners[side + 1]);
    if (count == 2) {
        add_segment(tracing, crossings[0], crossings[1]);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        mean.x += crossings[i].x / (double)count;
        mean.y += crossings[i].y / (double)count;
    }
    for (size_t i = 0; i < count; i++)
        add_segment(tracing, crossings[i], mean);
}

static bool trace(Tracing *tracing, Progress *progress, Error *error)
{
    const Generator *generator = tracing->recipe.generator;
    size_t classes = tracing->recipe.options.classes, each = generator->centers;
    size_t nodes = (size_t)NODES * NODES;
    tracing->centers = ARENA_NEW(tracing->arena, GeneratorPoint, classes * each);
    tracing->squares = ARENA_NEW(tracing->arena, double, each);
    tracing->scores = ARENA_NEW(tracing->arena, double, nodes *classes);
    tracing->winners = ARENA_NEW(tracing->arena, size_t, nodes);
    for (size_t i = 0; i < classes * each; i++)
        tracing->centers[i] = generator->center(i / each, ((double)(i % each) + 0.5) / (double)each,
                                                &tracing->recipe.options);
    for (size_t node = 0; node < nodes; node++) {
        if (!progress_check(progress, error))
            return false;
        score_node(tracing, node);
    }
    for (size_t row = 0; row < CELLS; row++)
        for (size_t column = 0; column < CELLS; column++)
            trace_cell(tracing, row * NODES + column);
    return true;
}

static const StoredBoundary *store(const Tracing *tracing, const Table *table, const MemoKey *key,
                                   Error *error)
{
    size_t count = tracing->count, size = sizeof(StoredBoundary) + 2 * count * sizeof(double);
    StoredBoundary *stored = arena_get(tracing->arena, 1, size);
    stored->count = count;
    for (size_t i = 0; i < count; i++) {
        stored->values[i] = tracing->points[i].x;
        stored->values[count + i] = tracing->points[i].y;
    }
    return memo_store(table, key, stored, size, error);
}

bool bayes_boundary(const Table *table, BayesBoundary *boundary, Progress *progress, Error *error)
{
    boundary->count = 0;
    if (table->origin)
        table = table->origin;
    const Recipe *recipe = memo_find(table, &recipe_key);
    // Without noise, any line between the classes is as good as another.
    if (!recipe || !recipe->generator->center || !(recipe->options.noise > 1e-100))
        return true;
    if (boundary->columns[0] + boundary->columns[1] != 1)
        return true;

    MemoKey key = {.question = "bayes boundary", .columns = {boundary->columns, 2}};
    const Range *window = boundary->window;
    const float edges[] = {(float)window[0].low, (float)window[0].high, (float)window[1].low,
                           (float)window[1].high};
    static_assert(sizeof key.numbers >= sizeof edges, "the key holds the window");
    memcpy(key.numbers, edges, sizeof edges);
    const StoredBoundary *stored = memo_find(table, &key);
    if (!stored) {
        Arena arena = {0};
        Tracing tracing = {.recipe = *recipe, .boundary = boundary, .arena = &arena};
        if (trace(&tracing, progress, error))
            stored = store(&tracing, table, &key, error);
        arena_free(&arena);
    }
    if (!stored)
        return false;
    boundary->count = stored->count;
    boundary->x = stored->values;
    boundary->y = stored->values + stored->count;
    return true;
}
