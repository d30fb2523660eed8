// One evaluation: `eval`, and `holdout` and `cv`, which are `eval` with that split.
#include "commands/common/evaluation.h"
#include "commands/common/values.h"

enum { SCREEN_CLASSES = 30, NOTABLE_PAIRS = 100 * 1000 * 1000 };

static double fraction(size_t part, size_t whole)
{
    return whole ? (double)part / (double)whole : NAN;
}

static const ClassCounts *count_classes(const size_t *confusion, size_t classes, Arena *arena)
{
    ClassCounts *counts = ARENA_NEW(arena, ClassCounts, classes);
    for (size_t actual = 0; actual < classes; actual++) {
        counts[actual].right = confusion[actual * classes + actual];
        for (size_t predicted = 0; predicted < classes; predicted++) {
            counts[actual].actual += confusion[actual * classes + predicted];
            counts[predicted].predicted += confusion[actual * classes + predicted];
        }
    }
    return counts;
}

static void show_confusion(Call *call, Strings labels, const size_t *confusion)
{
    Result *result = call->result;
    const ClassCounts *counts = count_classes(confusion, labels.count, call->arena);
    json_t *matrix = field_object(result->fields, "confusion");
    json_t *recalls = field_object(result->fields, "recall");
    json_t *precisions = field_object(result->fields, "precision");
    Grid *grid = result_grid(result, "actual \\ predicted");
    grid->screen_rows = SCREEN_CLASSES;
    grid->keep_last = 2;
    for (size_t actual = 0; actual < labels.count; actual++) {
        const char *label = labels.items[actual];
        json_t *row = field_object(matrix, label);
        grid_heading(grid, label);
        grid_add(grid, TEXT(label));
        for (size_t predicted = 0; predicted < labels.count; predicted++) {
            size_t count = confusion[actual * labels.count + predicted];
            Tone tone = count == 0 ? TONE_FAINT : actual == predicted ? TONE_GOOD : TONE_BAD;
            field_count(row, labels.items[predicted], count);
            grid_add(grid, value_toned(NUMBER(count), tone));
        }
        double recall = fraction(counts[actual].right, counts[actual].actual);
        double precision = fraction(counts[actual].right, counts[actual].predicted);
        field_number(recalls, label, recall);
        field_number(precisions, label, precision);
        grid_add(grid, PERCENT(recall));
        grid_add(grid, PERCENT(precision));
    }
    grid_heading(grid, "recall");
    grid_heading(grid, "precision");
}

static void show_classification(Call *call, const Experiment *experiment,
                                const Evaluation *evaluation)
{
    Result *result = call->result;
    Arena *arena = call->arena;
    const Outcome *outcome = evaluation->outcomes;
    double accuracy = outcome->scores[SCORE_ACCURACY];
    result_text(result, TONE_GOOD, "accuracy %s%s, %zu error%s in %zu",
                score_text(SCORE_ACCURACY, accuracy, arena),
                accuracy_interval(call, accuracy, evaluation->distinct_rows), outcome->errors,
                text_plural(outcome->errors), evaluation->scored);
    result_text(result, TONE_PLAIN, "always guessing the majority class (%s) scores %s",
                target_text(experiment->problem, evaluation->baseline_guess, arena),
                score_text(SCORE_ACCURACY, evaluation->baseline.scores[SCORE_ACCURACY], arena));
    Strings others = {0};
    for (Score score = 0; score < SCORE_COUNT; score++)
        if (score != SCORE_ACCURACY &&
            score_is_computed(score, TASK_CLASSIFICATION, experiment->score))
            strings_format(&others, arena, "%s %s", score_info(score)->title,
                           score_text(score, outcome->scores[score], arena));
    result_text(result, TONE_PLAIN, "%s", strings_join(others, ", ", arena));
    result_blank(result);
    show_confusion(call, experiment->problem->labels, outcome->confusion);
}

static void show_regression(Call *call, const Experiment *experiment, const Evaluation *evaluation)
{
    Grid *grid = result_grid(call->result, "predicting");
    const char *mean = target_text(experiment->problem, evaluation->baseline_guess, call->arena);
    grid_add(grid, TEXT("from the neighbors"));
    for (Score score = 0; score < SCORE_COUNT; score++) {
        if (!score_is_computed(score, TASK_REGRESSION, experiment->score))
            continue;
        grid_heading(grid, score_info(score)->title);
        grid_add(grid, value_toned(NUMBER(evaluation->outcomes->scores[score]), TONE_GOOD));
    }
    grid_add(grid, TEXT(arena_format(call->arena, "always the mean (%s)", mean)));
    for (Score score = 0; score < SCORE_COUNT; score++)
        if (score_is_computed(score, TASK_REGRESSION, experiment->score))
            grid_add(grid, NUMBER(evaluation->baseline.scores[score]));
}

static void add_datum(Grid *grid, const char *measure, const char *actual, const char *predicted,
                      const json_t *number)
{
    grid_add(grid, TEXT(measure));
    grid_add(grid, TEXT(actual));
    grid_add(grid, TEXT(predicted));
    grid_add(grid, NUMBER(json_is_number(number) ? json_number_value(number) : NAN));
}

// The scores and the confusion matrix in one long table, taken from the fields.
static void add_data(Result *result)
{
    Grid *grid = result_data(result, "measure|actual|predicted|value");
    const char *name, *actual, *predicted;
    json_t *field, *row, *count;
    json_object_foreach (result->fields, name, field)
        if (json_is_number(field) || json_is_null(field))
            add_datum(grid, name, "", "", field);
    json_object_foreach (json_object_get(result->fields, "confusion"), actual, row) {
        add_datum(grid, "recall", actual, "",
                  json_object_get(json_object_get(result->fields, "recall"), actual));
        add_datum(grid, "precision", "", actual,
                  json_object_get(json_object_get(result->fields, "precision"), actual));
        json_object_foreach (row, predicted, count)
            if (json_integer_value(count) > 0)
                add_datum(grid, "rows", actual, predicted, count);
    }
}

static void show_spread(Call *call, Score score, const Evaluation *evaluation)
{
    const Outcome *outcome = evaluation->outcomes;
    json_t *folds = field_array(call->result->fields, "fold_scores");
    double low = NAN, high = NAN, error = evaluation_standard_error(evaluation, outcome);
    for (size_t fold = 0; fold < evaluation->fold_count; fold++) {
        json_array_append_new(folds, field_from_number(outcome->fold_scores[fold]));
        low = fmin(low, outcome->fold_scores[fold]);
        high = fmax(high, outcome->fold_scores[fold]);
    }
    field_number(call->result->fields, "standard_error", error);
    result_blank(call->result);
    result_text(call->result, TONE_PLAIN, "%s over %zu test sets: %s to %s, standard error %s",
                score_info(score)->title, evaluation->fold_count,
                score_text(score, low, call->arena), score_text(score, high, call->arena),
                score_text(score, error, call->arena));
}

static bool eval(Call *call)
{
    Experiment experiment = {.keep_confusion = true};
    Evaluation evaluation;
    if (!call_evaluate(call, &experiment, &evaluation))
        return false;
    json_t *fields = call->result->fields;
    Task task = experiment.problem->task;
    field_count(fields, "train_rows", evaluation.train_rows);
    field_count(fields, "test_rows", evaluation.split.tested.count);
    field_count(fields, "scored", evaluation.scored);
    score_fields(fields, evaluation.outcomes, task, experiment.score);
    score_fields(field_object(fields, "baseline"), &evaluation.baseline, task, SCORE_ACCURACY);
    field_text(fields, "search", evaluation.route);
    if (call->settings.method.reduce != REDUCE_NONE)
        field_count(fields, "kept_rows", evaluation.outcomes->kept);

    if (task == TASK_CLASSIFICATION)
        show_classification(call, &experiment, &evaluation);
    else
        show_regression(call, &experiment, &evaluation);
    if (evaluation.fold_count > 1)
        show_spread(call, experiment.score, &evaluation);
    add_data(call->result);
    if (evaluation.train_rows * evaluation.scored >= NOTABLE_PAIRS)
        result_text(call->result, TONE_FAINT, "search: %s", evaluation.route);
    if (experiment.plan.kind == SPLIT_TRAIN)
        result_note(call->result,
                    "a training score flatters: each row is its own nearest neighbor");
    return true;
}

// The argument, if there is one, is the value of this setting.
static bool eval_with(Call *call, SplitKind kind, const char *setting)
{
    const Word *other = call_setting(call, "split");
    if (other && call->settings.split.kind != kind)
        return REFUSE(call, other, "%s is a split itself; use `eval` to name another",
                      call->command->name);
    if (call->argument_count && !call_apply_setting(call, setting_find(setting), call->arguments,
                                                    call->table, &call->settings))
        return false;
    call->settings.split.kind = kind;
    return eval(call);
}

static bool holdout(Call *call)
{
    return eval_with(call, SPLIT_HOLDOUT, "test-size");
}

static bool cross_validate(Call *call)
{
    return eval_with(call, SPLIT_CV, "folds");
}

const Command command_eval = {
    .name = "eval",
    .arguments = "",
    .summary = "score the current settings on rows that did not train",
    .details =
        "It shows the accuracy with a 95% Wilson interval, the score of always guessing the "
        "majority "
        "class, and the confusion matrix with each class's recall and precision. For regression it "
        "shows RMSE, MAE and R^2 beside those of always guessing the mean. Over repeats, scores "
        "are "
        "averaged and counts are summed.",
    .example = "eval\neval k 1 normalize none split loo",
    .pairs = PAIRS_APPLY,
    .run = eval,
};

const Command command_holdout = {
    .name = "holdout",
    .arguments = "[SIZE]",
    .summary = "eval on one random test set",
    .details = "SIZE is the test set's, as a percentage or a row count.",
    .example = "holdout 20% k 3",
    .most = 1,
    .pairs = PAIRS_APPLY,
    .run = holdout,
};

const Command command_cv = {
    .name = "cv",
    .arguments = "[FOLDS]",
    .summary = "eval by cross-validation",
    .details = "Each fold in turn is tested while the others train, so every row is tested once.",
    .example = "cv 5 repeats 3",
    .most = 1,
    .pairs = PAIRS_APPLY,
    .run = cross_validate,
};
