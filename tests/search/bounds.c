#include "bounds.h"

#include "core/search/screen/panels.h"
#include "knnlab/base/parallel.h"

#include <string.h>

static bool holds_in(const Search *search, Sieve *sieve, Arena *arena)
{
    Error error;
    Panels panels = {.front = sieve};
    if (!panels_pack(&panels, &(Job){.search = search, .workers = parallel_workers()}, arena,
                     &error))
        return false;
    size_t rows = search->train->rows;
    const double *query = matrix_row(search->queries, 0);
    double *room = ARENA_NEW(arena, double, sieve->space->numbers);
    uint32_t *words = ARENA_NEW(arena, uint32_t, (sieve->words + 1) * MAX_LANES);
    double slack = sieve_encode(sieve, space_point(sieve->space, query, true, room), words);
    memset(words + sieve->words, 0, MAX_LANES * sizeof *words);

    Hits hits[MAX_LANES] = {{NO_LIMIT, 0, ARENA_NEW(arena, int32_t, rows + RUN_ROWS),
                             ARENA_NEW(arena, uint32_t, rows + RUN_ROWS)}};
    for (size_t unused = 1; unused < MAX_LANES; unused++)
        hits[unused].limit = -1;
    sieve->kernels->scan(&sieve->recipe, panels.words, 0, rows, words, hits);
    bool holds = hits->count >= rows;
    for (size_t slot = 0; holds && slot < rows; slot++) {
        const double *row = matrix_row(search->train, panels.rows[slot]);
        double distance = metric_distance(search->metric, query, row);
        holds = hits->scores[slot] <= sieve_limit(sieve, slack, distance);
    }
    return holds;
}

bool bounds_hold(const Search *search, const Kernels *kernels)
{
    Arena arena = {0};
    Error error;
    Space space;
    bool holds = space_fit(&space, search->metric, search->train, &arena, &error);
    for (Formula formula = 0; holds && formula <= FLOAT_BRAYCURTIS; formula++) {
        Sieve sieve;
        double *origin = ARENA_NEW(&arena, double, space.numbers + MAX_LANES);
        if (formula != SHORT_ROWS && sieve_make(&sieve, formula, &space, kernels, origin))
            holds = holds_in(search, &sieve, &arena);
    }
    arena_free(&arena);
    return holds;
}
