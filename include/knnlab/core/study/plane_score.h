// What a model loses by seeing only the two axes of a plot.
#ifndef KNNLAB_CORE_STUDY_PLANE_SCORE_H
#define KNNLAB_CORE_STUDY_PLANE_SCORE_H

#include "knnlab/core/model/plane.h"
#include "knnlab/core/study/experiment.h"

typedef struct {
    double of_axes, of_all; // the experiment's score, on the same splits
} PlaneScores;

// Components are fitted anew on the training rows of each split. `of_axes` is NaN where no settings
// give the plane's model, as with one feature beside one component.
bool plane_scores(const Plane *plane, const Experiment *experiment, const Method *method,
                  PlaneScores *scores, Error *error);

#endif
