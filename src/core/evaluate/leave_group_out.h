// Leave-one-group-out without a fit for every group.
#ifndef KNNLAB_CORE_EVALUATE_LEAVE_GROUP_OUT_H
#define KNNLAB_CORE_EVALUATE_LEAVE_GROUP_OUT_H

#include "knnlab/core/model/model.h"

// `groups` is as in Split. Sets `changes_fit` for each group whose absence may give another model
// than that of all the training rows.
bool leave_group_out_find_changes(const Training *training, const uint32_t *groups,
                                  bool *changes_fit, Arena *arena, Error *error);

// As model_predict, but no query sees the rows of its group. `queries` are the table's rows, and no
// group of theirs has more than `largest` rows. The model's class sizes and mean still count them.
bool leave_group_out_predict(const Model *model, Batch *batch, Rows queries, const uint32_t *groups,
                             size_t largest, Arena *arena, Error *error);

#endif
