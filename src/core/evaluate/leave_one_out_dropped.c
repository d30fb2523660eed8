// Condensing never looks back at a row that it drops. So the model of all rows is also the model
// without any dropped row, as long as that row's absence leaves the features' fit the same.
#include "leave_one_out.h"

#include "knnlab/base/parallel.h"
#include "knnlab/core/evaluate/settings.h"
#include "knnlab/core/prepare/floors.h"

// The resampling step in use, if there is just one.
static const Step *only_resampling_step(const Method *method)
{
    const Step *step, *first = method_resampling_step(method);
    for (size_t i = 0; (step = step_at(i)); i++)
        if (step->resample && step != first && step_in_use(step, method))
            return NULL;
    return first;
}

static bool answer_dropped(const LeftOutFit *fit, const Training *all, Arena *arena, Error *error)
{
    const Model *model = &fit->model;
    uint32_t *places = ARENA_TRY(arena, uint32_t, fit->members.count, error);
    uint32_t *rows = ARENA_TRY(arena, uint32_t, fit->members.count, error);
    if (!places || !rows)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < fit->members.count; i++) {
        uint32_t place = fit->members.items[i];
        if (rows_find(model->rows, all->rows.items[place]) != NO_ROW)
            continue;
        fit->answered[place] = true;
        places[count] = place;
        rows[count++] = all->rows.items[place];
    }
    if (count == 0)
        return true;
    pthread_mutex_lock(fit->lock);
    kept_rows_take(fit->kept, model->class_sizes, model->rows.count);
    Batch batch = *fit->answers;
    pthread_mutex_unlock(fit->lock);
    batch.places = places;
    if (!model_prepare(model, all->problem->table, (Rows){rows, count}, &batch.queries, arena,
                       error))
        return false;
    if (!model_predict(model, &batch, error))
        return false;
    pthread_mutex_lock(fit->lock);
    fit->answers->route = batch.route;
    pthread_mutex_unlock(fit->lock);
    return true;
}

static bool answer_group(LeftOutFit *fit, const Training *all, const Step *step, Arena *arena,
                         Error *error)
{
    if (!leave_one_out_fit(all, fit->members.items[0], &fit->model, arena, error))
        return false;
    if (step->outvoting_rows)
        return leave_one_out_outvoted(fit, step->outvoting_rows, arena, error);
    return answer_dropped(fit, all, arena, error);
}

typedef struct {
    const LeftOutFit *fit;
    Training all;
    atomic_bool failed;
    Error *error;
} RemainingJob;

static void answer_alone(void *context, size_t index, size_t worker)
{
    (void)worker;
    RemainingJob *job = context;
    if (job->failed || job->fit->answered[index])
        return;
    LeftOutFit fit = *job->fit;
    fit.members = (Rows){&(uint32_t){(uint32_t)index}, 1};
    Training others = job->all;
    Arena arena = {0};
    Error error;
    bool ok = split_all_but(job->all.rows, index, &others.rows, &arena, &error) &&
              model_fit(&fit.model, &others, &arena, &error) &&
              answer_dropped(&fit, &job->all, &arena, &error);
    if (!ok && !atomic_exchange(&job->failed, true))
        *job->error = error;
    arena_free(&arena);
}

// Each remaining row needs a fit of its own, but those can share the floors of their distances.
static bool answer_remaining(const LeftOutFit *fit, const Training *training,
                             const Training *without, Error *error)
{
    RemainingJob job = {.fit = fit, .all = *training, .error = error};
    Arena arena = {0};
    bool ok = floors_measure(without, &job.all.floors, &arena, error);
    if (job.all.floors && ok)
        parallel_for(training->rows.count, answer_alone, &job);
    arena_free(&arena);
    return ok && !job.failed;
}

bool leave_one_out_dropped(const Training *training, Batch *answers, bool *answered, KeptRows *kept,
                           Arena *arena, Error *error)
{
    const Step *step = only_resampling_step(training->method);
    if (!step || !(step->ignores_dropped_rows || step->outvoting_rows))
        return true;
    if (step->outvoting_rows && training->method->rebalance != REBALANCE_NONE)
        return true; // the weights of the classes would change with every row
    if (step->outvoting_rows && training->method->rival)
        return true;
    if (training->problem->task == TASK_REGRESSION) // the step will say that it needs classes
        return true;
    Method plain = method_without_resampling(training->method);
    Training without = *training;
    without.method = &plain;
    LeftOutGroups groups;
    if (!leave_one_out_groups(&without, &groups, arena, error))
        return false;
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    LeftOutFit fit = {.answers = answers, .answered = answered, .kept = kept, .lock = &lock};
    for (size_t group = 0; group < groups.count; group++) {
        fit.members = left_out_members(&groups, group);
        if (fit.members.count < LEAST_GROUP)
            continue;
        Arena scratch = {0};
        bool ok =
            answer_group(&fit, step->outvoting_rows ? &without : training, step, &scratch, error);
        arena_free(&scratch);
        if (!ok)
            return false;
    }
    return !step->reads_floors || answer_remaining(&fit, training, &without, error);
}
