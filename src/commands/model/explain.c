#include "commands/common/arguments.h"
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/common/suggestion.h"
#include "commands/common/values.h"
#include "commands/plot/plots.h"
#include "knnlab/core/model/parts.h"

#include <string.h>
#include <sys/param.h>

enum { SCREEN_FEATURES = 6, BAR_WIDTH = 30, NAMED_ROWS = 6 };
enum { LINES_BESIDE_VOTERS = 18, FEWEST_LISTED = 4 };

static bool find_place(Call *call, const Problem *problem, const Split *split, size_t row,
                       size_t *place)
{
    Strings some = {0};
    for (*place = 0; *place < split->tested.count; ++*place) {
        if (split->tested.items[*place] == row)
            return true;
        if (*place < NAMED_ROWS)
            strings_format(&some, call->arena, "%u",
                           call->table->row_numbers[split->tested.items[*place]]);
    }
    const char *number = call->arguments->text;
    error_set(call->error, "row %s is not among the test rows", number);
    const char *first_rows = strings_join(some, ", ", call->arena);
    if (rows_find(problem->rows, row) == NO_ROW)
        error_hint(call->error, "those begin %s", first_rows);
    else
        error_hint(call->error, "those begin %s; `explain %s%s split loo` tests any labelled row",
                   first_rows, number, suggestion_settings(call, setting_find("split")));
    return call_point_at(call, call->arguments);
}

static void show_parts(Call *call, const Model *model, const Query *query)
{
    Strings names = column_names(call->table, model->problem->features, call->arena);
    if (call->table->is_series && !metric_has_parts(model->metric))
        return;
    if (!has_feature_parts_or_note(call, model))
        return;
    double *parts = feature_parts_mean(model, matrix_row(&query->prepared, 0), &query->explanation,
                                       call->arena);
    json_t *fields = field_object(call->result->fields, "parts");
    for (size_t f = 0; f < names.count; f++)
        field_number(fields, names.items[f], parts[f]);
    if (call->table->image_width || call->table->is_series)
        return;
    Listing *listing = NULL;
    for (size_t shown = 0; shown < SCREEN_FEATURES; shown++) {
        size_t largest = 0;
        for (size_t f = 1; f < names.count; f++)
            largest = parts[f] > parts[largest] ? f : largest;
        if (parts[largest] <= 0)
            break;
        if (!listing) {
            result_blank(call->result);
            listing =
                result_listing(call->result, "feature|part|of the distance to these neighbors");
        }
        char *bar = ARENA_NEW(call->arena, char, BAR_WIDTH + 1);
        listing_add(listing, TEXT(names.items[largest]));
        listing_add(listing, PERCENT(parts[largest]));
        listing_add(listing,
                    TEXT(memset(bar, '#', (size_t)lround(fmin(parts[largest], 1) * BAR_WIDTH))));
        parts[largest] = 0;
    }
}

static void show_truth(Call *call, const Problem *problem, const Query *query)
{
    double truth = problem->truth[query->row], prediction = query->explanation.prediction;
    uint32_t number = call->table->row_numbers[query->row];
    bool right = truth == prediction;
    const char *judgement = right ? "right" : "wrong";
    if (problem->task == TASK_REGRESSION)
        judgement =
            arena_format(call->arena, "off by %s", number_brief(fabs(truth - prediction)).text);
    result_text(call->result, right ? TONE_GOOD : TONE_BAD,
                "row %u is really %s: the prediction is %s", number,
                target_text(problem, truth, call->arena), judgement);
    field_count(call->result->fields, "row", number);
    json_object_set_new(call->result->fields, "actual", target_field(problem, truth));
}

// The model that predicts this test row.
static bool fit_for_row(Call *call, const Experiment *experiment, const Evaluation *evaluation,
                        size_t row, Model *model)
{
    const Method *method = &call->settings.method;
    size_t place;
    if (!find_place(call, experiment->problem, &evaluation->split, row, &place))
        return false;
    if (!model_check_k(&method->vote, evaluation->train_rows, call->error))
        return false;
    progress_plan(experiment->progress, "preparing", evaluation->train_rows);
    return evaluation_model(experiment, &evaluation->split, method, place, model, call->arena,
                            call->error);
}

static bool explain(Call *call)
{
    const Settings *settings = &call->settings;
    size_t row;
    if (!arguments_row(call, call->arguments, settings->split.kind == SPLIT_FILE, &row))
        return false;
    Experiment experiment = {0};
    if (!call_experiment(call, settings, &experiment))
        return false;
    Evaluation evaluation;
    if (!experiment_split(&experiment, &evaluation, call->arena, call->error))
        return false;
    Model model;
    Query query = {.table = call->table, .row = (uint32_t)row};
    if (!fit_for_row(call, &experiment, &evaluation, row, &model) ||
        !query_explain(call, &model, &query))
        return false;

    heading_add(call, settings, heading_split_text(&experiment.plan, &evaluation, call->arena));
    plot_images(call, &model, &query);
    if (!plot_series_neighbors(call, &model, &query))
        return false;
    explanation_show(call, &model, &query);
    if (call->table->image_width && call->result->data) // so that the images stay on the screen
        call->result->data->screen_rows =
            (size_t)MAX(FEWEST_LISTED, call->host->height - LINES_BESIDE_VOTERS);
    show_truth(call, experiment.problem, &query);
    show_parts(call, &model, &query);
    return true;
}

const Command command_explain = {
    .name = "explain",
    .arguments = "ROW",
    .summary = "why a test row got its prediction",
    .details = "It shows the row's neighbors, their vote, and the features that make up most of "
               "the distance to them. Images and time series are drawn. With `split loo` any row "
               "can be explained.",
    .example = "explain 84 split loo\nload wine; explain 74 split loo normalize none",
    .least = 1,
    .most = 1,
    .pairs = PAIRS_APPLY,
    .run = explain,
};
