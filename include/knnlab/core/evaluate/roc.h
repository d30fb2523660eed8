// The ROC curve and the precision-recall curve of one class against the rest.
#ifndef KNNLAB_CORE_EVALUATE_ROC_H
#define KNNLAB_CORE_EVALUATE_ROC_H

#include "knnlab/core/evaluate/score.h"

// A row is called positive when the class's share of its vote is at least the threshold. The curve
// runs from (0, 0) to (1, 1), and is empty if the rows are all of the class or none is.
typedef struct {
    size_t count;
    double *thresholds, *false_rates, *true_rates; // the true rate is the recall
    double *precisions;             // NaN at the start, where no row is called positive
    double area, average_precision; // NaN for an empty curve
} Roc;

bool roc_trace(Answers answers, size_t label, Roc *roc, Arena *arena, Error *error);
// The area for each class against the rest, averaged over the classes that have one.
double roc_mean_area(Answers answers);
// That of the positive class. Where there is none, the mean over the classes that have one.
double roc_average_precision(Answers answers);

#endif
