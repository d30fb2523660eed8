// The training rows, encoded and laid out for the scan. They are taken in long steps, so that
// the first of them are a fair sample of all, however the file was sorted.
#ifndef KNNLAB_CORE_SEARCH_SCREEN_PACKING_H
#define KNNLAB_CORE_SEARCH_SCREEN_PACKING_H

#include "core/search/routes.h"

enum { RUN_ROWS = 32 }; // whole panels (see kernel_scan.h) in any instruction set

typedef struct {
    Quantizer *quantizer;
    Quantizer *fine;     // of SHORT_ROWS, or NULL
    size_t step;         // see row_in_slot
    uint32_t *panels;    // see kernel_scan.h
    uint32_t *fine_rows; // slot after slot
} PackedRows;

static inline uint32_t row_in_slot(size_t slot, size_t step, size_t rows)
{
    return (uint32_t)((uint64_t)slot * step % rows);
}

// Given the quantizers, fills in the rest, and sets their row slacks.
bool pack_rows(PackedRows *packed, const SearchState *state, Arena *arena, Error *error);

#endif
