// What each threshold on the vote would give: the ROC curve and the precision-recall curve.
#include "commands/common/evaluation.h"
#include "knnlab/core/evaluate/roc.h"
#include "plots.h"

typedef struct {
    const char *name; // for an error
    const char *title;
    Score score; // that sums the curve up
    const char *x_label, *y_label;
    const char *columns; // of the exported table
    // Both add their series to the plot.
    bool (*draw_chance)(Call *call, Plot *plot, Answers answers);
    bool (*draw_curve)(Call *call, Plot *plot, const char *label, size_t style, const Roc *roc);
} CurveKind;

static void export_points(Call *call, const char *label, const Roc *roc, size_t first,
                          const double *x, const double *y)
{
    Listing *listing = call->result->data;
    for (size_t i = first; i < roc->count; i++) {
        listing_add(listing, TEXT(label));
        listing_add(listing, NUMBER(roc->thresholds[i]));
        listing_add(listing, NUMBER(x[i]));
        listing_add(listing, NUMBER(y[i]));
    }
}

static const double zero_to_one[] = {0, 1};

static void draw_chance_line(Call *call, Plot *plot, const double *heights)
{
    plot_add_series(
        call, plot,
        (Series){
            .name = "chance", .kind = SERIES_GUIDE, .count = 2, .x = zero_to_one, .y = heights});
}

static bool draw_diagonal(Call *call, Plot *plot, Answers answers)
{
    (void)answers;
    draw_chance_line(call, plot, zero_to_one);
    return true;
}

static bool draw_roc(Call *call, Plot *plot, const char *label, size_t style, const Roc *roc)
{
    field_number(json_object_get(call->result->fields, "auc"), label, roc->area);
    plot_add_series(call, plot,
                    (Series){.name = arena_format(call->arena, "%s, AUC %.3f", label, roc->area),
                             .kind = SERIES_CURVE,
                             .style = style,
                             .count = roc->count,
                             .x = roc->false_rates,
                             .y = roc->true_rates});
    export_points(call, label, roc, 0, roc->false_rates, roc->true_rates);
    return true;
}

// Guessing has the precision of the class's share of the rows, so several classes have no one line.
static bool draw_prevalence(Call *call, Plot *plot, Answers answers)
{
    if (!answers.has_positive)
        return true;
    double *heights = plot_numbers(call, 2);
    if (!heights)
        return false;
    ClassCounts *counts = ARENA_NEW(call->arena, ClassCounts, answers.classes);
    answers_count(answers, counts);
    heights[0] = heights[1] = (double)counts[answers.positive].actual / (double)answers.count;
    draw_chance_line(call, plot, heights);
    return true;
}

// In steps, whose area is the average precision. A slope would promise what no threshold gives.
static bool draw_precision(Call *call, Plot *plot, const char *label, size_t style, const Roc *roc)
{
    size_t corners = 2 * (roc->count - 1);
    double *x = plot_numbers(call, 2 * corners);
    if (!x)
        return false;
    double *y = x + corners;
    for (size_t i = 0; i < corners; i++) {
        x[i] = roc->true_rates[(i + 1) / 2];
        y[i] = roc->precisions[i / 2 + 1];
    }
    field_number(json_object_get(call->result->fields, "ap"), label, roc->average_precision);
    const char *name = arena_format(call->arena, "%s, AP %.3f", label, roc->average_precision);
    plot_add_series(
        call, plot,
        (Series){
            .name = name, .kind = SERIES_CURVE, .style = style, .count = corners, .x = x, .y = y});
    export_points(call, label, roc, 1, roc->true_rates, roc->precisions);
    return true;
}

static bool draw_curves(Call *call, const CurveKind *kind, Strings labels, Answers answers)
{
    Plot *plot = plot_begin(call, "%s%s", kind->title,
                            answers.has_positive ? "" : "s, each class against the rest");
    plot->x = (Axis){.label = kind->x_label, .percent = true, .high = 1};
    plot->y = (Axis){.label = kind->y_label, .percent = true, .high = 1};
    field_object(call->result->fields, score_key(kind->score));
    result_data(call->result, kind->columns);
    if (!kind->draw_chance(call, plot, answers))
        return false;
    size_t guides = plot->series_count;
    for (size_t label = 0; label < labels.count; label++) {
        if (answers.has_positive && label != answers.positive)
            continue;
        Roc roc;
        if (!roc_trace(answers, label, &roc, &call->result->arena, call->error))
            return false;
        if (roc.count && !kind->draw_curve(call, plot, labels.items[label], label, &roc))
            return false;
    }
    if (plot->series_count > guides)
        return true;
    if (answers.has_positive)
        return FAIL(call->error, "%s needs test rows of two classes or more, %s among them",
                    kind->name, labels.items[answers.positive]);
    return FAIL(call->error, "%s needs test rows of two classes or more", kind->name);
}

static bool plot_curves(Call *call, const CurveKind *kind)
{
    if (settings_task(&call->settings, call->table) == TASK_REGRESSION) {
        error_set(call->error, "%s needs classes, and this is regression", kind->name);
        error_hint(call->error, "`plot test` shows predicted against actual values");
        return false;
    }
    Experiment experiment = {.keep_answers = true, .keep_shares = true};
    Evaluation evaluation;
    call->settings.split.repeats = 1;
    if (!call_evaluate(call, &experiment, &evaluation))
        return false;
    Answers answers = evaluation.outcomes->answers;
    if (!answers.has_positive && !plot_check_class_count(call, answers.classes))
        return false;
    if (evaluation.split.folds > 1)
        result_note(call->result, "the folds are pooled here, where `score %s` averages them",
                    score_info(kind->score)->name);
    return draw_curves(call, kind, experiment.problem->labels, answers);
}

bool plot_roc(Call *call)
{
    static const CurveKind kind = {
        .name = "an ROC curve",
        .title = "ROC curve",
        .score = SCORE_AUC,
        .x_label = "false positive rate",
        .y_label = "true positive rate",
        .columns = "class|threshold|false_positive_rate|true_positive_rate",
        .draw_chance = draw_diagonal,
        .draw_curve = draw_roc,
    };
    return plot_curves(call, &kind);
}

bool plot_pr(Call *call)
{
    static const CurveKind kind = {
        .name = "a precision-recall curve",
        .title = "precision-recall curve",
        .score = SCORE_AP,
        .x_label = "recall",
        .y_label = "precision",
        .columns = "class|threshold|recall|precision",
        .draw_chance = draw_prevalence,
        .draw_curve = draw_precision,
    };
    return plot_curves(call, &kind);
}
