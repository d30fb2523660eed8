// Which metrics suit a table, and so what `all`, `classic` and a family's name stand for.
#ifndef KNNLAB_CORE_STUDY_SUITABILITY_H
#define KNNLAB_CORE_STUDY_SUITABILITY_H

#include "knnlab/core/study/sweep.h"

typedef enum {
    SUITS,
    MISFIT_NEGATIVE,   // it needs values of at least 0
    MISFIT_NOT_BINARY, // it is meant for features of 0 and 1
    MISFIT_NOT_PLACES, // it needs a latitude and a longitude
    MISFIT_NOT_SERIES, // it is meant for time series
    MISFIT_REFUSED,    // it refuses the rows for a reason of its own, or is undefined on them
} Suitability;

// Whether the settings' metric suits the table as they prepare it. If not, `why` has a sentence on
// it, or is marked as cancelled. A defined metric is tried from up to 1000 rows to all the others.
// A problem that no metric could run on suits them all: running it gives the error.
Suitability metric_suitability(const Settings *settings, const Table *table, Progress *progress,
                               Error *why);

typedef struct {
    const MetricType *metric;
    Suitability suitability;
    const char *why;               // if it does not suit
    const MetricType *folded_into; // if it suits, but would only repeat this one's predictions
} OmittedMetric;

typedef struct {
    OmittedMetric *items;
    size_t count;
} OmittedMetrics;

// For a built sweep: takes out each metric that was not named by itself and does not suit all its
// entries, and builds again. With `fold`, also each that ranks neighbors as one that stays does,
// where only the ranks count. Fails if none is left.
bool sweep_narrow_metrics(Sweep *sweep, bool fold, OmittedMetrics *omitted, Arena *arena,
                          Error *error);

#endif
