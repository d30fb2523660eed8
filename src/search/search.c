// The plain search: every distance, by its definition.
#include "nearest.h"

#include "knnlab/parallel.h"

typedef struct {
    const Search *search;
    Neighbor *room;
} Plain;

static void answer(void *context, size_t query, size_t worker)
{
    const Plain *plain = context;
    const Search *search = plain->search;
    size_t rows = search->train->rows, due = 2 * search->k + 16;
    Neighbor *room = plain->room + 2 * rows * worker;
    Nearest nearest = {room, room + rows, 0, search->k, nearest_first_reach(search)};
    const double *x = matrix_row(search->queries, query);
    for (uint32_t row = 0; row < rows; row++) {
        if (row % 1024 == 0 && !progress_advance(search->progress, 0))
            return;
        if (search->left_out && search->left_out[query] == row)
            continue;
        nearest_offer(&nearest, metric_distance(search->metric, x, matrix_row(search->train, row)),
                      row);
        if (nearest.count == due) {
            nearest_settle(&nearest);
            due = 2 * nearest.count + 16;
        }
    }
    nearest_settle(&nearest);
    search->sink(search->context, worker, query, nearest.items, nearest.count);
    progress_advance(search->progress, 1);
}

bool search_run(const Search *search, const char **path, Error *error)
{
    Arena arena = {0};
    size_t room = 2 * search->train->rows * parallel_workers();
    Plain plain = {search, ARENA_TRY(&arena, Neighbor, room, error)};
    if (plain.room)
        parallel_for(search->queries->rows, answer, &plain);
    arena_free(&arena);
    *path = "plain";
    return plain.room && progress_check(search->progress, error);
}
