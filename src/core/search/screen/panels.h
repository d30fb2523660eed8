// The training rows, encoded and laid out for the scan. They are shuffled, so that the first of
// them are a fair sample of all, however the file was sorted.
#ifndef KNNLAB_CORE_SEARCH_SCREEN_PANELS_H
#define KNNLAB_CORE_SEARCH_SCREEN_PANELS_H

#include "core/search/job.h"

enum { RUN_ROWS = 32 }; // whole panels in any instruction set

typedef struct {
    Sieve *front;          // the sieve of the panels
    Sieve *behind;         // the sieve of `behind_rows`, or NULL
    uint32_t *rows;        // the training row in each slot
    uint32_t *words;       // panel after panel; see kernel_scan.h
    uint32_t *behind_rows; // slot after slot
} Panels;

// Given the sieves, fills in the rest, and sets their row slacks.
bool panels_pack(Panels *panels, const Job *job, Arena *arena, Error *error);

#endif
