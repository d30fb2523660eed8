// The way over the Earth's surface, from the chord between two points of the unit sphere. The
// haversine of an angle is the square of half that chord.
#include "knnlab/core/metric/metric.h"
#include "loops.h"

static const double EARTH_RADIUS = 6371; // in kilometres

static double radians(double degrees)
{
    return remainder(degrees, 360) * (M_PI / 180);
}

static double to_sphere(const Metric *metric, const double *row, bool is_query UNUSED,
                        double *point)
{
    double latitude = radians(row[0]), longitude = metric->columns > 1 ? radians(row[1]) : 0;
    point[0] = cos(latitude) * cos(longitude);
    point[1] = cos(latitude) * sin(longitude);
    point[2] = sin(latitude);
    return 0;
}

static double haversine(const Metric *metric, const double *x, const double *y)
{
    double from[3], to[3];
    to_sphere(metric, x, true, from);
    to_sphere(metric, y, false, to);
    double chord = hypot(hypot(from[0] - to[0], from[1] - to[1]), from[2] - to[2]);
    return 2 * EARTH_RADIUS * asin(smaller(chord / 2, 1));
}

static PointShape sphere_shape(const Metric *metric UNUSED)
{
    return (PointShape){.numbers = 3};
}

static double chord_of_arc(const Metric *metric UNUSED, double distance)
{
    return 2 * sin(smaller(distance / (2 * EARTH_RADIUS), M_PI / 2));
}

static size_t haversine_cost(const Metric *metric UNUSED)
{
    return 32;
}

const MetricType metric_haversine = {
    .name = "haversine",
    .family = "globe",
    .formula = "2 * 6371 asin(sqrt(sin^2(dlat / 2) + cos(lat x) cos(lat y) sin^2(dlon / 2)))",
    .meaning = "Kilometres over a sphere of the Earth's size.",
    .suits = "For two features, latitude and then longitude, in degrees. They are never scaled.",
    .data = DATA_COORDINATES,
    .never_scaled = true,
    .distance = haversine,
    .is_symmetric = true,
    .obeys_triangle = metric_always,
    .fast = {.formula = FAST_SQUARES,
             .shape = sphere_shape,
             .to_point = to_sphere,
             .point_distance = chord_of_arc},
    .column_cost = haversine_cost,
};
