#include "knnlab/core/study/experiment.h"

#include "knnlab/core/evaluate/dependence.h"

// A column of sentences that `load` set aside, if there is nothing else to measure; or NULL.
static const Column *only_sentences(const Problem *problem)
{
    const Table *table = problem->table;
    for (size_t i = 0; i < problem->features.count; i++) {
        const Column *own = &table->columns[problem->features.items[i]];
        if (!own->exclusion || !column_holds_sentences(own))
            return NULL;
    }
    if (problem->features.count)
        return &table->columns[problem->features.items[0]];
    for (size_t column = 0; column < table->column_count; column++)
        if (table->columns[column].exclusion && column_holds_sentences(&table->columns[column]))
            return &table->columns[column];
    return NULL;
}

bool experiment_check_problem(const Problem *problem, Error *error)
{
    const Column *sentences = only_sentences(problem);
    if (sentences) {
        error_set(error, "%s holds sentences, and knnlab does not compare text", sentences->name);
        error_hint(error, "turn each sentence into numbers first, such as a column for each word "
                          "that counts how often it occurs");
        return false;
    }
    if (problem->features.count == 0) {
        error_set(error, "there are no features to measure distance on");
        error_hint(error, "`info` shows the columns, and `features A,B` chooses some");
        return false;
    }
    if (problem->table->rows == 0) {
        error_set(error, "there are no rows yet");
        error_hint(error, "type them in with `add VALUE... LABEL`");
        return false;
    }
    if (problem->rows.count > 0)
        return true;
    if (problem->incomplete)
        return FAIL(error, "`missing drop` leaves no rows");
    return FAIL(error, "no row has a value for the target");
}

bool experiment_check_score(const Settings *settings, const Table *table, Error *error)
{
    const ScoreInfo *score = score_info(settings_score(settings, table));
    Task task = settings_task(settings, table);
    if (score->task == task)
        return true;
    if (task == TASK_REGRESSION) {
        error_set(error, "the score %s does not suit regression", score->name);
        error_hint(error, "choose rmse, mae or r2");
    } else {
        error_set(error, "the score %s does not suit classification", score->name);
        error_hint(error, "choose accuracy, balanced, f1, kappa, auc, error, mcc or ap");
    }
    return false;
}

bool experiment_from_settings(Experiment *experiment, const Settings *settings, const Table *table,
                              bool keep_incomplete, Arena *arena, Error *error)
{
    Problem *problem = ARENA_NEW(arena, Problem, 1);
    bool built = keep_incomplete ? settings_whole_problem(settings, table, problem, arena, error)
                                 : settings_problem(settings, table, problem, arena, error);
    if (!built || !experiment_check_problem(problem, error))
        return false;
    experiment->problem = problem;
    if (!dependence_plan(settings, table, &experiment->plan, arena, error))
        return false;
    experiment->plan.progress = experiment->progress;
    experiment->score = settings_score(settings, table);
    return experiment_check_score(settings, table, error);
}

bool experiment_score(const Experiment *experiment, const Method *method, double *score,
                      Error *error)
{
    Arena scratch = {0};
    Evaluation evaluation;
    bool ok = evaluate(experiment, method, 1, &evaluation, &scratch, error);
    if (ok)
        *score = evaluation.outcomes->scores[experiment->score];
    arena_free(&scratch);
    return ok;
}

bool experiment_split(const Experiment *experiment, Evaluation *evaluation, Arena *arena,
                      Error *error)
{
    *evaluation = (Evaluation){.repeats = 1};
    if (!split_draw(&evaluation->split, experiment->problem, &experiment->plan, 0, arena, error))
        return false;
    evaluation->train_rows = split_fewest_training(&evaluation->split);
    return true;
}

bool experiment_training_rows(const Experiment *experiment, size_t *rows, Error *error)
{
    Arena scratch = {0};
    Evaluation evaluation;
    bool ok = experiment_split(experiment, &evaluation, &scratch, error);
    *rows = evaluation.train_rows;
    arena_free(&scratch);
    return ok;
}

Interval experiment_error_bar(const Experiment *experiment, const Evaluation *evaluation,
                              const Outcome *outcome)
{
    double score = outcome->scores[experiment->score];
    double error = evaluation_standard_error(evaluation, outcome);
    Interval bar = {score - error, score + error};
    if (!score_info(experiment->score)->lower_is_better && bar.high > 1)
        bar.high = 1;
    return bar;
}
