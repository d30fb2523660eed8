// Classes that are named for a shape, such as triangle and square, are drawn as that shape.
#ifndef KNNLAB_REPORT_SHAPES_H
#define KNNLAB_REPORT_SHAPES_H

#include "knnlab/report/canvas.h"

typedef struct {
    const char *names[2];
    int32_t glyph;
    char plain;          // where the terminal has only ASCII
    const char *outline; // an SVG path around the origin, of about the area of a unit circle
} Shape;

// The shape of this style on a slide, unless the plot's classes are named for shapes.
const Shape *shape_of_style(size_t style);
// If some class of the plot is named for a shape: this style's own, or one that no class is named
// for. Otherwise NULL.
const Shape *shape_of_class(const Plot *plot, size_t style);

#endif
