// The `plot` command, with each kind of plot declared once.
#include "knnlab/shell/slips.h"
#include "plots.h"

#include <string.h>

// name, arguments, how many at most, what they are, help
#define KINDS(KIND)                                                                                \
    KIND(k, " [VALUES]", 1, TAKES_LISTS, "the score against k; a single number is the last k.")    \
    KIND(heat, " [LISTS]", 0, TAKES_LISTS, "the score for two listed settings, or for one and k.") \
    KIND(data, " [X Y]", 2, TAKES_AXES,                                                            \
         "the rows by class. Of more than two features, by default the principal components pc1 "  \
         "and pc2.")                                                                               \
    KIND(train, " [X Y]", 2, TAKES_AXES, "the same, for the training rows.")                       \
    KIND(test, " [X Y]", 2, TAKES_AXES, "the test rows by predicted class, mistakes marked.")      \
    KIND(boundary, " [X Y]", 2, TAKES_AXES, "what a model of all rows on two axes predicts.")      \
    KIND(neighbors, " [V...]", SIZE_MAX, TAKES_QUERY,                                              \
         "a query, its neighbors and the metric's ball. Give a value for each feature, or for "    \
         "the two axes.")                                                                          \
    KIND(confusion, "", 0, TAKES_NOTHING, "actual against predicted.")                             \
    KIND(roc, "", 0, TAKES_NOTHING, "the ROC curve of each class against the rest.")               \
    KIND(learning, "", 0, TAKES_NOTHING, "the score against the number of training rows.")         \
    KIND(distances, "", 0, TAKES_NOTHING, "distances within a class, and between classes.")

typedef enum { TAKES_NOTHING, TAKES_LISTS, TAKES_AXES, TAKES_QUERY } Takes;

typedef struct {
    const char *name, *arguments;
    size_t most;
    Takes takes;
    bool (*run)(Call *call);
} Kind;

#define AS_ENTRY(name, arguments, most, takes, help) {#name, arguments, most, takes, plot_##name},
#define AS_HELP(name, arguments, most, takes, help) "`plot " #name arguments "`: " help "\n"

static const Kind kinds[] = {KINDS(AS_ENTRY)};

static const Option options[] = {
    {"axes", "COLUMNS", "for neighbors: the two to draw on, as X,Y"},
    {"zoom", "N", "for neighbors: magnify around the query; 1 shows all the rows"},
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
static const Kind *kind_of(const Call *call)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (call->argument_count == 0 || text_same(call->arguments->text, kinds[i].name))
            return &kinds[i];
    return NULL;
}

static bool plot(Call *call)
{
    const Kind *kind = kind_of(call);
    if (!kind) {
        size_t column;
        bool is_column =
            table_find_column(call->table, call->arguments->text, &column, call->error);
        refuse_unknown("plot", call->arguments->text, kind_names(call->arena), call->error);
        if (is_column)
            error_hint(call->error, "try `plot data %s`",
                       call->statement.text + call->arguments->start);
        return call_blame(call, call->arguments);
    }
    if (call->argument_count) {
        call->arguments++;
        call->argument_count--;
    }
    const Word *extra = call->argument_count > kind->most ? &call->arguments[kind->most] : NULL;
    for (size_t i = 0; i < call->pair_count && !extra && kind->takes != TAKES_QUERY; i++)
        extra = call->pairs[i].option ? call->pairs[i].name : NULL;
    if (extra) {
        error_set(call->error, "plot %s has no use for '%s'", kind->name, extra->text);
        error_hint(call->error, "write `plot %s%s`, then any settings", kind->name,
                   kind->arguments);
        slip_hint_quotes(call, extra);
        return call_blame(call, extra);
    }
    field_text(call->result->fields, "plot", kind->name);
    return (kind->takes == TAKES_LISTS || call_apply_pairs(call, call->table, &call->settings)) &&
           kind->run(call);
}

static void complete_plot(const Call *call, Completions *completions)
{
    const Kind *kind = kind_of(call);
    if (call->argument_count == 0)
        completions->words = kind_names(call->arena);
    else if (kind && kind->takes == TAKES_AXES && call->argument_count <= kind->most)
        complete_columns(call, completions);
}

static bool names_a_kind(const Call *call, const Word *word)
{
    return call->argument_count == 0 && word_is(word, "k");
}

Plot *plot_begin(Call *call, const char *format, ...)
{
    Plot *begun = result_plot(call->result);
    va_list arguments;
    va_start(arguments, format);
    begun->title = arena_format(&call->result->arena, "%s: %s", call->table->name,
                                arena_vformat(call->arena, format, arguments));
    va_end(arguments);
    field_text(call->result->fields, "title", begun->title);
    return begun;
}

void plot_add_series(Call *call, Plot *plot, Series series)
{
    Arena *arena = &call->result->arena;
    if (series.name)
        series.name = arena_copy(arena, series.name, strlen(series.name));
    ARENA_PUSH(arena, plot->series, plot->series_count, series);
}

void plot_add_mark(Call *call, Plot *plot, Mark mark)
{
    ARENA_PUSH(&call->result->arena, plot->marks, plot->mark_count, mark);
}

double *plot_numbers(Call *call, size_t count)
{
    return ARENA_TRY(&call->result->arena, double, count, call->error);
}

Strings plot_names(Call *call, Strings names)
{
    Strings copy = {0};
    for (size_t i = 0; i < names.count; i++)
        strings_format(&copy, &call->result->arena, "%s", names.items[i]);
    return copy;
}

const Command command_plot = {
    .name = "plot",
    .arguments = "[KIND] [WORD]...",
    .summary = "draw the score, the data, the boundary, the neighbors...",
    .details = KINDS(
        AS_HELP) "With one axis named, the other is the target. `export FILE.svg` makes a slide.",
    .example = "plot boundary petal_length petal_width k 1\nplot neighbors 5 1.6 metric manhattan\n"
               "plot heat k 1..15:2 weights all split cv",
    .most = SIZE_MAX,
    .options = options,
    .pairs = PAIRS_LISTS,
    .run = plot,
    .complete = complete_plot,
    .claims = names_a_kind,
};
