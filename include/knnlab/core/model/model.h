// A k-nearest-neighbor model: the prepared training rows, and nothing more. A rival model
// also has what it learned from them.
#ifndef KNNLAB_CORE_MODEL_MODEL_H
#define KNNLAB_CORE_MODEL_MODEL_H

#include "knnlab/core/prepare/prepare.h"
#include "knnlab/core/search/search.h"

typedef struct {
    const Problem *problem;
    Progress *progress;
    Preparation preparation;
    Matrix matrix;
    const Metric *metric;
    // These four are as in TrainingSet: steps may have dropped, added or changed rows.
    const Table *table;
    Rows rows;
    const double *truth;
    const Origin *origins;
    const size_t *class_sizes;
    size_t even_size; // under `rebalance weights` each class votes like so many rows; else 0
    double mean;      // of the truth, in regression

    const Rival *rival; // or NULL
    const void *rival_state;
} Model;

static inline Origin model_origin(const Model *model, size_t row)
{
    return model->origins ? model->origins[row] : (Origin){.kind = ORIGIN_TABLE};
}

// Whether a step made this row of the matrix, as a copy or a blend.
static inline bool model_row_is_synthetic(const Model *model, size_t row)
{
    return model_origin(model, row).kind != ORIGIN_TABLE;
}

// The method as it is fitted: a metric that the model does not use must not sway the preparation.
Method model_method(const Method *asked);
bool model_fit(Model *model, const Training *training, Arena *arena, Error *error);
// The same, with features that the caller has fitted, perhaps on other rows.
bool model_fit_rest(Model *model, const Training *training, Preparation preparation, Arena *arena,
                    Error *error);
// Gives the model the method's metric, which must want its rows prepared as the model's own does.
// The metric must have no `fit`. `ready` is NULL, or the one that another model was given in this
// way, which serves again if the columns agree.
bool model_change_metric(Model *model, const Method *method, const Metric *ready, Arena *arena,
                         Error *error);
// Rows of any table with the model's columns, as the model sees them.
bool model_prepare(const Model *model, const Table *table, Rows rows, Matrix *queries, Arena *arena,
                   Error *error);
// An error that names the limit, if the rule asks for more neighbors than there are rows.
bool model_check_k(const VoteRule *rule, size_t training_rows, Error *error);
// An error if the problem lacks the class that the rule names, or that its threshold needs.
bool model_check_positive(const VoteRule *rule, const Problem *problem, Error *error);

typedef enum {
    DECIDED_BY_VOTE,
    DECIDED_BY_NEAREST, // these three settle a tied vote
    DECIDED_BY_SIZE,
    DECIDED_BY_LABEL,
    DECIDED_BY_BASELINE, // no row within the radius
} Decision;

// Who the nearest rows were, for a sample of the places in a batch.
typedef struct {
    Rows places;      // rising; each has a list
    size_t width;     // the most rows in a list
    uint32_t *counts; // of each list
    uint32_t *rows;   // of the table, nearest first, at [list * width + rank]
} NeighborSample;

// Queries to predict under one or more rules, which are all by k or all by radius.
typedef struct {
    Matrix queries;
    const uint32_t *left_out; // as in Search
    bool left_out_is_query;   // each query equals the row that it must not see
    const VoteRule *rules;
    size_t rule_count;
    const uint32_t *places; // where each query's answers go; NULL for in order

    // The answers for a query and a rule are at [place * rule_count + rule].
    double *predictions;    // as in Problem.truth
    uint8_t *decisions;     // or NULL
    double *shares;         // or NULL: there, one fraction of the vote for each class
    double *winning_shares; // or NULL: the fraction of the predicted class alone
    NeighborSample *sample; // or NULL
    const char *route;      // of the search
} Batch;

// Advances the planned progress by one for each query.
bool model_predict(const Model *model, Batch *batch, Error *error);

typedef struct {
    size_t row; // of the model's matrix
    double distance;
    double share;  // of a whole vote: below 1 where rows tie
    double weight; // as the textbook writes it, such as 1/d, times that of its class
} Voter;

// One prediction with the neighbors and votes behind it.
typedef struct {
    Voter *voters; // by distance, then row
    size_t voter_count;
    size_t nearer, tied; // rows inside the k-th distance, and at it
    double *shares;      // each class's fraction of the vote
    double prediction;
    Decision decision;
} Explanation;

// `query` is one prepared row. It fails for a rival, which has no neighbors.
bool model_explain(const Model *model, const VoteRule *rule, const Matrix *query,
                   Explanation *explanation, Arena *arena, Error *error);

#endif
