// The two axes that the plots of rows share, and the place pointed at on them: the query of the
// neighbors view, and where the boundary view adds and removes rows.
#ifndef KNNLAB_UI_WORKBENCH_CURSOR_H
#define KNNLAB_UI_WORKBENCH_CURSOR_H

#include "view.h"

typedef struct {
    Arena arena;
    const char *names[2]; // of the axes; NULL until a plot has chosen them
    double place[2];      // NaN until a plot has shown where the rows are
    Strings levels[2];    // where an axis is categorical
} Cursor;

// The arrows and dragging, for a view's key that moves the cursor.
#define CURSOR_MOVE_CODES                                                                          \
    {                                                                                              \
        INPUT_UP, INPUT_DOWN, INPUT_LEFT, INPUT_RIGHT, INPUT_DRAG                                  \
    }

extern const Key key_next_axis;

void cursor_reset(Cursor *cursor);
// Takes the axes and a first place from a plot of rows, where it has none yet.
void cursor_adopt(Cursor *cursor, const Result *result);
bool cursor_has_place(const Cursor *cursor);
// It has a place, and a plot is on the screen.
bool cursor_is_ready(const Workbench *bench);

// As a command takes them: `prefix` and both axes, or "" if there are none yet; one coordinate.
const char *cursor_axes_words(Workbench *bench, const char *prefix);
const char *cursor_word(Workbench *bench, size_t axis);
// Both coordinates, for a caption.
const char *cursor_text(Workbench *bench);

// By an arrow, or to the mouse.
void cursor_move(Workbench *bench, Input input);
// False if the mouse is not on the plot. The cursor must be ready.
bool cursor_go_to_mouse(Workbench *bench, Input input);
// From the cursor to a point as they are drawn, in widths of a cell.
double cursor_distance(const Workbench *bench, double x, double y);

void cursor_draw(const Workbench *bench, const Canvas *screen);
// The plot's title, which also says if the score uses more features than these two.
const char *cursor_plot_title(Workbench *bench, const Plot *plot);

#endif
