#include "keys.h"

#include "draw.h"
#include "frame.h"
#include "line.h"
#include "state.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum { HINT_GAP = 2 };

static const double radius_step = 1.25, least_radius = 0.001;

static Pane *next_tab(Workbench *bench)
{
    size_t index = (size_t)(bench->tab - bench->panes);
    do
        index = (index + 1) % view_count();
    while (view_at(index)->is_overlay);
    return &bench->panes[index];
}

static Pane *pane_of_key(Workbench *bench, int code)
{
    size_t index = 0;
    while (view_at(index)->key != code)
        index++;
    return &bench->panes[index];
}

// Choosing a view that failed or was cancelled tries it again.
static void choose_view(Workbench *bench, Input input)
{
    Pane *pane = input.code == '\t' ? next_tab(bench) : pane_of_key(bench, input.code);
    if (pane->output.failed) {
        refresh_discard(bench, pane);
        refresh_discard(bench, &bench->refresh.score);
    }
    workbench_show(bench, pane);
}

static void change_k(Workbench *bench, Input input)
{
    const SessionSnapshot *now = &bench->snapshot;
    bool up = input.code == '+' || input.code == '=';
    if (now->by_radius)
        commands_issue(bench, "radius %.3g",
                       up ? MAX(now->radius * radius_step, least_radius)
                          : now->radius / radius_step);
    else if (up)
        commands_set_k(bench, now->k + 1);
    else if (now->k > 1)
        commands_set_k(bench, now->k - 1);
}

const char *keys_next_choice(Strings choices, const char *current, Input input)
{
    assert(choices.count > 0);
    size_t at = 0;
    while (at + 1 < choices.count && strcmp(choices.items[at], current) != 0)
        at++;
    size_t step = isupper(input.code) ? choices.count - 1 : 1;
    return choices.items[(at + step) % choices.count];
}

// Through the choices that suit the data.
static void cycle_setting(Workbench *bench, const char *name, Input input)
{
    SettingContext context = {.setting = setting_find(name),
                              .settings = session_settings(bench->session),
                              .table = bench->snapshot.table,
                              .arena = &bench->scratch};
    Strings all = setting_choices(context.setting, &bench->scratch), choices = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!context.setting->suits || context.setting->suits(&context, all.items[i]))
            strings_add(&choices, &bench->scratch, all.items[i]);
    const char *current = session_setting(bench->session, name, &bench->scratch);
    commands_issue(bench, "%s %s", name, keys_next_choice(choices, current, input));
}

static void next_metric(Workbench *bench, Input input)
{
    const Settings *settings = session_settings(bench->session);
    Strings choices = known_familiar(settings->defined, &bench->scratch);
    for (size_t i = 0; metric_at(i) && bench->snapshot.table->is_series; i++)
        if (metric_at(i)->data == DATA_SERIES)
            strings_add(&choices, &bench->scratch, metric_at(i)->name);
    commands_issue(bench, "metric %s",
                   keys_next_choice(choices, settings->method.metric->name, input));
}

static void next_normalize(Workbench *bench, Input input)
{
    cycle_setting(bench, "normalize", input);
}

static void next_weights(Workbench *bench, Input input)
{
    cycle_setting(bench, "weights", input);
}

static void new_split(Workbench *bench, Input input)
{
    (void)input;
    commands_issue(bench, "seed %zu", bench->snapshot.seed + 1);
}

static void undo(Workbench *bench, Input input)
{
    (void)input;
    commands_issue(bench, "undo");
}

static void open_line(Workbench *bench, Input input)
{
    (void)input;
    line_open(bench, ":");
}

static void cancel(Workbench *bench, Input input)
{
    if (bench->refresh.session)
        refresh_cancel(bench);
    else if (input.code == INPUT_INTERRUPT)
        workbench_say(bench, TONE_PLAIN, "there is nothing to cancel; q leaves");
}

static void quit(Workbench *bench, Input input)
{
    (void)input;
    bench->leaving = true;
}

static void close_overlay(Workbench *bench, Input input)
{
    (void)input;
    workbench_show(bench, bench->tab);
}

static const Key key_change_k = {
    .codes = {'+', '=', '-', '_'},
    .act = change_k,
    .label = "+ -",
    .help = "raise or lower k, or the radius if one is set",
    .hint = "+- k",
};

static const Key SETTING_KEYS[] = {
    {.codes = {'m', 'M'},
     .act = next_metric,
     .label = "m n w",
     .help = "next metric, normalization, weighting; M N W go back",
     .hint = "m metric"},
    {.codes = {'n', 'N'}, .act = next_normalize, .hint = "n normalize"},
    {.codes = {'w', 'W'}, .act = next_weights, .hint = "w weights"},
    {.codes = {'s'},
     .act = new_split,
     .label = "s",
     .help = "draw a new split, with the next seed",
     .hint = "s split"},
};

static const Key LAST_KEYS[] = {
    {.codes = {'u'}, .act = undo, .label = "u", .help = "undo the last change", .hint = "u undo"},
    {.codes = {INPUT_ESCAPE, INPUT_INTERRUPT},
     .act = cancel,
     .label = "Esc, Ctrl-C",
     .help = "cancel what is running"},
    {.codes = {':'},
     .act = open_line,
     .label = ":",
     .help = "type any command, with history and completion",
     .hint = ": command",
     .always_hinted = true},
    {.codes = {'?'}, .act = choose_view, .hint = "? help", .always_hinted = true},
    {.codes = {'q'},
     .act = quit,
     .label = "q",
     .help = "leave the workbench",
     .hint = "q quit",
     .always_hinted = true},
};

static void add_keys(Keys *keys, const Key *more, size_t count, Arena *arena)
{
    for (size_t i = 0; i < count; i++)
        ARENA_PUSH(arena, keys->items, keys->count, more[i]);
}

// Appends the key of every overlay, or of every tab. Returns the number of codes.
static size_t add_view_codes(Key *key, bool of_overlays)
{
    size_t count = 0;
    while (key->codes[count])
        count++;
    for (size_t i = 0; i < view_count(); i++) {
        if (view_at(i)->is_overlay != of_overlays)
            continue;
        assert(count < MAX_KEY_CODES);
        key->codes[count++] = (unsigned char)view_at(i)->key;
    }
    return count;
}

static Key tab_key(Arena *arena)
{
    Key key = {.codes = {'\t'}, .act = choose_view, .help = "choose the view"};
    size_t count = add_view_codes(&key, false);
    key.label = arena_format(arena, "%c to %c, Tab", key.codes[1], key.codes[count - 1]);
    return key;
}

Keys keys_before_view(Arena *arena)
{
    Keys keys = {0};
    ARENA_PUSH(arena, keys.items, keys.count, tab_key(arena));
    ARENA_PUSH(arena, keys.items, keys.count, key_change_k);
    return keys;
}

Keys keys_after_view(Arena *arena)
{
    Keys keys = {0};
    add_keys(&keys, SETTING_KEYS, COUNT_OF(SETTING_KEYS), arena);
    for (size_t i = 0; i < view_count(); i++) {
        const View *view = view_at(i);
        if (view->is_overlay && view->help)
            ARENA_PUSH(arena, keys.items, keys.count,
                       (Key){.codes = {view->key},
                             .act = choose_view,
                             .label = arena_format(arena, "%c", view->key),
                             .help = view->help,
                             .hint = view->hint});
    }
    add_keys(&keys, LAST_KEYS, COUNT_OF(LAST_KEYS), arena);
    return keys;
}

static void add_own_keys(Keys *keys, const View *view, Arena *arena)
{
    for (size_t i = 0; i < MAX_VIEW_KEYS && view->keys[i]; i++)
        add_keys(keys, view->keys[i], 1, arena);
}

// All the keys that work in a view, in the order of their hints.
static Keys keys_of_view(const View *view, Arena *arena)
{
    if (view->is_overlay) {
        Key close = {.codes = {INPUT_ESCAPE, INPUT_INTERRUPT, 'q'},
                     .act = close_overlay,
                     .hint = "Esc back"};
        add_view_codes(&close, true);
        Keys keys = {0};
        add_own_keys(&keys, view, arena);
        ARENA_PUSH(arena, keys.items, keys.count, tab_key(arena));
        ARENA_PUSH(arena, keys.items, keys.count, close);
        return keys;
    }
    Keys keys = keys_before_view(arena), after = keys_after_view(arena);
    add_own_keys(&keys, view, arena);
    add_keys(&keys, after.items, after.count, arena);
    return keys;
}

static const Key *find_key(Workbench *bench, int code)
{
    assert(code != INPUT_NONE);
    Keys keys = keys_of_view(bench->shown->view, &bench->scratch);
    for (size_t i = 0; i < keys.count; i++)
        for (size_t j = 0; j < MAX_KEY_CODES; j++)
            if (keys.items[i].codes[j] == code)
                return &keys.items[i];
    return NULL;
}

void keys_handle(Workbench *bench, Input input)
{
    const View *view = bench->shown->view;
    if (view->take_text && input.code >= ' ' && input.code <= INPUT_BACKSPACE) {
        view->take_text(bench, input);
        return;
    }
    const Key *key = find_key(bench, input.code);
    if (key)
        key->act(bench, input);
}

bool keys_wait_for_plot(Workbench *bench, Input input)
{
    const Key *key = find_key(bench, input.code);
    if (!key || key->waits == WAITS_FOR_NOTHING)
        return false;
    if (!refresh_is_current(bench, bench->shown))
        return key->waits == WAITS_FOR_CURRENT_PLOT || !cursor_is_ready(bench);
    bool is_drawn = bench->area.columns > 0;
    return !is_drawn && pane_plot(bench->shown) && frame_fits(bench);
}

void keys_draw_hints(Workbench *bench, const Canvas *line)
{
    Keys keys = keys_of_view(bench->shown->view, &bench->scratch);
    int room = line->width, x = 1;
    for (size_t i = 0; i < keys.count; i++)
        if (keys.items[i].always_hinted)
            room -= glyphs_width(keys.items[i].hint) + HINT_GAP;
    for (size_t i = 0; i < keys.count; i++) {
        const char *hint = keys.items[i].hint;
        if (!hint)
            continue;
        if (!keys.items[i].always_hinted && x + glyphs_width(hint) > room)
            continue;
        int end = canvas_text(line, x, 0, hint, (Attributes){0});
        canvas_text(line, x, 0, arena_copy(&bench->scratch, hint, strcspn(hint, " ")),
                    attributes_of_style(0));
        x = end + HINT_GAP;
    }
}
