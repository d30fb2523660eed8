#include "prompt.h"

#include "editing.h"
#include "knnlab/shell/recovery.h"
#include "knnlab/shell/script.h"
#include "pager.h"
#include "signals.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <readline/readline.h>

// Readline's callback takes no context.
static char *entered;
static bool line_is_done;
static volatile sig_atomic_t was_resized;

static void on_line(char *line)
{
    entered = line;
    line_is_done = true;
    rl_callback_handler_remove();
}

static void on_resize(int number)
{
    (void)number;
    was_resized = 1;
}

static void abandon_line(void)
{
    rl_free_line_state();
    rl_callback_sigcleanup();
    rl_callback_handler_remove();
    fputs("\n", rl_outstream);
}

// NULL at Ctrl-D, or at Ctrl-C, which also sets the progress's flag. Signals get through only
// while waiting, so none can slip in between looking at the flags and going to sleep.
static const char *read_line(Console *console, const char *prompt, Arena *arena)
{
    sigset_t held, usual;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGWINCH);
    pthread_sigmask(SIG_BLOCK, &held, &usual);
    console->progress.cancelled = false;
    entered = NULL;
    line_is_done = false;
    rl_callback_handler_install(prompt, on_line);
    while (!line_is_done && !console->progress.cancelled) {
        if (was_resized)
            rl_resize_terminal();
        was_resized = 0;
        if (ppoll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, NULL, &usual) > 0)
            rl_callback_read_char();
        else
            rl_check_signals();
    }
    if (!line_is_done)
        abandon_line();
    else if (!entered)
        fputs("\n", rl_outstream);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    const char *line = entered ? arena_copy(arena, entered, strlen(entered)) : NULL;
    free(entered);
    return line;
}

static void forget_typed_ahead(Console *console)
{
    free(console->typed_ahead);
    console->typed_ahead = NULL;
    console->has_typed_ahead = false;
}

static const char *ask(void *context, const char *prompt, Arena *arena)
{
    Console *console = context;
    const char *line = NULL;
    if (!console->has_typed_ahead)
        line = read_line(console, glyphs_clean(prompt, arena), arena);
    else if (console->typed_ahead)
        line = arena_format(arena, "%s", console->typed_ahead);
    forget_typed_ahead(console);
    Host unused;
    console_begin(console, &unused);
    return line;
}

static void wait_for_reader(Console *console)
{
    Arena arena = {0};
    const char *line = ask(console, "[Enter] see more, [q] leave, or type a command> ", &arena);
    console->has_typed_ahead = !line || *line;
    if (line && *line)
        console->typed_ahead = strdup(line);
    arena_free(&arena);
}

static bool emit(void *context, Result *result, Error *error)
{
    Console *console = context;
    Screen screen = console_screen(console, STDOUT_FILENO);
    if (screen.live && !console->json && session_origin(console->session) == FROM_LESSON)
        return pager_write(console, result, wait_for_reader, error);
    return console_write(console, result, &screen, error);
}

static void greet(Console *console, const Host *host, bool has_data)
{
    Result *banner = result_new("knnlab");
    if (!has_data) {
        result_heading(banner, "knnlab %s: k-nearest neighbors, hands on", KNNLAB_VERSION);
        result_text(banner, TONE_PLAIN, "The iris flowers are loaded. Type one of these:");
    }
    Listing *listing = result_listing(banner, "type|for");
    listing->headless = true;
    const char *lines[] = {"  sweep k 1..20 metric manhattan",
                           "plot accuracy against k",
                           "  lesson basics",
                           "learn how it works",
                           "  tui",
                           "go full screen",
                           "  help",
                           "see what else to type; Tab completes"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        listing_add(listing, value_toned(TEXT(lines[i]), i % 2 ? TONE_PLAIN : TONE_GOOD));
    const char *reminder = recovery_reminder(&banner->arena);
    if (reminder)
        result_text(banner, TONE_STRONG, "%s", reminder);
    Error error;
    if (!console->json)
        host->emit(console, banner, &error);
    result_release(banner);
}

void prompt_open(Console *console, Host *host)
{
    host->emit = emit;
    host->ask = ask;
    host->complain = console_complain;
    signals_remember_terminal();
    editing_start(console->session);
    // Under --json, or with the results sent elsewhere, standard output has results alone.
    rl_outstream = console->json || !isatty(STDOUT_FILENO) ? stderr : stdout;
    rl_catch_sigwinch = 0;
    rl_persistent_signal_handlers = 1;
    sigaction(SIGWINCH, &(struct sigaction){.sa_handler = on_resize, .sa_flags = SA_RESTART}, NULL);
}

bool prompt_run(Console *console, Host host, bool has_data)
{
    recovery_start(console->session);
    greet(console, &host, has_data);

    for (bool at_end = false;
         !at_end && !session_has_quit(console->session) && !console->output_is_lost;) {
        Arena arena = {0};
        Error error;
        const char *line = read_line(console, "knnlab> ", &arena);
        at_end = !line && !console->progress.cancelled;
        if (line) {
            editing_remember(line);
            console_begin(console, &host);
            if (!session_execute(console->session, line, &host, &error))
                console_complain(console, &error);
            forget_typed_ahead(console); // the lesson may have failed before it asked
        }
        arena_free(&arena);
    }
    return !console->output_is_lost;
}
