// The rows by class: all of them, those that train, those that are tested.
#include "scene.h"

bool plot_data(Call *call)
{
    scene_keep_memory(call);
    const Problem *problem = study_problem(call, &call->settings);
    Scene *scene = problem ? scene_of_arguments(call, problem, PREFER_COMPONENTS) : NULL;
    if (!scene)
        return false;
    size_t count = scene->rows.count;
    study_heading(call, &call->settings,
                  arena_format(call->arena, "all %zu row%s", count, text_plural(count)));
    return scene_draw(call, scene, "the rows", false);
}

bool plot_train(Call *call)
{
    scene_keep_memory(call);
    Experiment experiment = {0};
    Evaluation shape = {.repeats = 1};
    if (!study_experiment(call, &call->settings, &experiment) ||
        !split_draw(&shape.split, experiment.problem, &experiment.plan, 0, call->arena,
                    call->error))
        return false;
    Scene *scene = scene_of_arguments(call, experiment.problem, PREFER_COMPONENTS);
    if (!scene)
        return false;
    shape.train_rows = split_fewest_training(&shape.split);
    study_heading(call, &call->settings, study_split_text(&experiment.plan, &shape, call->arena));
    scene->rows = shape.split.pool;
    return scene_draw(call, scene, "the training rows", false);
}

bool plot_test(Call *call)
{
    scene_keep_memory(call);
    Experiment experiment = {.keep_answers = true};
    Evaluation evaluation;
    call->settings.split.repeats = 1;
    if (!study_evaluate(call, &experiment, &evaluation))
        return false;
    Answers answers = evaluation.outcomes->answers;
    if (!answers.classes && !call->argument_count)
        return plot_predictions(call, &experiment, &evaluation);
    Scene *scene = scene_of_arguments(call, experiment.problem, PREFER_COMPONENTS);
    if (!scene)
        return false;
    scene->rows = evaluation.split.tested;
    scene->targets = answers.predictions;
    if (!scene_draw(call, scene, "the test rows, by their prediction", false))
        return false;
    study_score_fields(call->result->fields, evaluation.outcomes, experiment.problem->task,
                       experiment.score);
    size_t errors = evaluation.outcomes->errors;
    const char *name = arena_format(call->arena, "%zu mistake%s", errors, text_plural(errors));
    for (size_t i = 0; i < answers.count && answers.classes; i++) {
        if (answers.predictions[i] == answers.truth[i])
            continue;
        size_t row = scene->rows.items[i];
        plot_add_mark(call, scene->plot,
                      (Mark){.kind = MARK_RING,
                             .x = scene_place(scene, row, 0),
                             .y = scene_place(scene, row, 1),
                             .name = name,
                             .style = (size_t)answers.predictions[i]});
        name = NULL;
    }
    if (answers.classes && !errors)
        result_text(call->result, TONE_GOOD, "no mistakes");
    return true;
}
