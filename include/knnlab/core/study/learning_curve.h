// The score against the number of training rows, on test sets of one size.
#ifndef KNNLAB_CORE_STUDY_LEARNING_CURVE_H
#define KNNLAB_CORE_STUDY_LEARNING_CURVE_H

#include "knnlab/core/study/experiment.h"

typedef struct {
    size_t train_rows;
    double score;
    double standard_error; // over the repeats; NaN for one
    Interval error_bar;
} LearningPoint;

typedef struct {
    LearningPoint *points; // by rising size; the last trains on all that it can
    size_t count;
    bool split_replaced; // by random holdouts, because the one asked for cannot vary its size
    SplitPlan plan;      // of the last point
    Evaluation last;
} LearningCurve;

// A small table is split ten times, unless the experiment asks for repeats of its own.
bool learning_curve_run(const Experiment *experiment, const Method *method, LearningCurve *curve,
                        Arena *arena, Error *error);

#endif
