// A plot being drawn as a 16:9 slide, or a taller one if its rows need that for their names.
#ifndef KNNLAB_REPORT_SVG_SVG_H
#define KNNLAB_REPORT_SVG_SVG_H

#include "report/axis.h"
#include "report/palette.h"

#include <stdio.h>

#define FADED_SIGN "!" // after the number of a faded tile
#define SVG_INK "#1f2933"
#define SVG_GREY "#6b7580"

// In pixels.
enum { WIDTH = 1280, HEIGHT = 720, MARGIN = 40, FIELD_TOP = 124, FIELD_BOTTOM = 620 };
enum { WIDEST_NAME = 300 };

typedef struct {
    double left, top, width, height;
} Box;

typedef struct {
    const Plot *plot;
    FILE *stream;
    size_t figure; // ends every id, because the figures of a page share their ids
    size_t panel;  // likewise, within a figure
    Arena arena;
    Box field; // inside the axes
    AxisRange x, y;
    double upright_room; // for the names of x, if they stand upright below the field; else 0
} Slide;

// One of the result's plots as a file, under the result's title and heading.
void svg_write(const Result *result, const Plot *plot, FILE *stream);
// The same as a part of a page, whose figures must differ in number.
void svg_write_figure(const Result *result, const Plot *plot, size_t figure, FILE *stream);
// Text between two tags, of SVG or of HTML.
void svg_escape(const char *text, Arena *arena, FILE *stream);

// `attributes` is markup; `text` is not, and is cut to about `room` pixels.
void svg_text(Slide *slide, double x, double y, double size, double room, const char *attributes,
              const char *text);
double svg_text_width(const char *text, double size);
double svg_across(const Slide *slide, double x);
double svg_down(const Slide *slide, double y);

void svg_marker(Slide *slide, size_t style, double x, double y, double radius);
void svg_hollow_marker(Slide *slide, size_t style, double x, double y, double radius);
void svg_mark(Slide *slide, const Mark *mark, double x, double y);
void svg_stroke(Slide *slide, const Series *series); // the attributes of its line
void svg_series(Slide *slide);

void svg_shading(Slide *slide);
void svg_pictures(Slide *slide);
void svg_ranks(Slide *slide);

double svg_legend_width(const Plot *plot, size_t *entries);
void svg_legend(Slide *slide, size_t entries);
bool svg_legend_fits_row(const Plot *plot);
void svg_legend_row(Slide *slide, double y);

#endif
