// Where predictions went wrong: row by row, and class by class.
#ifndef KNNLAB_CORE_EVALUATE_MISTAKES_H
#define KNNLAB_CORE_EVALUATE_MISTAKES_H

#include "knnlab/core/evaluate/score.h"

typedef struct {
    size_t place; // among the answers
    size_t row;   // of the table
    double miss;  // the prediction less the truth; 0 in classification
} Mistake;

typedef struct {
    Mistake *items; // the largest miss first, then in file order
    size_t count;
} Mistakes;

// `tested` holds the table's row for each answer.
bool mistakes_find(Answers answers, Rows tested, Mistakes *mistakes, Arena *arena, Error *error);

// Of one class, in a confusion matrix with its counts at [actual * classes + predicted]. NaN if the
// class never occurs, or is never predicted.
double confusion_recall(const size_t *confusion, size_t classes, size_t label);
double confusion_precision(const size_t *confusion, size_t classes, size_t label);

#endif
