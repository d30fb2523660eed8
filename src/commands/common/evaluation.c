#include "evaluation.h"

#include "commands/common/heading.h"
#include "commands/common/notes.h"

static bool check_usable(Call *call, const Problem *problem)
{
    Error *error = call->error;
    if (problem->features.count == 0) {
        error_set(error, "there are no features to measure distance on");
        error_hint(error, "`info` shows the columns, and `features A,B` chooses some");
    } else if (problem->table->rows == 0) {
        error_set(error, "there are no rows yet");
        error_hint(error, "type them in with `add VALUE... LABEL`");
    } else if (problem->rows.count == 0) {
        error_set(error, problem->incomplete ? "`missing drop` leaves no rows"
                                             : "no row has a value for the target");
    }
    return problem->features.count > 0 && problem->rows.count > 0;
}

const Problem *call_problem(Call *call, const Settings *settings)
{
    const Table *table = call->table;
    Problem *problem = ARENA_NEW(call->arena, Problem, 1);
    *problem = (Problem){.table = table,
                         .target = settings_target(settings, table),
                         .task = settings_task(settings, table),
                         .features = settings_features(settings, table, call->arena)};
    if (!problem_build(problem, settings->method.missing, call->arena, call->error) ||
        !check_usable(call, problem))
        return NULL;
    if (problem->labels.count == 1)
        result_note(call->result,
                    "every row has the class %s, so there is nothing to learn and no error to make",
                    problem->labels.items[0]);
    if (problem->unlabelled)
        result_note(call->result, "left out: %zu row%s with no %s", problem->unlabelled,
                    text_plural(problem->unlabelled), table->columns[problem->target].name);
    if (problem->incomplete)
        result_note(call->result, "left out by `missing drop`: %zu row%s", problem->incomplete,
                    text_plural(problem->incomplete));
    return problem;
}

bool call_experiment(Call *call, const Settings *settings, Experiment *experiment)
{
    if (!(experiment->problem = call_problem(call, settings)))
        return false;
    experiment->plan = settings->split;
    experiment->score = settings_score(settings, call->table);
    experiment->progress = call->host->progress;
    if (score_info(experiment->score)->task == experiment->problem->task)
        return true;
    bool regression = experiment->problem->task == TASK_REGRESSION;
    error_set(call->error, "the score %s does not suit %s", score_info(experiment->score)->name,
              regression ? "regression" : "classification");
    error_hint(call->error, "choose %s",
               regression ? "rmse, mae or r2" : "accuracy, balanced, f1, kappa or auc");
    return call_blame(call, call_setting(call, "score"));
}

bool call_fit_model(Call *call, const Problem *problem, const Table *queries, Model *model)
{
    Training training = {.problem = problem,
                         .method = &call->settings.method,
                         .rows = problem->rows,
                         .queries = queries,
                         .progress = call->host->progress};
    progress_plan(training.progress, "preparing", problem->rows.count);
    return model_fit(model, &training, call->arena, call->error);
}

bool call_evaluate(Call *call, Experiment *experiment, Evaluation *evaluation)
{
    const Settings *settings = &call->settings;
    if (!call_experiment(call, settings, experiment) ||
        !evaluate(experiment, &settings->method, 1, evaluation, call->arena, call->error))
        return false;
    heading_add(call, settings, heading_split_text(&settings->split, evaluation, call->arena));
    notes_on_evaluation(call, settings, evaluation, evaluation->outcomes);
    return true;
}
