// What cells and slides share in drawing panels.
#ifndef KNNLAB_REPORT_PANELS_H
#define KNNLAB_REPORT_PANELS_H

#include "knnlab/report/plot.h"

// How many stand side by side, where at most `fitting` can.
size_t panels_across(const Plot *plot, size_t fitting);
// A panel to draw. Axes and shades that follow the data get the range that holds all the panels.
Plot panels_get(const Plot *plot, size_t index);

#endif
