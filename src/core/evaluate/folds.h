// Predicts every test row of one split, for methods that differ only in their vote.
#ifndef KNNLAB_CORE_EVALUATE_FOLDS_H
#define KNNLAB_CORE_EVALUATE_FOLDS_H

#include "knnlab/core/evaluate/evaluate.h"
#include "part_cache.h"

// `answers` brings the rules and the memory for every place in split->tested, and gets the route.
// `kept` takes the training rows of each fold's model. `cache` is that of this split, or NULL.
bool folds_predict(const Experiment *experiment, const Split *split, const Method *method,
                   Batch *answers, KeptRows *kept, PartCache *cache, Error *error);
// The same under `shuffle_rounds`. The rules stand for the methods from number `first` on.
bool folds_predict_shuffled(const Experiment *experiment, const Split *split, const Method *method,
                            size_t first, Batch *answers, KeptRows *kept, Error *error);

#endif
