// One evaluation: `eval`, and `holdout` and `cv`, which are `eval` with that split.
#include "commands/common/doubt_report.h"
#include "commands/common/evaluation.h"
#include "commands/common/notes.h"
#include "commands/common/values.h"
#include "confusion.h"
#include "knnlab/core/evaluate/mistakes.h"

enum { NOTABLE_PAIRS = 100 * 1000 * 1000 };

static void show_other_scores(Call *call, Score chosen, const Evaluation *evaluation)
{
    Strings others = {0};
    for (Score score = 0; score < SCORE_COUNT; score++)
        if (score != SCORE_ACCURACY && score != chosen &&
            score_is_computed(score, TASK_CLASSIFICATION, chosen))
            strings_format(&others, call->arena, "%s %s", score_info(score)->title,
                           score_text(score, evaluation->outcomes->scores[score], call->arena));
    result_text(call->result, TONE_GOOD, "%s",
                score_with_interval(chosen, evaluation, call->arena));
    result_text(call->result, TONE_PLAIN, "%s", strings_join(others, ", ", call->arena));
}

static void show_classification(Call *call, const Experiment *experiment,
                                const Evaluation *evaluation)
{
    Result *result = call->result;
    Arena *arena = call->arena;
    const Outcome *outcome = evaluation->outcomes;
    result_text(result, TONE_GOOD, "%s, %zu error%s in %zu",
                score_with_interval(SCORE_ACCURACY, evaluation, arena), outcome->errors,
                text_plural(outcome->errors), evaluation->scored);
    result_text(result, TONE_PLAIN, "always guessing the majority class (%s) scores %s",
                target_text(experiment->problem, evaluation->baseline_guess, arena),
                score_text(SCORE_ACCURACY, evaluation->baseline.scores[SCORE_ACCURACY], arena));
    if (experiment->score != SCORE_ACCURACY)
        show_other_scores(call, experiment->score, evaluation);
    doubts_show(call);
    result_blank(result);
    confusion_show(call, experiment->problem->labels, outcome->confusion);
}

static void add_interval_row(Listing *listing, const char *name, bool is_high,
                             const Experiment *experiment, const Evaluation *evaluation)
{
    listing_add(listing, TEXT(name));
    for (Score score = 0; score < SCORE_COUNT; score++) {
        if (!score_is_computed(score, TASK_REGRESSION, experiment->score))
            continue;
        Interval interval = evaluation_interval(evaluation, evaluation->outcomes, score);
        listing_add(listing, NUMBER(is_high ? interval.high : interval.low));
    }
}

static void show_regression(Call *call, const Experiment *experiment, const Evaluation *evaluation)
{
    Listing *listing = result_listing(call->result, "predicting");
    const char *mean = target_text(experiment->problem, evaluation->baseline_guess, call->arena);
    listing_add(listing, TEXT(call->settings.method.rival ? "by the model" : "from the neighbors"));
    for (Score score = 0; score < SCORE_COUNT; score++) {
        if (!score_is_computed(score, TASK_REGRESSION, experiment->score))
            continue;
        listing_heading(listing, score_info(score)->title);
        listing_add(listing, value_toned(NUMBER(evaluation->outcomes->scores[score]), TONE_GOOD));
    }
    add_interval_row(listing, "  95% interval from", false, experiment, evaluation);
    add_interval_row(listing, "  to", true, experiment, evaluation);
    listing_add(listing, TEXT(arena_format(call->arena, "always the mean (%s)", mean)));
    for (Score score = 0; score < SCORE_COUNT; score++)
        if (score_is_computed(score, TASK_REGRESSION, experiment->score))
            listing_add(listing, NUMBER(evaluation->baseline.scores[score]));
    doubts_show(call);
}

static void add_measure(Listing *listing, const char *measure, const char *actual,
                        const char *predicted, Value value)
{
    listing_add(listing, TEXT(measure));
    listing_add(listing, TEXT(actual));
    listing_add(listing, TEXT(predicted));
    listing_add(listing, value);
}

// For `export`: the numbers and the confusion matrix in one long table. Regression has no labels.
static void export_measures(Result *result, const Facts *facts, Strings labels,
                            const size_t *confusion)
{
    Listing *listing = result_data(result, "measure|actual|predicted|value");
    for (size_t i = 0; i < facts->count; i++)
        add_measure(listing, facts->items[i].name, "", "", facts->items[i].value);
    for (size_t actual = 0; actual < labels.count; actual++) {
        const char *label = labels.items[actual];
        add_measure(listing, "recall", label, "",
                    NUMBER(confusion_recall(confusion, labels.count, actual)));
        add_measure(listing, "precision", "", label,
                    NUMBER(confusion_precision(confusion, labels.count, actual)));
        for (size_t predicted = 0; predicted < labels.count; predicted++) {
            size_t count = confusion[actual * labels.count + predicted];
            if (count > 0)
                add_measure(listing, "rows", label, labels.items[predicted], NUMBER(count));
        }
    }
}

static void show_spread(Call *call, Facts *facts, Score score, const Evaluation *evaluation)
{
    const Outcome *outcome = evaluation->outcomes;
    json_t *folds = field_array(call->result->fields, "fold_scores");
    double low = NAN, high = NAN, error = evaluation_standard_error(evaluation, outcome);
    for (size_t fold = 0; fold < evaluation->fold_count; fold++) {
        json_array_append_new(folds, field_from_number(outcome->fold_scores[fold]));
        low = fmin(low, outcome->fold_scores[fold]);
        high = fmax(high, outcome->fold_scores[fold]);
    }
    fact_number(facts, "standard_error", error);
    result_blank(call->result);
    result_text(call->result, TONE_PLAIN, "%s over %zu test sets: %s to %s, standard error %s",
                score_info(score)->title, evaluation->fold_count,
                score_text(score, low, call->arena), score_text(score, high, call->arena),
                score_text(score, error, call->arena));
}

static void kept_by_class_field(json_t *fields, Strings labels, KeptRows kept)
{
    if (kept.classes == 0)
        return;
    json_t *counts = field_object(fields, "kept_by_class");
    for (size_t label = 0; label < kept.classes; label++)
        field_count(counts, labels.items[label], kept.of_class[label]);
}

static void add_interval_facts(Facts *facts, const Experiment *experiment,
                               const Evaluation *evaluation)
{
    Task task = experiment->problem->task;
    Score first = task == TASK_CLASSIFICATION ? SCORE_ACCURACY : experiment->score;
    fact_interval(facts, "interval", evaluation_interval(evaluation, evaluation->outcomes, first));
    Facts *all = facts_new(field_object(facts->object, "intervals"), facts->arena);
    for (Score score = 0; score < SCORE_COUNT; score++)
        if (score_is_computed(score, task, experiment->score))
            fact_interval(all, score_key(score),
                          evaluation_interval(evaluation, evaluation->outcomes, score));
}

static bool eval(Call *call)
{
    Experiment experiment = {.intervals = INTERVALS_OF_ALL_SCORES, .keep_confusion = true};
    Evaluation evaluation;
    if (!call_evaluate(call, &experiment, &evaluation))
        return false;
    json_t *fields = call->result->fields;
    Facts *facts = facts_new(fields, call->arena);
    Task task = experiment.problem->task;
    fact_count(facts, "train_rows", evaluation.train_rows);
    fact_count(facts, "test_rows", evaluation.split.tested.count);
    fact_count(facts, "scored", evaluation.scored);
    score_facts(facts, evaluation.outcomes, task, experiment.score);
    add_interval_facts(facts, &experiment, &evaluation);
    score_fields(field_object(fields, "baseline"), &evaluation.baseline, task, SCORE_ACCURACY);
    field_text(fields, "search", evaluation.route);
    if (method_dropping_step(&call->settings.method))
        fact_count(facts, "kept_rows", evaluation.outcomes->kept.rows);
    kept_by_class_field(fields, experiment.problem->labels, evaluation.outcomes->kept);

    call->result->summary.score = evaluation.outcomes->scores[experiment.score];

    if (task == TASK_CLASSIFICATION)
        show_classification(call, &experiment, &evaluation);
    else
        show_regression(call, &experiment, &evaluation);
    if (evaluation.fold_count > 1)
        show_spread(call, facts, experiment.score, &evaluation);
    export_measures(call->result, facts, experiment.problem->labels,
                    evaluation.outcomes->confusion);
    if (evaluation.train_rows * evaluation.scored >= NOTABLE_PAIRS && !call->settings.method.rival)
        result_text(call->result, TONE_FAINT, "search: %s", evaluation.route);
    if (evaluation_is_far_too_low(&evaluation, evaluation.outcomes, experiment.score))
        notes_on_tilted_votes(call, "this score");
    if (experiment.plan.kind == SPLIT_TRAIN && call->settings.method.rival)
        result_note(call->result, "a training score flatters: the model was fitted on these rows");
    else if (experiment.plan.kind == SPLIT_TRAIN)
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
    .summary = "score the current settings on rows that did not train",
    .details = "It shows the accuracy with its 95% interval, the score of always guessing the "
               "majority class, and the confusion matrix with each class's recall and precision. "
               "`score balanced` adds the balanced accuracy, F1 and kappa. "
               "For regression it shows RMSE, MAE and R^2 with their intervals, beside those of "
               "always guessing the mean. Over repeats, scores are averaged and counts are summed.",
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
