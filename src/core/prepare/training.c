#include "knnlab/core/prepare/training.h"

#include "matrix_view.h"

#include <assert.h>
#include <string.h>

bool training_drop_incomplete(Training *training, Arena *arena, Error *error)
{
    if (training->method->missing != MISSING_DROP)
        return true;
    return problem_keep_complete(training->problem, &training->rows, arena, error);
}

static const double *truth_of_rows(const Problem *problem, Rows rows, Arena *arena, Error *error)
{
    if (picks_are_a_run(rows.items, rows.count))
        return problem->truth + rows.items[0];
    double *truth = ARENA_TRY(arena, double, rows.count, error);
    for (size_t row = 0; truth && row < rows.count; row++)
        truth[row] = problem->truth[rows.items[row]];
    return truth;
}

bool training_set_start(TrainingSet *set, const Training *training, Matrix matrix, Arena *arena,
                        Error *error)
{
    assert(matrix.rows == training->rows.count);
    const double *truth = truth_of_rows(training->problem, training->rows, arena, error);
    if (!truth)
        return false;
    *set = (TrainingSet){.training = training,
                         .table = training->problem->table,
                         .matrix = matrix,
                         .rows = training->rows,
                         .truth = truth};
    return true;
}

bool training_set_fit_metric(TrainingSet *set, Arena *arena, Error *error)
{
    if (set->metric)
        return true;
    const Method *method = set->training->method;
    MetricTraining training = {.rows = &set->matrix,
                               .truth = set->truth,
                               .class_count = set->training->problem->labels.count,
                               .has_missing = training_keeps_missing(set->training),
                               .progress = set->training->progress};
    set->metric = metric_fit(method->metric, &method->parameters, &training, arena, error);
    return set->metric != NULL;
}

// Gives the set the rows, labels and origins of these places. Those from `first_new` on get the
// new origins.
static bool describe_rows(TrainingSet *set, const uint32_t *places, size_t count, size_t first_new,
                          const Origin *new_origins, Arena *arena, Error *error)
{
    uint32_t *rows = ARENA_TRY(arena, uint32_t, count, error);
    double *truth = ARENA_TRY(arena, double, count, error);
    Origin *origins = ARENA_TRY(arena, Origin, count, error);
    if (!rows || !truth || !origins)
        return false;
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        assert(places[i] < set->rows.count);
        rows[i] = set->rows.items[places[i]];
        truth[i] = set->truth[places[i]];
        if (i >= first_new)
            origins[i] = new_origins[i - first_new];
        else if (set->origins)
            origins[i] = set->origins[places[i]];
        any |= origins[i].kind != ORIGIN_TABLE;
    }
    set->rows = (Rows){rows, count};
    set->truth = truth;
    set->origins = any ? origins : NULL;
    return true;
}

bool training_set_keep(TrainingSet *set, const bool *kept, Arena *arena, Error *error)
{
    uint32_t *places = ARENA_TRY(arena, uint32_t, set->rows.count, error);
    uint32_t *stored = ARENA_TRY(arena, uint32_t, set->rows.count, error);
    if (!places || !stored)
        return false;
    size_t count = 0;
    for (uint32_t row = 0; row < set->rows.count; row++) {
        places[count] = row;
        stored[count] = matrix_pick(&set->matrix, row);
        count += kept[row];
    }
    set->matrix = matrix_view(set->matrix, stored, count);
    return describe_rows(set, places, count, count, NULL, arena, error);
}

bool training_set_add(TrainingSet *set, const Matrix *added, const uint32_t *sources,
                      const Origin *origins, Arena *arena, Error *error)
{
    Matrix old = set->matrix;
    assert(added->columns == old.columns);
    size_t count = old.rows + added->rows, bytes = old.columns * sizeof(double);
    double *values = arena_try(arena, count, bytes, error);
    uint32_t *places = ARENA_TRY(arena, uint32_t, count, error);
    if (!values || !places)
        return false;
    for (uint32_t row = 0; row < count; row++) {
        if (!progress_check(set->training->progress, error))
            return false;
        bool is_old = row < old.rows;
        places[row] = is_old ? row : sources[row - old.rows];
        memcpy(values + row * old.columns,
               is_old ? matrix_row(&old, row) : matrix_row(added, row - old.rows), bytes);
    }
    set->matrix = (Matrix){.values = values,
                           .rows = count,
                           .columns = old.columns,
                           .stride = old.columns,
                           .categories = old.categories};
    return describe_rows(set, places, count, old.rows, origins, arena, error);
}
