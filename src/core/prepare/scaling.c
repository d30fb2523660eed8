// All four scalings start from each column's least and greatest value. The z-score's sums are
// taken on values brought into 0..1, so nothing overflows, and are exact, so that neither the order
// of the rows nor the number of threads can change a bit of them.
#include "scaling.h"

#include "blocks.h"
#include "coding.h"
#include "knnlab/base/parallel.h"
#include "knnlab/base/statistics.h"

#include <sys/param.h>

// One worker's findings for each feature: the least and greatest value, or two parts of a sum.
typedef struct {
    double *first, *second;
    double *row; // room for the features of one row
} Findings;

enum { CACHE_LINE_DOUBLES = 8 }; // padding, so that two workers never write to the same line

typedef struct {
    Preparation *preparation;
    const Training *training;
    Rows rows;
    bool lies_ready;
    Findings *findings;
    Scalings units;      // bring each feature into 0..1
    const double *means; // if set, sums are of squared deviations from these
    double *columns;     // room for one column for each worker
} Fit;

static const double *row_at(const Fit *fit, size_t place)
{
    return table_row(fit->training->problem->table, fit->rows.items[place]);
}

static const double *features_at(const Fit *fit, size_t place, double *room)
{
    const Feature *features = fit->preparation->features;
    const double *row = row_at(fit, place);
    if (fit->lies_ready)
        return row + features[0].source;
    for (size_t f = 0; f < fit->preparation->feature_count; f++)
        room[f] = feature_read(&features[f], row);
    return room;
}

static void widen(double *restrict least, double *restrict greatest, const double *values,
                  size_t count)
{
    for (size_t f = 0; f < count; f++) {
        least[f] = MIN(least[f], values[f]);
        greatest[f] = MAX(greatest[f], values[f]);
    }
}

static void find_extremes(void *context, size_t start, size_t end, size_t worker)
{
    const Fit *fit = context;
    Findings own = fit->findings[worker];
    for (size_t place = start; place < end; place++)
        widen(own.first, own.second, features_at(fit, place, own.row),
              fit->preparation->feature_count);
}

// Adding and taking away a large number rounds to a grid, and sums on a grid are exact. A coarse
// and a fine grid together hold 52 bits (Demmel and Nguyen's reproducible summation).
static void add_exactly(const Fit *fit, double *restrict coarse, double *restrict fine,
                        const double *values)
{
    for (size_t f = 0; f < fit->preparation->feature_count; f++) {
        double x = scalings_apply(fit->units, f, values[f]);
        double term = fit->means ? (x - fit->means[f]) * (x - fit->means[f]) : x;
        double rounded = (term + 0x1p26) - 0x1p26;
        coarse[f] += rounded;
        fine[f] += (term - rounded + 1.5) - 1.5;
    }
}

static void sum_moments(void *context, size_t start, size_t end, size_t worker)
{
    const Fit *fit = context;
    Findings own = fit->findings[worker];
    for (size_t place = start; place < end; place++)
        add_exactly(fit, own.first, own.second, features_at(fit, place, own.row));
}

// Runs the job over all rows and leaves the workers' joint answer in the first worker's findings.
static bool gather(Fit *fit, BlockJob *job, Error *error)
{
    bool extremes = job == find_extremes;
    size_t count = fit->preparation->feature_count;
    Findings *joint = fit->findings, *end = joint + parallel_workers();
    for (Findings *own = joint; own < end; own++) {
        for (size_t f = 0; f < count; f++) {
            own->first[f] = extremes ? INFINITY : 0;
            own->second[f] = extremes ? -INFINITY : 0;
        }
    }
    if (!blocks_run(fit->rows.count, count, job, fit, fit->training->progress, error))
        return false;
    for (const Findings *own = joint + 1; own < end; own++) {
        for (size_t f = 0; f < count; f++) {
            double *first = &joint->first[f], *second = &joint->second[f];
            *first = extremes ? MIN(*first, own->first[f]) : *first + own->first[f];
            *second = extremes ? MAX(*second, own->second[f]) : *second + own->second[f];
        }
    }
    return true;
}

static double mean_of(const Fit *fit, size_t feature)
{
    return (fit->findings->first[feature] + fit->findings->second[feature]) /
           (double)fit->rows.count;
}

static double shrink_for(double magnitude)
{
    return magnitude > 1e300 ? 0x1p-8 : 1;
}

static Scaling minmax_scale(double least, double greatest)
{
    if (least == greatest)
        return (Scaling){0, 0, 1};
    double shrink = shrink_for(MAX(-least, greatest));
    return (Scaling){shrink, least * shrink, greatest * shrink - least * shrink};
}

static Scaling decimal_scale(double least, double greatest)
{
    double magnitude = MAX(-least, greatest), shrink = shrink_for(magnitude);
    if (magnitude == 0)
        return (Scaling){1, 0, 1};
    double digits = floor(log10(magnitude)) - 1;
    while (magnitude >= pow(10, digits))
        digits++;
    return (Scaling){shrink, 0, shrink == 1 ? pow(10, digits) : pow(10, digits - 1) * shrink * 10};
}

// Turns min-max scales into z-scores.
static bool standardize(Fit *fit, Arena *scratch, Error *error)
{
    size_t count = fit->preparation->feature_count;
    double *means = ARENA_NEW(scratch, double, count);
    fit->units = scalings_new(count, scratch);
    for (size_t f = 0; f < count; f++) {
        // Dividing by a power of two is exact, so a mean such as 3 comes out as just that.
        Scaling *scale = &fit->preparation->features[f].scale;
        scale->divisor = ldexp(2, ilogb(scale->divisor));
        scalings_set(fit->units, f, *scale);
    }
    if (!gather(fit, sum_moments, error))
        return false;
    for (size_t f = 0; f < count; f++)
        means[f] = mean_of(fit, f);
    fit->means = means;
    if (!gather(fit, sum_moments, error))
        return false;
    for (size_t f = 0; f < count; f++) {
        Scaling *scale = &fit->preparation->features[f].scale;
        double deviation = sqrt(mean_of(fit, f));
        if (scale->shrink != 0 && scale->divisor * deviation > 0) {
            scale->center += scale->divisor * means[f];
            scale->divisor *= deviation;
        }
    }
    return true;
}

// Turns min-max scales into robust ones.
static void find_quartiles(void *context, size_t start, size_t end, size_t worker)
{
    const Fit *fit = context;
    size_t count = fit->rows.count;
    double *values = fit->columns + worker * count;
    for (size_t f = start; f < end; f++) {
        Feature *feature = &fit->preparation->features[f];
        if (feature->coding != CODING_NUMBER || feature->scale.shrink == 0)
            continue;
        for (size_t place = 0; place < count; place++)
            values[place] = feature_read(feature, row_at(fit, place)) * feature->scale.shrink;
        feature->scale.center = statistics_quantile(values, count, 0.5);
        double spread = statistics_quantile(values, count, 0.75);
        spread -= statistics_quantile(values, count, 0.25);
        if (spread > 0)
            feature->scale.divisor = spread;
    }
}

static bool needs_median(const Training *training, size_t column)
{
    const Column *own = &training->problem->table->columns[column];
    return own->kind == COLUMN_NUMBER &&
           (own->has_missing ||
            (training->queries && training->queries->columns[column].has_missing));
}

static void find_medians(void *context, size_t start, size_t end, size_t worker)
{
    const Fit *fit = context;
    double *values = fit->columns + worker * fit->rows.count;
    for (size_t f = start; f < end; f++) {
        Feature *feature = &fit->preparation->features[f];
        if (!needs_median(fit->training, feature->source))
            continue;
        size_t count = 0;
        for (size_t place = 0; place < fit->rows.count; place++) {
            values[count] = row_at(fit, place)[feature->source];
            count += isnan(values[count]) ? 0U : 1U;
        }
        feature->fill = count ? statistics_quantile(values, count, 0.5) : 0;
    }
}

static bool for_each_column(Fit *fit, BlockJob *job, Arena *scratch, Error *error)
{
    fit->columns = ARENA_TRY(scratch, double, parallel_workers() * fit->rows.count, error);
    return fit->columns && blocks_run(fit->preparation->feature_count, fit->rows.count, job, fit,
                                      fit->training->progress, error);
}

bool scaling_fit_fills(Preparation *preparation, const Training *training, Arena *scratch,
                       Error *error)
{
    Fit fit = {.preparation = preparation, .training = training, .rows = training->rows};
    for (size_t f = 0; f < preparation->feature_count; f++)
        if (needs_median(training, preparation->features[f].source))
            return for_each_column(&fit, find_medians, scratch, error);
    return true;
}

bool scaling_fit(Preparation *preparation, const Training *training, Rows rows, Arena *scratch,
                 Error *error)
{
    Fit fit = {.preparation = preparation, .training = training, .rows = rows};
    fit.lies_ready = features_lie_ready(preparation, training->problem->table);
    fit.findings = ARENA_NEW(scratch, Findings, parallel_workers());
    size_t count = preparation->feature_count;
    for (size_t worker = 0; worker < parallel_workers(); worker++) {
        double *room = ARENA_NEW(scratch, double, 3 * count + CACHE_LINE_DOUBLES);
        fit.findings[worker] = (Findings){room, room + count, room + 2 * count};
    }
    if (!gather(&fit, find_extremes, error))
        return false;
    for (size_t f = 0; f < count; f++) {
        double least = fit.findings->first[f], greatest = fit.findings->second[f];
        preparation->features[f].scale = preparation->normalize == NORMALIZE_DECIMAL
                                             ? decimal_scale(least, greatest)
                                             : minmax_scale(least, greatest);
    }
    if (preparation->normalize == NORMALIZE_ZSCORE)
        return standardize(&fit, scratch, error);
    if (preparation->normalize == NORMALIZE_ROBUST)
        return for_each_column(&fit, find_quartiles, scratch, error);
    return true;
}
