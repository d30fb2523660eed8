#include "shuffles.h"

#include "knnlab/base/random.h"

#include <string.h>

bool shuffles_draw(Shuffles *shuffles, Rows tested, uint64_t seed, Arena *arena, Error *error)
{
    shuffles->places = tested.count;
    shuffles->donors = ARENA_TRY(arena, uint32_t, shuffles->rounds * tested.count, error);
    if (!shuffles->donors)
        return false;
    for (size_t round = 0; round < shuffles->rounds; round++) {
        uint32_t *donors = shuffles->donors + round * tested.count;
        memcpy(donors, tested.items, tested.count * sizeof *donors);
        Random random = random_start(seed, ~round);
        random_shuffle(&random, donors, tested.count);
    }
    return true;
}

bool shuffles_prepare(const Shuffles *shuffles, const Model *model, Batch *batch,
                      ShuffledBatch *shuffled, Arena *arena, Error *error)
{
    *shuffled = (ShuffledBatch){shuffles, model, batch, ARENA_NEW(arena, Matrix, shuffles->rounds)};
    size_t count = batch->queries.rows;
    for (size_t round = 0; round < shuffles->rounds; round++) {
        uint32_t *donors = ARENA_TRY(arena, uint32_t, count, error);
        if (!donors)
            return false;
        for (size_t query = 0; query < count; query++)
            donors[query] = shuffles->donors[round * shuffles->places + batch->places[query]];
        if (!prepare_apply_features(&model->preparation, model->problem->table,
                                    (Rows){donors, count}, &shuffled->lent[round], model->progress,
                                    arena, error))
            return false;
    }
    return true;
}

// `values` holds a copy of the queries. The rule's feature gets its lent values, or its own back.
static void set_feature(const ShuffledBatch *shuffled, size_t rule, bool is_lent, double *values)
{
    const Matrix *own = &shuffled->batch->queries;
    const Feature *feature = shuffled_feature(shuffled, rule);
    for (size_t query = 0; query < own->rows; query++) {
        const double *from =
            is_lent ? shuffled_donor(shuffled, rule, query) : matrix_row(own, query);
        memcpy(values + query * own->columns + feature->column, from + feature->column,
               feature->width * sizeof *values);
    }
}

bool shuffles_search(const ShuffledBatch *shuffled, BatchSearch *search, const void *context,
                     Arena *arena, Error *error)
{
    const Model *model = shuffled->model;
    Batch *all = shuffled->batch;
    Matrix copy = all->queries;
    double *values = arena_try(arena, copy.rows, copy.columns * sizeof *values, error);
    uint32_t *places = ARENA_TRY(arena, uint32_t, copy.rows, error);
    if (!values || !places)
        return false;
    for (size_t query = 0; query < copy.rows; query++)
        memcpy(values + query * copy.columns, matrix_row(&all->queries, query),
               copy.columns * sizeof *values);
    copy.values = values;
    copy.stride = copy.columns;
    copy.picks = NULL;

    for (size_t rule = 0; rule < all->rule_count; rule++) {
        Batch one = *all;
        one.queries = copy;
        one.rule_count = 1;
        one.places = places;
        for (size_t query = 0; query < copy.rows; query++)
            places[query] = (uint32_t)(all->places[query] * all->rule_count + rule);
        set_feature(shuffled, rule, true, values);
        Arena scratch = {0};
        bool ok = prepare_apply_rest(&model->preparation, &one.queries, model->progress, &scratch,
                                     error) &&
                  search(context, &one, &scratch, error);
        arena_free(&scratch);
        if (!ok)
            return false;
        set_feature(shuffled, rule, false, values);
        all->route = one.route;
    }
    return true;
}
