// Pictures of one evaluation's answers: the confusion matrix, or predicted against actual values.
#include "commands/common/evaluation.h"
#include "commands/common/values.h"
#include "plots.h"

#include <sys/param.h>

enum { MOST_CLASSES = 100 };

bool plot_check_class_count(Call *call, size_t classes)
{
    if (classes > MOST_CLASSES)
        return FAIL(call->error, "this plot can show %d classes, and there are %zu", MOST_CLASSES,
                    classes);
    return true;
}

bool plot_predictions(Call *call, const Experiment *experiment, const Evaluation *evaluation)
{
    Answers answers = evaluation->outcomes->answers;
    double *x = plot_numbers(call, 2 * answers.count + 2);
    if (!x)
        return false;
    double *y = x + answers.count, *ends = y + answers.count;
    Listing *listing = result_data(call->result, "row|actual|predicted");
    ends[0] = ends[1] = answers.truth[0];
    for (size_t i = 0; i < answers.count; i++) {
        x[i] = answers.truth[i];
        y[i] = answers.predictions[i];
        ends[0] = MIN(ends[0], x[i]);
        ends[1] = MAX(ends[1], x[i]);
        listing_add(listing, NUMBER(call->table->row_numbers[evaluation->split.tested.items[i]]));
        listing_add(listing, NUMBER(x[i]));
        listing_add(listing, NUMBER(y[i]));
    }
    const char *target = call->table->columns[experiment->problem->target].name;
    Plot *plot = plot_begin(call, "predicted against actual %s", target);
    plot->points_are_rows = true;
    plot->x.label = arena_format(&call->result->arena, "actual %s", target);
    plot->y.label = arena_format(&call->result->arena, "predicted %s", target);
    plot_add_series(call, plot,
                    (Series){.name = "test row",
                             .kind = SERIES_POINTS,
                             .style = 0,
                             .count = answers.count,
                             .x = x,
                             .y = y});
    plot_add_series(
        call, plot,
        (Series){
            .name = "exact", .kind = SERIES_GUIDE, .style = 0, .count = 2, .x = ends, .y = ends});
    score_fields(call->result->fields, evaluation->outcomes, TASK_REGRESSION, experiment->score);
    return true;
}

bool plot_confusion(Call *call)
{
    Experiment experiment = {.keep_answers = true, .keep_confusion = true};
    Evaluation evaluation;
    if (!call_evaluate(call, &experiment, &evaluation))
        return false;
    if (experiment.problem->task == TASK_REGRESSION)
        return plot_predictions(call, &experiment, &evaluation);
    size_t classes = experiment.problem->labels.count;
    if (!plot_check_class_count(call, classes))
        return false;
    double *counts = plot_numbers(call, classes * classes);
    if (!counts)
        return false;
    Strings labels = strings_copy(experiment.problem->labels, &call->result->arena);
    json_t *confusion = field_object(call->result->fields, "confusion");
    Listing *listing = result_data(call->result, "actual");
    double largest = 1;
    for (size_t actual = 0; actual < classes; actual++) {
        json_t *row = field_object(confusion, labels.items[actual]);
        listing_heading(listing, labels.items[actual]);
        listing_add(listing, TEXT(labels.items[actual]));
        for (size_t predicted = 0; predicted < classes; predicted++) {
            size_t count = evaluation.outcomes->confusion[actual * classes + predicted];
            counts[actual * classes + predicted] = (double)count;
            largest = MAX(largest, (double)count);
            field_count(row, labels.items[predicted], count);
            listing_add(listing, NUMBER(count));
        }
    }
    size_t errors = evaluation.outcomes->errors;
    Plot *plot = plot_begin(call, "%zu mistake%s in %zu predictions", errors, text_plural(errors),
                            evaluation.scored);
    plot->x = (Axis){.label = "predicted", .names = labels};
    plot->y = (Axis){.label = "actual", .names = labels};
    plot->shading = (Shading){.kind = SHADING_TILES,
                              .raster = {classes, classes, counts},
                              .amount = {.label = "rows", .whole = true, .high = largest}};
    score_fields(call->result->fields, evaluation.outcomes, TASK_CLASSIFICATION, experiment.score);
    return true;
}
