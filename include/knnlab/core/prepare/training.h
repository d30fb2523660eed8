// What a preparation or a model is fitted on.
#ifndef KNNLAB_CORE_PREPARE_TRAINING_H
#define KNNLAB_CORE_PREPARE_TRAINING_H

#include "knnlab/base/progress.h"
#include "knnlab/core/prepare/problem.h"

typedef struct DistanceFloors DistanceFloors;

typedef struct {
    const Problem *problem;
    const Method *method;
    Rows rows;                    // in file order
    bool with_test_file;          // `scale-on all` takes in the test file too
    const Table *queries;         // another table that will be prepared as well, or NULL
    uint64_t seed;                // for a step that draws at random
    const DistanceFloors *floors; // of these rows and more, or NULL
    Progress *progress;
} Training;

// Leaves out the rows that `missing drop` does not train on.
bool training_drop_incomplete(Training *training, Arena *arena, Error *error);

// Whether there are missing values, and they reach the metric as NaN in place of being filled in.
bool training_keeps_missing(const Training *training);

typedef enum { ORIGIN_TABLE, ORIGIN_COPY, ORIGIN_BLEND } OriginKind;

// How a training row came from its source, which is a row of the table.
typedef struct {
    OriginKind kind;
    uint32_t partner; // a blend lies on the line from its source to this row of the table,
    double fraction;  // so far along
} Origin;

// A number of a blend, from those of its two ends.
static inline double origin_between(Origin origin, double source, double partner)
{
    return source == partner ? source : source * (1 - origin.fraction) + partner * origin.fraction;
}

// Categories do not blend: they are those of the nearer end.
static inline bool origin_is_nearer_partner(Origin origin)
{
    return origin.fraction > 0.5;
}

typedef struct TrainingSet TrainingSet;
typedef struct Preparation Preparation;

// Predicts each row of the set from the others, by a plain vote of its k nearest.
typedef bool CrossPredictor(const TrainingSet *set, size_t k, double *predictions, Error *error);

// The training rows as the steps so far have left them.
struct TrainingSet {
    const Training *training;
    const Table *table; // the problem's, or a copy in which a step has changed training cells
    Matrix matrix;
    // These three have an entry for each row of the matrix.
    Rows rows;             // the table's row, or for a synthetic row the one it was made from
    const double *truth;   // as in Problem.truth; a step may point it at other labels
    const Origin *origins; // NULL if no row is synthetic
    const Preparation *preparation; // as far as it is fitted
    const Metric *metric;           // NULL until training_set_fit_metric
    CrossPredictor *cross_predict;  // lent by the model, for a step that needs a vote
};

// One row of the matrix for each of training->rows, with its own label.
bool training_set_start(TrainingSet *set, const Training *training, Matrix matrix, Arena *arena,
                        Error *error);
// Fits the method's metric, unless that was done on these columns. It then stays as it is when
// rows are dropped or added.
bool training_set_fit_metric(TrainingSet *set, Arena *arena, Error *error);
// Drops the rows that are not marked.
bool training_set_keep(TrainingSet *set, const bool *kept, Arena *arena, Error *error);
// Appends synthetic rows. Each has the label of its source, which is a row of the set.
bool training_set_add(TrainingSet *set, const Matrix *added, const uint32_t *sources,
                      const Origin *origins, Arena *arena, Error *error);

#endif
