// Seeded data meant to upset a fast search.
#ifndef KNNLAB_TESTS_AWKWARD_H
#define KNNLAB_TESTS_AWKWARD_H

#include "knnlab/base/random.h"

typedef struct {
    const char *name;
    double (*cell)(Random *random, size_t row, size_t column);
} Awkward;

extern const Awkward AWKWARD[];
extern const size_t AWKWARD_COUNT;

#endif
