#include "terminal.h"

#include "ui/signals.h"
#include "workbench.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <unistd.h>

enum { ESCAPE_DELAY = 20, REDRAW_KEY = 'L' & 0x1F };      // ms to tell Esc from a key's sequence
enum { PASTE_START_KEY = KEY_MAX + 1000, PASTE_END_KEY }; // above those that terminfo adds

static const int SIGNALS[] = {SIGINT, SIGWINCH, SIGTSTP, SIGTERM, SIGHUP, SIGQUIT};

struct Terminal {
    Screen *screen;
    SCREEN *curses;
    TERMINAL *description_before; // readline's, which it needs back
    struct sigaction actions_before[COUNT_OF(SIGNALS)];
    int signals[2];            // a pipe of their numbers
    const char *exit_sequence; // for a fatal signal, when ncurses cannot be called
    bool hung_up;
    bool is_pasting;
    Input mouse[8];
    size_t stacked;
};

static volatile sig_atomic_t signal_pipe;

static void note_signal(int number)
{
    int saved = errno;
    unsigned char byte = (unsigned char)number;
    ssize_t ignored = write(signal_pipe, &byte, 1); // a full pipe has enough to say already
    (void)ignored;
    errno = saved;
}

// Before ncurses starts, so that it installs no handlers of its own.
static void catch_signals(Terminal *terminal)
{
    signal_pipe = terminal->signals[1];
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &action, &terminal->actions_before[i]);
}

static void release_signals(const Terminal *terminal)
{
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &terminal->actions_before[i], NULL);
}

// ncurses asks the terminal for clicks, but not for movement while a button is down, nor for marks
// around pasted text. A terminal that lacks a mode ignores the request.
static void report_drags_and_pastes(bool wanted)
{
    if (has_mouse())
        fputs(wanted ? "\033[?1002h" : "\033[?1002l", stdout);
    fputs(wanted ? "\033[?2004h" : "\033[?2004l", stdout);
    fflush(stdout);
}

static const char *exit_sequence(Arena *arena)
{
    const char *const parts[] = {exit_attribute_mode, cursor_normal, keypad_local, exit_ca_mode};
    Strings sequence = {0};
    strings_add(&sequence, arena, "\033[?1002l\033[?1000l\033[?1006l\033[?2004l");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i]) // less the delay that may follow, such as $<2>
            strings_add(&sequence, arena, arena_copy(arena, parts[i], strcspn(parts[i], "$")));
    return strings_join(sequence, "", arena);
}

static void enter(Terminal *terminal)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    getmaxyx(stdscr, terminal->screen->height, terminal->screen->width);
    signals_set_screen_exit(terminal->exit_sequence);
    clearok(curscr, TRUE);
    if (isendwin())
        refresh();
    report_drags_and_pastes(true);
}

static void leave(void)
{
    report_drags_and_pastes(false);
    endwin();
    signals_set_screen_exit(NULL);
}

bool workbench_can_run(Error *error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return FAIL(error, "the workbench needs a terminal for its input and output");
    int status;
    TERMINAL *before = cur_term;
    bool known = setupterm(NULL, STDOUT_FILENO, &status) == OK;
    bool usable = known && cursor_address && clear_screen;
    if (known && cur_term != before)
        del_curterm(cur_term);
    set_curterm(before);
    const char *name = getenv("TERM");
    if (!usable)
        return FAIL(error, "the workbench cannot draw on this terminal (TERM=%s)",
                    name ? name : "");
    return true;
}

Terminal *terminal_open(Screen *screen, Arena *arena, Error *error)
{
    Terminal *terminal = ARENA_NEW(arena, Terminal, 1);
    *terminal = (Terminal){.screen = screen, .description_before = cur_term};
    if (pipe2(terminal->signals, O_NONBLOCK | O_CLOEXEC) != 0) {
        error_set(error, "cannot start the workbench: %s", strerror(errno));
        return NULL;
    }
    catch_signals(terminal);
    terminal->curses = newterm(NULL, stdout, stdin);
    if (!terminal->curses) {
        terminal_close(terminal);
        error_set(error, "cannot start the workbench on this terminal");
        return NULL;
    }
    cbreak();
    noecho();
    nodelay(stdscr, TRUE);
    keypad(stdscr, TRUE);
    typeahead(-1); // a repaint is never left half done
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY);
    define_key("\033[200~", PASTE_START_KEY);
    define_key("\033[201~", PASTE_END_KEY);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON3_PRESSED | BUTTON3_RELEASED |
                  BUTTON4_PRESSED | BUTTON5_PRESSED | REPORT_MOUSE_POSITION,
              NULL);
    screen->color = screen->color && has_colors() && start_color() == OK;
    screen->color = screen->color && use_default_colors() == OK;
    screen->few_colors = COLORS != 256; // more than that are direct colours, not xterm's
    terminal->exit_sequence = exit_sequence(arena);
    enter(terminal);
    return terminal;
}

void terminal_close(Terminal *terminal)
{
    if (terminal->curses) {
        leave();
        delscreen(terminal->curses);
    }
    set_curterm(terminal->description_before);
    release_signals(terminal);
    close(terminal->signals[0]);
    close(terminal->signals[1]);
}

void terminal_wait(Terminal *terminal, int other, int milliseconds)
{
    struct pollfd sources[] = {
        {STDIN_FILENO, POLLIN, 0}, {terminal->signals[0], POLLIN, 0}, {other, POLLIN, 0}};
    poll(sources, COUNT_OF(sources), milliseconds);
    terminal->hung_up |= (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
}

// The signal has its usual effect, but on a terminal that is in order again.
static void raise_again(Terminal *terminal, int number)
{
    leave();
    release_signals(terminal);
    raise(number);
    catch_signals(terminal);
}

static int handle_signal(Terminal *terminal, int number)
{
    if (number == SIGINT) {
        terminal->is_pasting = false; // the mark at its end may have been lost
        return INPUT_INTERRUPT;
    }
    if (number != SIGWINCH)
        raise_again(terminal, number);
    enter(terminal);
    return INPUT_REPAINT;
}

static int mouse_code(mmask_t state)
{
    if (state & BUTTON1_PRESSED)
        return INPUT_CLICK;
    if (state & BUTTON3_PRESSED)
        return INPUT_RIGHT_CLICK;
    if (state & BUTTON4_PRESSED)
        return INPUT_WHEEL_UP;
    if (state & BUTTON5_PRESSED)
        return INPUT_WHEEL_DOWN;
    if (state & REPORT_MOUSE_POSITION)
        return INPUT_DRAG;
    return INPUT_REPAINT;
}

// Events that arrive together, as the press and release of a tap do, are announced by one key and
// handed out newest first.
static void stack_mouse_events(Terminal *terminal)
{
    MEVENT event;
    while (terminal->stacked < COUNT_OF(terminal->mouse) && getmouse(&event) == OK)
        terminal->mouse[terminal->stacked++] =
            (Input){.code = mouse_code(event.bstate), .x = event.x, .y = event.y};
}

static bool has_key_waiting(void)
{
    int next = getch();
    if (next == ERR)
        return false;
    ungetch(next);
    return next != INPUT_ESCAPE;
}

Input terminal_read(Terminal *terminal)
{
    static const int NAMES[][2] = {
        {KEY_UP, INPUT_UP},         {KEY_DOWN, INPUT_DOWN},           {KEY_LEFT, INPUT_LEFT},
        {KEY_RIGHT, INPUT_RIGHT},   {KEY_HOME, INPUT_HOME},           {KEY_END, INPUT_END},
        {KEY_PPAGE, INPUT_PAGE_UP}, {KEY_NPAGE, INPUT_PAGE_DOWN},     {KEY_DC, INPUT_DELETE},
        {KEY_ENTER, INPUT_ENTER},   {KEY_BACKSPACE, INPUT_BACKSPACE}, {ERR, INPUT_NONE},
    };
    unsigned char number;
    if (read(terminal->signals[0], &number, 1) == 1)
        return (Input){.code = handle_signal(terminal, number)};
    if (terminal->hung_up)
        return (Input){.code = INPUT_HANGUP};
    if (terminal->stacked)
        return terminal->mouse[--terminal->stacked];
    int key = getch();
    if (key == PASTE_START_KEY || key == PASTE_END_KEY)
        terminal->is_pasting = key == PASTE_START_KEY;
    if (terminal->is_pasting && key != ERR)
        return (Input){.code = key <= UCHAR_MAX ? INPUT_PASTED : INPUT_REPAINT, .byte = (char)key};
    if (key == INPUT_ESCAPE)
        return (Input){.code = key, .is_alt = has_key_waiting()};
    if (key == KEY_MOUSE)
        stack_mouse_events(terminal);
    if (key == REDRAW_KEY)
        return (Input){.code = handle_signal(terminal, SIGWINCH)};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (key == NAMES[i][0])
            return (Input){.code = NAMES[i][1]};
    return (Input){.code = key > 0 && key < INPUT_UP ? key : INPUT_REPAINT};
}

static int curses_color(uint8_t color)
{
    int number = COLORS == 256 ? color : xterm_basic_color(color);
    return number ? number : -1;
}

static short pair_of(Attributes attributes)
{
    int pair = alloc_pair(curses_color(attributes.color), curses_color(attributes.background));
    return (short)(pair > 0 ? pair : 0);
}

static void show_line(const Canvas *canvas, int y, bool color)
{
    Attributes attributes = {0};
    short pair = 0;
    for (int x = 0; x < canvas->width; x++) {
        const Cell *cell = canvas_cell(canvas, x, y);
        if (cell->covered)
            continue;
        wchar_t text[CCHARW_MAX + 1] = {cell->text[0] ? cell->text[0] : ' '};
        if (cell->text[0] && cell->text[1] && mbstowcs(text, cell->text, CCHARW_MAX) == SIZE_MAX)
            text[0] = '?'; // the locale has no such character
        if (color && !attributes_same(attributes, cell->attributes))
            pair = pair_of(cell->attributes);
        attributes = cell->attributes;
        cchar_t character;
        setcchar(&character, text,
                 (attributes.bold ? A_BOLD : 0) | (attributes.reverse ? A_REVERSE : 0), pair, NULL);
        mvadd_wch(y, x, &character);
    }
}

void terminal_show(const Terminal *terminal, const Canvas *canvas, int cursor_x)
{
    erase();
    for (int y = 0; y < canvas->height; y++)
        show_line(canvas, y, terminal->screen->color);
    move(canvas->height - 1, cursor_x < 0 ? 0 : cursor_x);
    if (cursor_x < 0)
        curs_set(0);
    refresh();
    if (cursor_x >= 0)
        curs_set(1);
}
