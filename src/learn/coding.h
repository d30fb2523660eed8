// What a method does to a column, which depends on its metric as well as its settings.
#ifndef KNNLAB_LEARN_CODING_H
#define KNNLAB_LEARN_CODING_H

#include "knnlab/prepare.h"

static inline Coding coding_of(const Method *method, const Column *column)
{
    if (column->kind == COLUMN_NUMBER || method->encode == ENCODE_ORDINAL)
        return CODING_NUMBER;
    if (method->metric == METRIC_GOWER)
        return CODING_OVERLAP;
    bool overlap =
        method->encode == ENCODE_OVERLAP && metric_info(method->metric)->takes_categories;
    return overlap ? CODING_OVERLAP : CODING_ONEHOT;
}

static inline Normalize normalize_of(const Method *method)
{
    return method->metric == METRIC_GOWER ? NORMALIZE_MINMAX : method->normalize;
}

static inline bool scales_on_all(const Method *method)
{
    return method->scale_on == SCALE_ON_ALL && method->metric != METRIC_GOWER;
}

#endif
