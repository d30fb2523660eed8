#include "knnlab/core/search/textbook_tree.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SAMPLED_QUERIES = 100 };

typedef struct {
    double value;
    size_t row;
} RowValue;

static int compare_row_values(const void *first, const void *second)
{
    const RowValue *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

bool textbook_tree_suits(const Metric *metric, const Matrix *rows)
{
    return metric->type->scales_with_gaps && rows->categories == 0 && rows->columns > 0;
}

// The nodes serve as the queue of those that are still to be cut.
TextbookTree textbook_tree_build(const Matrix *rows, const Metric *metric, Arena *arena)
{
    assert(textbook_tree_suits(metric, rows));
    assert(rows->rows > 0 && rows->rows <= TEXTBOOK_TREE_MOST_ROWS);
    TextbookNode *nodes = ARENA_NEW(arena, TextbookNode, rows->rows);
    size_t *starts = ARENA_NEW(arena, size_t, rows->rows); // of each node's rows, in `order`
    RowValue *order = ARENA_NEW(arena, RowValue, rows->rows);
    for (size_t row = 0; row < rows->rows; row++)
        order[row].row = row;
    nodes[0].size = rows->rows;
    for (size_t i = 0, made = 1; i < made; i++) {
        TextbookNode *node = &nodes[i];
        RowValue *own = order + starts[i];
        node->column = node->level % rows->columns;
        for (size_t j = 0; j < node->size; j++)
            own[j].value = matrix_row(rows, own[j].row)[node->column];
        qsort(own, node->size, sizeof *own, compare_row_values);
        size_t middle = node->size / 2;
        node->row = own[middle].row;
        const size_t sizes[] = {middle, node->size - middle - 1}, offsets[] = {0, middle + 1};
        for (size_t side = 0; side < COUNT_OF(sizes); side++) {
            if (sizes[side] == 0)
                continue;
            starts[made] = starts[i] + offsets[side];
            nodes[made] = (TextbookNode){.level = node->level + 1, .size = sizes[side]};
            node->sides[side] = &nodes[made++];
        }
    }
    return (TextbookTree){rows, metric, nodes};
}

typedef struct {
    const TextbookTree *tree;
    const double *query;
    size_t left_out; // a row that is not measured, or SIZE_MAX
    double *probe;   // the query, to be moved onto a cut
    double *least;   // the k least distances, rising
    size_t k;
    TreeWalk walk;
} TextbookWalk;

static void keep_if_near(TextbookWalk *walker, double distance)
{
    size_t place = walker->k - 1;
    if (distance >= walker->least[place])
        return;
    for (; place > 0 && walker->least[place - 1] > distance; place--)
        walker->least[place] = walker->least[place - 1];
    walker->least[place] = distance;
}

static double gap_to_cut(TextbookWalk *walker, size_t column, double cut)
{
    walker->probe[column] = cut;
    double gap = metric_distance(walker->tree->metric, walker->query, walker->probe);
    walker->probe[column] = walker->query[column];
    return gap;
}

static void visit(TextbookWalk *walker, const TextbookNode *node)
{
    if (!node)
        return;
    const double *row = matrix_row(walker->tree->rows, node->row);
    TreeStep step = {.node = node,
                     .side =
                         walker->query[node->column] < row[node->column] ? SIDE_LOW : SIDE_HIGH};
    visit(walker, node->sides[step.side]);
    if (node->row != walker->left_out) {
        step.distance = metric_distance(walker->tree->metric, walker->query, row);
        keep_if_near(walker, step.distance);
    }
    step.radius = walker->least[walker->k - 1];
    step.gap = gap_to_cut(walker, node->column, row[node->column]);
    step.crosses = step.gap < step.radius || isinf(step.radius);
    if (node->row != walker->left_out)
        walker->walk.steps[walker->walk.step_count++] = step;
    if (step.crosses)
        visit(walker, node->sides[step.side == SIDE_LOW ? SIDE_HIGH : SIDE_LOW]);
}

static TreeWalk walk_tree(const TextbookTree *tree, const double *query, size_t k, size_t left_out,
                          Arena *arena)
{
    assert(k > 0);
    size_t columns = tree->rows->columns;
    TextbookWalk walker = {.tree = tree,
                           .query = query,
                           .left_out = left_out,
                           .probe = ARENA_NEW(arena, double, columns),
                           .least = ARENA_NEW(arena, double, k),
                           .k = k,
                           .walk.steps = ARENA_NEW(arena, TreeStep, tree->rows->rows)};
    memcpy(walker.probe, query, columns * sizeof *query);
    for (size_t i = 0; i < k; i++)
        walker.least[i] = INFINITY;
    visit(&walker, tree->nodes);
    return walker.walk;
}

TreeWalk textbook_tree_search(const TextbookTree *tree, const double *query, size_t k, Arena *arena)
{
    return walk_tree(tree, query, k, SIZE_MAX, arena);
}

bool textbook_tree_mean_cost(const TextbookTree *tree, size_t k, Progress *progress, double *mean,
                             Error *error)
{
    size_t rows = tree->rows->rows, queries = MIN(rows, SAMPLED_QUERIES), distances = 0;
    progress_plan(progress, "searching", queries);
    for (size_t i = 0; i < queries && progress_advance(progress, 1); i++) {
        Arena arena = {0};
        size_t row = i * rows / queries;
        distances += walk_tree(tree, matrix_row(tree->rows, row), k, row, &arena).step_count;
        arena_free(&arena);
    }
    *mean = (double)distances / (double)queries;
    return progress_check(progress, error);
}
