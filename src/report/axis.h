// Ranges and ticks of axes, for cells and slides alike.
#ifndef KNNLAB_REPORT_AXIS_H
#define KNNLAB_REPORT_AXIS_H

#include "knnlab/base/number.h"
#include "knnlab/report/plot.h"

typedef enum { ALONG_X, ALONG_Y } AxisDirection;

// The axis's own range, or else the least that holds all that is drawn. It is never empty.
AxisRange axis_range_of_plot(const Plot *plot, AxisDirection direction);
AxisRange axis_range_of_shading(const Shading *shading);
bool axis_follows_data(const Axis *axis);
// Adds this fraction of the range at each end.
void axis_range_widen(AxisRange *range, double fraction);
// Widens one of the two, so that the plot has its aspect in an area of this width over height.
void axis_range_keep_aspect(const Plot *plot, AxisRange *x, AxisRange *y, double shape);
// The most width over height that a plot of rows can use. With a fixed aspect, a wider area would
// only stretch x past the rows. It is infinite for other plots.
double plot_widest_shape(const Plot *plot);
// Picks the round step that gives at most about `ticks` ticks.
void axis_range_divide(AxisRange *range, const Axis *axis, double ticks);

typedef struct {
    double value;
    const char *label;
} Tick;

typedef struct {
    Tick *items;
    size_t count;
    int width; // of the longest label
} Ticks;

Ticks axis_range_ticks(const AxisRange *range, const Axis *axis, Arena *arena);
// An amount in the axis's manner, for a tile or a legend.
NumberText axis_amount(const Axis *axis, double value);

// The value at a place given as fractions from the top left corner.
double raster_at(const Raster *raster, double across, double down);
// The least distance between neighboring points along the plot's series; 1 if there is none.
double plot_spacing(const Plot *plot);
bool series_has_markers(const Series *series);
bool series_is_bare_line(const Series *series);
bool plot_has_bars(const Plot *plot);
// Whether intervals and bars run along x.
bool plot_lies_flat(const Plot *plot);

#endif
