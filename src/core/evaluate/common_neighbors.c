// How far two methods agree on who the neighbors are. Where rows tie, the first in the file count.
#include "knnlab/core/evaluate/comparison.h"

#include <sys/param.h>

enum { SAMPLE_ROWS = 200, SAMPLE_NEIGHBORS = 1000 };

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

static bool list_neighbors(const Experiment *experiment, const Split *split, const Method *method,
                           Rows sample, NeighborLists *lists, Arena *arena, Error *error)
{
    // Under leave-one-out one model of all rows serves, and each row skips itself.
    bool skip_selves = split->kind == SPLIT_LOO && !method_resampling_step(method);
    Split fitted = *split;
    fitted.kind = split->kind == SPLIT_LOO ? SPLIT_TRAIN : split->kind;
    Arena scratch = {0};
    Model model;
    bool ok = evaluation_model(experiment, &fitted, method, 0, &model, &scratch, error);
    if (ok) {
        size_t k = MIN(MIN(method->vote.k, SAMPLE_NEIGHBORS), model.rows.count - skip_selves);
        *lists = (NeighborLists){&model, k, ARENA_NEW(arena, uint32_t, sample.count * k)};
        ok = search_sample(&model, sample, skip_selves, lists, &scratch, error);
        lists->model = NULL;
    }
    arena_free(&scratch);
    return ok;
}

static double fraction_in_common(const NeighborLists *own, const NeighborLists *best,
                                 size_t queries)
{
    size_t common = 0;
    for (size_t query = 0; query < queries; query++)
        for (size_t i = 0; i < own->k; i++)
            for (size_t j = 0; j < best->k; j++)
                common += own->rows[query * own->k + i] == best->rows[query * best->k + j];
    return (double)common / (double)(queries * own->k);
}

bool comparison_common_neighbors(const Experiment *experiment, const Split *split,
                                 const Method *methods, size_t count, size_t best,
                                 double *fractions, Error *error)
{
    Rows fold = split->folds > 1 && split_tested(split, 0).count == 0 ? split->tested
                                                                      : split_tested(split, 0);
    uint32_t items[SAMPLE_ROWS];
    Rows sample = {items, MIN(fold.count, SAMPLE_ROWS)};
    for (size_t i = 0; i < sample.count; i++)
        items[i] = fold.items[i * fold.count / sample.count];

    for (size_t i = 0; i < count; i++)
        fractions[i] = NAN;
    if (methods[best].rival)
        return true;
    progress_plan(experiment->progress, "matching neighbors", count * sample.count);
    Arena arena = {0};
    NeighborLists best_lists;
    if (!list_neighbors(experiment, split, &methods[best], sample, &best_lists, &arena, error)) {
        arena_free(&arena);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (methods[i].rival || vote_by_radius(&methods[i].vote) ||
            vote_by_radius(&methods[best].vote))
            continue;
        NeighborLists lists = best_lists;
        if (i != best &&
            !list_neighbors(experiment, split, &methods[i], sample, &lists, &arena, error)) {
            arena_free(&arena);
            return false;
        }
        fractions[i] = fraction_in_common(&lists, &best_lists, sample.count);
    }
    arena_free(&arena);
    return true;
}
