// A plot in data coordinates. The terminal, the workbench and SVG all draw from this.
#ifndef KNNLAB_PLOT_H
#define KNNLAB_PLOT_H

#include "knnlab/text.h"

typedef struct {
    const char *label;
    bool whole;    // ticks at whole numbers only
    bool percent;  // 0.5 reads 50%
    Strings names; // if any, they are the ticks, at 0, 1, 2...; on y the first is at the top
} Axis;

typedef enum { SERIES_POINTS, SERIES_LINE, SERIES_BARS } SeriesKind;

typedef struct {
    const char *name; // for the legend, or NULL
    SeriesKind kind;
    size_t style; // picks the marker and the colour
    size_t count;
    const double *x, *y; // a NaN is not drawn
    // An interval around each point, or NULL. It runs along x where y has names, else along y.
    const double *low, *high;
} Series;

typedef enum { MARK_BEST, MARK_CURRENT } MarkKind;

typedef struct {
    MarkKind kind;
    double x, y;
    const char *name; // for the legend
} Mark;

// Its arrays live in the result's arena; the two lists grow by ARENA_PUSH.
typedef struct {
    const char *title; // for a slide; on a terminal the result's heading does that job
    Axis x, y;
    Series *series;
    size_t series_count;
    Mark *marks;
    size_t mark_count;
} Plot;

#endif
