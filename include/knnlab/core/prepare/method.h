// Everything that decides a prediction, once the training rows are given.
#ifndef KNNLAB_CORE_PREPARE_METHOD_H
#define KNNLAB_CORE_PREPARE_METHOD_H

#include "knnlab/core/metric/metric.h"
#include "knnlab/core/setting/setting.h"

typedef enum {
    NORMALIZE_MINMAX,
    NORMALIZE_ZSCORE,
    NORMALIZE_DECIMAL,
    NORMALIZE_ROBUST,
    NORMALIZE_NONE,
    NORMALIZE_ROWS, // scales no column: it is a step of its own
} Normalize;

typedef enum {
    WEIGHTS_UNIFORM,
    WEIGHTS_DISTANCE,
    WEIGHTS_SQUARED,
    WEIGHTS_TRIANGULAR,
    WEIGHTS_GAUSSIAN,
    WEIGHTS_RANK,
} Weights;

typedef enum { SCALE_ON_TRAIN, SCALE_ON_ALL } ScaleOn;
typedef enum { ENCODE_OVERLAP, ENCODE_ONEHOT, ENCODE_ORDINAL } Encode;
typedef enum { MISSING_IMPUTE, MISSING_DROP } Missing;
typedef enum { PROJECT_NONE, PROJECT_PCA, PROJECT_NCA } Project;
typedef enum { REDUCE_NONE, REDUCE_CONDENSE, REDUCE_EDIT } Reduce;
typedef enum {
    REBALANCE_NONE,
    REBALANCE_WEIGHTS,
    REBALANCE_UNDER,
    REBALANCE_OVER,
    REBALANCE_SMOTE,
} Rebalance;

typedef enum { TIES_SHARE, TIES_FIRST, TIES_ALL } Ties;
typedef enum { TIEBREAK_NEAREST, TIEBREAK_LABEL } Tiebreak;

#define RADIUS_OFF (-1.0)

// How neighbors become a prediction. One search serves any number of these.
typedef struct {
    size_t k;
    double radius;
    Weights weights;
    Ties ties;
    Tiebreak tiebreak;
    Threshold threshold;  // the share of the vote at which the positive class wins
    const char *positive; // its label, or NULL for the rarer of two classes
} VoteRule;

static inline bool vote_by_radius(const VoteRule *rule)
{
    return rule->radius >= 0;
}

typedef struct Rival Rival; // see core/model/rival.h

typedef struct Method {
    const Rival *rival; // the model that predicts in place of KNN, or NULL
    const MetricType *metric;
    Normalize normalize;
    ScaleOn scale_on;
    Encode encode;
    Missing missing;
    double label_noise, feature_noise; // percentages
    FeatureWeights weigh;
    Project project;
    size_t components; // 0 for all
    Rebalance rebalance;
    Reduce reduce;
    VoteRule vote;
    Parameters parameters; // of the metric and the steps
} Method;

#endif
