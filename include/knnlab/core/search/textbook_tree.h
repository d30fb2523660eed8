// The k-d tree of the textbooks, for teaching: one row in each node, and the columns cut in turn.
// Its search records every step. The tree that search_run uses is in tree.c.
#ifndef KNNLAB_CORE_SEARCH_TEXTBOOK_TREE_H
#define KNNLAB_CORE_SEARCH_TEXTBOOK_TREE_H

#include "knnlab/core/metric/metric.h"

enum { TEXTBOOK_TREE_MOST_ROWS = 20000 };

typedef enum { SIDE_LOW, SIDE_HIGH } CutSide;

typedef struct TextbookNode {
    size_t row;    // the median of its rows; of two, the higher
    size_t column; // that it cuts
    size_t level;  // 0 at the root
    size_t size;   // its row and all below it
    const struct TextbookNode *sides[2];
} TextbookNode;

typedef struct {
    const Matrix *rows;
    const Metric *metric;
    const TextbookNode *nodes; // one for each row: level by level, and low to high in each
} TextbookTree;

// Whether no row beyond a cut can be nearer than the cut itself.
bool textbook_tree_suits(const Metric *metric, const Matrix *rows);
TextbookTree textbook_tree_build(const Matrix *rows, const Metric *metric, Arena *arena);

// One distance: to a node's row, on the way back up from the query's side of its cut.
typedef struct {
    const TextbookNode *node;
    CutSide side; // the query's
    double distance;
    double radius; // the k-th least distance so far; infinite until there are k
    double gap;    // from the query to the cut
    bool crosses;  // the gap is below the radius, so the other side is searched next
} TreeStep;

typedef struct {
    TreeStep *steps;
    size_t step_count;
} TreeWalk;

TreeWalk textbook_tree_search(const TextbookTree *tree, const double *query, size_t k,
                              Arena *arena);
// How many distances it takes on average to find a row's k nearest others, over at most 100 evenly
// spaced rows. A scan takes one for each other row.
bool textbook_tree_mean_cost(const TextbookTree *tree, size_t k, Progress *progress, double *mean,
                             Error *error);

#endif
