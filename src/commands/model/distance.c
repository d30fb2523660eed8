#include "commands/common/arguments.h"
#include "commands/common/dates.h"
#include "commands/common/evaluation.h"
#include "commands/common/step_notes.h"
#include "commands/common/values.h"
#include "commands/plot/plots.h"

#include "explanation.h"
#include "knnlab/core/model/parts.h"

#include <string.h>

enum { SCREEN_FEATURES = 20 };

// A category's gap is 0 or 1, however it is encoded, times any weight.
static double feature_gap(const Feature *feature, const Matrix *both)
{
    const double *a = matrix_row(both, 0) + feature->column,
                 *b = matrix_row(both, 1) + feature->column;
    if (isnan(*a) || isnan(*b)) // the metric takes a missing value as it is
        return 1;
    if (feature->coding == CODING_NUMBER)
        return fabs(*a - *b);
    for (size_t i = 0; i < feature->width; i++)
        if (a[i] != b[i])
            return feature->coding == CODING_ONEHOT ? fabs(a[i] - b[i]) : 1;
    return 0;
}

static void note_parts_without_gaps(Call *call, const Model *model, Strings names)
{
    const MetricType *type = model->metric->chosen;
    if (names.count)
        result_note(call->result, "a gap of 0 has a part (%s), because %s %s",
                    strings_summary(names, 3, call->arena), type->name,
                    type->runs_formula ? "has a term above 0 for these equal values"
                                       : "first divides each row by its own length");
}

static void show_features(Call *call, const Model *model, const Query ends[2], const Matrix *both)
{
    bool scaled = model_scales_numbers(model) || call->settings.method.weigh.count;
    bool has_parts = has_feature_parts_or_note(call, model);
    if (preparation_mixing_step(&model->preparation))
        return;
    Listing *listing = result_listing(call->result, scaled ? "feature|A|B|A scaled|B scaled|gap"
                                                           : "feature|A|B|gap");
    listing->screen_rows = SCREEN_FEATURES;
    double *parts = ARENA_NEW(call->arena, double, model->preparation.feature_count);
    json_t *fields = NULL;
    Strings without_gaps = {0};
    if (has_parts) {
        listing_heading(listing, "part of distance");
        feature_parts_add(model, matrix_row(both, 0), matrix_row(both, 1), 1, parts);
        fields = field_object(call->result->fields, "parts");
    }
    for (size_t f = 0; f < model->preparation.feature_count; f++) {
        const Feature *feature = &model->preparation.features[f];
        const Column *column = &model->problem->table->columns[feature->source];
        const char *name = column->name;
        bool is_number = feature->coding == CODING_NUMBER;
        const double *a = matrix_row(both, 0) + feature->column;
        listing_add(listing, TEXT(name));
        for (size_t end = 0; end < 2; end++)
            listing_add(listing,
                        dated_value(column,
                                    cell_value(ends[end].table, ends[end].row, feature->source),
                                    call->arena));
        for (size_t end = 0; end < 2 && scaled; end++)
            listing_add(listing, NUMBER(is_number ? a[end * both->columns] : NAN));
        listing_add(listing, NUMBER(feature_gap(feature, both)));
        if (!has_parts)
            continue;
        listing_add(listing, PERCENT(parts[f]));
        field_number(fields, name, parts[f]);
        if (parts[f] > 1e-9 && feature_gap(feature, both) == 0)
            strings_add(&without_gaps, call->arena, name);
    }
    note_parts_without_gaps(call, model, without_gaps);
}

static bool show_working(Call *call, const Model *model, const Query ends[2], const Matrix *both)
{
    bool warps = model->metric->chosen->warping_window != NULL;
    if (!warps)
        show_features(call, model, ends, both);
    if (!warps && (!call->table->is_series || preparation_mixing_step(&model->preparation)))
        return true;
    return plot_series_pair(call, model->metric, matrix_row(both, 0), matrix_row(both, 1));
}

typedef struct {
    const Word *words;
    const double *first; // the prepared values of A
} TypedEnds;

// An error names the two ends as they were typed.
static const char *name_end(const void *context, const double *values, Arena *arena)
{
    const TypedEnds *ends = context;
    const Word *word = &ends->words[values != ends->first];
    return arena_format(arena, "%s %s", word->parts.count > 1 ? "the point" : "row", word->text);
}

static bool measure(Call *call, const Problem *problem, Query ends[2])
{
    Method *method = &call->settings.method;
    *method = method_without_resampling(method);
    method->rival = NULL;
    // A model fills the gaps of one other table; where both points have some, they need a median
    // each.
    Model model;
    if (!call_fit_model(call, problem, ends[0].table, &model))
        return false;
    Model other = model;
    if (ends[1].table != call->table && !call_fit_model(call, problem, ends[1].table, &other))
        return false;
    if (other.metric->has_missing)
        model.metric = other.metric;
    size_t columns = model.matrix.columns;
    double *values = ARENA_NEW(call->arena, double, 2 * columns);
    for (size_t end = 0; end < 2; end++) {
        Query *query = &ends[end];
        if (!model_prepare(end ? &other : &model, query->table, (Rows){&query->row, 1},
                           &query->prepared, call->arena, call->error))
            return false;
        memcpy(values + end * columns, matrix_row(&query->prepared, 0), columns * sizeof *values);
    }
    Matrix both = {.values = values,
                   .rows = 2,
                   .columns = columns,
                   .stride = columns,
                   .picks = NULL,
                   .categories = model.matrix.categories};
    double distance;
    Metric naming = *model.metric;
    naming.name_row = name_end;
    naming.row_context = &(TypedEnds){call->arguments, values};
    if (!metric_checked_distance(&naming, values, values + columns, &distance, call->error))
        return false;
    bool scaled = model_scales_numbers(&model);
    const MetricType *metric = method->metric;
    result_heading(call->result, "%s distance from A = %s%s to B = %s%s, %s", metric->name,
                   ends[0].table == call->table ? "row " : "", call->arguments[0].text,
                   ends[1].table == call->table ? "row " : "", call->arguments[1].text,
                   scaled ? arena_format(call->arena, "scaled on %s", problem->table->name)
                          : "unscaled");
    field_number(call->result->fields, "distance", distance);
    if (!show_working(call, &model, ends, &both))
        return false;
    result_text(call->result, TONE_PLAIN, "formula: %s", metric->formula);
    result_text(call->result, TONE_GOOD, "distance: %s%s",
                metric_arithmetic(model.metric, values, values + columns, call->arena),
                number_brief(distance).text);
    if (scaled && !metric->scales_by_range)
        result_note(call->result, "this is on scaled values; `normalize none` uses the raw ones");
    note_if_all_zeros(call, &model, values, "A");
    note_if_all_zeros(call, &model, values + columns, "B");
    notes_on_maps(call);
    return true;
}

static bool find_end(Call *call, const Problem *problem, const Word *word, Query *end)
{
    size_t row = 0;
    if (word->parts.count > 1)
        end->table =
            arguments_query(call, problem->features, arguments_values(word, 1, call->arena));
    else if (arguments_row(call, word, false, &row))
        end->table = table_retain(call->table);
    end->row = (uint32_t)row;
    if (!end->table)
        call_point_at(call, word);
    return end->table != NULL;
}

static bool measure_in_table(Call *call)
{
    const Problem *problem = call_problem(call, &call->settings);
    Query ends[2] = {0};
    bool ok = problem && find_end(call, problem, &call->arguments[0], &ends[0]) &&
              find_end(call, problem, &call->arguments[1], &ends[1]) &&
              measure(call, problem, ends);
    table_release(ends[0].table);
    table_release(ends[1].table);
    return ok;
}

// Points that have nothing to do with the loaded data become a table of their own.
static const Table *table_of_points(Call *call)
{
    size_t count = call->arguments[0].parts.count;
    Strings names = {0};
    for (size_t i = 0; i <= count; i++)
        strings_format(&names, call->arena, "x%zu", i + 1);
    const Table *table = table_new(names, call->error);
    for (size_t end = 0; end < 2 && table; end++) {
        Strings cells = arguments_values(&call->arguments[end], 1, call->arena);
        strings_add(&cells, call->arena, end ? "B" : "A"); // one class alone would get a note
        const Table *longer = table_add_row(table, cells.items, call->error);
        table_release(table);
        table = longer;
    }
    return table;
}

static bool are_free_points(const Call *call)
{
    Columns features = settings_features(&call->settings, call->table, call->arena);
    size_t count = call->arguments[0].parts.count;
    return count > 1 && call->arguments[1].parts.count == count &&
           (count != features.count || call->table->rows == 0);
}

static bool has_negative_value(const Table *points)
{
    for (size_t row = 0; row < points->rows; row++)
        for (size_t column = 0; column < points->column_count; column++)
            if (table_row(points, row)[column] < 0)
                return true;
    return false;
}

static bool distance(Call *call)
{
    // Two typed points are an exercise on paper, unless the command itself asks for a scaling.
    if (call->arguments[0].parts.count > 1 && call->arguments[1].parts.count > 1 &&
        !call_setting(call, "normalize"))
        call->settings.method.normalize = NORMALIZE_NONE;
    if (!are_free_points(call))
        return measure_in_table(call);
    Method method = call->settings.method;
    if (method.metric->fit || method.metric->scales_by_range)
        return FAIL(call->error,
                    "%s depends on the data, so give two rows, or a value for each feature",
                    method.metric->name);
    Call on_paper = *call;
    if (!(on_paper.table = table_of_points(call)))
        return false;
    on_paper.settings = settings_default(on_paper.table);
    on_paper.settings.method = method;
    on_paper.settings.method.normalize = NORMALIZE_NONE;
    on_paper.settings.method.weigh = (FeatureWeights){0}; // both belong to the loaded columns
    on_paper.settings.method.project = PROJECT_NONE;
    bool ok = measure_in_table(&on_paper);
    if (!ok && method.metric->data == DATA_NONNEGATIVE && has_negative_value(on_paper.table))
        error_hint(call->error, "these points are never scaled, so give values of at least 0, or "
                                "choose another metric");
    table_release(on_paper.table);
    return ok;
}

const Command command_distance = {
    .name = "distance",
    .arguments = "A B",
    .summary = "the distance between two rows or points, with the working",
    .details = "A and B are row numbers, or points such as 1,2. Rows are scaled as for `predict`, "
               "and so is a point beside a row. Two points are taken as they stand, unless they "
               "have a value for each feature and `normalize` follows. Time series are drawn, and "
               "under `metric dtw` so is the warping path.",
    .example = "distance 1,2 4,6 metric manhattan\ndistance 1 51",
    .least = 2,
    .most = 2,
    .pairs = PAIRS_APPLY,
    .run = distance,
};
