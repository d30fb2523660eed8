// A picker of all metrics, which typing narrows. Its scroll position is the choice.
#include "ui/workbench/draw.h"

#include <string.h>
#include <sys/param.h>

enum { METRIC_WIDTH = LONGEST_METRIC_NAME - 5, LONGEST_SEARCH = 30 };

typedef struct {
    char search[LONGEST_SEARCH + 1];
} PickerState;

// The better matches are listed first.
typedef enum {
    MATCH_WHOLE_NAME,
    MATCH_NAME_START,
    MATCH_IN_NAME,
    MATCH_FAMILY,
    MATCH_IN_ALIAS,
    MATCH_IN_TEXT,
    MATCH_NONE
} MetricMatch;

typedef struct {
    const MetricType **items;
    size_t count;
} MetricChoices;

static MetricMatch match_of(const MetricType *type, const char *search, Workbench *bench)
{
    if (known_metric_find(bench->snapshot.defined, search) == type)
        return MATCH_WHOLE_NAME;
    const char *place = strcasestr(type->name, search);
    if (place)
        return place == type->name ? MATCH_NAME_START : MATCH_IN_NAME;
    if (strcasestr(type->family, search))
        return MATCH_FAMILY;
    for (const char *const *alias = type->aliases; *alias; alias++)
        if (strcasestr(*alias, search))
            return MATCH_IN_ALIAS;
    if (strcasestr(metric_summary(type, &bench->scratch), search))
        return MATCH_IN_TEXT;
    return MATCH_NONE;
}

// Also keeps the choice among them.
static MetricChoices find_metrics(Workbench *bench, Pane *pane)
{
    const PickerState *state = pane->state;
    MetricChoices found = {0};
    const MetricType *type;
    for (MetricMatch match = MATCH_WHOLE_NAME; match < MATCH_NONE; match++)
        for (size_t i = 0; (type = known_metric_at(bench->snapshot.defined, i)); i++)
            if (match_of(type, state->search, bench) == match)
                ARENA_PUSH(&bench->scratch, found.items, found.count, type);
    pane->scroll = MAX(0, MIN(pane->scroll, (long)found.count - 1));
    return found;
}

static const char *draw(Workbench *bench, Pane *pane, const Canvas *whole)
{
    const PickerState *state = pane->state;
    Canvas canvas =
        draw_title(whole, arena_format(&bench->scratch, "Find a metric: %s_", state->search));
    MetricChoices found = find_metrics(bench, pane);
    if (found.count == 0) {
        canvas_text(&canvas, 0, 0, "No metric matches; Backspace takes a letter back",
                    attributes_of_tone(TONE_FAINT));
        return "";
    }
    int chosen = (int)pane->scroll, first = MAX(0, chosen + 1 - canvas.height);
    for (int i = first; i < (int)found.count; i++) {
        const MetricType *type = found.items[i];
        Canvas line = canvas_part(&canvas, 0, i - first, canvas.width, 1);
        draw_choice(&line, type->name, MAX(METRIC_WIDTH, (int)strlen(type->name) + 3),
                    type->is_unproven ? type->formula : type->meaning, i == chosen);
    }
    return found.items[chosen]->suits ? found.items[chosen]->suits : "";
}

static void edit_search(Workbench *bench, Input input)
{
    PickerState *state = bench->shown->state;
    size_t length = strlen(state->search);
    if (input.code == INPUT_BACKSPACE)
        state->search[length - (length > 0)] = '\0';
    else if (length < LONGEST_SEARCH)
        state->search[length] = (char)input.code;
    bench->shown->scroll = 0;
}

static void use_choice(Workbench *bench, Input input)
{
    (void)input;
    Pane *pane = bench->shown;
    MetricChoices found = find_metrics(bench, pane);
    if (found.count == 0)
        return;
    const char *name = found.items[pane->scroll]->name;
    memset(pane->state, 0, sizeof(PickerState));
    pane->scroll = 0;
    workbench_show(bench, bench->tab);
    commands_issue(bench, "metric %s", name);
}

static const Key key_use = {
    .codes = {INPUT_ENTER},
    .act = use_choice,
    .hint = "Enter use",
};

const View view_metric_picker = {
    .name = "find",
    .key = '/',
    .is_overlay = true,
    .help = "find any metric by typing part of its name or use",
    .draw = draw,
    .keys = {&key_choose, &key_use},
    .take_text = edit_search,
    .state_size = sizeof(PickerState),
};
