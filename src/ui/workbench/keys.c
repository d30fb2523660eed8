// Every key, declared once: what it does, where, its hint and its help.
#include "state.h"

#include "knnlab/base/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void choose_view(Workbench *bench, Input input)
{
    View view = input.code == '\t' ? (bench->view + 1) % VIEW_COUNT : (View)(input.code - '1');
    if (bench->answers[view].failed) {
        answers_forget(bench, view);
        answers_forget(bench, VIEW_SCORE);
    }
    workbench_show(bench, view);
}

static void change_k(Workbench *bench, Input input)
{
    bool up = input.code == '+' || input.code == '=';
    double radius;
    if (number_parse(bench->facts.settings[SHOWN_RADIUS], &radius))
        commands_issue(bench, "radius %.3g", up ? MAX(radius * 1.25, 0.001) : radius / 1.25);
    else if (up || bench->facts.k > 1)
        commands_issue(bench, "k %zu", up ? bench->facts.k + 1 : bench->facts.k - 1);
}

static void cycle_setting(Workbench *bench, Input input)
{
    int letter = tolower(input.code);
    Shown shown = letter == 'm' ? SHOWN_METRIC : letter == 'n' ? SHOWN_NORMALIZE : SHOWN_WEIGHTS;
    Strings choices = session_choices(commands_setting_name(shown), &bench->scratch);
    size_t at = 0;
    while (at + 1 < choices.count && strcmp(choices.items[at], bench->facts.settings[shown]) != 0)
        at++;
    at += isupper(input.code) ? choices.count - 1 : 1;
    commands_issue(bench, "%s %s", commands_setting_name(shown), choices.items[at % choices.count]);
}

static void new_split(Workbench *bench, Input input)
{
    (void)input;
    commands_issue(bench, "seed %llu", strtoull(bench->facts.settings[SHOWN_SEED], NULL, 10) + 1);
}

static void undo(Workbench *bench, Input input)
{
    (void)input;
    commands_issue(bench, "undo");
}

static void open_cover(Workbench *bench, Input input)
{
    View cover = input.code == 'd' ? VIEW_DATASETS : VIEW_HELP;
    workbench_show(bench, bench->view == cover ? bench->covered : cover);
}

static void open_line(Workbench *bench, Input input)
{
    (void)input;
    line_open(bench, ":");
}

static void back_out(Workbench *bench, Input input)
{
    if (bench->view >= VIEW_COUNT)
        workbench_show(bench, bench->covered);
    else if (input.code == 'q')
        bench->leaving = true;
    else if (bench->view_session)
        answers_cancel(bench);
    else if (input.code == INPUT_INTERRUPT)
        workbench_say(bench, TONE_PLAIN, "there is nothing to cancel; q leaves");
}

// The views keep these within their bounds as they draw.
static void scroll_view(Workbench *bench, Input input)
{
    enum { WHEEL = 3, FARTHEST = 1 << 30 };
    long page = MAX(1, frame_view_screen(bench).height - 2);
    long moves[] = {
        [0] = -1,
        [INPUT_DOWN - INPUT_UP] = 1,
        [INPUT_HOME - INPUT_UP] = -FARTHEST,
        [INPUT_END - INPUT_UP] = FARTHEST,
        [INPUT_PAGE_UP - INPUT_UP] = -page,
        [INPUT_PAGE_DOWN - INPUT_UP] = page,
        [INPUT_WHEEL_UP - INPUT_UP] = -WHEEL,
        [INPUT_WHEEL_DOWN - INPUT_UP] = WHEEL,
    };
    long *scroll = &bench->scroll[bench->view];
    *scroll = MAX(0, MIN(FARTHEST, *scroll + moves[input.code - INPUT_UP]));
}

static void scroll_columns(Workbench *bench, Input input)
{
    if (input.code == INPUT_LEFT)
        bench->first_column -= bench->first_column > 0;
    else
        bench->first_column += bench->first_column + 2 < bench->facts.table->column_count;
}

static void load_choice(Workbench *bench, Input input)
{
    (void)input;
    workbench_show(bench, bench->covered);
    commands_issue(bench, "%s", views_chosen_dataset(bench));
}

#define IN(view) (1U << VIEW_##view)
#define VIEWS ((1U << VIEW_COUNT) - 1)
#define COVERS (IN(DATASETS) | IN(HELP))
#define PLANES (IN(BOUNDARY) | IN(NEIGHBORS))
#define SCROLLS (IN(METRICS) | IN(CONFUSION) | IN(DATA) | IN(LOG) | COVERS)
#define ARROWS INPUT_UP, INPUT_DOWN, INPUT_LEFT, INPUT_RIGHT

typedef struct {
    const char *keys, *help; // a binding without help is explained by another
    const char *hint;        // a key, a space and a word
    unsigned views;
    int codes[9];
    void (*act)(Workbench *bench, Input input);
} Binding;

// The hints come in this order, as many as fit.
// clang-format off
static const Binding BINDINGS[] = {
    {"1 to 7, Tab", "choose the view", NULL,
     VIEWS | COVERS, {'1', '2', '3', '4', '5', '6', '7', '\t'}, choose_view},
    {"+ -", "raise or lower k, or the radius if one is set", "+- k",
     VIEWS, {'+', '=', '-', '_'}, change_k},
    {"p P", "view 1: pin the curve to compare others with; unpin all", "p pin",
     IN(K), {'p', 'P'}, curve_pin},
    {"arrows", "view 2: move the cursor; view 3: move the query", "arrows move",
     PLANES, {ARROWS, INPUT_DRAG}, pointer_move},
    {"a, click", "view 2: add a row at the cursor", "a add",
     IN(BOUNDARY), {'a', ' ', INPUT_ENTER, INPUT_CLICK}, pointer_add},
    {"c", "view 2: choose the class of the rows to add", "c class",
     IN(BOUNDARY), {'c'}, pointer_next_class},
    {"r, right click", "view 2: remove the row at the cursor", "r remove",
     IN(BOUNDARY), {'r', INPUT_DELETE, INPUT_RIGHT_CLICK}, pointer_remove},
    {"click, drag", "view 3: move the query", NULL,
     IN(NEIGHBORS), {INPUT_CLICK}, pointer_move},
    {"z Z", "view 3: zoom in on the query, and out", "z zoom",
     IN(NEIGHBORS), {'z', 'Z'}, pointer_zoom},
    {"x y", "views 2 and 3: next feature on that axis; X Y go back", "xy axes",
     PLANES, {'x', 'y', 'X', 'Y'}, pointer_next_axis},
    {"arrows, wheel", "views 4 to 7: scroll; also PgUp, PgDn, Home, End", "arrows scroll",
     SCROLLS & ~IN(DATASETS), {INPUT_UP, INPUT_DOWN, INPUT_HOME, INPUT_END, INPUT_PAGE_UP,
     INPUT_PAGE_DOWN, INPUT_WHEEL_UP, INPUT_WHEEL_DOWN}, scroll_view},
    {NULL, NULL, NULL, IN(DATA), {INPUT_LEFT, INPUT_RIGHT}, scroll_columns},
    {"m n w", "next metric, normalization, weighting; M N W go back", "m metric",
     VIEWS, {'m', 'M'}, cycle_setting},
    {NULL, NULL, "n normalize", VIEWS, {'n', 'N'}, cycle_setting},
    {NULL, NULL, "w weights", VIEWS, {'w', 'W'}, cycle_setting},
    {"s", "draw a new split, with the next seed", "s split", VIEWS, {'s'}, new_split},
    {"d", "pick a dataset", "d data", VIEWS, {'d'}, open_cover},
    {NULL, NULL, "arrows choose", IN(DATASETS), {INPUT_UP, INPUT_DOWN, INPUT_HOME, INPUT_END,
     INPUT_WHEEL_UP, INPUT_WHEEL_DOWN}, scroll_view},
    {NULL, NULL, "Enter load", IN(DATASETS), {INPUT_ENTER}, load_choice},
    {"u", "undo the last change", "u undo", VIEWS, {'u'}, undo},
    {"Esc, Ctrl-C", "cancel what is running", NULL,
     VIEWS, {INPUT_ESCAPE, INPUT_INTERRUPT}, back_out},
    {NULL, NULL, "Esc back", COVERS, {INPUT_ESCAPE, INPUT_INTERRUPT, 'q', '?', 'd'}, back_out},
    {":", "type any command, with history and completion", ": command", VIEWS, {':'}, open_line},
    {"?", "show these keys", "? help", VIEWS, {'?'}, open_cover},
    {"q", "leave the workbench", "q quit", VIEWS, {'q'}, back_out},
};
// clang-format on

enum { ALWAYS_HINTED = 3 }; // the last so many

static const Binding *find_binding(View view, int wanted)
{
    for (const Binding *binding = BINDINGS; binding < BINDINGS + COUNT_OF(BINDINGS); binding++)
        for (const int *code = binding->codes; *code; code++)
            if (*code == wanted && binding->views >> view & 1)
                return binding;
    return NULL;
}

void keys_handle(Workbench *bench, Input input)
{
    const Binding *binding = find_binding(bench->view, input.code);
    if (binding)
        binding->act(bench, input);
}

bool keys_need_picture(Workbench *bench, Input input)
{
    const Binding *binding = find_binding(bench->view, input.code);
    if (!binding || binding->views & ~(IN(K) | PLANES))
        return false;
    if (answers_are_fresh(bench, bench->view))
        return bench->area.columns == 0 && answers_plot(bench, bench->view) && frame_fits(bench);
    bool old_one_will_do = binding->act == pointer_move || binding->act == pointer_add;
    return !old_one_will_do || !pointer_is_ready(bench);
}

void keys_draw_hints(const Workbench *bench, const Canvas *line)
{
    enum { GAP = 2 };
    int reserved = 0, x = 1;
    for (size_t i = COUNT_OF(BINDINGS) - ALWAYS_HINTED; i < COUNT_OF(BINDINGS); i++)
        reserved += glyphs_width(BINDINGS[i].hint) + GAP;
    for (size_t i = 0; i < COUNT_OF(BINDINGS); i++) {
        const char *hint = BINDINGS[i].hint;
        bool always = i + ALWAYS_HINTED >= COUNT_OF(BINDINGS);
        if (!hint || !(BINDINGS[i].views >> bench->view & 1) ||
            (!always && x + glyphs_width(hint) + reserved > line->width))
            continue;
        int end = canvas_text(line, x, 0, hint, (Attributes){0});
        for (; *hint != ' '; hint++)
            canvas_put(line, x++, 0, *hint, attributes_of_style(0));
        x = end + GAP;
    }
}

Result *workbench_help(void)
{
    Result *result = result_new("help");
    Listing *listing = result_listing(result, "key|does");
    listing->wraps = listing->headless = true;
    for (size_t i = 0; i < COUNT_OF(BINDINGS); i++) {
        if (BINDINGS[i].help) {
            listing_add(listing, value_toned(TEXT(BINDINGS[i].keys), TONE_STRONG));
            listing_add(listing, TEXT(BINDINGS[i].help));
        }
    }
    return result;
}
