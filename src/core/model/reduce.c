// Hart's condensing (1968) keeps just enough rows for one neighbor to get every training row right.
// Wilson's editing (1972) drops each row that its three nearest neighbors outvote.
#include "reduce.h"

#include "core/prepare/picks.h"

#include <sys/param.h>

enum { EDIT_NEIGHBORS = 3, CONDENSE_BLOCK = 1024 };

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
    Batch batch = {.queries = model->matrix,
                   .left_out = selves,
                   .left_out_is_query = true,
                   .rules = &rule,
                   .rule_count = 1,
                   .predictions = predictions};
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
    Neighbor
        *nearest; // for each row: the nearest of the prototypes that it has been measured against
    size_t start, known; // the block at hand, and the prototypes that its rows have already met
} Store;

static void store_take(Store *store, size_t row)
{
    store->kept[row] = true;
    store->rows[store->count] = (uint32_t)row;
    store->picks[store->count++] = matrix_pick(&store->model->matrix, row);
}

static void meet(const Store *store, size_t row, size_t prototype, double distance)
{
    if (distance < store->nearest[row].distance)
        store->nearest[row] = (Neighbor){distance, store->rows[prototype]};
}

static void meet_found(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                       size_t count)
{
    (void)worker, (void)count;
    const Store *store = context;
    meet(store, store->start + query, store->known + neighbors->row, neighbors->distance);
}

// The fast search covers the prototypes from before the block; those it adds are checked by hand.
static bool condense_block(Store *store, size_t end, Error *error)
{
    const Model *model = store->model;
    size_t searched = store->count;
    uint32_t picks[CONDENSE_BLOCK];
    for (size_t row = store->start; row < end; row++)
        picks[row - store->start] = matrix_pick(&model->matrix, row);
    Matrix prototypes =
        matrix_view(model->matrix, store->picks + store->known, searched - store->known);
    Matrix block = matrix_view(model->matrix, picks, end - store->start);
    Search search = {.train = &prototypes,
                     .queries = &block,
                     .metric = model->metric,
                     .k = 1,
                     .sink = meet_found,
                     .context = store,
                     .progress = model->progress};
    const char *path;
    if (!search_run(&search, &path, error))
        return false;
    for (size_t row = store->start; row < end && progress_advance(model->progress, 0); row++) {
        for (size_t late = searched; late < store->count && !store->kept[row]; late++)
            meet(store, row, late,
                 metric_distance(model->metric, matrix_row(&model->matrix, row),
                                 matrix_row(&model->matrix, store->rows[late])));
        if (!store->kept[row] && model->truth[store->nearest[row].row] != model->truth[row])
            store_take(store, row);
    }
    return progress_check(model->progress, error);
}

static bool condense(const Model *model, bool *kept, Arena *arena, Error *error)
{
    size_t count = model->rows.count, blocks = howmany(count, CONDENSE_BLOCK);
    Store store = {.model = model,
                   .kept = kept,
                   .rows = ARENA_TRY(arena, uint32_t, count, error),
                   .picks = ARENA_TRY(arena, uint32_t, count, error),
                   .nearest = ARENA_TRY(arena, Neighbor, count, error)};
    size_t *known = ARENA_NEW(arena, size_t, blocks);
    if (!store.rows || !store.picks || !store.nearest)
        return false;
    for (size_t row = 0; row < count; row++)
        store.nearest[row].distance = INFINITY;
    store_take(&store, 0);
    // Round and round, until a block has nothing new to meet.
    for (size_t block = 0; known[block] < store.count; block = block + 1 < blocks ? block + 1 : 0) {
        store.start = block * CONDENSE_BLOCK;
        store.known = known[block];
        known[block] = store.count;
        if (!condense_block(&store, MIN(store.start + CONDENSE_BLOCK, count), error))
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
