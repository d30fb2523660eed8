// The rows of a problem laid on two axes, and a model that sees those two alone.
#ifndef KNNLAB_CORE_MODEL_PLANE_H
#define KNNLAB_CORE_MODEL_PLANE_H

#include "knnlab/base/range.h"
#include "knnlab/core/metric/ball.h"
#include "knnlab/core/model/model.h"

typedef enum {
    PLANE_FEATURE,
    PLANE_COMPONENT,
    PLANE_TARGET, // on y, where there is only one feature
} PlaneAxisKind;

typedef struct {
    PlaneAxisKind kind;
    size_t index; // a column of the table, or 0 and 1 for the components
} PlaneAxis;

// It points into itself, so it stays where it was built.
typedef struct {
    PlaneAxis axes[2];
    Project project;  // the map that components come from: the method's, or else PCA
    double shares[2]; // of the variance, for a principal component
    double *loadings; // of the method's own map on each feature; NULL if no axis is from one
    Table table;      // the two coordinates of each row of the problem's table
    Problem problem;  // on that table
    Method method;
    uint64_t seed;
    Model model; // after plane_fit
} Plane;

// The two features that tell most about the target, each taken alone.
void plane_informative_axes(const Problem *problem, PlaneAxis axes[2]);
bool plane_build(Plane *plane, const Training *training, const PlaneAxis axes[2], Arena *arena,
                 Error *error);
// Reads the features on the axes again, from a copy of the table in which a step changed cells.
void plane_take_cells(Plane *plane, const Table *changed);
bool plane_fit(Plane *plane, Progress *progress, Arena *arena, Error *error);

// The names along a categorical axis, with "?" last if some are missing; none for numbers.
Strings plane_levels(const Plane *plane, size_t axis, Arena *arena);
// A missing number stands where the model puts it, and is NaN before there is one.
double plane_coordinate(const Plane *plane, size_t row, size_t axis);
// The same for a row of a model on these rows, which may be a blend of two.
double plane_model_coordinate(const Plane *plane, const Model *model, size_t row, size_t axis);
// `points` holds x and y for each, and becomes the matrix's if nothing need be done to it.
bool plane_prepare(const Plane *plane, double *points, size_t count, Matrix *queries, Arena *arena,
                   Error *error);

// A window on the plane, cut into pixels.
typedef struct {
    Range window[2];
    size_t columns, rows;
    double *predictions; // for the middle of each pixel, top row first
    const char *route;   // of the search
} Regions;

// Fills in the predictions and the route.
bool plane_predict(const Plane *plane, Regions *regions, Arena *arena, Error *error);

// What a change of 1 in a numeric feature comes to after scaling.
static inline double feature_unit(const Feature *feature)
{
    return feature->scale.shrink / feature->scale.divisor;
}

// Where the distance from a prepared query reaches `radius` as two numeric features of the model
// change: offsets in their own units, around a closed line, NaN where it is beyond `far`.
void plane_ball(const Model *model, const Feature *const features[2], const double *query,
                double radius, const double far[2], double *offsets[2], Arena *arena);

#endif
