// The loop of the workbench: take in reports and keys, start what is due, repaint, sleep.
#include "state.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// A repaint waits this many ms for the finished picture, less where that is not to be expected, and
// then shows progress at this pace.
enum { PATIENCE = 22, SHORT_PATIENCE = 8, MANY_ROWS = 10000, PROGRESS_PACE = 100 };
// A key that acts on a picture waits this many ms for it to be there.
enum { KEY_PATIENCE = 1000 };

double workbench_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void workbench_say(Workbench *bench, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(bench->message, sizeof bench->message, format, arguments);
    va_end(arguments);
    bench->message_tone = tone;
}

void workbench_show(Workbench *bench, View view)
{
    if (bench->view < VIEW_COUNT)
        bench->covered = bench->view;
    if (bench->view != view)
        bench->area = (PlotArea){0};
    bench->view = view;
}

static bool session_is_taken(const Workbench *bench)
{
    return bench->commanding && !bench->asking;
}

static bool is_busy(const Workbench *bench)
{
    return session_is_taken(bench) || bench->view_session;
}

static bool take_report(Workbench *bench, bool wait)
{
    Report report;
    if (!worker_next_report(bench->reports[0], wait, &report))
        return false;
    (report.worker == &bench->commander ? commands_report : answers_report)(bench, report);
    return true;
}

// Keys typed while a command runs wait their turn, all but those that cancel it.
static bool take_input(Workbench *bench)
{
    bool any = false;
    for (Input input; (input = terminal_read(bench->terminal)).code != INPUT_NONE; any = true) {
        bool cancels = input.code == INPUT_ESCAPE || input.code == INPUT_INTERRUPT;
        if (input.code == INPUT_HANGUP) {
            bench->leaving = true;
            break;
        }
        if (cancels && bench->view_session && !bench->line)
            bench->typeahead_count = 0; // they may be waiting for the picture
        if (cancels && session_is_taken(bench)) {
            worker_cancel(&bench->commander);
            bench->typeahead_count = 0;
        } else if (input.code != INPUT_REPAINT && bench->typeahead_count < TYPEAHEAD) {
            input.time = workbench_now();
            bench->typeahead[bench->typeahead_count++] = input;
        }
    }
    return any;
}

static void obey_input(Workbench *bench)
{
    size_t taken = 0;
    while (taken < bench->typeahead_count && !session_is_taken(bench) && !bench->leaving) {
        Input next = bench->typeahead[taken];
        if ((bench->line ? line_needs_picture : keys_need_picture)(bench, next) &&
            workbench_now() < next.time + KEY_PATIENCE)
            break;
        bench->message[0] = '\0';
        (bench->line ? line_feed : keys_handle)(bench, bench->typeahead[taken++]);
    }
    bench->typeahead_count -= taken;
    memmove(bench->typeahead, bench->typeahead + taken, bench->typeahead_count * sizeof(Input));
}

static void run_loop(Workbench *bench)
{
    double due = workbench_now() + PATIENCE; // of the next repaint; infinite if none is owed
    while (!bench->leaving) {
        double patience = bench->facts.table->rows > MANY_ROWS ? SHORT_PATIENCE : PATIENCE;
        double woken = workbench_now();
        bool has_input = take_input(bench);
        if (take_report(bench, false) || has_input)
            due = fmin(due, woken + patience);
        obey_input(bench);
        if (bench->leaving)
            return;
        if (!session_is_taken(bench))
            answers_refresh(bench);
        if (isfinite(due) && (!is_busy(bench) || workbench_now() >= due)) {
            frame_paint(bench);
            due = is_busy(bench)           ? workbench_now() + PROGRESS_PACE
                  : bench->typeahead_count ? 0
                                           : INFINITY;
        }
        arena_free(&bench->scratch);
        terminal_wait(bench->terminal, bench->reports[0],
                      isfinite(due) ? (int)ceil(fmax(0, due - workbench_now())) : -1);
    }
}

static void wind_down(Workbench *bench)
{
    worker_cancel(&bench->commander);
    worker_cancel(&bench->viewer);
    while (bench->commanding || bench->view_session) {
        if (bench->asking)
            worker_answer(&bench->commander, NULL);
        bench->asking = false;
        take_report(bench, true);
    }
    line_close(bench);
    worker_stop(&bench->commander);
    worker_stop(&bench->viewer);
    for (View view = 0; view < VIEW_KINDS; view++)
        answers_forget(bench, view);
    curve_unpin_all(bench);
    pointer_reset(&bench->pointer);
    commands_free(bench);
    close(bench->reports[0]);
    close(bench->reports[1]);
    arena_free(&bench->scratch);
}

static bool run_on_terminal(Workbench *bench, Error *error)
{
    if (!worker_start(&bench->commander, bench->reports[1], error) ||
        !worker_start(&bench->viewer, bench->reports[1], error))
        return false;
    line_prepare(bench);
    bench->terminal = terminal_open(&bench->screen, &bench->arena, error);
    if (!bench->terminal)
        return false;
    pointer_reset(&bench->pointer);
    commands_read_facts(bench);
    run_loop(bench);
    terminal_close(bench->terminal);
    line_finish();
    return true;
}

bool workbench_run(Session *session, const Screen *screen, Error *error)
{
    if (!workbench_can_run(error))
        return false;
    Arena arena = {0};
    Workbench *bench = ARENA_NEW(&arena, Workbench, 1);
    bench->session = session;
    bench->screen = *screen;
    bool ok = pipe2(bench->reports, O_CLOEXEC) == 0 ||
              FAIL(error, "cannot start the workbench: %s", strerror(errno));
    if (ok) {
        ok = run_on_terminal(bench, error);
        wind_down(bench);
    }
    arena_free(&bench->arena);
    arena_free(&arena);
    return ok;
}
