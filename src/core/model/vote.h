// From one query's neighbors to its prediction.
#ifndef KNNLAB_CORE_MODEL_VOTE_H
#define KNNLAB_CORE_MODEL_VOTE_H

#include "knnlab/core/model/model.h"
#include "weight_series.h"

#define NONE_LEFT_OUT UINT32_MAX

// Weighted votes: one total for each class; in regression, the weights and the weighted values.
typedef struct {
    double *classes;
    Sum weight, value;
    Sum *powers; // under a series, those behind each class's total, or behind these two
} Tally;

// One worker's count of the votes for a query. It remembers the last count, so a run of rising k
// costs little.
typedef struct {
    const Model *model;
    const Neighbor *neighbors;
    size_t neighbor_count;
    uint32_t left_out;

    VoteRule rule;
    size_t nearer, end; // neighbors before `nearer` have a whole vote; the rest up to `end` tie
    double tied_share;
    uint32_t last_tied_row; // under `ties first`, tied rows after this one do not vote
    size_t tied_counted;    // the place after the last tied row that was looked at
    WeightSeries series;
    Tally whole, tied;
    size_t excluded;   // a class that missed its threshold, or NO_CLASS
    double lead;       // of the winning class over the next
    uint32_t *present; // the classes that have had a vote, and a flag for each class
    size_t present_count;
    bool *is_present;
    uint64_t *standings; // of each class, in a count of heads; all 0 between counts
} Ballot;

Ballot *ballot_new(const Model *model, Arena *arena);
void ballot_open(Ballot *ballot, const Neighbor *neighbors, size_t count, uint32_t left_out);
// `shares` gets each class's fraction of the vote, unless it is NULL.
double ballot_count(Ballot *ballot, const VoteRule *rule, Decision *decision, double *shares);
// Counts under each of the batch's rules, given as `rules`, and files the answers at this place.
void ballot_answer(Ballot *ballot, const VoteRule *rules, const Batch *batch, size_t place);
// After a count: how the neighbor at `place` voted.
Voter ballot_voter(const Ballot *ballot, size_t place);

void vote_widen_search(const VoteRule *rule, Search *search);

#endif
