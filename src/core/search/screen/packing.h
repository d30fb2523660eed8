// The training rows, encoded and laid out for the scan. They are shuffled, so that the first of
// them are a fair sample of all, however the file was sorted.
#ifndef KNNLAB_CORE_SEARCH_SCREEN_PACKING_H
#define KNNLAB_CORE_SEARCH_SCREEN_PACKING_H

#include "core/search/routes.h"

enum { RUN_ROWS = 32 }; // whole panels (see kernel_scan.h) in any instruction set

typedef struct {
    Quantizer *quantizer;
    Quantizer *fine;     // of SHORT_ROWS, or NULL
    uint32_t *rows;      // the training row in each slot
    uint32_t *panels;    // see kernel_scan.h
    uint32_t *fine_rows; // slot after slot
} PackedRows;

// Given the quantizers, fills in the rest, and sets their row slacks.
bool pack_rows(PackedRows *packed, const SearchState *state, Arena *arena, Error *error);

#endif
