#include "explanation.h"

#include "ui/workbench/draw.h"

#include <assert.h>
#include <string.h>

typedef struct {
    Arena arena;
    const char *title;
    Rows numbers;
    size_t place; // of the row that is shown
} ExplanationState;

extern const View view_explanation;

static void reset(Pane *pane)
{
    ExplanationState *state = pane->state;
    arena_free(&state->arena);
    *state = (ExplanationState){0};
}

void explanation_open(Workbench *bench, const char *title, Rows numbers, size_t first)
{
    assert(first < numbers.count);
    Pane *pane = workbench_pane(bench, &view_explanation);
    ExplanationState *state = pane->state;
    reset(pane);
    uint32_t *items = ARENA_NEW(&state->arena, uint32_t, numbers.count);
    memcpy(items, numbers.items, numbers.count * sizeof *items);
    state->numbers = (Rows){items, numbers.count};
    state->title = arena_format(&state->arena, "%s", title);
    state->place = first;
    pane->scroll = 0;
    refresh_discard(bench, pane);
    workbench_show(bench, pane);
}

static const char *commands(Workbench *bench, Pane *pane)
{
    const ExplanationState *state = pane->state;
    if (!state->numbers.count)
        return "";
    return arena_format(&bench->scratch, "explain %u", state->numbers.items[state->place]);
}

static const char *draw(Workbench *bench, Pane *pane, const Canvas *canvas)
{
    const ExplanationState *state = pane->state;
    if (!pane->output.count || !state->numbers.count)
        return draw_output(bench, pane, canvas);
    const Result *result = pane->output.results[0];
    size_t skipped = result->blocks[0].kind == BLOCK_HEADING; // the header stands for it
    Result page = {.blocks = result->blocks + skipped,
                   .block_count = result->block_count - skipped,
                   .notes = result->notes};
    draw_scrolled(bench, pane, &page, canvas);
    return arena_format(&bench->scratch, "row %u, %zu of %zu: %s",
                        state->numbers.items[state->place], state->place + 1, state->numbers.count,
                        state->title);
}

static void next_row(Workbench *bench, Input input)
{
    ExplanationState *state = bench->shown->state;
    size_t count = state->numbers.count;
    if (count)
        state->place = (state->place + (input.code == INPUT_LEFT ? count - 1 : 1)) % count;
    bench->shown->scroll = 0;
}

static const Key key_next_row = {
    .codes = {INPUT_LEFT, INPUT_RIGHT, INPUT_ENTER, ' '},
    .act = next_row,
    .hint = "left/right other rows",
};

const View view_explanation = {
    .name = "explanation",
    .key = 'e',
    .is_overlay = true,
    .commands = commands,
    .follows_size = true,
    .draw = draw,
    .keys = {&key_next_row, &key_scroll},
    .state_size = sizeof(ExplanationState),
    .reset = reset,
};
