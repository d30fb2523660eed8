#include "bounds.h"

#include "core/search/screen/packing.h"
#include "knnlab/base/parallel.h"

#include <string.h>

static bool holds_in(const Search *search, Quantizer *quantizer, Arena *arena)
{
    Error error;
    PackedRows packed = {.quantizer = quantizer};
    if (!pack_rows(&packed, &(SearchState){.search = search, .workers = parallel_workers()}, arena,
                   &error))
        return false;
    size_t rows = search->train->rows;
    const double *query = matrix_row(search->queries, 0);
    double *scratch = ARENA_NEW(arena, double, quantizer->embedding->numbers);
    uint32_t *words = ARENA_NEW(arena, uint32_t, (quantizer->words + 1) * MAX_LANES);
    EmbeddedRow point = embedding_point(quantizer->embedding, query, true, scratch);
    double slack = quantizer_encode(quantizer, &point, words);

    Hits hits[MAX_LANES] = {{NO_LIMIT, 0, ARENA_NEW(arena, int32_t, rows + RUN_ROWS + MAX_LANES),
                             ARENA_NEW(arena, uint32_t, rows + RUN_ROWS + MAX_LANES)}};
    for (size_t unused = 1; unused < MAX_LANES; unused++) {
        hits[unused].limit = -1;
        memcpy(words + unused * quantizer->words, words, quantizer->words * sizeof *words);
    }
    quantizer->kernels->scan(&quantizer->format, packed.panels, 0, rows, words, hits);
    bool holds = hits->count >= rows;
    for (size_t slot = 0; holds && slot < rows; slot++) {
        const double *row = matrix_row(search->train, row_in_slot(slot, packed.step, rows));
        double distance = metric_distance(search->metric, query, row);
        holds = hits->scores[slot] <= quantizer_limit(quantizer, slack, distance);
    }
    return holds;
}

bool bounds_hold(const Search *search, const Kernels *kernels)
{
    if (search->metric->type->fast.formula == FAST_NONE)
        return true;
    Arena arena = {0};
    Error error;
    Embedding embedding;
    bool holds = embedding_fit(&embedding, search->metric, search->train, &arena, &error);
    for (KernelFormula formula = 0; holds && formula <= FLOAT_BRAYCURTIS; formula++) {
        Quantizer quantizer;
        double *origin = ARENA_NEW(&arena, double, embedding.numbers + MAX_LANES);
        if (formula != SHORT_ROWS &&
            quantizer_make(&quantizer, formula, &embedding, kernels, origin))
            holds = holds_in(search, &quantizer, &arena);
    }
    arena_free(&arena);
    return holds;
}
