#include "knnlab/core/study/plane_score.h"

static bool score_axes(const Plane *plane, const Experiment *experiment, const Method *method,
                       double *score, Error *error)
{
    size_t count = plane->problem.features.count, columns[2], components = 0;
    for (size_t axis = 0; axis < count; axis++) {
        columns[axis] = plane->axes[axis].index;
        components += plane->axes[axis].kind == PLANE_COMPONENT && columns[axis] < count;
    }
    Method narrow = *method;
    if (components == count) {
        narrow.project = plane->project;
        narrow.components = count;
        return experiment_score(experiment, &narrow, score, error);
    }
    if (plane->axes[0].kind == PLANE_COMPONENT || plane->axes[1].kind == PLANE_COMPONENT)
        return true;
    Problem problem = *experiment->problem;
    problem.features = (Columns){columns, count};
    Experiment on_axes = *experiment;
    on_axes.problem = &problem;
    narrow.components = plane->method.components;
    return experiment_score(&on_axes, &narrow, score, error);
}

bool plane_scores(const Plane *plane, const Experiment *experiment, const Method *method,
                  PlaneScores *scores, Error *error)
{
    *scores = (PlaneScores){NAN, NAN};
    if (!score_axes(plane, experiment, method, &scores->of_axes, error))
        return false;
    return isnan(scores->of_axes) || experiment_score(experiment, method, &scores->of_all, error);
}
