#include "class_notes.h"

#include <sys/param.h>

enum {
    NAMED_CLASSES = 10,
    NAMED_MISSES = 3,
    RARE_RATIO = 2,   // a class is rare if the largest has at least so many times its rows
    SLIGHT_GAIN = 10, // a model that saves under one in so many of the baseline's errors
};

// What the steps made of the training rows.
typedef struct {
    Strings labels;
    size_t before, after;
    const size_t *of_class;
    bool many_fits; // then each count is the least of them
} Resampled;

static const char *class_counts_text(Resampled rows, Arena *arena)
{
    Strings counts = {0};
    for (size_t label = 0; label < rows.labels.count; label++)
        strings_format(&counts, arena, "%s (%zu)", rows.labels.items[label], rows.of_class[label]);
    return strings_summary(counts, NAMED_CLASSES, arena);
}

static void note_resampled(Call *call, const Settings *settings, Resampled rows)
{
    Arena *arena = call->arena;
    const Method *method = &settings->method;
    Strings names = {0};
    bool adds_rows = false;
    const Step *step;
    for (size_t i = 0; (step = step_at(i)); i++) {
        if (!step_in_use(step, method) || !(step->drops_rows || step->adds_rows))
            continue;
        adds_rows |= step->adds_rows;
        strings_add(&names, arena,
                    setting_heading(step->settings[0], settings, call->table, arena));
    }
    if (names.count == 0)
        return;
    const char *steps = strings_join(names, " ", arena), *counts = class_counts_text(rows, arena);
    if (adds_rows)
        result_note(call->result, "after `%s`, the training rows are %s%s", steps,
                    rows.many_fits ? "at least " : "", counts);
    else
        result_note(call->result, "`%s` kept %zu of %zu training rows%s%s", steps, rows.after,
                    rows.before, rows.many_fits ? " in the leanest fold; in any, at least " : ": ",
                    counts);
    if (!vote_by_radius(&method->vote) && rows.after < method->vote.k)
        result_note(call->result, "k was cut to the %zu row%s left", rows.after,
                    text_plural(rows.after));
}

void notes_on_resampling(Call *call, const Model *model, size_t rows)
{
    note_resampled(call, &call->settings,
                   (Resampled){.labels = model->problem->labels,
                               .before = rows,
                               .after = model->rows.count,
                               .of_class = model->class_sizes});
}

static bool has_rare_class(const Problem *problem, Rows rows, Arena *arena)
{
    const size_t *sizes = problem_class_sizes(problem, rows, arena);
    size_t largest = sizes[problem_largest_class(problem, sizes, SIZE_MAX)];
    for (size_t label = 0; label < problem->labels.count; label++)
        if (sizes[label] > 0 && sizes[label] * RARE_RATIO <= largest)
            return true;
    return false;
}

static bool favors_rare_class(const Method *method)
{
    return method->rebalance != REBALANCE_NONE || method->vote.threshold.is_on;
}

bool every_row_votes(const VoteRule *rule, const Evaluation *evaluation, const Outcome *outcome)
{
    size_t rows = outcome->kept.classes ? outcome->kept.rows : evaluation->train_rows;
    return !vote_by_radius(rule) && rule->k >= rows;
}

static const char *next_step(const Method *method, const Evaluation *evaluation,
                             const Outcome *outcome, bool misses_class, Arena *arena)
{
    const VoteRule *rule = &method->vote;
    if (every_row_votes(rule, evaluation, outcome) && rule->k > 1)
        return "every row votes, so try a smaller k, such as `k 1`";
    if (rule->threshold.is_on && misses_class)
        return "try another threshold; `plot pr` shows what each gives";
    // A split of few rows makes even classes uneven, so the whole data must agree.
    const Problem *problem = evaluation->problem;
    if (has_rare_class(problem, evaluation->split.pool, arena) &&
        has_rare_class(problem, problem->rows, arena)) {
        if (!favors_rare_class(method))
            return "for rare classes try `rebalance weights`, and judge by `score balanced`";
        if (!misses_class)
            return "that is the price of finding a rare class, so judge by `score balanced`";
    }
    if (method->rival)
        return "try `model knn`, or other features";
    if (vote_by_radius(rule))
        return "try another radius, or `radius off`";
    return "try another k, or other features: `plot data` shows whether the classes lie apart";
}

// NULL if the accuracy is clear of the baseline.
static const char *poor_gain_text(const Settings *settings, const Table *table,
                                  const Evaluation *evaluation, const Outcome *outcome)
{
    // Whoever helps a rare class and has chosen a score for it has left accuracy behind.
    bool judges_by_accuracy = score_info(settings_score(settings, table))->is_proportion;
    if (favors_rare_class(&settings->method) && !judges_by_accuracy)
        return NULL;
    double accuracy = outcome->scores[SCORE_ACCURACY];
    double baseline = evaluation->baseline.scores[SCORE_ACCURACY];
    if (baseline < 1 && !score_better(SCORE_ACCURACY, accuracy, baseline))
        return "the accuracy is no better than guessing the majority";
    if (baseline < 1 && SLIGHT_GAIN * (accuracy - baseline) < 1 - baseline)
        return "the accuracy is hardly better than guessing the majority";
    return NULL;
}

static void note_failure(Call *call, const Settings *settings, const Evaluation *evaluation,
                         const Outcome *outcome)
{
    const Method *method = &settings->method;
    Strings labels = evaluation->problem->labels, missed = {0};
    for (size_t label = 0; label < labels.count; label++)
        if (evaluation->is_tested[label] && !outcome->is_predicted[label])
            strings_add(&missed, call->arena, labels.items[label]);
    const char *gain = poor_gain_text(settings, call->table, evaluation, outcome);
    if (missed.count == 0 && !gain)
        return;
    const char *step = next_step(method, evaluation, outcome, missed.count > 0, call->arena);
    if (missed.count == 0) {
        result_note(call->result, "%s; %s", gain, step);
        return;
    }
    result_note(call->result, "%s %s never predicted%s%s; %s",
                strings_summary(missed, NAMED_MISSES, call->arena),
                missed.count == 1 ? "is" : "are", gain ? ", and " : "", gain ? gain : "", step);
}

void notes_on_classes(Call *call, const Settings *settings, const Evaluation *evaluation,
                      const Outcome *outcome)
{
    const Problem *problem = evaluation->problem;
    const VoteRule *rule = &settings->method.vote;
    note_resampled(call, settings,
                   (Resampled){.labels = problem->labels,
                               .before = evaluation->train_rows,
                               .after = outcome->kept.rows,
                               .of_class = outcome->kept.of_class,
                               .many_fits = evaluation->fold_count > 1 ||
                                            evaluation->split.kind == SPLIT_LOO});
    if (rule->threshold.is_on && !rule->positive)
        result_note(call->result, "the threshold is for %s; `positive CLASS` names the other class",
                    problem->labels.items[problem_positive(problem, NULL)]);
    note_failure(call, settings, evaluation, outcome);
}
