// A rectangle of character cells. All text gets to a terminal through here, and loses its control
// characters and invalid bytes on the way.
#ifndef KNNLAB_REPORT_CANVAS_H
#define KNNLAB_REPORT_CANVAS_H

#include "knnlab/base/progress.h"
#include "knnlab/report/result.h"

#include <stdint.h>

typedef struct {
    int width, height;
    bool unicode, color;
    bool live;        // someone is watching, so errors are wrapped; in a log each stays one line
    bool few_colors;  // eight, which is too few to shade with
    size_t most_rows; // of any listing; 0 for no limit
    const Progress *progress; // or NULL; once it is cancelled, drawing may stop short
} Screen;

typedef struct {
    uint8_t color, background; // of xterm's 256; 0 is the terminal's own
    bool bold, reverse;
} Attributes;

typedef struct {
    char text[11]; // a character and its accents; "" is a blank
    bool covered;  // by the wide character to its left
    Attributes attributes;
} Cell;

typedef struct {
    Cell *cells;
    int width, height, stride;
    bool unicode, shades;     // it may draw with more than ASCII, and with background colours
    const Progress *progress; // the screen's
} Canvas;

enum { XTERM_BLACK = 16, XTERM_WHITE = 231 };

typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Alignment;

// Drawing outside a canvas does nothing.
Canvas canvas_new(const Screen *screen, int width, int height, Arena *arena);
Canvas canvas_part(const Canvas *canvas, int x, int y, int width, int height);
Cell *canvas_cell(const Canvas *canvas, int x, int y); // NULL outside
void canvas_clear(const Canvas *canvas, Attributes attributes);
// Attributes without a background keep the cell's.
void canvas_put(const Canvas *canvas, int x, int y, int32_t code, Attributes attributes);
// Returns the column after the text.
int canvas_text(const Canvas *canvas, int x, int y, const char *text, Attributes attributes);
// Within `width` columns from x; text that is longer ends in an ellipsis.
void canvas_fit(const Canvas *canvas, int x, int y, int width, Alignment alignment,
                const char *text, Attributes attributes);
// `fine` where the canvas has Unicode.
int32_t canvas_glyph(const Canvas *canvas, int32_t fine, char plain);

// Steps over one character of the text and returns what may be shown for it; 0 for nothing.
int32_t glyph_next(const char **text);
int glyph_width(int32_t code);
int glyphs_width(const char *text);
// The text as it may be shown.
char *glyphs_clean(const char *text, Arena *arena);

Attributes attributes_of_tone(Tone tone);
Attributes attributes_of_style(size_t style);
bool attributes_same(Attributes a, Attributes b);
// The nearest of the eight basic colours, from 1 for red to 6 for cyan; 0 for a grey.
int xterm_basic_color(uint8_t color);

#endif
