// The terminal under ncurses: canvases go out; keys, clicks and signals come in.
#ifndef KNNLAB_UI_WORKBENCH_TERMINAL_H
#define KNNLAB_UI_WORKBENCH_TERMINAL_H

#include "knnlab/report/canvas.h"

// A code below 256 is a byte that was typed.
enum {
    INPUT_NONE,
    INPUT_INTERRUPT = 3,
    INPUT_ENTER = '\n',
    INPUT_ESCAPE = 27,
    INPUT_BACKSPACE = 127,
    INPUT_UP = 256,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_HOME,
    INPUT_END,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_DELETE,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN,
    INPUT_CLICK,
    INPUT_RIGHT_CLICK,
    INPUT_DRAG,
    INPUT_PASTED,  // one byte of pasted text, which is never a key
    INPUT_REPAINT, // the size or the content of the screen has changed
    INPUT_HANGUP,  // there is no terminal any more
};

typedef struct {
    int code;
    int x, y;    // of the mouse
    char byte;   // that was pasted
    bool is_alt; // of an Esc: a key came with it, as it does when Alt is held
    double time; // of its arrival, for the reader to fill in
} Input;

typedef struct Terminal Terminal;

// It keeps `screen` true to the terminal until it is closed.
Terminal *terminal_open(Screen *screen, Arena *arena, Error *error);
void terminal_close(Terminal *terminal);
// Sleeps until there is input, `other` can be read, or the time is up; -1 is no limit.
void terminal_wait(Terminal *terminal, int other, int milliseconds);
// Never waits. It also obeys the signals that stop or end the program.
Input terminal_read(Terminal *terminal);
// The cursor stands at `cursor_x` of the last line, or is hidden by -1.
void terminal_show(const Terminal *terminal, const Canvas *canvas, int cursor_x);

#endif
