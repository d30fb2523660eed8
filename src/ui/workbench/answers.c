// Each view is the answer to some commands. An answer is stale once the session or the commands
// have changed, and stays on the screen until the new one is whole.
#include "state.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    CURVE_STEP = 20, // the curve grows by this many k at a time
    LONGEST_CURVE = 200,
    GRACE = 60, // ms that stale work may go on, so that a held key still shows pictures
    ALL_METRICS_CELLS = 2 * 1000 * 1000,
};

static const char *curve_command(Workbench *bench)
{
    size_t last = MIN(roundup(bench->facts.k, CURVE_STEP), LONGEST_CURVE);
    return arena_format(&bench->scratch, "plot k %zu", last);
}

static const char *axes_words(Workbench *bench, const char *before)
{
    const char *const *names = bench->pointer.names;
    Arena *arena = &bench->scratch;
    return names[0]
               ? arena_format(arena, "%s %s,%s", before, session_quote_text(names[0], true, arena),
                              session_quote_text(names[1], true, arena))
               : "";
}

static const char *neighbors_command(Workbench *bench)
{
    Arena *arena = &bench->scratch;
    const char *query = "";
    if (!isnan(bench->pointer.cursor[0]))
        query = arena_format(arena, " %s %s", pointer_word(bench, 0),
                             bench->facts.features.count > 1 ? pointer_word(bench, 1) : "");
    size_t zoom = bench->pointer.zoom;
    return arena_format(arena, "plot neighbors%s%s%s", query, axes_words(bench, " axes"),
                        zoom ? arena_format(arena, " zoom %zu", zoom) : "");
}

const char *answers_commands(Workbench *bench, View view)
{
    const Facts *facts = &bench->facts;
    switch (view) {
    case VIEW_K:
        return curve_command(bench);
    case VIEW_BOUNDARY:
        return arena_format(&bench->scratch, "plot boundary%s", axes_words(bench, ""));
    case VIEW_NEIGHBORS:
        return neighbors_command(bench);
    case VIEW_METRICS:
        return facts->table->rows * facts->features.count <= ALL_METRICS_CELLS
                   ? "compare metric all"
                   : "compare metric euclidean,manhattan,chebyshev,cosine";
    case VIEW_CONFUSION:
        return "plot confusion; mistakes";
    case VIEW_SCORE:
        return "eval";
    default:
        return NULL;
    }
}

// What an answer to this view must match, if it were computed now.
static Answer question(Workbench *bench, View view)
{
    Screen room = view == VIEW_BOUNDARY ? frame_view_screen(bench) : (Screen){0};
    return (Answer){.commands = answers_commands(bench, view),
                    .revision =
                        view == VIEW_K ? bench->facts.curve_revision : bench->facts.revision,
                    .width = room.width,
                    .height = room.height};
}

static bool answers_question(const Answer *answer, Answer question)
{
    return answer->commands && question.commands &&
           strcmp(answer->commands, question.commands) == 0 &&
           answer->revision == question.revision && answer->width == question.width &&
           answer->height == question.height;
}

bool answers_are_fresh(Workbench *bench, View view)
{
    Answer wanted = question(bench, view);
    return !wanted.commands || answers_question(&bench->answers[view], wanted);
}

static void free_answer(Answer *answer)
{
    for (size_t i = 0; i < answer->count; i++)
        result_release(answer->results[i]);
    arena_free(&answer->arena);
    *answer = (Answer){0};
}

void answers_forget(Workbench *bench, View view)
{
    free_answer(&bench->answers[view]);
    if (bench->view_session && bench->pending_view == view)
        worker_cancel(&bench->viewer);
}

const Plot *answers_plot(const Workbench *bench, View view)
{
    const Answer *answer = &bench->answers[view];
    return answer->count ? result_find_plot(answer->results[0]) : NULL;
}

// Any entry of a sweep equals `eval`, so the curve has the score for each of its k.
static double score_on_curve(Workbench *bench)
{
    const Plot *plot = answers_plot(bench, VIEW_K);
    if (!plot || !plot->series_count ||
        bench->answers[VIEW_K].revision != bench->facts.curve_revision ||
        !text_same(bench->facts.settings[SHOWN_RADIUS], "off"))
        return NAN;
    for (size_t i = 0; i < plot->series[0].count; i++)
        if (plot->series[0].x[i] == (double)bench->facts.k)
            return plot->series[0].y[i];
    return NAN;
}

double answers_score(Workbench *bench)
{
    const Answer *answer = &bench->answers[VIEW_SCORE];
    if (!answer->count || !answers_are_fresh(bench, VIEW_SCORE))
        return score_on_curve(bench);
    json_t *score = json_object_get(answer->results[0]->fields, bench->facts.settings[SHOWN_SCORE]);
    return json_is_number(score) ? json_number_value(score) : NAN;
}

const char *answers_score_failure(Workbench *bench)
{
    const Answer *answer = &bench->answers[VIEW_SCORE];
    if (!answer->failed || !answers_are_fresh(bench, VIEW_SCORE))
        return NULL;
    return json_string_value(json_object_get(answer->results[0]->fields, "error"));
}

// VIEW_KINDS if nothing is.
static View most_needed(Workbench *bench)
{
    View view = bench->view < VIEW_COUNT ? bench->view : bench->covered;
    if (!answers_are_fresh(bench, view))
        return view;
    bool known = answers_are_fresh(bench, VIEW_SCORE) || !isnan(score_on_curve(bench));
    return known ? VIEW_KINDS : VIEW_SCORE;
}

static void pose(Workbench *bench, View view, Answer *answer)
{
    Answer wanted = question(bench, view);
    wanted.arena = answer->arena;
    wanted.commands = arena_format(&wanted.arena, "%s", wanted.commands);
    memcpy(wanted.results, answer->results, sizeof wanted.results);
    wanted.count = answer->count;
    wanted.failed = answer->failed;
    *answer = wanted;
}

void answers_refresh(Workbench *bench)
{
    View view = most_needed(bench);
    if (bench->view_session) {
        bool stale = !answers_question(&bench->pending, question(bench, bench->pending_view));
        bool in_the_way = view != bench->pending_view;
        if (in_the_way || (stale && workbench_now() - bench->pending_since > GRACE))
            worker_cancel(&bench->viewer);
    } else if (view != VIEW_KINDS) {
        Screen room = frame_view_screen(bench);
        pose(bench, view, &bench->pending);
        bench->pending_view = view;
        bench->pending_since = workbench_now();
        bench->view_session = session_copy(bench->session);
        worker_run(&bench->viewer, bench->view_session, bench->pending.commands, room.width,
                   room.height);
    }
}

static void finish(Workbench *bench)
{
    View view = bench->pending_view;
    Answer *answer = &bench->answers[view];
    session_free(bench->view_session);
    bench->view_session = NULL;
    if (bench->viewer.progress.cancelled) {
        free_answer(&bench->pending);
        return;
    }
    free_answer(answer);
    *answer = bench->pending;
    bench->pending = (Answer){0};

    if ((view == VIEW_BOUNDARY || view == VIEW_NEIGHBORS) && !answer->failed && answer->count &&
        answers_are_fresh(bench, view)) {
        pointer_adopt(bench, answer->results[0]);
        if (view == VIEW_BOUNDARY) // having chosen the axes, it answers the command that names them
            pose(bench, view, answer);
    }
}

void answers_report(Workbench *bench, Report report)
{
    Answer *pending = &bench->pending;
    if (report.kind == REPORT_DONE) {
        finish(bench);
    } else if (pending->count < ANSWER_RESULTS) {
        pending->failed |= report.kind == REPORT_ERROR && pending->count == 0;
        pending->results[pending->count++] = report.result;
    } else {
        result_release(report.result);
    }
}

// What was not computed gets a failure for its answer, or it would start again at once.
void answers_cancel(Workbench *bench)
{
    for (View view; (view = most_needed(bench)) != VIEW_KINDS;) {
        Answer *answer = &bench->answers[view];
        answers_forget(bench, view);
        *answer = (Answer){.results = {result_new("cancelled")}, .count = 1, .failed = true};
        result_text(answer->results[0], TONE_PLAIN, "Cancelled. Press %d to try again.",
                    (int)view + 1);
        pose(bench, view, answer);
    }
}
