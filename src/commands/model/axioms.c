#include "knnlab/core/study/axioms.h"
#include "commands/common/evaluation.h"
#include "commands/common/geometry.h"

static unsigned row_number(const Model *model, size_t row)
{
    return model->problem->table->row_numbers[model->rows.items[row]];
}

// As in "d(3, 7) = 0.25".
static const char *distance_text(const Model *model, const Counterexample *found, size_t from,
                                 size_t to, double distance, Arena *arena)
{
    return arena_format(arena, "d(%u, %u) = %s", row_number(model, found->rows[from]),
                        row_number(model, found->rows[to]), number_brief(distance).text);
}

static const char *describe_symmetry(const Model *model, const Counterexample *found, Arena *arena)
{
    return arena_format(arena, "Rows %u and %u break it: %s, but %s.",
                        row_number(model, found->rows[0]), row_number(model, found->rows[1]),
                        distance_text(model, found, 0, 1, found->distances[0], arena),
                        distance_text(model, found, 1, 0, found->distances[1], arena));
}

static const char *describe_identity(const Model *model, const Counterexample *found, Arena *arena)
{
    if (found->row_count == 1)
        return arena_format(arena, "Row %u breaks it: %s.", row_number(model, found->rows[0]),
                            distance_text(model, found, 0, 0, found->distances[0], arena));
    return arena_format(arena, "Rows %u and %u break it: they differ, but %s.",
                        row_number(model, found->rows[0]), row_number(model, found->rows[1]),
                        distance_text(model, found, 0, 1, 0, arena));
}

static const char *describe_triangle(const Model *model, const Counterexample *found, Arena *arena)
{
    const double *sides = found->distances;
    return arena_format(
        arena, "Rows %u, %u and %u break it: %s, but the way through row %u is only %s + %s = %s.",
        row_number(model, found->rows[0]), row_number(model, found->rows[1]),
        row_number(model, found->rows[2]), distance_text(model, found, 0, 2, sides[0], arena),
        row_number(model, found->rows[1]), number_brief(sides[1]).text, number_brief(sides[2]).text,
        number_brief(sides[1] + sides[2]).text);
}

typedef struct {
    const char *key, *name, *rule;
    const Counterexample *found;
    const char *(*describe)(const Model *model, const Counterexample *found, Arena *arena);
} Axiom;

static void add_counterexample(const Model *model, const Counterexample *found, json_t *object)
{
    json_t *rows = field_array(object, "rows"), *distances = field_array(object, "distances");
    for (size_t i = 0; i < found->row_count; i++)
        json_array_append_new(rows, json_integer(row_number(model, found->rows[i])));
    for (size_t i = 0; i < found->distance_count; i++)
        json_array_append_new(distances, field_from_number(found->distances[i]));
}

static void show_axioms(Call *call, const Model *model, const Axioms *tested)
{
    const Axiom all[] = {
        {"symmetric", "symmetry", "d(A, B) = d(B, A).", &tested->symmetry, describe_symmetry},
        {"identity", "identity", "d(A, B) = 0 if A and B are equal, and only then.",
         &tested->identity, describe_identity},
        {"triangle", "triangle", "d(A, C) is at most d(A, B) + d(B, C).", &tested->triangle,
         describe_triangle},
    };
    Result *result = call->result;
    Listing *listing = result_listing(result, "axiom|result|what it asks");
    listing->wraps = true;
    json_t *counterexamples = field_object(result->fields, "counterexamples");
    bool all_hold = true;
    for (const Axiom *axiom = all; axiom < all + COUNT_OF(all); axiom++) {
        bool holds = axiom->found->row_count == 0;
        all_hold &= holds;
        field_flag(result->fields, axiom->key, holds);
        listing_add(listing, TEXT(axiom->name));
        listing_add(listing, holds ? value_toned(TEXT("holds"), TONE_GOOD)
                                   : value_toned(TEXT("broken"), TONE_BAD));
        if (holds) {
            listing_add(listing, TEXT(axiom->rule));
            continue;
        }
        listing_add(listing, TEXT(arena_format(call->arena, "%s %s", axiom->rule,
                                               axiom->describe(model, axiom->found, call->arena))));
        add_counterexample(model, axiom->found, field_object(counterexamples, axiom->key));
    }
    result_text(result, TONE_PLAIN, "%s",
                all_hold ? "These rows break no axiom. That is no proof: other rows might."
                         : "It is not a metric in the strict sense. KNN can still use it.");
}

static bool axioms(Call *call)
{
    const Problem *problem = call_problem(call, &call->settings);
    Model model;
    if (!problem || !geometry_fit(call, problem, &call->settings, &model, call->arena))
        return false;
    Axioms tested;
    if (!axioms_test(&model, call->settings.split.seed, &tested, call->arena, call->error))
        return false;
    geometry_heading(call, &call->settings, NULL, 0, tested.rows, model.matrix.rows);
    field_text(call->result->fields, "metric", call->settings.method.metric->name);
    field_count(call->result->fields, "rows", tested.rows);
    show_axioms(call, &model, &tested);
    return true;
}

const Command command_axioms = {
    .name = "axioms",
    .summary = "test whether the metric is a true metric on these rows",
    .details = "A true metric is symmetric, is 0 between equal rows and only there, and obeys the "
               "triangle inequality: no detour is shorter than the direct way. It tries every pair "
               "and triple of rows, scaled as for `predict`, and names the rows that break an "
               "axiom most. Of more than 600 rows, or fewer under a slow metric, `seed` chooses a "
               "sample.",
    .example = "axioms metric manhattan\naxioms metric minkowski p 0.5",
    .pairs = PAIRS_APPLY,
    .run = axioms,
};
