// The `plot` command, with each kind of plot declared once.
#include "knnlab/shell/hints.h"
#include "plots.h"

// Its arguments name columns; its settings may be lists.
enum { TAKES_AXES = 1, TAKES_LISTS = 2 };

// name, arguments, how many at most, what it takes, its options besides `title`, help
#define KINDS(KIND)                                                                                \
    KIND(k, "[VALUES]", 1, TAKES_LISTS, "", "the score against k; a single number is the last k")  \
    KIND(heat, "[LISTS]", 0, TAKES_LISTS, "",                                                      \
         "the score for two listed settings, or for one and k")                                    \
    KIND(data, "[X Y]", 2, TAKES_AXES, "", "the rows by class, on two features or components")     \
    KIND(train, "[X Y]", 2, TAKES_AXES, "", "the same, for the training rows")                     \
    KIND(test, "[X Y]", 2, TAKES_AXES, "", "the test rows by predicted class, mistakes marked")    \
    KIND(boundary, "[X Y]", 2, TAKES_AXES | TAKES_LISTS, "upto",                                   \
         "what a model of all rows on two axes predicts")                                          \
    KIND(neighbors, "[V...]", SIZE_MAX, TAKES_LISTS, "axes zoom",                                  \
         "the neighbors of a query on two or all features")                                        \
    KIND(confusion, "", 0, 0, "", "actual against predicted")                                      \
    KIND(roc, "", 0, 0, "", "the ROC curve of the `positive` class, or of each")                   \
    KIND(pr, "", 0, 0, "", "precision against recall, for the same classes")                       \
    KIND(learning, "", 0, 0, "", "the score against the number of training rows")                  \
    KIND(distances, "", 0, 0, "", "distances within a class, and between classes")                 \
    KIND(ball, "[X Y]", 2, TAKES_LISTS, "",                                                        \
         "the points at distance 1, or `radius`, from 0 0 or X Y")                                 \
    KIND(agreement, "[LISTS]", 0, TAKES_LISTS, "",                                                 \
         "the share of neighbors that two metrics both pick")                                      \
    KIND(tree, "[X Y]", 2, 0, "axes step", "a k-d tree's cuts; with a query, the cells it visits") \
    KIND(hubs, "", 0, 0, "", "how often each row is a neighbor")

typedef struct {
    const char *name, *arguments;
    size_t most;
    unsigned takes;
    const char *options; // separated by blanks
    bool (*run)(Call *call);
} PlotKind;

#define AS_ENTRY(name, arguments, most, takes, options, help)                                      \
    {#name, arguments, most, takes, options " title", plot_##name},
#define AS_FORM(name, arguments, most, takes, options, help) {"plot " #name, arguments, help},

static const PlotKind kinds[] = {KINDS(AS_ENTRY)};
static const Option forms[] = {KINDS(AS_FORM){0}};

static const Option options[] = {
    {"axes", "COLUMNS", "for neighbors and tree: the two to draw on, as X,Y"},
    {"zoom", "N", "for neighbors: magnify around the query; 1 shows all the rows"},
    {"step", "N", "for tree: stop after so many cuts or, with a query, distances"},
    {"upto", "X", "for boundary: both axes run from 0 to X"},
    TITLE_OPTION,
    {0},
};

static Strings kind_names(Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        strings_add(&names, arena, kinds[i].name);
    return names;
}

// With no word it is the first; NULL if there is no such kind.
static const PlotKind *kind_of(const Call *call)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (call->argument_count == 0 || text_same(call->arguments->text, kinds[i].name))
            return &kinds[i];
    return NULL;
}

static bool refuse_kind(Call *call)
{
    const Word *word = call->arguments;
    size_t column;
    bool is_column = table_find_column(call->table, word->text, &column, call->error);
    refuse_unknown("plot", word->text, kind_names(call->arena), call->error);
    if (is_column)
        error_hint(call->error, "try `plot data %s`", call->statement.text + word->start);
    return call_point_at(call, word);
}

// The first argument or option that this kind does not take, or NULL.
static const Word *find_extra_word(const Call *call, const PlotKind *kind)
{
    if (call->argument_count > kind->most)
        return &call->arguments[kind->most];
    Strings taken = strings_split(kind->options, ' ', call->arena);
    for (size_t i = 0; i < call->pair_count; i++)
        if (call->pairs[i].option && !strings_contain(taken, call->pairs[i].option->name))
            return call->pairs[i].name;
    return NULL;
}

static bool takes_axes(const PlotKind *kind)
{
    return kind && (kind->takes & TAKES_AXES);
}

static bool plot(Call *call)
{
    const PlotKind *kind = kind_of(call);
    if (!kind)
        return refuse_kind(call);
    if (call->argument_count) {
        call->arguments++;
        call->argument_count--;
    }
    const Word *extra = find_extra_word(call, kind);
    if (extra) {
        error_set(call->error, "plot %s has no use for '%s'", kind->name, extra->text);
        error_hint(call->error, "write `plot %s%s%s`, then any settings", kind->name,
                   *kind->arguments ? " " : "", kind->arguments);
        hint_quotes(call, extra);
        return call_point_at(call, extra);
    }
    field_text(call->result->fields, "plot", kind->name);
    if (!(kind->takes & TAKES_LISTS) && !call_apply_pairs(call, call->table, &call->settings))
        return false;
    return kind->run(call);
}

static void complete_plot(const Call *call, Completions *completions)
{
    const PlotKind *kind = kind_of(call);
    if (call->argument_count == 0)
        completions->words = kind_names(call->arena);
    else if (takes_axes(kind) && call->argument_count <= kind->most)
        complete_columns(call, completions);
}

// `k` is also a kind, and `title` may be a column.
static bool names_a_kind_or_axis(const Call *call, const Word *word)
{
    if (call->argument_count == 0)
        return word_is(word, "k");
    const PlotKind *kind = kind_of(call);
    if (!takes_axes(kind) || call->argument_count > kind->most)
        return false;
    size_t column;
    Error unused;
    return word_is(word, "title") && table_find_column(call->table, word->text, &column, &unused);
}

const Command command_plot = {
    .name = "plot",
    .arguments = "[KIND] [WORD]...",
    .summary = "draw the score, the data, the boundary and more",
    .forms = forms,
    .details = "A list after boundary or neighbors, as in `k 1,10,100`, gives up to six panels. "
               "With one axis named, the other is the target. `export FILE.svg` makes a slide.",
    .example =
        "plot boundary petal_length petal_width k 1,15\nplot neighbors 5 1.6 metric manhattan\n"
        "plot heat k 1..15:2 weights all split cv",
    .most = SIZE_MAX,
    .options = options,
    .pairs = PAIRS_LISTS,
    .run = plot,
    .complete = complete_plot,
    .takes_as_argument = names_a_kind_or_axis,
};
