// Runs the steps that are in use.
#include "knnlab/core/prepare/prepare.h"

#include "blocks.h"
#include "domain.h"

#include <assert.h>
#include <stdatomic.h>

bool prepare_fit_features(Preparation *preparation, const Training *training, Arena *arena,
                          Error *error)
{
    size_t count = training->problem->features.count;
    *preparation = (Preparation){.table = training->problem->table,
                                 .metric = training->method->metric,
                                 .features = ARENA_NEW(arena, Feature, count),
                                 .feature_count = count,
                                 .normalize = NORMALIZE_NONE,
                                 .keeps_missing = training_keeps_missing(training)};
    for (size_t i = 0; step_at(i); i++) {
        const Step *step = step_at(i);
        if (!step->fit_features || !step_in_use(step, training->method))
            continue;
        if (!step->fit_features(preparation, training, arena, error))
            return false;
    }
    return true;
}

typedef struct {
    const Transform *transform;
    Matrix rows;
    double *values;
    atomic_bool overflowed;
} TransformJob;

static void transform_block(void *context, size_t start, size_t end, size_t worker)
{
    (void)worker;
    TransformJob *job = context;
    Matrix block = job->rows;
    block.rows = end - start;
    if (block.picks)
        block.picks += start;
    else
        block.values += start * block.stride;
    double *out = job->values + start * job->transform->columns;
    job->transform->step->apply(job->transform, &block, out);
    for (size_t i = 0; i < block.rows * job->transform->columns; i++)
        if (!isfinite(out[i]))
            job->overflowed = true;
}

static bool apply_transform(const Transform *transform, Matrix *matrix, Progress *progress,
                            Arena *arena, Error *error)
{
    assert(matrix->categories == 0 || transform->step->takes_codes);
    size_t columns = transform->columns;
    TransformJob job = {.transform = transform, .rows = *matrix};
    job.values = arena_try(arena, matrix->rows, columns * sizeof(double), error);
    if (!job.values)
        return false;
    if (!blocks_run(matrix->rows, matrix->columns, transform_block, &job, progress, error))
        return false;
    if (job.overflowed)
        return FAIL(error, "`%s` gives a number that is too large or undefined",
                    transform->step->name);
    *matrix = (Matrix){.values = job.values,
                       .rows = matrix->rows,
                       .columns = columns,
                       .stride = columns,
                       .categories = matrix->categories};
    return true;
}

static bool fit_transform(const Step *step, Preparation *preparation, TrainingSet *set,
                          Arena *arena, Error *error)
{
    Transform transform = {.step = step, .columns = set->matrix.columns};
    if (step->fit && !step->fit(&transform, set, arena, error))
        return false;
    assert(transform.columns > 0);
    assert(transform.columns == set->matrix.columns || !step->keeps_columns);
    ARENA_PUSH(arena, preparation->transforms, preparation->transform_count, transform);
    set->metric = NULL; // it was fitted on the old columns
    return apply_transform(&transform, &set->matrix, set->training->progress, arena, error);
}

static bool resample(const Step *step, TrainingSet *set, Arena *arena, Error *error)
{
    if (!step->resample(set, arena, error))
        return false;
    if (set->rows.count == 0)
        return FAIL(error, "`%s` leaves no training rows", step->name);
    return true;
}

bool prepare_fit_rest(Preparation *preparation, TrainingSet *set, Arena *arena, Error *error)
{
    set->preparation = preparation;
    for (size_t i = 0; step_at(i); i++) {
        const Step *step = step_at(i);
        if (!step_in_use(step, set->training->method))
            continue;
        if (step->apply && !fit_transform(step, preparation, set, arena, error))
            return false;
        if (step->resample && !domain_check(preparation, &set->matrix, error))
            return false;
        if (step->resample && !resample(step, set, arena, error))
            return false;
    }
    return domain_check(preparation, &set->matrix, error);
}

bool prepare_fit_transforms(Preparation *preparation, TrainingSet *set, Arena *arena, Error *error)
{
    set->preparation = preparation;
    const Step *step;
    for (size_t i = 0; (step = step_at(i)); i++) {
        if (!step->apply || !step_in_use(step, set->training->method))
            continue;
        if (!fit_transform(step, preparation, set, arena, error))
            return false;
    }
    return true;
}

bool prepare_apply_rest(const Preparation *preparation, Matrix *matrix, Progress *progress,
                        Arena *arena, Error *error)
{
    for (size_t i = 0; i < preparation->transform_count; i++)
        if (!apply_transform(&preparation->transforms[i], matrix, progress, arena, error))
            return false;
    return domain_check(preparation, matrix, error);
}

bool prepare_apply(const Preparation *preparation, const Table *table, Rows rows, Matrix *matrix,
                   Progress *progress, Arena *arena, Error *error)
{
    if (!prepare_apply_features(preparation, table, rows, matrix, progress, arena, error))
        return false;
    return prepare_apply_rest(preparation, matrix, progress, arena, error);
}

const Step *preparation_mixing_step(const Preparation *preparation)
{
    for (size_t i = preparation->transform_count; i-- > 0;)
        if (!preparation->transforms[i].step->keeps_columns)
            return preparation->transforms[i].step;
    return NULL;
}
