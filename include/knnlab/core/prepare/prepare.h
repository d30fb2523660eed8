// From table rows to the numbers that distance is measured on, through the steps that are in use.
#ifndef KNNLAB_CORE_PREPARE_PREPARE_H
#define KNNLAB_CORE_PREPARE_PREPARE_H

#include "knnlab/core/prepare/step.h"

struct Preparation {
    const Table *table;
    const MetricType *metric; // that the rows are for

    // What the steps with `fit_features` found.
    Feature *features; // in the problem's order
    size_t feature_count;
    size_t columns, categories; // of the features' matrix, as in Matrix
    Normalize normalize;        // the one in effect
    bool keeps_missing;         // see training_keeps_missing

    Transform *transforms; // the steps with `apply`, in order
    size_t transform_count;
};

// Fitting has two parts: the steps with `fit_features`, then the rest, each on the set as the
// steps before it have left it.
bool prepare_fit_features(Preparation *preparation, const Training *training, Arena *arena,
                          Error *error);
bool prepare_fit_rest(Preparation *preparation, TrainingSet *set, Arena *arena, Error *error);
// In place of the rest: only the steps with `apply`, so the training rows stay as they are.
bool prepare_fit_transforms(Preparation *preparation, TrainingSet *set, Arena *arena, Error *error);

// Rows of any table with the same columns. The matrix may point into the table and into `rows`.
bool prepare_apply(const Preparation *preparation, const Table *table, Rows rows, Matrix *matrix,
                   Progress *progress, Arena *arena, Error *error);
// The same in its two parts. Between them, Feature.column says where each feature is.
bool prepare_apply_features(const Preparation *preparation, const Table *table, Rows rows,
                            Matrix *matrix, Progress *progress, Arena *arena, Error *error);
bool prepare_apply_rest(const Preparation *preparation, Matrix *matrix, Progress *progress,
                        Arena *arena, Error *error);

// The last step after which a column no longer stands for one feature; NULL if there is none.
// Whoever shows a prepared row feature by feature must ask this first.
const Step *preparation_mixing_step(const Preparation *preparation);

#endif
