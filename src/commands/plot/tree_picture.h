// The picture of a k-d tree: its rows, its cuts, and the cells that a query visits.
#ifndef KNNLAB_COMMANDS_PLOT_TREE_PICTURE_H
#define KNNLAB_COMMANDS_PLOT_TREE_PICTURE_H

#include "knnlab/core/search/textbook_tree.h"
#include "scatter.h"

typedef struct {
    Range along[2];
} TreeCell;

typedef struct {
    Call *call;
    Scatter *scatter;
    const Model *model; // on the two axes
    TextbookTree tree;
    TreeCell *cells; // of each node, within the window
    bool has_query;
    double place[2]; // of the query
    Matrix query;
    TreeWalk walk;
    size_t steps; // that are shown: distances of the walk or, without a query, cuts
    Plot *plot;
} TreePicture;

double tree_coordinate(const TreePicture *picture, const TextbookNode *node, size_t axis);
const char *tree_axis_name(const TreePicture *picture, size_t axis);
size_t tree_row_number(const TreePicture *picture, const TextbookNode *node);
void tree_draw(TreePicture *picture);

#endif
