// Rows to look at, where measuring all pairs would take too long.
#ifndef KNNLAB_CORE_STUDY_ROW_SAMPLE_H
#define KNNLAB_CORE_STUDY_ROW_SAMPLE_H

#include "knnlab/core/model/model.h"

// About how many distances this metric measures in a second.
size_t row_sample_pair_budget(const Metric *metric);
// At most `most` of the numbers from 0 to rows - 1, rising; all of them if there are no more.
bool row_sample_draw(size_t rows, size_t most, uint64_t seed, Rows *sample, Arena *arena,
                     Error *error);

#endif
