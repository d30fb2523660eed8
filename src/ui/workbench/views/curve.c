// The score against k, with the current k marked and the pinned curves beside it.
#include "ui/workbench/draw.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { CURVE_STEP = 20, LONGEST_CURVE = 200, MAX_PINS = 4 }; // it grows by a step of k at a time

// A curve that is kept to compare with, and the settings that gave it.
typedef struct {
    Arena arena;
    Result *result;
    size_t revision;
    Score score;
    ShownSetting settings[SHOWN_SETTINGS]; // only their legends
} Pin;

typedef struct {
    Pin pins[MAX_PINS];
    size_t pin_count;
} CurveState;

static const char *commands(Workbench *bench, Pane *pane)
{
    (void)pane;
    size_t last = MIN(roundup(bench->snapshot.k, CURVE_STEP), LONGEST_CURVE);
    return arena_format(&bench->scratch, "plot k %zu", last);
}

// NaN if the curve does not reach it.
static double score_at(const Series *curve, size_t k)
{
    for (size_t i = 0; i < curve->count; i++)
        if (curve->x[i] == (double)k)
            return curve->y[i];
    return NAN;
}

// Any entry of a sweep equals `eval`, so the curve has the score for each of its k.
static double find_score(const Workbench *bench, const Pane *pane)
{
    const SessionSnapshot *now = &bench->snapshot;
    const Plot *plot = pane_plot(pane);
    if (!plot || !plot->series_count)
        return NAN;
    if (now->by_radius || pane->output.request.revision != now->revision_ignoring_k)
        return NAN;
    return score_at(&plot->series[0], now->k);
}

static void unpin(CurveState *state, size_t index)
{
    Pin *pin = &state->pins[index];
    result_release(pin->result);
    arena_free(&pin->arena);
    state->pin_count--;
    memmove(pin, pin + 1, (state->pin_count - index) * sizeof *pin);
}

static void unpin_all(Pane *pane)
{
    CurveState *state = pane->state;
    while (state->pin_count)
        unpin(state, 0);
}

static void pin_curve(Workbench *bench, Input input)
{
    Pane *pane = bench->shown;
    CurveState *state = pane->state;
    if (input.code == 'P') {
        unpin_all(pane);
        return;
    }
    if (!pane_plot(pane) || !refresh_is_current(bench, pane)) {
        workbench_say(bench, TONE_BAD, "there is no finished curve to pin");
        return;
    }
    size_t revision = pane->output.request.revision;
    if (state->pin_count && state->pins[state->pin_count - 1].revision == revision)
        unpin(state, state->pin_count - 1);
    if (state->pin_count == MAX_PINS)
        unpin(state, 0);
    Pin *pin = &state->pins[state->pin_count++];
    *pin = (Pin){.result = result_retain(pane->output.results[0]),
                 .revision = revision,
                 .score = bench->snapshot.score};
    for (size_t i = 0; i < SHOWN_SETTINGS; i++)
        pin->settings[i].legend =
            arena_format(&pin->arena, "%s", bench->snapshot.settings[i].legend);
    workbench_say(bench, TONE_PLAIN, "pinned: now change a setting to compare; P unpins all");
}

// A curve is named by the settings in which the curves differ.
static const char *curve_name(Workbench *bench, const CurveState *state,
                              const ShownSetting *settings, const char *otherwise)
{
    const ShownSetting *now = bench->snapshot.settings;
    Strings parts = {0};
    for (size_t i = 0; i < SHOWN_SETTINGS; i++) {
        bool differs = false;
        for (size_t pin = 0; pin < state->pin_count; pin++)
            differs |= strcmp(state->pins[pin].settings[i].legend, now[i].legend) != 0;
        if (differs)
            strings_add(&parts, &bench->scratch, settings[i].legend);
    }
    return parts.count ? strings_join(parts, ", ", &bench->scratch) : otherwise;
}

static void add_curve(Plot *plot, Series curve, const char *name, size_t style, Arena *arena)
{
    curve.name = name ? name : curve.name;
    curve.style = style;
    if (name) // several spreads at once would hide the curves
        curve.low = curve.high = NULL;
    ARENA_PUSH(arena, plot->series, plot->series_count, curve);
}

static Plot with_pins_and_marks(Workbench *bench, const Pane *pane, const Plot *plot)
{
    Arena *arena = &bench->scratch;
    const SessionSnapshot *now = &bench->snapshot;
    const CurveState *state = pane->state;
    Plot shown = {.title = plot->title, .x = plot->x, .y = plot->y, .faded_name = plot->faded_name};
    const char *name = state->pin_count ? curve_name(bench, state, now->settings, "now") : NULL;
    add_curve(&shown, plot->series[0], name, 0, arena);
    for (size_t i = 0; i < state->pin_count; i++) {
        const Pin *pin = &state->pins[i];
        if (pin->revision != pane->output.request.revision && pin->score == now->score)
            add_curve(&shown, result_find_plot(pin->result)->series[0],
                      curve_name(bench, state, pin->settings, "pinned"), i + 1, arena);
    }
    for (size_t i = 0; i < plot->mark_count; i++)
        if (plot->marks[i].kind == MARK_BEST)
            ARENA_PUSH(arena, shown.marks, shown.mark_count, plot->marks[i]);
    double score = score_at(&plot->series[0], now->k);
    if (!isnan(score))
        ARENA_PUSH(arena, shown.marks, shown.mark_count,
                   (Mark){.kind = MARK_CURRENT,
                          .x = (double)now->k,
                          .y = score,
                          .name = arena_format(arena, "k = %zu", now->k)});
    return shown;
}

static const char *draw(Workbench *bench, Pane *pane, const Canvas *whole)
{
    const Plot *plot = pane_plot(pane);
    if (!plot)
        return draw_output(bench, pane, whole);
    Canvas canvas = draw_title(whole, plot->title);
    Plot shown = with_pins_and_marks(bench, pane, plot);
    draw_plot(bench, &shown, &canvas);
    return pane_caption(pane);
}

static const Key key_pin = {
    .codes = {'p', 'P'},
    .act = pin_curve,
    .waits = WAITS_FOR_CURRENT_PLOT,
    .label = "p P",
    .help = "pin the curve to compare others with; unpin all",
    .hint = "p pin",
};

const View view_curve = {
    .name = "k curve",
    .key = '1',
    .commands = commands,
    .ignores_k = true,
    .find_score = find_score,
    .draw = draw,
    .keys = {&key_pin},
    .state_size = sizeof(CurveState),
    .reset = unpin_all,
};
