#include "packing.h"
#include "core/metric/loops.h"

#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"

#include <string.h>

enum { PART_CELLS = 1 << 15 };

typedef struct {
    _Alignas(64) double *scratch;
    uint32_t *words;
    double primary_slack, secondary_slack;
} PackWorker;

typedef struct {
    const PackedRows *packed;
    const SearchState *state;
    PackWorker *workers;
    size_t part_rows;
} Packer;

static void place_row(const Quantizer *quantizer, const uint32_t *words, size_t slot,
                      uint32_t *packed)
{
    size_t width = quantizer->kernels->panel_rows, lane = slot & (width - 1), word = 0;
    size_t paired = quantizer->format.formula == BYTE_GAPS ? quantizer->format.number_words : 0;
    uint32_t *panel = packed + (slot - lane) * quantizer->words;
    for (; word < paired; word += 2)
        memcpy(panel + (word + lane % 2) * width + lane / 2 * 2, words + word, 2 * sizeof *words);
    for (size_t end = quantizer->words; word < end; word++)
        panel[word * width + lane] = words[word];
}

static void pack_part(void *context, size_t part, size_t worker)
{
    const Packer *packer = context;
    const PackedRows *packed = packer->packed;
    const Matrix *train = packer->state->search->train;
    PackWorker *own = &packer->workers[worker];
    size_t end = least((part + 1) * packer->part_rows, train->rows);
    if (!progress_advance(packer->state->search->progress, 0))
        return;
    for (size_t slot = part * packer->part_rows; slot < end && !search_cancelled(packer->state);
         slot++) {
        if (slot + FETCH_AHEAD < end)
            fetch(matrix_row(train, packed->rows[slot + FETCH_AHEAD]),
                  train->columns * sizeof(double));
        const double *row = matrix_row(train, packed->rows[slot]);
        EmbeddedRow point = embedding_point(packed->primary->embedding, row, false, own->scratch);
        own->primary_slack =
            larger(own->primary_slack, quantizer_encode(packed->primary, point, own->words));
        place_row(packed->primary, own->words, slot, packed->words);
        if (!packed->secondary)
            continue;
        uint32_t *words = packed->secondary_rows + slot * packed->secondary->words;
        own->secondary_slack =
            larger(own->secondary_slack, quantizer_encode(packed->secondary, point, words));
    }
}

bool pack_rows(PackedRows *packed, const SearchState *state, Arena *arena, Error *error)
{
    Quantizer *primary = packed->primary, *secondary = packed->secondary;
    const Matrix *train = state->search->train;
    Packer packer = {packed, state, ARENA_TRY(arena, PackWorker, state->workers, error),
                     RUN_ROWS * divide_up(PART_CELLS / RUN_ROWS, train->columns + 8)};
    packed->rows = ARENA_TRY(arena, uint32_t, train->rows, error);
    packed->words =
        arena_try(arena, train->rows + RUN_ROWS, primary->words * sizeof(uint32_t), error);
    packed->secondary_rows =
        arena_try(arena, train->rows, secondary ? secondary->words * sizeof(uint32_t) : 0, error);
    if (!packer.workers || !packed->rows || !packed->words || !packed->secondary_rows)
        return false;
    for (PackWorker *own = packer.workers; own < packer.workers + state->workers; own++) {
        own->scratch = ARENA_TRY(arena, double, primary->embedding->numbers, error);
        own->words = ARENA_TRY(arena, uint32_t, primary->words + MAX_LANES, error);
        if (!own->scratch || !own->words)
            return false;
    }
    for (size_t slot = 0; slot < train->rows; slot++)
        packed->rows[slot] = (uint32_t)slot;
    Random random = random_start(0, 0);
    random_shuffle(&random, packed->rows, train->rows);
    parallel_for(divide_up(train->rows, packer.part_rows), pack_part, &packer);
    for (const PackWorker *own = packer.workers; own < packer.workers + state->workers; own++) {
        primary->row_slack = larger(primary->row_slack, own->primary_slack);
        if (secondary)
            secondary->row_slack = larger(secondary->row_slack, own->secondary_slack);
    }
    return true;
}
