// The rows by class: all of them, those that train, those that are tested.
#include "scatter.h"

#include "commands/common/class_notes.h"
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/common/values.h"

bool plot_data(Call *call)
{
    scatter_keep_memory(call);
    const Problem *problem = call_problem(call, &call->settings);
    Scatter *scatter = problem ? scatter_of_arguments(call, problem, PREFER_COMPONENTS) : NULL;
    if (!scatter)
        return false;
    size_t count = scatter->rows.count;
    heading_add(call, &call->settings,
                arena_format(call->arena, "all %zu row%s", count, text_plural(count)));
    return scatter_draw(call, scatter, "the rows", false);
}

// A model of these rows, for what the steps make of them. NULL on failure.
static const Model *resample_rows(Call *call, const Experiment *experiment, Rows rows)
{
    Training training = {.problem = experiment->problem,
                         .method = &call->settings.method,
                         .rows = rows,
                         .with_test_file = experiment->plan.kind == SPLIT_FILE,
                         .seed = experiment->plan.seed,
                         .progress = experiment->progress};
    Model *model = ARENA_NEW(call->arena, Model, 1);
    progress_plan(training.progress, "preparing", training.rows.count);
    if (!model_fit(model, &training, call->arena, call->error))
        return NULL;
    notes_on_resampling(call, model, training.rows.count);
    return model;
}

bool plot_train(Call *call)
{
    scatter_keep_memory(call);
    Experiment experiment = {0};
    Evaluation evaluation;
    if (!call_experiment(call, &call->settings, &experiment) ||
        !experiment_split(&experiment, &evaluation, call->arena, call->error))
        return false;
    Problem *problem = ARENA_NEW(call->arena, Problem, 1);
    *problem = *experiment.problem;
    const Model *model = NULL;
    if (method_resampling_step(&call->settings.method)) {
        model = resample_rows(call, &experiment, evaluation.split.pool);
        if (!model)
            return false;
        problem->table = model->table;
    }
    Scatter *scatter = scatter_of_arguments(call, problem, PREFER_COMPONENTS);
    if (!scatter)
        return false;
    heading_add(call, &call->settings,
                heading_split_text(&experiment.plan, &evaluation, call->arena));
    scatter->rows = evaluation.split.pool;
    if (model)
        scatter_use_model(scatter, model);
    return scatter_draw(call, scatter, "the training rows", false);
}

bool plot_test(Call *call)
{
    scatter_keep_memory(call);
    Experiment experiment = {.keep_answers = true};
    Evaluation evaluation;
    call->settings.split.repeats = 1;
    if (!call_evaluate(call, &experiment, &evaluation))
        return false;
    Answers answers = evaluation.outcomes->answers;
    if (!answers.classes && !call->argument_count)
        return plot_predictions(call, &experiment, &evaluation);
    Scatter *scatter = scatter_of_arguments(call, experiment.problem, PREFER_COMPONENTS);
    if (!scatter)
        return false;
    scatter->rows = evaluation.split.tested;
    scatter->targets = answers.predictions;
    if (!scatter_draw(call, scatter, "the test rows, by their prediction", false))
        return false;
    score_fields(call->result->fields, evaluation.outcomes, experiment.problem->task,
                 experiment.score);
    size_t errors = evaluation.outcomes->errors;
    const char *name = arena_format(call->arena, "%zu mistake%s", errors, text_plural(errors));
    for (size_t i = 0; i < answers.count && answers.classes; i++) {
        if (answers.predictions[i] == answers.truth[i])
            continue;
        plot_add_mark(call, scatter->plot,
                      (Mark){.kind = MARK_RING,
                             .x = scatter_position(scatter, i, 0),
                             .y = scatter_position(scatter, i, 1),
                             .name = name,
                             .style = (size_t)answers.predictions[i]});
        name = NULL;
    }
    if (answers.classes && !errors)
        result_text(call->result, TONE_GOOD, "no mistakes");
    return true;
}
