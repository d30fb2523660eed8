// The colours, markers and shades of every plot.
#ifndef KNNLAB_REPORT_PALETTE_H
#define KNNLAB_REPORT_PALETTE_H

#include "knnlab/report/canvas.h"

typedef struct {
    char marker, texture;      // of a point; of a region where there is no colour
    uint8_t color, tint, dark; // on the terminal's own background; of a region; on any tint
    const char *rgb;           // on a slide
} Style;

const Style *palette_style(size_t style);
// The marker in this plot. Classes named 0 to 9, or by one letter each, stand for themselves,
// and those named for a shape get it.
int32_t palette_marker(const Plot *plot, size_t style, const Canvas *canvas);
bool palette_names_are_markers(const Plot *plot);

// Shades for an amount from 0 to 1, growing darker.
uint8_t palette_heat(double amount);
uint32_t palette_heat_rgb(double amount);
uint8_t palette_grey(double amount);
char palette_density(double amount);
// Text on this much heat must be white.
bool palette_heat_is_dark(double amount);

#endif
