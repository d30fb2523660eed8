#include "state.h"

#include "frame.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { STALE_WORK_MS = 60 }; // outdated work goes on this long, so that a held key shows pictures

static const char *score_commands(Workbench *bench, Pane *pane)
{
    (void)bench, (void)pane;
    return "eval";
}

void refresh_init(Refresh *refresh)
{
    static const View score = {.name = "score", .commands = score_commands};
    refresh->score.view = &score;
}

static ViewRequest current_request(Workbench *bench, Pane *pane)
{
    const View *view = pane->view;
    const SessionSnapshot *snapshot = &bench->snapshot;
    assert(view->commands);
    Screen room = view->follows_size ? frame_view_screen(bench) : (Screen){0};
    return (ViewRequest){.commands = view->commands(bench, pane),
                         .revision =
                             view->ignores_k ? snapshot->revision_ignoring_k : snapshot->revision,
                         .width = room.width,
                         .height = room.height};
}

static bool is_current(Workbench *bench, Pane *pane, const ViewOutput *output)
{
    ViewRequest had = output->request, wanted = current_request(bench, pane);
    if (!had.commands || strcmp(had.commands, wanted.commands) != 0)
        return false;
    return had.revision == wanted.revision && had.width == wanted.width &&
           had.height == wanted.height;
}

bool refresh_is_current(Workbench *bench, Pane *pane)
{
    return !pane->view->commands || is_current(bench, pane, &pane->output);
}

static void store_request(Workbench *bench, Pane *pane, ViewOutput *output)
{
    output->request = current_request(bench, pane);
    output->request.commands = arena_format(&output->arena, "%s", output->request.commands);
}

void refresh_mark_current(Workbench *bench, Pane *pane)
{
    store_request(bench, pane, &pane->output);
}

static void free_output(ViewOutput *output)
{
    for (size_t i = 0; i < output->count; i++)
        result_release(output->results[i]);
    arena_free(&output->arena);
    *output = (ViewOutput){0};
}

// It takes over the reference.
static void add_result(ViewOutput *output, Result *result, bool is_error)
{
    if (output->count == 0)
        output->failed = is_error;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    ARENA_PUSH(&output->arena, output->results, output->count, result);
}

void refresh_discard(Workbench *bench, Pane *pane)
{
    free_output(&pane->output);
    if (bench->refresh.session && bench->refresh.pane == pane)
        worker_cancel(&bench->refresh.worker);
}

static double score_from_views(const Workbench *bench)
{
    for (size_t i = 0; i < view_count(); i++) {
        const Pane *pane = &bench->panes[i];
        if (pane->output.count && pane->output.results[0]->summary.doubts.count)
            continue; // the header needs the other score too, which only `eval` has
        double score = pane->view->find_score ? pane->view->find_score(bench, pane) : NAN;
        if (!isnan(score))
            return score;
    }
    return NAN;
}

// NULL unless it is current.
static const Result *evaluation(Workbench *bench)
{
    Pane *pane = &bench->refresh.score;
    return pane->output.count && refresh_is_current(bench, pane) ? pane->output.results[0] : NULL;
}

double refresh_score(Workbench *bench)
{
    const Result *result = evaluation(bench);
    return result ? result->summary.score : score_from_views(bench);
}

const ResultSummary *refresh_doubts(Workbench *bench)
{
    const Result *result = evaluation(bench);
    return result && result->summary.doubts.count ? &result->summary : NULL;
}

const char *refresh_score_error(Workbench *bench)
{
    const Result *result = evaluation(bench);
    return result ? result->summary.error : NULL;
}

// NULL if everything is up to date.
static Pane *most_needed(Workbench *bench)
{
    if (!refresh_is_current(bench, bench->shown))
        return bench->shown;
    if (!refresh_is_current(bench, bench->tab))
        return bench->tab;
    if (refresh_is_current(bench, &bench->refresh.score) || !isnan(score_from_views(bench)))
        return NULL;
    return &bench->refresh.score;
}

static void start(Workbench *bench, Pane *pane)
{
    Refresh *refresh = &bench->refresh;
    Screen room = frame_view_screen(bench);
    store_request(bench, pane, &refresh->output);
    refresh->pane = pane;
    refresh->started = workbench_now();
    refresh->session = session_copy(bench->session);
    worker_run(&refresh->worker, refresh->session, refresh->output.request.commands, room.width,
               room.height);
}

void refresh_schedule(Workbench *bench)
{
    assert(!commands_have_session(bench));
    Refresh *refresh = &bench->refresh;
    Pane *pane = most_needed(bench);
    if (!refresh->session) {
        if (pane)
            start(bench, pane);
        return;
    }
    bool is_overdue = !is_current(bench, refresh->pane, &refresh->output) &&
                      workbench_now() - refresh->started > STALE_WORK_MS;
    if (pane != refresh->pane || is_overdue)
        worker_cancel(&refresh->worker);
}

static void finish(Workbench *bench)
{
    Refresh *refresh = &bench->refresh;
    Pane *pane = refresh->pane;
    session_free(refresh->session);
    refresh->session = NULL;
    if (refresh->worker.progress.cancelled) {
        free_output(&refresh->output);
        return;
    }
    free_output(&pane->output);
    pane->output = refresh->output;
    refresh->output = (ViewOutput){0};

    bool succeeded = pane->output.count && !pane->output.failed;
    if (pane->view->receive && succeeded && refresh_is_current(bench, pane))
        pane->view->receive(bench, pane);
}

void refresh_take_report(Workbench *bench, Report report)
{
    if (report.kind == REPORT_DONE)
        finish(bench);
    else
        add_result(&bench->refresh.output, report.result, report.kind == REPORT_ERROR);
}

// What was not computed gets a failure for its output, or it would start again at once.
void refresh_cancel(Workbench *bench)
{
    for (Pane *pane; (pane = most_needed(bench));) {
        Result *notice = result_new("cancelled");
        result_text(notice, TONE_PLAIN, "Cancelled. Press %c to try again.",
                    bench->shown->view->key);
        refresh_discard(bench, pane);
        add_result(&pane->output, notice, true);
        refresh_mark_current(bench, pane);
    }
}
