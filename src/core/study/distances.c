#include "knnlab/core/study/distances.h"

#include "knnlab/base/random.h"

#include <assert.h>
#include <sys/param.h>

static void measure_pair(const Model *model, size_t a, size_t b, PairDistances *distances)
{
    double distance = metric_distance(model->metric, matrix_row(&model->matrix, a),
                                      matrix_row(&model->matrix, b));
    if (!isfinite(distance))
        return;
    bool differ = model->problem->task == TASK_CLASSIFICATION && model->truth[a] != model->truth[b];
    Distances *group = differ ? &distances->between : &distances->within;
    group->values[group->count++] = distance;
    group->mean += (distance - group->mean) / (double)group->count;
    distances->largest = MAX(distances->largest, distance);
}

static void measure_all(const Model *model, PairDistances *distances)
{
    for (size_t a = 1; a < model->matrix.rows; a++) {
        if (!progress_advance(model->progress, a))
            return;
        for (size_t b = 0; b < a; b++)
            measure_pair(model, a, b, distances);
    }
}

static void measure_sample(const Model *model, uint64_t seed, PairDistances *distances)
{
    size_t rows = model->matrix.rows;
    Random random = random_start(seed, 0);
    for (size_t i = 0; i < distances->pairs; i++) {
        if (!progress_advance(model->progress, 1))
            return;
        size_t a = random_below(&random, rows);
        size_t b = (a + 1 + random_below(&random, rows - 1)) % rows;
        measure_pair(model, a, b, distances);
    }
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
        measure_sample(model, seed, distances);
    else
        measure_all(model, distances);
    return progress_check(model->progress, error);
}

void distances_histogram(const Distances *distances, double width, double *shares, size_t bins)
{
    for (size_t i = 0; i < distances->count; i++) {
        size_t bin = (size_t)(distances->values[i] / width);
        assert(bin < bins);
        shares[bin] += 1 / (double)distances->count;
    }
}
