// The metrics that a user has defined, and the names that stand for metrics, theirs included.
#ifndef KNNLAB_CORE_METRIC_DEFINED_H
#define KNNLAB_CORE_METRIC_DEFINED_H

#include "knnlab/core/metric/formula.h"

enum { MOST_DEFINED_METRICS = 100, LONGEST_METRIC_NAME = 24 };

// It never changes: adding makes a new one. {0} is empty.
typedef struct {
    const MetricType *items;
    size_t count;
} DefinedMetrics;

// Refuses a name that is malformed, or that already stands for built-in metrics.
bool defined_check_name(const char *name, Arena *arena, Error *error);
// Adds the metric, or replaces the one of that name. It points to the two texts.
bool defined_add(DefinedMetrics *defined, const char *name, const char *formula,
                 FormulaFault *fault, Arena *arena, Error *error);
// A copy that points only into this arena.
DefinedMetrics defined_duplicate(DefinedMetrics defined, Arena *arena);

// The built-in metrics, and then the defined ones. NULL past the last.
const MetricType *known_metric_at(DefinedMetrics defined, size_t index);
const MetricType *known_metric_find(DefinedMetrics defined, const char *name); // or NULL
// The families that have a member, in the order of their first.
Strings known_families(DefinedMetrics defined, Arena *arena);
// The names of the members of `all`, `classic` or a family; none for another word.
Strings known_group(DefinedMetrics defined, const char *word, Arena *arena);
// The classic ones and the defined ones: those that a beginner is shown.
Strings known_familiar(DefinedMetrics defined, Arena *arena);

#endif
