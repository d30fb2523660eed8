#include "console.h"

#include "colors.h"

#include <errno.h>
#include <langinfo.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static const double bar_delay = 0.5, bar_interval = 0.1;
static Progress *interruptible;

static void on_interrupt(int number)
{
    (void)number;
    interruptible->cancelled = true;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool is_dumb(void)
{
    const char *terminal = getenv("TERM");
    return !terminal || strcmp(terminal, "dumb") == 0;
}

static int size_from(const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    long size = text ? strtol(text, NULL, 10) : 0;
    return size > 0 ? (int)MIN(size, 1000) : otherwise;
}

Screen console_screen(const Console *console, int descriptor)
{
    struct winsize window;
    bool is_terminal = isatty(descriptor);
    bool measured = is_terminal && ioctl(descriptor, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    const char *no_color = getenv("NO_COLOR");
    ColorDepth depth = is_terminal ? colors_of_terminal() : COLORS_256;
    bool color_suits =
        console->interactive && is_terminal && depth != COLORS_NONE && !(no_color && *no_color);
    return (Screen){
        .width = measured ? window.ws_col : size_from("COLUMNS", 80),
        .height = measured ? window.ws_row : size_from("LINES", 24),
        .live = is_terminal,
        .unicode = !console->ascii && strcmp(nl_langinfo(CODESET), "UTF-8") == 0,
        .color = console->color == COLOR_ALWAYS || (console->color == COLOR_AUTO && color_suits),
        .few_colors = depth != COLORS_256,
    };
}

static void show_bar(void *context, const char *activity, double fraction)
{
    Console *console = context;
    double now = seconds_now();
    if (now - console->started < bar_delay || now - console->drawn < bar_interval)
        return;
    char bar[BAR_WIDTH + 1] = {0}, line[128];
    memset(bar, '#', (size_t)(fraction * BAR_WIDTH));
    Arena arena = {0}; // the activity may be the name of a user's file
    const char *name = glyphs_clean(arena_format(&arena, "%.32s", activity), &arena);
    snprintf(line, sizeof line, "%s [%-*s] %3.0f%%  Ctrl-C cancels", name, BAR_WIDTH, bar,
             100 * fraction);
    arena_free(&arena);
    fprintf(stderr, "\r%.*s\033[K", console_screen(console, STDERR_FILENO).width - 1, line);
    console->drawn = now;
    console->bar_is_showing = true;
}

static void clear_bar(Console *console)
{
    if (console->bar_is_showing)
        fputs("\r\033[K", stderr);
    console->bar_is_showing = false;
    console->started = seconds_now();
}

bool console_write(Console *console, const Result *result, const Screen *screen, Error *error)
{
    clear_bar(console);
    // A result that comes after Ctrl-C is of work that could not be taken back, and is shown whole.
    Progress *progress = console->progress.cancelled ? NULL : &console->progress;
    Screen stoppable = *screen;
    stoppable.progress = progress;
    if (console->json) {
        render_json(result, stdout, progress);
    } else if (result->block_count) {
        // One-line answers stay together; anything longer gets air above it.
        if (console->has_output && (result->block_count > 1 || console->was_long))
            putchar('\n');
        render_text(result, &stoppable, stdout);
        console->has_output = true;
        console->was_long = result->block_count > 1;
    }
    console->output_is_lost = fflush(stdout) != 0 || ferror(stdout);
    if (console->output_is_lost)
        return FAIL(error, "cannot write the output: %s", strerror(errno));
    return progress_check(progress, error);
}

static bool emit(void *context, Result *result, Error *error)
{
    Screen screen = console_screen(context, STDOUT_FILENO);
    return console_write(context, result, &screen, error);
}

void console_complain(void *context, const Error *error)
{
    Console *console = context;
    clear_bar(console);
    if (console->json && !console->output_is_lost) {
        render_error_json(error, stdout);
        fflush(stdout);
    }
    Screen screen = console_screen(console, STDERR_FILENO);
    if (error->cancelled)
        fputs(isatty(STDERR_FILENO) ? "\rcancelled\n" : "cancelled\n", stderr);
    else
        render_error(error, &screen, stderr);
}

void console_begin(Console *console, Host *host)
{
    Screen screen = console_screen(console, STDOUT_FILENO);
    host->width = screen.width;
    host->height = screen.height;
    console->started = seconds_now();
    if (console->interactive) {
        console->progress.cancelled = false;
        console->has_output = false;
        console->unread_lines = 0;
    }
}

Host console_open(Console *console)
{
    if (isatty(STDERR_FILENO) && !is_dumb())
        console->progress.show = show_bar;
    console->progress.context = console;
    interruptible = &console->progress;
    // In batch, Ctrl-C ends the program as it does any other.
    if (console->interactive)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART},
                  NULL);
    Host host = {.context = console, .emit = emit, .progress = &console->progress};
    console_begin(console, &host);
    return host;
}
