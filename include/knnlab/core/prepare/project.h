// What the `project` step learned.
#ifndef KNNLAB_CORE_PREPARE_PROJECT_H
#define KNNLAB_CORE_PREPARE_PROJECT_H

#include "knnlab/core/prepare/linear_map.h"
#include "knnlab/core/prepare/prepare.h"

typedef struct {
    const char *prefix; // of the names of its components, as in pc1
    bool reads_labels;
    size_t plotted_rows; // a plot fits it on at most so many
} ProjectionType;

// NULL for PROJECT_NONE, and past the last.
const ProjectionType *projection_type(Project project);

typedef struct {
    const ProjectionType *type;
    LinearMap map;
    const double *shares; // each component's part of the variance; NULL if that has no meaning
} Projection;

// NULL if the step is not in use.
const Projection *preparation_projection(const Preparation *preparation);

// How much the map leans on each feature: the variance that the feature alone would give these rows
// after the map, as a part of the sum over all features. The preparation must have a projection,
// and `loadings` starts as zeros.
bool projection_loadings(const Preparation *preparation, const Table *table, Rows rows,
                         double *loadings, Progress *progress, Arena *arena, Error *error);

#endif
