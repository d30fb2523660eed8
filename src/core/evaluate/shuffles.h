// Predicts test rows again and again from one model, each time with one feature shuffled among
// them.
#ifndef KNNLAB_CORE_EVALUATE_SHUFFLES_H
#define KNNLAB_CORE_EVALUATE_SHUFFLES_H

#include "knnlab/core/model/model.h"

typedef struct {
    size_t rounds; // as Experiment.shuffle_rounds
    size_t first;  // the number of the shuffle that a batch's first rule stands for
    // For each round and each of the places of the test rows, the row that lends its value.
    uint32_t *donors;
    size_t places;
} Shuffles;

// Fills in the donors.
bool shuffles_draw(Shuffles *shuffles, Rows tested, uint64_t seed, Arena *arena, Error *error);

typedef struct {
    const Shuffles *shuffles;
    const Model *model;
    Batch *batch; // its queries have been through prepare_apply_features alone
    Matrix *lent; // for each round, the queries' donors, prepared likewise
} ShuffledBatch;

bool shuffles_prepare(const Shuffles *shuffles, const Model *model, Batch *batch,
                      ShuffledBatch *shuffled, Arena *arena, Error *error);

// What a rule of the batch stands for.
static inline const Feature *shuffled_feature(const ShuffledBatch *shuffled, size_t rule)
{
    const Shuffles *shuffles = shuffled->shuffles;
    return &shuffled->model->preparation.features[(shuffles->first + rule) / shuffles->rounds];
}

static inline const double *shuffled_donor(const ShuffledBatch *shuffled, size_t rule, size_t query)
{
    const Shuffles *shuffles = shuffled->shuffles;
    return matrix_row(&shuffled->lent[(shuffles->first + rule) % shuffles->rounds], query);
}

// Both ways of answering advance the planned progress by one for each query and rule.

// A search for each shuffle, under any model.
typedef bool BatchSearch(const void *context, Batch *batch, Arena *arena, Error *error);
bool shuffles_search(const ShuffledBatch *shuffled, BatchSearch *search, const void *context,
                     Arena *arena, Error *error);

// One search for all shuffles, where that is possible and quicker.
bool shuffles_can_update(const ShuffledBatch *shuffled);
bool shuffles_update(const ShuffledBatch *shuffled, Arena *arena, Error *error);

#endif
