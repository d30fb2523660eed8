// Leave-one-out without a fit for every row.
#ifndef KNNLAB_LEARN_LEAVE_ONE_OUT_H
#define KNNLAB_LEARN_LEAVE_ONE_OUT_H

#include "knnlab/model.h"

// Sorts the places of training->rows into groups, such that leaving out any one row of a group
// gives the same preparation. `starts` gets one more entry than the number of groups.
bool leave_one_out_groups(const Training *training, uint32_t *places, size_t *starts,
                          size_t *group_count, Error *error);

// Under z-scores every row is a group of its own, but one search can answer nearly all of them.
// It marks those that it did; for other methods that is none.
bool leave_one_out_zscore(const Training *training, Batch *answers, bool *answered, Arena *arena,
                          Error *error);

#endif
