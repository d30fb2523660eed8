#include "knnlab/core/model/model.h"

#include "core/prepare/picks.h"
#include "reduce.h"

static bool learn_truth(Model *model, Arena *arena, Error *error)
{
    const Problem *problem = model->problem;
    double *truth = ARENA_TRY(arena, double, model->rows.count, error);
    if (!truth)
        return false;
    for (size_t row = 0; row < model->rows.count; row++)
        truth[row] = problem->truth[model->rows.items[row]];
    model->truth = truth;
    model->class_sizes = problem_class_sizes(problem, model->rows, arena);
    if (problem->task == TASK_REGRESSION)
        model->mean = problem_baseline_guess(problem, model->rows);
    return true;
}

static bool keep_only(Model *model, const bool *kept, Arena *arena, Error *error)
{
    uint32_t *rows = ARENA_TRY(arena, uint32_t, model->rows.count, error);
    uint32_t *picks = ARENA_TRY(arena, uint32_t, model->rows.count, error);
    if (!rows || !picks)
        return false;
    size_t count = 0;
    for (size_t row = 0; row < model->rows.count; row++) {
        rows[count] = model->rows.items[row];
        picks[count] = matrix_pick(&model->matrix, row);
        count += kept[row];
    }
    if (count == 0)
        return FAIL(error,
                    "`reduce edit` leaves no training rows: each is outvoted by its neighbors");
    model->rows = (Rows){rows, count};
    model->matrix = matrix_view(model->matrix, picks, count);
    return learn_truth(model, arena, error);
}

bool model_fit_matrix(Model *model, const Training *training, Matrix matrix, Arena *arena,
                      Error *error)
{
    const Method *method = training->method;
    *model = (Model){.problem = training->problem,
                     .progress = training->progress,
                     .rows = training->rows,
                     .matrix = matrix};
    if (!learn_truth(model, arena, error))
        return false;
    MetricTraining examples = {.rows = &model->matrix,
                               .truth = model->truth,
                               .class_count = model->problem->labels.count,
                               .progress = model->progress};
    model->metric = metric_fit(method->metric, &method->parameters, &examples, arena, error);
    if (!model->metric)
        return false;
    if (method->reduce == REDUCE_NONE)
        return true;
    bool *kept = ARENA_TRY(arena, bool, matrix.rows, error);
    return kept && reduce_choose(model, method->reduce, kept, error) &&
           keep_only(model, kept, arena, error);
}

bool model_fit(Model *model, const Training *training, Arena *arena, Error *error)
{
    Training usable = *training;
    if (training->method->missing == MISSING_DROP &&
        !problem_keep_complete(training->problem, &usable.rows, arena, error))
        return false;
    if (usable.rows.count == 0)
        return FAIL(error, "there are no rows to train on");
    Preparation preparation;
    Matrix matrix;
    if (!prepare_fit(&preparation, &usable, arena, error) ||
        !prepare_apply(&preparation, usable.problem->table, usable.rows, &matrix, usable.progress,
                       arena, error) ||
        !model_fit_matrix(model, &usable, matrix, arena, error))
        return false;
    model->preparation = preparation;
    return true;
}

bool model_prepare(const Model *model, const Table *table, Rows rows, Matrix *queries, Arena *arena,
                   Error *error)
{
    return prepare_apply(&model->preparation, table, rows, queries, model->progress, arena, error);
}

bool model_check_k(const VoteRule *rule, size_t training_rows, Error *error)
{
    if (vote_by_radius(rule) || rule->k <= training_rows)
        return true;
    error_set(error, "k is %zu, but there %s only %zu training row%s", rule->k,
              training_rows == 1 ? "is" : "are", training_rows, text_plural(training_rows));
    error_hint(error, "choose k from 1 to %zu", training_rows);
    return false;
}
