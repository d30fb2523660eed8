// Condensing never looks back at a row that it drops. So the model of all rows is also the model
// without any dropped row, as long as that row's absence leaves the features' fit the same.
#include "leave_one_out.h"

#include "knnlab/core/evaluate/settings.h"

enum { LEAST_GROUP = 3 }; // a smaller one is not worth a fit of its own

// Whether every resampling step in use ignores its dropped rows, and there is just one.
static bool ignores_dropped_rows(const Method *method)
{
    size_t resampling = 0, ignoring = 0;
    const Step *step;
    for (size_t i = 0; (step = step_at(i)); i++) {
        if (!step_in_use(step, method))
            continue;
        resampling += step->resample != NULL;
        ignoring += step->ignores_dropped_rows;
    }
    return resampling == 1 && ignoring == 1;
}

typedef struct {
    const Training *training;
    Batch *answers;
    bool *answered;
    KeptRows *kept;
} DroppedJob;

// `members` holds places in the training rows.
static bool answer_group(const DroppedJob *job, Rows members, Arena *arena, Error *error)
{
    const Training *all = job->training;
    Training others = *all;
    if (!split_all_but(all->rows, members.items[0], &others.rows, arena, error))
        return false;
    Preparation preparation;
    if (!prepare_fit_features(&preparation, &others, arena, error))
        return false;
    Model model;
    if (!model_fit_rest(&model, all, preparation, arena, error))
        return false;

    uint32_t *places = ARENA_TRY(arena, uint32_t, members.count, error);
    uint32_t *rows = ARENA_TRY(arena, uint32_t, members.count, error);
    if (!places || !rows)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < members.count; i++) {
        uint32_t place = members.items[i];
        if (rows_find(model.rows, all->rows.items[place]) != NO_ROW)
            continue;
        job->answered[place] = true;
        places[count] = place;
        rows[count++] = all->rows.items[place];
    }
    if (count == 0)
        return true;
    kept_rows_take(job->kept, model.class_sizes, model.rows.count);
    Batch batch = *job->answers;
    batch.places = places;
    if (!model_prepare(&model, all->problem->table, (Rows){rows, count}, &batch.queries, arena,
                       error))
        return false;
    if (!model_predict(&model, &batch, error))
        return false;
    job->answers->route = batch.route;
    return true;
}

bool leave_one_out_dropped(const Training *training, Batch *answers, bool *answered, KeptRows *kept,
                           Arena *arena, Error *error)
{
    if (!ignores_dropped_rows(training->method))
        return true;
    Method plain = method_without_resampling(training->method);
    Training without = *training;
    without.method = &plain;
    size_t group_count;
    uint32_t *members = ARENA_TRY(arena, uint32_t, training->rows.count, error);
    size_t *starts = ARENA_TRY(arena, size_t, training->rows.count + 1, error);
    if (!members || !starts)
        return false;
    if (!leave_one_out_groups(&without, members, starts, &group_count, error))
        return false;
    DroppedJob job = {training, answers, answered, kept};
    for (size_t group = 0; group < group_count; group++) {
        Rows rows = {members + starts[group], starts[group + 1] - starts[group]};
        if (rows.count < LEAST_GROUP)
            continue;
        Arena scratch = {0};
        bool ok = answer_group(&job, rows, &scratch, error);
        arena_free(&scratch);
        if (!ok)
            return false;
    }
    return true;
}
