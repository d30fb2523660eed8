// Hart's condensing (1968) keeps just enough rows for one neighbor to get every training row right.
// Wilson's editing (1972) drops each row that its three nearest neighbors outvote.
#include "reduce.h"

#include "picks.h"

#include <sys/param.h>

enum { EDIT_NEIGHBORS = 3, CONDENSE_BLOCK = 512 };

static bool edit(const Model *model, bool *kept, Arena *arena, Error *error)
{
    size_t count = model->rows.count;
    if (count == 1)
        return kept[0] = true;
    uint32_t *selves = ARENA_TRY(arena, uint32_t, count, error);
    double *predictions = ARENA_TRY(arena, double, count, error);
    if (!selves || !predictions)
        return false;
    for (uint32_t row = 0; row < count; row++)
        selves[row] = row;
    VoteRule rule = {.k = EDIT_NEIGHBORS, .radius = RADIUS_OFF};
    Batch batch = {model->matrix, selves, true, &rule, 1, .predictions = predictions};
    if (!model_predict(model, &batch, error))
        return false;
    for (size_t row = 0; row < count; row++)
        kept[row] = predictions[row] == model->truth[row];
    return true;
}

typedef struct {
    const Model *model;
    bool *kept;
    uint32_t *rows, *picks; // of the prototypes, in the order they were taken
    size_t count;
    Neighbor nearest[CONDENSE_BLOCK]; // prototype of each row in the block at hand
} Store;

static void store_take(Store *store, size_t row)
{
    store->kept[row] = true;
    store->rows[store->count] = (uint32_t)row;
    store->picks[store->count++] = matrix_pick(&store->model->matrix, row);
}

static void note_nearest(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                         size_t count)
{
    (void)worker, (void)count;
    ((Store *)context)->nearest[query] = neighbors[0];
}

// The fast search covers the prototypes from before the block; those it adds are checked by hand.
static bool condense_block(Store *store, size_t start, size_t end, Error *error)
{
    const Model *model = store->model;
    uint32_t picks[CONDENSE_BLOCK];
    for (size_t row = start; row < end; row++)
        picks[row - start] = matrix_pick(&model->matrix, row);
    Matrix prototypes = matrix_view(model->matrix, store->picks, store->count);
    Matrix block = matrix_view(model->matrix, picks, end - start);
    Search search = {&prototypes,          &block, model->metric,  1,
                     .sink = note_nearest, store,  model->progress};
    const char *path;
    if (!search_run(&search, &path, error))
        return false;
    for (size_t row = start; row < end; row++) {
        Neighbor nearest = store->nearest[row - start];
        for (size_t late = prototypes.rows; late < store->count && !store->kept[row]; late++) {
            double distance = metric_distance(model->metric, matrix_row(&model->matrix, row),
                                              matrix_row(&model->matrix, store->rows[late]));
            if (distance < nearest.distance)
                nearest = (Neighbor){distance, (uint32_t)late};
        }
        if (!store->kept[row] && model->truth[store->rows[nearest.row]] != model->truth[row])
            store_take(store, row);
    }
    return true;
}

static bool condense(const Model *model, bool *kept, Arena *arena, Error *error)
{
    size_t count = model->rows.count;
    Store store = {model, kept, ARENA_TRY(arena, uint32_t, count, error),
                   .picks = ARENA_TRY(arena, uint32_t, count, error)};
    if (!store.rows || !store.picks)
        return false;
    store_take(&store, 0);
    for (size_t before = 0; store.count > before;) {
        before = store.count;
        for (size_t start = 0; start < count; start += CONDENSE_BLOCK)
            if (!condense_block(&store, start, MIN(start + CONDENSE_BLOCK, count), error))
                return false;
    }
    return true;
}

bool reduce_choose(const Model *model, Reduce reduce, bool *kept, Error *error)
{
    if (model->problem->task == TASK_REGRESSION)
        return FAIL(error, "`reduce` needs classes, and this is regression");
    Arena arena = {0};
    bool ok = reduce == REDUCE_EDIT ? edit(model, kept, &arena, error)
                                    : condense(model, kept, &arena, error);
    arena_free(&arena);
    return ok;
}
