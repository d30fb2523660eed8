// All four scalings start from each column's least and greatest value. The z-score's sums are
// taken on values brought into 0..1, so nothing overflows, and are exact, so that neither the order
// of the rows nor the number of threads can change a bit of them.
#include "scaling.h"

#include "blocks.h"
#include "knnlab/parallel.h"
#include "knnlab/statistics.h"

#include <sys/param.h>

// For one feature and one worker: its least and greatest value, or the two parts of a sum.
typedef struct {
    double first, second;
} Pair;

enum { PAIRS_PER_LINE = 4 }; // keeps two workers' pairs off one cache line

typedef struct {
    Preparation *preparation;
    const Training *training;
    Rows rows;
    Pair *pairs;
    size_t pairs_per_worker;
    const double *means; // if set, sums are of squared deviations from these
    double *columns;     // room for one column for each worker
} Fit;

static const double *row_at(const Fit *fit, size_t place)
{
    return table_row(fit->training->problem->table, fit->rows.items[place]);
}

static void find_extremes(void *context, size_t start, size_t end, size_t worker)
{
    const Fit *fit = context;
    const Feature *features = fit->preparation->features;
    Pair *pairs = fit->pairs + worker * fit->pairs_per_worker;
    for (size_t place = start; place < end; place++) {
        const double *row = row_at(fit, place);
        for (size_t f = 0; f < fit->preparation->feature_count; f++) {
            double value = feature_read(&features[f], row);
            pairs[f] = (Pair){MIN(pairs[f].first, value), MAX(pairs[f].second, value)};
        }
    }
}

// Adding and taking away a large number rounds to a grid, and sums on a grid are exact. A coarse
// and a fine grid together hold 52 bits (Demmel and Nguyen's reproducible summation).
static void add_exactly(Pair *sum, double fraction)
{
    double coarse = (fraction + 0x1p26) - 0x1p26;
    sum->first += coarse;
    sum->second += (fraction - coarse + 1.5) - 1.5;
}

static void sum_moments(void *context, size_t start, size_t end, size_t worker)
{
    const Fit *fit = context;
    const Feature *features = fit->preparation->features;
    Pair *pairs = fit->pairs + worker * fit->pairs_per_worker;
    for (size_t place = start; place < end; place++) {
        const double *row = row_at(fit, place);
        for (size_t f = 0; f < fit->preparation->feature_count; f++) {
            Scaling unit = features[f].scale;
            double x = (feature_read(&features[f], row) * unit.shrink - unit.center) / unit.divisor;
            add_exactly(&pairs[f], fit->means ? (x - fit->means[f]) * (x - fit->means[f]) : x);
        }
    }
}

// Runs the job over all rows and leaves the workers' joint answer in the first worker's pairs.
static bool gather_pairs(Fit *fit, BlockJob *job, Error *error)
{
    bool extremes = job == find_extremes;
    size_t workers = parallel_workers(), count = fit->preparation->feature_count;
    for (size_t i = 0; i < workers * fit->pairs_per_worker; i++)
        fit->pairs[i] = extremes ? (Pair){INFINITY, -INFINITY} : (Pair){0, 0};
    if (!blocks_run(fit->rows.count, count, job, fit, fit->training->progress, error))
        return false;
    for (size_t worker = 1; worker < workers; worker++) {
        for (size_t f = 0; f < count; f++) {
            Pair a = fit->pairs[f], b = fit->pairs[worker * fit->pairs_per_worker + f];
            fit->pairs[f] = extremes ? (Pair){MIN(a.first, b.first), MAX(a.second, b.second)}
                                     : (Pair){a.first + b.first, a.second + b.second};
        }
    }
    return true;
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
    double *means = ARENA_NEW(scratch, double, count), rows = (double)fit->rows.count;
    if (!gather_pairs(fit, sum_moments, error))
        return false;
    for (size_t f = 0; f < count; f++)
        means[f] = (fit->pairs[f].first + fit->pairs[f].second) / rows;
    fit->means = means;
    if (!gather_pairs(fit, sum_moments, error))
        return false;
    for (size_t f = 0; f < count; f++) {
        Scaling *scale = &fit->preparation->features[f].scale;
        double deviation = sqrt((fit->pairs[f].first + fit->pairs[f].second) / rows);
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
    fit.pairs_per_worker = preparation->feature_count + PAIRS_PER_LINE;
    fit.pairs = ARENA_NEW(scratch, Pair, parallel_workers() * fit.pairs_per_worker);
    if (!gather_pairs(&fit, find_extremes, error))
        return false;
    for (size_t f = 0; f < preparation->feature_count; f++) {
        Pair extremes = fit.pairs[f];
        preparation->features[f].scale = preparation->normalize == NORMALIZE_DECIMAL
                                             ? decimal_scale(extremes.first, extremes.second)
                                             : minmax_scale(extremes.first, extremes.second);
    }
    if (preparation->normalize == NORMALIZE_ZSCORE)
        return standardize(&fit, scratch, error);
    if (preparation->normalize == NORMALIZE_ROBUST)
        return for_each_column(&fit, find_quartiles, scratch, error);
    return true;
}
