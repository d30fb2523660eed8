// The curve of the score against k, with the current k marked and the pinned curves beside it.
#include "state.h"

#include <string.h>

static void unpin(Workbench *bench, size_t index)
{
    Pin *pin = &bench->pins[index];
    result_release(pin->result);
    arena_free(&pin->arena);
    memmove(pin, pin + 1, (--bench->pin_count - index) * sizeof *pin);
}

void curve_unpin_all(Workbench *bench)
{
    while (bench->pin_count)
        unpin(bench, 0);
}

void curve_pin(Workbench *bench, Input input)
{
    const Answer *answer = &bench->answers[VIEW_K];
    if (input.code == 'P') {
        curve_unpin_all(bench);
        return;
    }
    if (!answers_plot(bench, VIEW_K) || !answers_are_fresh(bench, VIEW_K)) {
        workbench_say(bench, TONE_BAD, "there is no finished curve to pin");
        return;
    }
    if (bench->pin_count && bench->pins[bench->pin_count - 1].revision == answer->revision)
        unpin(bench, bench->pin_count - 1);
    if (bench->pin_count == MOST_PINS)
        unpin(bench, 0);
    Pin *pin = &bench->pins[bench->pin_count++];
    *pin = (Pin){.result = result_retain(answer->results[0]), .revision = answer->revision};
    for (Shown shown = 0; shown < SHOWN_COUNT; shown++)
        pin->settings[shown] = arena_format(&pin->arena, "%s", bench->facts.settings[shown]);
    workbench_say(bench, TONE_PLAIN, "pinned: now change a setting to compare; P unpins all");
}

// A curve is named by the settings in which the curves differ.
static const char *curve_name(Workbench *bench, const char *const *settings, const char *otherwise)
{
    static const char *const BEFORE[] = {[SHOWN_NORMALIZE] = "normalize ", [SHOWN_SEED] = "seed "};
    Strings parts = {0};
    for (Shown shown = 0; shown <= SHOWN_SEED; shown++) {
        bool differs = false;
        for (size_t i = 0; i < bench->pin_count; i++)
            differs |= strcmp(bench->pins[i].settings[shown], bench->facts.settings[shown]) != 0;
        if (differs)
            strings_format(&parts, &bench->scratch, "%s%s", BEFORE[shown] ? BEFORE[shown] : "",
                           settings[shown]);
    }
    return parts.count ? strings_join(parts, ", ", &bench->scratch) : otherwise;
}

static void add_curve(Plot *plot, Series curve, const char *name, size_t style, Arena *arena)
{
    curve.name = name;
    curve.style = style;
    if (name) // several spreads at once would hide the curves
        curve.low = curve.high = NULL;
    ARENA_PUSH(arena, plot->series, plot->series_count, curve);
}

Plot curve_dress(Workbench *bench, const Plot *plot)
{
    Arena *arena = &bench->scratch;
    const Facts *facts = &bench->facts;
    const Series *live = &plot->series[0];
    Plot dressed = {.title = plot->title, .x = plot->x, .y = plot->y};
    add_curve(&dressed, *live, bench->pin_count ? curve_name(bench, facts->settings, "now") : NULL,
              0, arena);
    for (size_t i = 0; i < bench->pin_count; i++) {
        const Pin *pin = &bench->pins[i];
        if (pin->revision != bench->answers[VIEW_K].revision &&
            strcmp(pin->settings[SHOWN_SCORE], facts->settings[SHOWN_SCORE]) == 0)
            add_curve(&dressed, result_find_plot(pin->result)->series[0],
                      curve_name(bench, pin->settings, "pinned"), i + 1, arena);
    }
    for (size_t i = 0; i < plot->mark_count; i++)
        if (plot->marks[i].kind == MARK_BEST)
            ARENA_PUSH(arena, dressed.marks, dressed.mark_count, plot->marks[i]);
    for (size_t i = 0; i < live->count; i++)
        if (live->x[i] == (double)facts->k)
            ARENA_PUSH(arena, dressed.marks, dressed.mark_count,
                       (Mark){MARK_CURRENT, live->x[i], live->y[i],
                              arena_format(arena, "k = %zu", facts->k), 0});
    return dressed;
}
