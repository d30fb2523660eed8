// The kinds of data that the simulation draws, and the splits that it tries on each.
#ifndef KNNLAB_TESTS_CALIBRATE_SOURCES_H
#define KNNLAB_TESTS_CALIBRATE_SOURCES_H

#include "knnlab/core/study/experiment.h"

typedef struct {
    const char *name, *generator;
    size_t rows, dims;
    double noise;
    double rarity;        // the fraction of the second class's rows that are passed over
    size_t largest_group; // if not 0, rows come in groups of up to so many near copies
} Source;

// One table of a source, and many more rows on which the truth is measured.
typedef struct {
    const Table *table;
    Problem problem;
    Rows new_rows;
    const uint32_t *groups; // or NULL
    size_t seed;
    Arena arena;
} Draw;

// Ends the program if a call into the core has failed.
void require(bool ok, const Error *error);

Draw draw_start(const Source *source, size_t new_rows, size_t seed);
void draw_free(Draw *draw);
// The defaults, changed by words such as "split cv repeats 3".
Settings draw_settings(Draw *draw, const char *words);

#endif
