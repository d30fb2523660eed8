#include "packing.h"
#include "core/metric/loops.h"

#include "knnlab/base/parallel.h"

#include <string.h>

enum { PART_CELLS = 1 << 15 };

typedef struct {
    _Alignas(64) double *scratch;
    uint32_t *words;
    double slack, fine_slack;
} PackWorker;

typedef struct {
    const PackedRows *packed;
    const SearchState *state;
    PackWorker *workers;
    size_t part_rows;
} Packer;

static size_t common_divisor(size_t a, size_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

// Going round the rows in steps of the golden ratio spreads any run of slots evenly over them. A
// step that shares no factor with their number comes to each row once.
static size_t spreading_step(size_t rows)
{
    size_t step = (size_t)((double)rows * (sqrt(5) - 1) / 2);
    while (common_divisor(rows, step) > 1)
        step++;
    return step;
}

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

static const double *row_at(const Packer *packer, size_t slot)
{
    const Matrix *train = packer->state->search->train;
    return matrix_row(train, row_in_slot(slot, packer->packed->step, train->rows));
}

static void pack_part(void *context, size_t part, size_t worker)
{
    const Packer *packer = context;
    const PackedRows *packed = packer->packed;
    const Matrix *train = packer->state->search->train;
    PackWorker *own = &packer->workers[worker];
    size_t first = part * packer->part_rows, end = least(first + packer->part_rows, train->rows);
    if (!progress_advance(packer->state->search->progress, 0))
        return;
    for (size_t slot = first; slot < end && !search_cancelled(packer->state); slot++) {
        EmbeddedRow point = embedding_point(packed->quantizer->embedding, row_at(packer, slot),
                                            false, own->scratch);
        if (train->columns >= LONG_ROW)
            point.next = row_at(packer, slot + LONG_ROWS_AHEAD);
        else
            fetch(row_at(packer, slot + FETCH_AHEAD), train->columns * sizeof(double));
        own->slack = larger(own->slack, quantizer_encode(packed->quantizer, &point, own->words));
        place_row(packed->quantizer, own->words, slot, packed->panels);
        if (!packed->fine)
            continue;
        uint32_t *words = packed->fine_rows + slot * packed->fine->words;
        own->fine_slack = larger(own->fine_slack, quantizer_encode(packed->fine, &point, words));
    }
}

bool pack_rows(PackedRows *packed, const SearchState *state, Arena *arena, Error *error)
{
    Quantizer *quantizer = packed->quantizer, *fine = packed->fine;
    const Matrix *train = state->search->train;
    Packer packer = {packed, state, ARENA_TRY(arena, PackWorker, state->workers, error),
                     RUN_ROWS * divide_up(PART_CELLS / RUN_ROWS, train->columns + 8)};
    packed->step = spreading_step(train->rows);
    packed->panels =
        arena_try(arena, train->rows + RUN_ROWS, quantizer->words * sizeof(uint32_t), error);
    packed->fine_rows =
        arena_try(arena, train->rows, fine ? fine->words * sizeof(uint32_t) : 0, error);
    if (!packer.workers || !packed->panels || !packed->fine_rows)
        return false;
    for (PackWorker *own = packer.workers; own < packer.workers + state->workers; own++) {
        own->scratch = ARENA_TRY(arena, double, quantizer->embedding->numbers, error);
        own->words = ARENA_TRY(arena, uint32_t, quantizer->words + MAX_LANES, error);
        if (!own->scratch || !own->words)
            return false;
    }
    parallel_for(divide_up(train->rows, packer.part_rows), pack_part, &packer);
    for (const PackWorker *own = packer.workers; own < packer.workers + state->workers; own++) {
        quantizer->row_slack = larger(quantizer->row_slack, own->slack);
        if (fine)
            fine->row_slack = larger(fine->row_slack, own->fine_slack);
    }
    return true;
}
