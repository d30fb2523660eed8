// The loop of the workbench: take in reports and keys, start what is due, repaint, sleep.
#include "frame.h"
#include "keys.h"
#include "knnlab/shell/recovery.h"
#include "line.h"
#include "state.h"
#include "ui/signals.h"
#include "workbench.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

// A repaint waits for the finished picture, less long where that is not to be expected.
enum { PAINT_DELAY_MS = 22, SHORT_PAINT_DELAY_MS = 3, MANY_ROWS = 10000 };
enum { PROGRESS_INTERVAL_MS = 100, KEY_WAIT_MS = 1000 };

static bool is_busy(const Workbench *bench)
{
    return commands_have_session(bench) || bench->refresh.session;
}

static bool take_report(Workbench *bench, bool wait)
{
    Report report;
    if (!worker_next_report(bench->reports[0], wait, &report))
        return false;
    if (report.worker == &bench->commands.worker)
        commands_take_report(bench, report);
    else
        refresh_take_report(bench, report);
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
        if (cancels && bench->refresh.session && !bench->line)
            bench->typeahead.count = 0; // they may be waiting for the picture
        if (cancels && commands_have_session(bench)) {
            worker_cancel(&bench->commands.worker);
            bench->typeahead.count = 0;
        } else if (input.code != INPUT_REPAINT && bench->typeahead.count < MAX_TYPEAHEAD) {
            input.time = workbench_now();
            bench->typeahead.inputs[bench->typeahead.count++] = input;
        }
        if (bench->typeahead.count == MAX_TYPEAHEAD && !commands_have_session(bench))
            return true; // the rest of a long paste comes in the next turn
    }
    return any;
}

static bool must_wait(Workbench *bench, Input input)
{
    if (workbench_now() >= input.time + KEY_WAIT_MS)
        return false;
    return bench->line ? line_waits_for_plot(bench, input) : keys_wait_for_plot(bench, input);
}

static void handle_typeahead(Workbench *bench)
{
    Typeahead *typeahead = &bench->typeahead;
    size_t taken = 0;
    for (; taken < typeahead->count; taken++) {
        Input input = typeahead->inputs[taken];
        if (commands_have_session(bench) || bench->leaving || must_wait(bench, input))
            break;
        bench->message.text[0] = '\0';
        if (input.code == INPUT_PASTED && !bench->line)
            line_open(bench, ":");
        if (bench->line)
            line_feed(bench, input);
        else
            keys_handle(bench, input);
    }
    typeahead->count -= taken;
    memmove(typeahead->inputs, typeahead->inputs + taken, typeahead->count * sizeof(Input));
}

// Just after a repaint: the time of the next, which is infinite if none is owed.
static double next_paint(const Workbench *bench)
{
    if (is_busy(bench))
        return workbench_now() + PROGRESS_INTERVAL_MS;
    return bench->typeahead.count ? 0 : INFINITY;
}

static void run_loop(Workbench *bench)
{
    double due = workbench_now() + PAINT_DELAY_MS; // of the next repaint; infinite if none is owed
    while (!bench->leaving) {
        double delay =
            bench->snapshot.table->rows > MANY_ROWS ? SHORT_PAINT_DELAY_MS : PAINT_DELAY_MS;
        double woken = workbench_now();
        bool has_input = take_input(bench);
        if (take_report(bench, false) || has_input)
            due = fmin(due, woken + delay);
        handle_typeahead(bench);
        if (bench->leaving)
            return;
        if (!commands_have_session(bench))
            refresh_schedule(bench);
        if (isfinite(due) && (!is_busy(bench) || workbench_now() >= due)) {
            frame_paint(bench);
            due = next_paint(bench);
        }
        arena_free(&bench->scratch);
        terminal_wait(bench->terminal, bench->reports[0],
                      isfinite(due) ? (int)ceil(fmax(0, due - workbench_now())) : -1);
    }
}

static void shut_down(Workbench *bench)
{
    worker_cancel(&bench->commands.worker);
    worker_cancel(&bench->refresh.worker);
    while (bench->commands.running || bench->refresh.session) {
        if (bench->commands.asking)
            worker_reply(&bench->commands.worker, NULL);
        bench->commands.asking = false;
        take_report(bench, true);
    }
    line_close(bench);
    worker_stop(&bench->commands.worker);
    worker_stop(&bench->refresh.worker);
    workbench_reset_panes(bench);
    log_free(&bench->log);
    snapshot_free(&bench->snapshot);
    close(bench->reports[0]);
    close(bench->reports[1]);
    arena_free(&bench->scratch);
}

static bool run_on_terminal(Workbench *bench, Error *error)
{
    if (!worker_start(&bench->commands.worker, bench->reports[1], error) ||
        !worker_start(&bench->refresh.worker, bench->reports[1], error))
        return false;
    signals_remember_terminal();
    recovery_start(bench->session);
    line_prepare(bench);
    bench->terminal = terminal_open(&bench->screen, &bench->arena, error);
    if (!bench->terminal)
        return false;
    workbench_update_snapshot(bench);
    const char *reminder = recovery_reminder(&bench->scratch);
    if (reminder)
        workbench_say(bench, TONE_STRONG, "%s", reminder);
    run_loop(bench);
    terminal_close(bench->terminal);
    line_finish();
    return true;
}

bool workbench_run(Session *session, const Screen *screen, Error *error)
{
    if (!workbench_can_run(error))
        return false;
    int reports[2];
    if (pipe2(reports, O_CLOEXEC) != 0)
        return FAIL(error, "cannot start the workbench: %s", strerror(errno));

    Arena arena = {0};
    Workbench *bench = ARENA_NEW(&arena, Workbench, 1);
    bench->session = session;
    bench->screen = *screen;
    memcpy(bench->reports, reports, sizeof reports);
    workbench_open_panes(bench);
    refresh_init(&bench->refresh);
    bool ok = run_on_terminal(bench, error);
    shut_down(bench);
    arena_free(&bench->arena);
    arena_free(&arena);
    return ok;
}
