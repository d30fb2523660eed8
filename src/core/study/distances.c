#include "knnlab/core/study/distances.h"

#include "knnlab/base/random.h"

#include <assert.h>
#include <sys/param.h>

static bool measure_pair(const Model *model, size_t a, size_t b, PairDistances *distances,
                         Error *error)
{
    double distance;
    if (!metric_checked_distance(model->metric, matrix_row(&model->matrix, a),
                                 matrix_row(&model->matrix, b), &distance, error))
        return false;
    if (isinf(distance))
        return true;
    bool differ = model->problem->task == TASK_CLASSIFICATION && model->truth[a] != model->truth[b];
    Distances *group = differ ? &distances->between : &distances->within;
    group->values[group->count++] = distance;
    group->mean += (distance - group->mean) / (double)group->count;
    distances->largest = MAX(distances->largest, distance);
    return true;
}

static bool measure_all(const Model *model, PairDistances *distances, Error *error)
{
    for (size_t a = 1; a < model->matrix.rows && progress_advance(model->progress, a); a++)
        for (size_t b = 0; b < a; b++)
            if (!measure_pair(model, a, b, distances, error))
                return false;
    return progress_check(model->progress, error);
}

static bool measure_sample(const Model *model, uint64_t seed, PairDistances *distances,
                           Error *error)
{
    size_t rows = model->matrix.rows;
    Random random = random_start(seed, 0);
    for (size_t i = 0; i < distances->pairs && progress_advance(model->progress, 1); i++) {
        size_t a = random_below(&random, rows);
        size_t b = (a + 1 + random_below(&random, rows - 1)) % rows;
        if (!measure_pair(model, a, b, distances, error))
            return false;
    }
    return progress_check(model->progress, error);
}

bool distances_measure(const Model *model, uint64_t seed, PairDistances *distances, Arena *arena,
                       Error *error)
{
    size_t rows = model->matrix.rows;
    if (rows < 2)
        return FAIL(error, "distances need at least two rows");
    size_t all_pairs = rows * (rows - 1) / 2, pairs = MIN(all_pairs, DISTANCES_MOST_PAIRS);
    *distances = (PairDistances){.within.values = ARENA_NEW(arena, double, pairs),
                                 .between.values = ARENA_NEW(arena, double, pairs),
                                 .pairs = pairs,
                                 .sampled = pairs < all_pairs};
    progress_plan(model->progress, "measuring", pairs);
    if (distances->sampled)
        return measure_sample(model, seed, distances, error);
    return measure_all(model, distances, error);
}

void distances_histogram(const Distances *distances, double width, double *shares, size_t bins)
{
    for (size_t i = 0; i < distances->count; i++) {
        size_t bin = (size_t)(distances->values[i] / width);
        assert(bin < bins);
        shares[bin] += 1 / (double)distances->count;
    }
}
