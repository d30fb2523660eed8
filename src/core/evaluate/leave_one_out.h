// Leave-one-out without a fit for every row.
#ifndef KNNLAB_CORE_EVALUATE_LEAVE_ONE_OUT_H
#define KNNLAB_CORE_EVALUATE_LEAVE_ONE_OUT_H

#include "knnlab/core/evaluate/kept_rows.h"
#include "knnlab/core/model/model.h"

enum { LEAST_GROUP = 3 }; // a smaller one is not worth a fit that its rows might share

// Leaving out any one row of a group gives the same preparation.
typedef struct {
    uint32_t *places; // in the training rows, group after group
    size_t *starts;   // one more than there are groups
    size_t count;
} LeftOutGroups;

bool leave_one_out_groups(const Training *training, LeftOutGroups *groups, Arena *arena,
                          Error *error);

static inline Rows left_out_members(const LeftOutGroups *groups, size_t group)
{
    size_t start = groups->starts[group];
    return (Rows){groups->places + start, groups->starts[group + 1] - start};
}

// A model of all training rows, with the features as fitted without the one at this place.
bool leave_one_out_fit(const Training *training, size_t place, Model *model, Arena *arena,
                       Error *error);

// One feature as it is fitted without some row.
typedef struct {
    Feature feature;
    size_t place; // of that row
} Variant;

// The few fits that one feature has, and for each place in training->rows which is its own. A
// z-score has a fit for every value; rows that differ in that alone get the same variant.
const Variant *leave_one_out_variants(const Training *training, const Feature *feature,
                                      uint8_t *which, Arena *arena, Error *error);

// Where groups are many, one search can still answer nearly all rows. It marks those that it did.
bool leave_one_out_remeasure(const Training *training, Batch *answers, bool *answered, Arena *arena,
                             Error *error);
// Likewise one fit can answer nearly all rows, if the metric has `without_row`.
bool leave_one_out_downdate(const Training *training, Batch *answers, bool *answered, Arena *arena,
                            Error *error);
// Likewise if the rival has `can_take_out`.
bool leave_one_out_rival(const Training *training, Batch *answers, bool *answered, Arena *arena,
                         Error *error);
// Likewise under a step that drops rows: if it `ignores_dropped_rows`, one fit can answer those,
// and if it has `outvoting_rows`, nearly all.
bool leave_one_out_dropped(const Training *training, Batch *answers, bool *answered, KeptRows *kept,
                           Arena *arena, Error *error);

// A model of all training rows, with the features as fitted without any one of the members.
typedef struct {
    Model model;
    Rows members; // places in the training rows
    Batch *answers;
    bool *answered;
    KeptRows *kept;
    pthread_mutex_t *lock; // for what several threads write
} LeftOutFit;

// The model must not have dropped any rows yet.
bool leave_one_out_outvoted(const LeftOutFit *fit, size_t voters, Arena *arena, Error *error);

#endif
