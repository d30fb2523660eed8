#include "evaluation.h"

#include "commands/common/doubt_report.h"
#include "commands/common/heading.h"
#include "commands/common/notes.h"

const Problem *call_problem(Call *call, const Settings *settings)
{
    Problem *problem = ARENA_NEW(call->arena, Problem, 1);
    if (!settings_problem(settings, call->table, problem, call->arena, call->error))
        return NULL;
    if (!experiment_check_problem(problem, call->error))
        return NULL;
    notes_on_problem(call, problem);
    return problem;
}

bool call_check_score(Call *call, const Settings *settings)
{
    if (!experiment_check_score(settings, call->table, call->error))
        return call_point_at(call, call_setting(call, "score"));
    return true;
}

bool call_experiment(Call *call, const Settings *settings, Experiment *experiment)
{
    if (!call_check_score(call, settings))
        return false;
    experiment->progress = call->host->progress;
    if (!experiment_from_settings(experiment, settings, call->table, false, call->arena,
                                  call->error))
        return false;
    notes_on_problem(call, experiment->problem);
    return true;
}

bool call_fit_model(Call *call, const Problem *problem, const Table *queries, Model *model)
{
    Training training = {.problem = problem,
                         .method = &call->settings.method,
                         .rows = problem->rows,
                         .queries = queries,
                         .seed = call->settings.split.seed,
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
    notes_on_splits(call, &(const SplitPlan *){&experiment->plan}, 1);
    notes_on_evaluation(call, settings, evaluation, evaluation->outcomes);
    return doubts_check(call, settings, evaluation->outcomes->scores[experiment->score]);
}
