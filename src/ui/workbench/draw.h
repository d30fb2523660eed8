// What views draw with: titles, plots, and results as text that scrolls.
#ifndef KNNLAB_UI_WORKBENCH_DRAW_H
#define KNNLAB_UI_WORKBENCH_DRAW_H

#include "state.h"

enum { SIDE_BY_SIDE = 150 }; // the width from which text fits beside a plot

// The plot of the first result, or NULL.
const Plot *pane_plot(const Pane *pane);
// The first line of prose in the first result that the header and the title do not say.
const char *pane_caption(const Pane *pane);

// Returns the rest of the canvas.
Canvas draw_title(const Canvas *canvas, const char *title);
// `canvas` starts at the left edge, under the title. The plot's place is kept for the mouse.
void draw_plot(Workbench *bench, const Plot *plot, const Canvas *canvas);
// The same, but it leaves a panel of this width on the right, and returns that.
Canvas draw_plot_beside(Workbench *bench, const Plot *plot, const Canvas *canvas, int width);

size_t draw_count_lines(const Workbench *bench, const Result *result, const Canvas *canvas);
// Its first line is at `y`, which may lie above the canvas.
void draw_result(const Workbench *bench, const Result *result, const Canvas *canvas, long y);
void draw_scrolled(Workbench *bench, Pane *pane, const Result *result, const Canvas *canvas);
// Keeps the scrolling within so many lines, and returns how many are out of sight above.
long draw_limit_scroll(Workbench *bench, Pane *pane, size_t lines, int height);

// A whole View.draw: the title, the plot if there is one, and the rest beside or below it. It
// also shows errors and "working...", so other views fall back on it while they have no plot.
const char *draw_output(Workbench *bench, Pane *pane, const Canvas *canvas);

// The arrows, the wheel and the page keys change pane->scroll.
extern const Key key_scroll;
// The lines that such a key moves, where a page has so many.
long scroll_distance(int code, long page);

// For a picker: one of its lines, and the keys that move its choice, which is the scroll position.
void draw_choice(const Canvas *line, const char *name, int name_width, const char *description,
                 bool chosen);
extern const Key key_choose;

#endif
