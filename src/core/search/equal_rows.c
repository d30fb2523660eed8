// The threads share one hash table. A slot is taken by the first of some equal rows to arrive, and
// then passes to any earlier one, so the outcome does not depend on the threads.
#include "equal_rows.h"
#include "core/metric/loops.h"

#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"

#include <string.h>

enum { PART_CELLS = 1 << 15, ROWS_AT_ONCE = 32 };

typedef struct {
    Matrix matrix;
    const double *tags;
    Progress *progress;
    size_t part_rows;
    atomic_uint *slots; // 1 + a row, or 0
    size_t slot_count;
    uint32_t *slot_of; // by row
} EqualRowJob;

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// In two halves, so that a product need not wait for the one before it.
static uint32_t home_slot(const EqualRowJob *job, size_t row)
{
    const double *x = matrix_row(&job->matrix, row);
    size_t columns = job->matrix.columns;
    uint64_t even = columns % 2 ? bits_of(x[columns - 1]) : 0;
    uint64_t odd = job->tags ? bits_of(job->tags[row]) : 0;
    for (size_t i = 0; i + 1 < columns; i += 2) {
        even = random_hash(even, x[i]);
        odd = random_hash(odd, x[i + 1]);
    }
    return (uint32_t)((random_mix(random_mix(even) + odd) >> 32) * job->slot_count >> 32);
}

static bool are_equal(const EqualRowJob *job, size_t a, size_t b)
{
    const double *x = matrix_row(&job->matrix, a), *y = matrix_row(&job->matrix, b);
    uint64_t differences = job->tags ? bits_of(job->tags[a]) ^ bits_of(job->tags[b]) : 0;
    for (size_t i = 0; i < job->matrix.columns && !differences; i++)
        differences = bits_of(x[i]) ^ bits_of(y[i]);
    return !differences;
}

static uint32_t enter_row(const EqualRowJob *job, uint32_t row, uint32_t slot)
{
    for (;;) {
        unsigned holder = job->slots[slot];
        if (holder && !are_equal(job, holder - 1, row))
            slot = slot + 1 < job->slot_count ? slot + 1 : 0;
        else if ((holder && holder <= row) ||
                 atomic_compare_exchange_weak(&job->slots[slot], &holder, row + 1))
            return slot;
    }
}

static void enter_part(void *context, size_t part, size_t worker UNUSED)
{
    const EqualRowJob job = *(EqualRowJob *)context;
    size_t end = least((part + 1) * job.part_rows, job.matrix.rows);
    if (!progress_advance(job.progress, 0))
        return;
    for (size_t start = part * job.part_rows; start < end; start += ROWS_AT_ONCE) {
        size_t stop = least(start + ROWS_AT_ONCE, end);
        for (size_t row = start; row < stop; row++) {
            job.slot_of[row] = home_slot(&job, row);
            __builtin_prefetch(&job.slots[job.slot_of[row]]);
        }
        for (size_t row = start; row < stop; row++)
            job.slot_of[row] = enter_row(&job, (uint32_t)row, job.slot_of[row]);
    }
}

uint32_t *first_equal_rows(const Matrix *matrix, const double *tags, Progress *progress,
                           Arena *arena, Error *error)
{
    Arena scratch = {0};
    EqualRowJob job = {.matrix = *matrix,
                       .tags = tags,
                       .progress = progress,
                       .part_rows = divide_up(PART_CELLS, matrix->columns + 8),
                       .slot_count = least(3 * matrix->rows, UINT32_MAX),
                       .slot_of = ARENA_TRY(arena, uint32_t, matrix->rows, error)};
    if (job.slot_of)
        job.slots = ARENA_TRY(&scratch, atomic_uint, job.slot_count, error);
    if (!job.slots)
        return NULL;
    parallel_for(divide_up(matrix->rows, job.part_rows), enter_part, &job);
    bool done = progress_check(progress, error);
    uint32_t *firsts = job.slot_of;
    for (size_t row = 0; row < matrix->rows && done; row++)
        firsts[row] = job.slots[job.slot_of[row]] - 1;
    arena_free(&scratch);
    return done ? firsts : NULL;
}
