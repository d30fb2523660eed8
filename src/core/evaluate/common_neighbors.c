// How far two methods agree on who the neighbors are. Where rows tie, the first in the file count.
#include "knnlab/core/evaluate/comparison.h"

#include "knnlab/base/parallel.h"

#include <sys/param.h>

enum { SAMPLE_ROWS = 200, SAMPLE_NEIGHBORS = 1000, SMALL_MODEL_CELLS = 1 << 16 };

// Test rows that one model answers.
typedef struct {
    Rows rows;
    size_t place; // of the first, among the tested
} SamplePart;

// For each sampled test row, the table rows of its k nearest.
typedef struct {
    const Model *model;
    size_t k;
    uint32_t *rows;
} NeighborLists;

static void keep_nearest(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                         size_t count)
{
    (void)worker, (void)count;
    const NeighborLists *lists = context;
    for (size_t i = 0; i < lists->k; i++) {
        uint32_t row = neighbors[i].row;
        // A synthetic row gets a number that no row of the table has.
        lists->rows[query * lists->k + i] = model_row_is_synthetic(lists->model, row)
                                                ? UINT32_MAX - row
                                                : lists->model->rows.items[row];
    }
}

static bool search_sample(const Model *model, Rows sample, bool skip_selves, NeighborLists *lists,
                          Arena *scratch, Error *error)
{
    Matrix queries;
    if (!model_prepare(model, model->problem->table, sample, &queries, scratch, error))
        return false;
    uint32_t selves[SAMPLE_ROWS];
    if (skip_selves)
        for (size_t i = 0; i < sample.count; i++)
            selves[i] = (uint32_t)rows_find(model->rows, sample.items[i]);
    Search search = {.train = &model->matrix,
                     .queries = &queries,
                     .metric = model->metric,
                     .k = lists->k,
                     .left_out = skip_selves ? selves : NULL,
                     .sink = keep_nearest,
                     .context = lists,
                     .progress = model->progress};
    const char *route;
    return search_run(&search, &route, error);
}

// Under leave-one-out one model of all rows serves, and each row skips itself.
static bool has_one_model(const Split *split)
{
    return split->kind == SPLIT_LOO && !split->groups;
}

static bool list_neighbors(const Experiment *experiment, const Split *split, const Method *method,
                           SamplePart part, NeighborLists *lists, Arena *arena, Error *error)
{
    Rows sample = part.rows;
    bool skip_selves = has_one_model(split) && !method_resampling_step(method);
    Split fitted = *split;
    fitted.kind = has_one_model(split) ? SPLIT_TRAIN : split->kind;
    Arena scratch = {0};
    Model model;
    bool ok = evaluation_model(experiment, &fitted, method, part.place, &model, &scratch, error);
    if (ok) {
        size_t k = MIN(MIN(method->vote.k, SAMPLE_NEIGHBORS), model.rows.count - skip_selves);
        *lists = (NeighborLists){&model, k, ARENA_NEW(arena, uint32_t, sample.count * k)};
        ok = search_sample(&model, sample, skip_selves, lists, &scratch, error);
        lists->model = NULL;
    }
    arena_free(&scratch);
    return ok;
}

// The sum over the queries of the fraction in common.
static double sum_in_common(const NeighborLists *own, const NeighborLists *best, size_t queries)
{
    size_t common = 0;
    for (size_t query = 0; query < queries; query++)
        for (size_t i = 0; i < own->k; i++)
            for (size_t j = 0; j < best->k; j++)
                common += own->rows[query * own->k + i] == best->rows[query * best->k + j];
    return (double)common / (double)own->k;
}

typedef struct {
    const Experiment *experiment;
    const Split *split;
    const Method *methods;
    size_t count, best;
    double *sums;
} Matching;

typedef struct {
    const Matching *job;
    SamplePart part;
    NeighborLists of_best;
    Error *error;
    atomic_bool failed;
} PartMatching;

static void match_method(void *context, size_t method, size_t worker)
{
    (void)worker;
    PartMatching *matching = context;
    const Matching *job = matching->job;
    if (isnan(job->sums[method]) || matching->failed)
        return;
    Arena arena = {0};
    Error error;
    NeighborLists own = matching->of_best;
    if (method == job->best || list_neighbors(job->experiment, job->split, &job->methods[method],
                                              matching->part, &own, &arena, &error))
        job->sums[method] += sum_in_common(&own, &matching->of_best, matching->part.rows.count);
    else if (!atomic_exchange(&matching->failed, true))
        *matching->error = error;
    arena_free(&arena);
}

// Many small models are spread over the cores; a large one uses them all itself.
static bool match_part(const Matching *job, SamplePart part, Arena *arena, Error *error)
{
    PartMatching matching = {.job = job, .part = part, .error = error};
    if (!list_neighbors(job->experiment, job->split, &job->methods[job->best], part,
                        &matching.of_best, arena, error))
        return false;
    size_t cells = job->split->pool.count * job->experiment->problem->features.count;
    if (cells <= SMALL_MODEL_CELLS && job->count > 2 * parallel_workers())
        parallel_for(job->count, match_method, &matching);
    else
        for (size_t method = 0; method < job->count; method++)
            match_method(&matching, method, 0);
    return !matching.failed;
}

static bool has_k_neighbors(const Method *method)
{
    return !method->rival && !vote_by_radius(&method->vote);
}

static bool share_model(const Split *split, size_t place, size_t later)
{
    if (split->kind == SPLIT_LOO && split->groups)
        return split_group_of(split, split->tested.items[place]) ==
               split_group_of(split, split->tested.items[later]);
    size_t fold = 0;
    while (split->fold_starts[fold + 1] <= place)
        fold++;
    return later < split->fold_starts[fold + 1];
}

bool comparison_common_neighbors(const Experiment *experiment, const Split *split,
                                 const Method *methods, size_t count, size_t best,
                                 double *fractions, Error *error)
{
    size_t sampled = MIN(split->tested.count, SAMPLE_ROWS), places[SAMPLE_ROWS];
    uint32_t rows[SAMPLE_ROWS];
    for (size_t i = 0; i < sampled; i++) {
        places[i] = i * split->tested.count / sampled;
        rows[i] = split->tested.items[places[i]];
    }
    for (size_t i = 0; i < count; i++)
        fractions[i] = has_k_neighbors(&methods[i]) && has_k_neighbors(&methods[best]) ? 0 : NAN;
    if (isnan(fractions[best]))
        return true;
    progress_plan(experiment->progress, "matching neighbors", count * sampled);
    Matching job = {experiment, split, methods, count, best, fractions};
    for (size_t start = 0, end = 0; start < sampled; start = end) {
        while (end < sampled && share_model(split, places[start], places[end]))
            end++;
        Arena arena = {0};
        bool ok = match_part(&job, (SamplePart){{rows + start, end - start}, places[start]}, &arena,
                             error);
        arena_free(&arena);
        if (!ok)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        fractions[i] /= (double)sampled;
    return true;
}
