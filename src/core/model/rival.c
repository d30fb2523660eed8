#include "knnlab/core/model/rival.h"

#include "core/prepare/blocks.h"

#include <assert.h>
#include <string.h>
#include <sys/param.h>

const Rival *rival_at(size_t index)
{
    static const Rival *const rivals[] = {&rival_centroid, &rival_linear};
    return index < COUNT_OF(rivals) ? rivals[index] : NULL;
}

bool rival_check_absent(const Rival *rival, Error *error)
{
    if (!rival)
        return true;
    error_set(error, "`model %s` has no neighbors to show", rival->name);
    error_hint(error, "`model knn` has them");
    return false;
}

bool rival_fit(const Rival *rival, Model *model, Arena *arena, Error *error)
{
    if (rival->needs_classes && model->problem->task == TASK_REGRESSION) {
        error_set(error, "`model %s` needs classes, and this is regression", rival->name);
        error_hint(error, "`model linear` suits both");
        return false;
    }
    model->rival = rival;
    model->rival_state = rival->fit(model, arena, error);
    return model->rival_state != NULL;
}

// The largest share, and of equals the first label. A threshold alone decides about its class.
static size_t choose_class(const Model *model, const VoteRule *rule, const double *shares)
{
    size_t excluded = NO_CLASS, best = NO_CLASS;
    if (rule->threshold.is_on) {
        excluded = problem_positive(model->problem, rule->positive);
        if (shares[excluded] >= rule->threshold.share)
            return excluded;
    }
    for (size_t label = 0; label < model->problem->labels.count; label++)
        if (label != excluded && (best == NO_CLASS || shares[label] > shares[best]))
            best = label;
    return best == NO_CLASS ? excluded : best;
}

typedef struct {
    const Model *model;
    const Batch *batch;
    atomic_bool failed;
    Error *error; // of the first to fail
} RivalJob;

static void file_answers(const RivalJob *job, size_t place, const double *answers)
{
    const Batch *batch = job->batch;
    size_t classes = job->model->problem->labels.count;
    for (size_t rule = 0, at = place * batch->rule_count; rule < batch->rule_count; rule++, at++) {
        batch->predictions[at] =
            classes ? (double)choose_class(job->model, &batch->rules[rule], answers) : answers[0];
        if (batch->decisions)
            batch->decisions[at] = DECIDED_BY_VOTE;
        if (batch->shares)
            memcpy(batch->shares + at * classes, answers, classes * sizeof *answers);
    }
}

static void predict_rows(void *context, size_t start, size_t end, size_t worker)
{
    (void)worker;
    RivalJob *job = context;
    const Model *model = job->model;
    const Batch *batch = job->batch;
    Arena arena = {0};
    double *answers = ARENA_NEW(&arena, double, MAX(model->problem->labels.count, 1));
    double *scratch = ARENA_NEW(&arena, double, model->matrix.columns);
    for (size_t query = start; query < end; query++) {
        RivalQuery own = {matrix_row(&batch->queries, query),
                          batch->left_out ? batch->left_out + query : NULL, scratch};
        Error error;
        if (!model->rival->answer(model, own, answers, &error)) {
            if (!atomic_exchange(&job->failed, true))
                *job->error = error;
            break;
        }
        file_answers(job, batch->places ? batch->places[query] : query, answers);
    }
    arena_free(&arena);
    progress_advance(model->progress, end - start);
}

bool rival_predict(const Model *model, Batch *batch, Error *error)
{
    const Rival *rival = model->rival;
    assert(rival && (!batch->left_out || rival->can_leave_out || rival->can_take_out));
    RivalJob job = {.model = model, .batch = batch, .error = error};
    batch->route = "none";
    size_t steps = model->matrix.columns * MAX(model->problem->labels.count, 1);
    if (!blocks_run(batch->queries.rows, steps, predict_rows, &job, model->progress, error))
        return false;
    return !job.failed;
}
