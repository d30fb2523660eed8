#include "commands/common/arguments.h"
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/common/values.h"
#include "commands/plot/plots.h"

#include <string.h>

enum { SCREEN_FEATURES = 6, BAR_WIDTH = 30, NAMED_ROWS = 6 };

static bool find_place(Call *call, const Split *split, size_t row, size_t *place)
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
    error_hint(call->error, "those begin %s; `explain %s split loo` tests any labelled row",
               strings_join(some, ", ", call->arena), number);
    return call_point_at(call, call->arguments);
}

// Each feature's part of the distance to a neighbor, averaged over the neighbors.
static double *mean_parts(Call *call, const Model *model, const Query *query)
{
    const Explanation *working = &query->working;
    double *parts = ARENA_NEW(call->arena, double, model->preparation.feature_count), total = 0;
    for (size_t i = 0; i < working->voter_count; i++)
        total += working->voters[i].distance > 0 ? working->voters[i].share : 0;
    for (size_t i = 0; i < working->voter_count && total > 0; i++)
        feature_parts_add(model, matrix_row(&query->prepared, 0),
                          matrix_row(&model->matrix, working->voters[i].row),
                          working->voters[i].share / total, parts);
    return parts;
}

static void show_parts(Call *call, const Model *model, const Query *query)
{
    Strings names = column_names(call->table, model->problem->features, call->arena);
    if (!has_feature_parts_or_note(call, model))
        return;
    double *parts = mean_parts(call, model, query);
    json_t *fields = field_object(call->result->fields, "parts");
    for (size_t f = 0; f < names.count; f++)
        field_number(fields, names.items[f], parts[f]);
    Grid *grid = NULL;
    for (size_t shown = 0; shown < SCREEN_FEATURES && !call->table->image_width; shown++) {
        size_t largest = 0;
        for (size_t f = 1; f < names.count; f++)
            largest = parts[f] > parts[largest] ? f : largest;
        if (parts[largest] <= 0)
            break;
        if (!grid) {
            result_blank(call->result);
            grid = result_grid(call->result, "feature|part|of the distance to these neighbors");
        }
        char *bar = ARENA_NEW(call->arena, char, BAR_WIDTH + 1);
        grid_add(grid, TEXT(names.items[largest]));
        grid_add(grid, PERCENT(parts[largest]));
        grid_add(grid, TEXT(memset(bar, '#', (size_t)lround(fmin(parts[largest], 1) * BAR_WIDTH))));
        parts[largest] = 0;
    }
}

static bool explain(Call *call)
{
    const Settings *settings = &call->settings;
    Experiment experiment = {0};
    Evaluation shape = {.repeats = 1};
    size_t row, place;
    Model model;
    if (!arguments_row(call, call->arguments, settings->split.kind == SPLIT_FILE, &row) ||
        !call_experiment(call, settings, &experiment) ||
        !split_draw(&shape.split, experiment.problem, &experiment.plan, 0, call->arena,
                    call->error) ||
        !find_place(call, &shape.split, row, &place))
        return false;
    shape.train_rows = split_fewest_training(&shape.split);
    Query query = {.table = call->table, .row = (uint32_t)row};
    progress_plan(experiment.progress, "preparing", shape.train_rows);
    if (!model_check_k(&settings->method.vote, shape.train_rows, call->error) ||
        !evaluation_model(&experiment, &shape.split, &settings->method, place, &model, call->arena,
                          call->error) ||
        !query_explain(call, &model, &query))
        return false;

    heading_add(call, settings, heading_split_text(&experiment.plan, &shape, call->arena));
    plot_images(call, &model, &query);
    explanation_show(call, &model, &query);
    const Problem *problem = experiment.problem;
    double truth = problem->truth[row];
    bool right = truth == query.working.prediction;
    const char *judgement =
        problem->task == TASK_REGRESSION
            ? arena_format(call->arena, "off by %s",
                           number_brief(fabs(truth - query.working.prediction)).text)
        : right ? "right"
                : "wrong";
    result_text(call->result, right ? TONE_GOOD : TONE_BAD,
                "row %u is really %s: the prediction is %s", call->table->row_numbers[row],
                target_text(problem, truth, call->arena), judgement);
    field_count(call->result->fields, "row", call->table->row_numbers[row]);
    json_object_set_new(call->result->fields, "actual", target_field(problem, truth));
    show_parts(call, &model, &query);
    return true;
}

const Command command_explain = {
    .name = "explain",
    .arguments = "ROW",
    .summary = "why a test row got its prediction",
    .details = "It shows the row's neighbors, their vote, and the features that make up most of "
               "the distance "
               "to them. Images are drawn. With `split loo` any row can be explained.",
    .example = "explain 84 split loo\nload wine; explain 74 split loo normalize none",
    .least = 1,
    .most = 1,
    .pairs = PAIRS_APPLY,
    .run = explain,
};
