// Results and errors as text for a terminal, and as JSON.
// None of these checks the stream: the caller asks ferror once, at the end.
#ifndef KNNLAB_REPORT_RENDER_H
#define KNNLAB_REPORT_RENDER_H

#include "knnlab/report/canvas.h"

#include <stdio.h>

// Gets a result line by line, each as a canvas one cell high that is gone after the call.
typedef void LineSink(void *context, const Canvas *line);
// Returns the number of lines; with no sink it only counts them.
size_t render_lines(const Result *result, const Screen *screen, LineSink *sink, void *context);

// The cells inside a plot's axes, and what they stand for.
typedef struct {
    int left, top, columns, rows;
    AxisRange x, y;
} PlotArea;

PlotArea render_plot(const Plot *plot, const Canvas *canvas);

// A plot takes the height that the rest of the result and the next prompt leave.
void render_text(const Result *result, const Screen *screen, FILE *stream);
// The message and the hint, under the line with a caret where one word is to blame.
void render_error(const Error *error, const Screen *screen, FILE *stream);

// One object on one line. If the work is cancelled, a long array stops short.
void render_json(const Result *result, FILE *stream, const Progress *progress);
void render_error_json(const Error *error, FILE *stream);

#endif
