// Pictures of one evaluation's answers: the confusion matrix and the ROC curves.
#include "commands/common/evaluation.h"
#include "commands/common/values.h"
#include "knnlab/core/evaluate/roc.h"
#include "plots.h"

#include <sys/param.h>

enum { MOST_CLASSES = 100 };

static bool check_class_count(Call *call, size_t classes)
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
    if (!check_class_count(call, classes))
        return false;
    double *counts = plot_numbers(call, classes * classes);
    if (!counts)
        return false;
    Strings labels = plot_names(call, experiment.problem->labels);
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

static void add_curve(Call *call, Plot *plot, json_t *areas, const char *label, size_t style,
                      const Roc *roc)
{
    field_number(areas, label, roc->area);
    plot_add_series(call, plot,
                    (Series){.name = arena_format(call->arena, "%s, AUC %.3f", label, roc->area),
                             .kind = SERIES_CURVE,
                             .style = style,
                             .count = roc->count,
                             .x = roc->false_rates,
                             .y = roc->true_rates});
    Listing *listing = call->result->data;
    for (size_t i = 0; i < roc->count; i++) {
        listing_add(listing, TEXT(label));
        listing_add(listing, NUMBER(roc->thresholds[i]));
        listing_add(listing, NUMBER(roc->false_rates[i]));
        listing_add(listing, NUMBER(roc->true_rates[i]));
    }
}

bool plot_roc(Call *call)
{
    static const double diagonal[] = {0, 1};
    if (settings_task(&call->settings, call->table) == TASK_REGRESSION) {
        error_set(call->error, "an ROC curve needs classes, and this is regression");
        error_hint(call->error, "`plot test` shows predicted against actual values");
        return false;
    }
    Experiment experiment = {.keep_answers = true, .keep_shares = true};
    Evaluation evaluation;
    call->settings.split.repeats = 1;
    if (!call_evaluate(call, &experiment, &evaluation) ||
        !check_class_count(call, experiment.problem->labels.count))
        return false;
    Strings labels = experiment.problem->labels;
    Plot *plot =
        plot_begin(call, "ROC curve%s", labels.count > 2 ? "s, each class against the rest" : "");
    plot->x = (Axis){.label = "false positive rate", .percent = true};
    plot->y = (Axis){.label = "true positive rate", .percent = true};
    plot_add_series(call, plot,
                    (Series){.name = "chance",
                             .kind = SERIES_GUIDE,
                             .style = 0,
                             .count = 2,
                             .x = diagonal,
                             .y = diagonal});
    json_t *areas = field_object(call->result->fields, "auc");
    result_data(call->result, "class|threshold|false_positive_rate|true_positive_rate");
    // Of two classes, the curve of one mirrors that of the other.
    size_t first = labels.count == 2 ? 1 : 0;
    for (size_t label = first; label < labels.count; label++) {
        Roc roc;
        if (!roc_trace(evaluation.outcomes->answers, label, &roc, &call->result->arena,
                       call->error))
            return false;
        if (roc.count)
            add_curve(call, plot, areas, labels.items[label], label, &roc);
    }
    if (evaluation.split.folds > 1)
        result_note(call->result, "the folds are pooled here, where `score auc` averages them");
    if (plot->series_count == 1)
        return FAIL(call->error, "an ROC curve needs test rows of two classes or more");
    return true;
}
