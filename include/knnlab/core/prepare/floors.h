// Lower bounds on the distances between training rows. Leave-one-out finds each row's nearest rows
// once, and each of its fits can then pass over most pairs.
#ifndef KNNLAB_CORE_PREPARE_FLOORS_H
#define KNNLAB_CORE_PREPARE_FLOORS_H

#include "knnlab/core/prepare/prepare.h"

// Whether leaving out rows does no more to the distances than stretch columns and move fills.
bool training_only_stretches(const Training *training);

// A distance d under one fit of the features is at least (d - moved) * stretch under another.
typedef struct {
    double stretch, moved;
} Stretch;

// `after` has the features as fitted on fewer rows. The bound holds between those rows.
Stretch stretch_between(const Preparation *before, const Feature *after, const Metric *metric);

struct DistanceFloors {
    Rows rows;
    Preparation preparation; // fitted on all of them
    size_t width;
    Neighbor *nearest; // so many for each row, nearest first; as places in `rows`
    double rounding;   // no distance is off by more, apart from its last bits
};

// Leaves *floors NULL where there can be none, or where they would take too much memory.
bool floors_measure(const Training *training, const DistanceFloors **floors, Arena *arena,
                    Error *error);

#endif
