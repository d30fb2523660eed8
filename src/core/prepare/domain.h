// The values that a metric is defined on.
#ifndef KNNLAB_CORE_PREPARE_DOMAIN_H
#define KNNLAB_CORE_PREPARE_DOMAIN_H

#include "knnlab/core/prepare/prepare.h"

#include <string.h>

// Under min-max scaling, only a value below the training minimum is negative. For a metric that
// needs values of at least 0, it counts as that minimum.
static inline bool preparation_raises_to_zero(const Preparation *preparation)
{
    return preparation->normalize == NORMALIZE_MINMAX &&
           preparation->metric->data == DATA_NONNEGATIVE;
}

// As in "Latitude" or "pickup_lat".
static inline bool name_is_latitude(const char *name)
{
    size_t length = strlen(name);
    return strcasestr(name, "latitude") || text_same(name, "lat") ||
           text_starts_with(name, "lat_") || (length > 4 && text_same(name + length - 4, "_lat"));
}

// Fails, naming the metric and the feature, if these fully prepared rows have another value.
bool domain_check(const Preparation *preparation, const Matrix *matrix, Error *error);

#endif
