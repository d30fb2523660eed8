// A plot in data coordinates. The terminal, the workbench and SVG all draw from this.
#ifndef KNNLAB_REPORT_PLOT_H
#define KNNLAB_REPORT_PLOT_H

#include "knnlab/base/text.h"

typedef struct {
    const char *label;
    bool whole;       // ticks at whole numbers only
    bool percent;     // 0.5 reads 50%
    Strings names;    // if any, they are the ticks, at 0, 1, 2...; on y the first is at the top
    double low, high; // the range to show; if they are equal, it follows the data
    bool has_reach;   // then a range that follows the data also takes in
    double reach;     // this value
} Axis;

typedef enum {
    SERIES_POINTS,
    SERIES_LINE,    // markers, joined on a slide and wherever a terminal has the room
    SERIES_BARS,    // from 0; they run along x where y has names
    SERIES_CURVE,   // a line alone
    SERIES_GUIDE,   // a grey line to compare with
    SERIES_OUTLINE, // a strong line in the colour of text
} SeriesKind;

typedef struct {
    const char *name; // for the legend, or NULL
    SeriesKind kind;
    size_t style; // picks the marker and the colour
    size_t count;
    const double *x, *y; // a NaN is not drawn
    // An interval around each point, or NULL. It runs along x where y has names, else along y.
    const double *low, *high;
    const bool *faded; // for each point, or NULL: it is drawn weakly
} Series;

typedef enum {
    MARK_BEST,
    MARK_CURRENT,
    MARK_RING, // singles out a point of the series with this style
    MARK_QUERY,
} MarkKind;

typedef struct {
    MarkKind kind;
    double x, y;
    const char *name; // for the legend, or NULL
    size_t style;
} Mark;

// Values on a listing, top row first. A NaN is left blank.
typedef struct {
    size_t columns, rows;
    const double *values;
} Raster;

typedef enum {
    SHADING_NONE,
    SHADING_REGIONS, // the values are styles
    SHADING_SURFACE, // amounts
    SHADING_TILES,   // amounts, one for each pair of names on the axes, written out if they fit
} ShadingKind;

// What lies under the series. It covers the axes, which need names or a range.
typedef struct {
    ShadingKind kind;
    Raster raster;
    Axis amount;       // what the values measure; its range is that of the shades
    const bool *faded; // for each tile, or NULL: its number is drawn weakly
    // If set, fills in a finer raster of the size asked for. False leaves a slide the coarse one.
    bool (*refine)(const void *source, Raster *raster, Arena *arena);
    const void *source;
} Shading;

typedef struct {
    Raster raster; // from 0 for paper to 1 for ink
    const char *name, *caption;
} Picture;

// One name in a critical-difference diagram.
typedef struct {
    const char *name;
    double rank;
    size_t last_joined; // a bar runs from this mark to that one; it never falls along the list
} RankMark;

// Its arrays live in the result's arena; the lists grow by ARENA_PUSH.
typedef struct Plot {
    const char *title;     // for a slide; on a terminal the result's heading does that job
    const char *data_name; // a slide puts it before the title; may be NULL
    Axis x, y;
    Series *series;
    size_t series_count;
    Mark *marks;
    size_t mark_count;
    Shading shading;
    const char *faded_name; // what the legend calls faded points and tiles, or NULL
    // The points are rows of data: where several coincide, the commonest class shows.
    bool points_are_rows;
    size_t most_points; // if not 0, cells show an even sample of about so many, to save time
    double aspect;      // one unit of y is drawn as long as this many of x; 0 leaves it free
    Picture *pictures;  // all of one size; a plot with pictures has nothing else
    size_t picture_count;
    RankMark *ranks; // by rising rank; a plot with ranks has only x besides, with a range
    size_t rank_count;
    // Plots of rows that stand side by side under their own titles, with the legend of the first.
    // A plot with panels has only its title besides.
    struct Plot *panels;
    size_t panel_count;
    bool is_panel; // so it draws no legend
} Plot;

// The range that is shown of an axis, from edge to edge, with a tick at each multiple of `step`.
typedef struct {
    double low, high, step;
} AxisRange;

// From 0 at the low edge to 1 at the high one, and back.
double axis_range_place(const AxisRange *range, double value);
double axis_range_value(const AxisRange *range, double place);
// The least of 1, 2, 5, 10, 20... (or 0.5, 0.2...) that is at least `size`.
double axis_round_step(double size);

#endif
