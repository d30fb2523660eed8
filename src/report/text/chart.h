// A plot being drawn in character cells.
#ifndef KNNLAB_REPORT_TEXT_CHART_H
#define KNNLAB_REPORT_TEXT_CHART_H

#include "knnlab/report/render.h"
#include "report/axis.h"
#include "report/palette.h"

// A cell is about twice as high as it is wide.
enum { CELL_SHAPE = 2 };

enum { CHART_LEAST_HEIGHT = 12 };

#define OVERLAP_MARKER '#'
#define FADED_MARKER '!'

typedef struct {
    const Plot *plot;
    Canvas field; // inside the axes
    AxisRange x, y;
    bool overlaps; // somewhere the overlap marker stands for several series
    Arena *arena;
} Chart;

// The lines that the plot should get at this width, when `room` lines are free.
int chart_height(const Plot *plot, int width, int room);

// In cells from the field's top left corner, with their fractions; far places are pulled in.
double chart_across(const Chart *chart, double x);
double chart_down(const Chart *chart, double y);

void chart_shade(const Chart *chart);
// The colour of an amount from 0 to 1, or else its texture.
void chart_shade_cell(const Canvas *canvas, ShadingKind kind, int x, int y, double amount);
// Two colours in one cell, one above the other.
void chart_put_pixels(const Canvas *canvas, int x, int y, uint8_t upper, uint8_t lower);
void chart_lines(Chart *chart); // and intervals and bars: all that lies under the markers
void chart_points(Chart *chart);
Attributes chart_attributes(const Chart *chart, size_t style);
// The Braille dots, or what stands for them in ASCII.
int32_t chart_line_glyph(const Plot *plot, const Canvas *canvas, int32_t dots);
bool chart_has_many_curves(const Plot *plot);

// Draws the label of y and the legend at the top of the canvas, and returns the lines they take.
int chart_legend(const Chart *chart, const Canvas *canvas);

int ranks_height(const Plot *plot);
void ranks_draw(const Plot *plot, const Canvas *canvas);

int panels_height(const Plot *plot, int width, int room);
void panels_draw(const Plot *plot, const Canvas *canvas);

int pictures_height(const Plot *plot, int width, int room);
void pictures_draw(const Plot *plot, const Canvas *canvas);

#endif
