// Where the parts of a critical-difference diagram go, for cells and slides alike. Each name hangs
// on a line from the axis: the better half to the left, the rest to the right.
#ifndef KNNLAB_REPORT_RANK_DIAGRAM_H
#define KNNLAB_REPORT_RANK_DIAGRAM_H

#include "report/axis.h"

typedef struct {
    size_t first, last; // among the plot's ranks
    int lane;           // from 0, below the axis
} RankBar;

typedef struct {
    RankBar *bars;
    size_t bar_count;
    int lanes, rows; // of bars and of names
} RankDiagram;

RankDiagram rank_diagram(const Plot *plot, Arena *arena);
bool rank_hangs_left(const Plot *plot, size_t index);
int rank_row(const Plot *plot, size_t index);
const char *rank_label(const Plot *plot, size_t index, Arena *arena);
// Each line's place along an axis from 0 to `length`. They are moved at least `gap` apart, so that
// a bar never seems to touch a line that it does not join.
int *rank_places(const Plot *plot, int length, int gap, Arena *arena);

#endif
