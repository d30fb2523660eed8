// The models without neighbors that KNN is measured against. Each is one descriptor.
#ifndef KNNLAB_CORE_MODEL_RIVAL_H
#define KNNLAB_CORE_MODEL_RIVAL_H

#include "knnlab/core/model/model.h"

typedef struct {
    const double *row;        // prepared
    const uint32_t *left_out; // a row of the model that the answer must not rest on, or NULL
    double *scratch;          // room for one row
} RivalQuery;

struct Rival {
    const char *name;
    const char *share_meaning; // a sentence on what the share of a class is
    bool uses_metric;
    bool needs_classes;
    bool can_leave_out; // any row, for any query
    // Or NULL. Whether it can leave out this row when the row itself is the query. A rival that has
    // this must not depend on the units of the columns.
    bool (*can_take_out)(const Model *model, RivalQuery query);
    // Learns from the model's matrix and truth. NULL on failure.
    const void *(*fit)(const Model *model, Arena *arena, Error *error);
    // Writes each class's share for one prepared row; in regression, the one predicted number.
    bool (*answer)(const Model *model, RivalQuery query, double *answers, Error *error);
};

extern const Rival rival_centroid, rival_linear;

const Rival *rival_at(size_t index); // NULL past the last

// Fits the rival on the rows that the model has prepared, and makes it the one that predicts.
bool rival_fit(const Rival *rival, Model *model, Arena *arena, Error *error);
// As model_predict.
bool rival_predict(const Model *model, Batch *batch, Error *error);
// An error that says so, if there is a rival and therefore are no neighbors.
bool rival_check_absent(const Rival *rival, Error *error);

#endif
