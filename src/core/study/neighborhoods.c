#include "knnlab/core/study/neighborhoods.h"

#include "knnlab/base/parallel.h"
#include "knnlab/base/statistics.h"
#include "knnlab/core/study/row_sample.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

enum { FEWEST_CONTRASTED = 10, MOST_CONTRASTED = 1000 };

// Counts are whole numbers of such parts, so that the order of the threads cannot change them.
static const uint64_t WHOLE_PLACE = UINT64_C(1) << 36;

static bool search_among_others(const Model *model, Rows queries, size_t k, NeighborSink *sink,
                                void *context, Arena *arena, Error *error)
{
    if (!model_check_k(&(VoteRule){.k = k, .radius = RADIUS_OFF}, model->matrix.rows - 1, error))
        return false;
    uint32_t *picks = ARENA_TRY(arena, uint32_t, queries.count, error);
    if (!picks)
        return false;
    Matrix asked = model->matrix;
    for (size_t i = 0; i < queries.count; i++)
        picks[i] = asked.picks ? asked.picks[queries.items[i]] : queries.items[i];
    asked.picks = picks;
    asked.rows = queries.count;
    Search search = {.train = &model->matrix,
                     .queries = &asked,
                     .metric = model->metric,
                     .k = k,
                     .left_out = queries.items,
                     .sink = sink,
                     .context = context,
                     .progress = model->progress};
    const char *route;
    return search_run(&search, &route, error);
}

// The neighbors that are nearer than the k-th, and do not tie with it.
static size_t count_nearer(const Neighbor *neighbors, size_t k)
{
    size_t nearer = k - 1;
    while (nearer > 0 &&
           neighbors[nearer - 1].distance * (1 + TIE_TOLERANCE) >= neighbors[k - 1].distance)
        nearer--;
    return nearer;
}

static int by_number(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

typedef struct {
    Neighborhoods *found;
    uint32_t *scratch; // a place for every row, for each worker
    size_t rows;
    atomic_size_t tied;
} NeighborhoodJob;

static void keep_neighbors(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                           size_t count)
{
    NeighborhoodJob *job = context;
    size_t k = job->found->k, nearer = count_nearer(neighbors, k);
    uint32_t *rows = job->scratch + worker * job->rows;
    for (size_t i = 0; i < count; i++)
        rows[i] = neighbors[i].row;
    qsort(rows + nearer, count - nearer, sizeof *rows, by_number);
    qsort(rows, k, sizeof *rows, by_number);
    for (size_t i = 0; i < k; i++)
        job->found->rows[query * k + i] = rows[i];
    job->tied += count > k;
}

bool neighborhoods_find(const Model *model, Rows queries, size_t k, Neighborhoods *found,
                        Arena *arena, Error *error)
{
    size_t rows = model->matrix.rows;
    *found = (Neighborhoods){.k = k, .queries = queries.count};
    found->rows = arena_try(arena, queries.count, MIN(k, rows) * sizeof *found->rows, error);
    if (!found->rows)
        return false;
    Arena scratch = {0};
    NeighborhoodJob job = {.found = found, .rows = rows};
    job.scratch = ARENA_TRY(&scratch, uint32_t, parallel_workers() * rows, error);
    if (!job.scratch)
        return false;
    bool ok = search_among_others(model, queries, k, keep_neighbors, &job, &scratch, error);
    arena_free(&scratch);
    found->tied = job.tied;
    return ok;
}

double neighborhoods_agreement(const Neighborhoods *a, const Neighborhoods *b)
{
    assert(a->k == b->k && a->queries == b->queries);
    size_t shared = 0, k = a->k;
    for (size_t query = 0; query < a->queries; query++) {
        const uint32_t *x = a->rows + query * k, *y = b->rows + query * k;
        for (size_t i = 0, j = 0; i < k && j < k;) {
            uint32_t of_a = x[i], of_b = y[j];
            shared += of_a == of_b;
            i += of_a <= of_b;
            j += of_b <= of_a;
        }
    }
    return (double)shared / (double)(a->queries * k);
}

typedef struct {
    size_t k;
    _Atomic uint64_t *parts; // for each row
} HubJob;

static void count_neighbors(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                            size_t count)
{
    (void)worker, (void)query;
    const HubJob *job = context;
    size_t nearer = count_nearer(neighbors, job->k);
    uint64_t share =
        (uint64_t)ceil((double)WHOLE_PLACE * (double)(job->k - nearer) / (double)(count - nearer));
    for (size_t i = 0; i < count; i++)
        job->parts[neighbors[i].row] += i < nearer ? WHOLE_PLACE : share;
}

static double skewness(const double *values, size_t count)
{
    double mean = statistics_mean(values, count), squares = 0, cubes = 0;
    for (size_t i = 0; i < count; i++) {
        double gap = values[i] - mean;
        squares += gap * gap / (double)count;
        cubes += gap * gap * gap / (double)count;
    }
    return sqrt(squares) > TIE_TOLERANCE * mean ? cubes / pow(squares, 1.5) : NAN;
}

bool hubs_count(const Model *model, size_t k, Hubs *hubs, Arena *arena, Error *error)
{
    size_t rows = model->matrix.rows;
    Rows all;
    HubJob job = {.k = k, .parts = arena_try(arena, rows, sizeof *job.parts, error)};
    *hubs = (Hubs){.counts = ARENA_TRY(arena, double, rows, error)};
    if (!job.parts || !hubs->counts || !row_sample_draw(rows, rows, 0, &all, arena, error))
        return false;
    progress_plan(model->progress, "searching", rows);
    if (!search_among_others(model, all, k, count_neighbors, &job, arena, error))
        return false;
    for (size_t row = 0; row < rows; row++) {
        // Rounded, so that three thirds make 1.
        hubs->counts[row] = round((double)job.parts[row] / (double)WHOLE_PLACE * 1e8) / 1e8;
        hubs->never += job.parts[row] == 0;
        if (hubs->counts[row] > hubs->counts[hubs->largest])
            hubs->largest = row;
    }
    hubs->skewness = skewness(hubs->counts, rows);
    return true;
}

typedef struct {
    const Model *model;
    Rows sample;
    double *nearest, *farthest; // for each row of the sample
} ContrastJob;

static void measure_extremes(void *context, size_t place, size_t worker)
{
    (void)worker;
    const ContrastJob *job = context;
    const Model *model = job->model;
    size_t own = job->sample.items[place];
    double nearest = INFINITY, farthest = 0;
    for (size_t row = 0; row < model->matrix.rows; row++) {
        if (model->progress && model->progress->cancelled)
            return;
        if (row == own)
            continue;
        double distance = metric_distance(model->metric, matrix_row(&model->matrix, own),
                                          matrix_row(&model->matrix, row));
        nearest = MIN(nearest, distance);
        farthest = MAX(farthest, distance);
    }
    job->nearest[place] = nearest;
    job->farthest[place] = farthest;
    progress_advance(model->progress, 1);
}

bool contrast_measure(const Model *model, uint64_t seed, Contrast *contrast, Arena *arena,
                      Error *error)
{
    size_t rows = model->matrix.rows, affordable = row_sample_pair_budget(model->metric) / rows;
    assert(rows > 1);
    ContrastJob job = {.model = model};
    if (!row_sample_draw(rows, MIN(MOST_CONTRASTED, MAX(affordable, FEWEST_CONTRASTED)), seed,
                         &job.sample, arena, error))
        return false;
    size_t count = job.sample.count;
    job.nearest = ARENA_NEW(arena, double, count);
    job.farthest = ARENA_NEW(arena, double, count);
    progress_plan(model->progress, "measuring", count);
    parallel_for(count, measure_extremes, &job);
    *contrast = (Contrast){.rows = count};
    for (size_t place = 0; place < count; place++) {
        contrast->nearest += job.nearest[place] / (double)count;
        contrast->farthest += job.farthest[place] / (double)count;
    }
    return progress_check(model->progress, error);
}
