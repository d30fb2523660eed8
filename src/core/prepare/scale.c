// All four scalings start from each column's least and greatest value. The z-score's sums are
// taken on values brought into 0..1, so nothing overflows, and are exact, so that neither the order
// of the rows nor the number of threads can change a bit of them.
#include "blocks.h"
#include "feature_loops.h"
#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"
#include "knnlab/base/statistics.h"

#include <string.h>
#include <sys/param.h>

// One worker's partial results for each feature: the least and greatest value, or two parts of a
// sum.
typedef struct {
    double *first, *second;
    double *row; // the features of one row
} Partials;

enum { CACHE_LINE_DOUBLES = 8 }; // padding, so that two workers never write to the same line

typedef struct {
    Preparation *preparation;
    const Training *training;
    Rows rows;
    bool contiguous;
    Partials *partials;
    Scalings units;      // bring each feature into 0..1
    const double *means; // if set, sums are of squared deviations from these
    double *columns;     // one column for each worker
} ScaleFit;

static const double *row_at(const ScaleFit *fit, size_t place)
{
    return table_row(fit->training->problem->table, fit->rows.items[place]);
}

static const double *features_at(const ScaleFit *fit, size_t place, double *buffer)
{
    const Feature *features = fit->preparation->features;
    const double *row = row_at(fit, place);
    if (fit->contiguous)
        return row + features[0].source;
    for (size_t f = 0; f < fit->preparation->feature_count; f++)
        buffer[f] = feature_read(&features[f], row);
    return buffer;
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
    const ScaleFit *fit = context;
    Partials own = fit->partials[worker];
    const Feature *features = fit->preparation->features;
    size_t count = fit->preparation->feature_count;
    for (size_t place = start; place < end; place++) {
        const double *row = row_at(fit, place);
        if (fit->contiguous)
            widen(own.first, own.second, row + features[0].source, count);
        for (size_t f = 0; !fit->contiguous && f < count; f++)
            widen(&own.first[f], &own.second[f], &(double){feature_read(&features[f], row)}, 1);
    }
}

// Adding and taking away a large number rounds to a grid, and sums on a grid are exact. A coarse
// and a fine grid together hold 52 bits (Demmel and Nguyen's reproducible summation).
static inline void add_exactly(double *coarse, double *fine, double term)
{
    double rounded = (term + 0x1p26) - 0x1p26;
    *coarse += rounded;
    *fine += (term - rounded + 1.5) - 1.5;
}

// Two loops, since one with a choice in it would not become vector code.
static void add_moments(Scalings units, const double *means, size_t count, double *restrict coarse,
                        double *restrict fine, const double *values)
{
    for (size_t f = 0; !means && f < count; f++)
        add_exactly(&coarse[f], &fine[f], scalings_apply(units, f, values[f]));
    for (size_t f = 0; means && f < count; f++) {
        double deviation = scalings_apply(units, f, values[f]) - means[f];
        add_exactly(&coarse[f], &fine[f], deviation * deviation);
    }
}

static void sum_moments(void *context, size_t start, size_t end, size_t worker)
{
    const ScaleFit *fit = context;
    Partials own = fit->partials[worker];
    for (size_t place = start; place < end; place++)
        add_moments(fit->units, fit->means, fit->preparation->feature_count, own.first, own.second,
                    features_at(fit, place, own.row));
}

static bool is_number(const ScaleFit *fit, size_t feature)
{
    return fit->preparation->features[feature].coding == CODING_NUMBER;
}

// For one scale that all numbers share: each gets the extremes of all, or the mean of their sums.
static void pool(const ScaleFit *fit, bool extremes)
{
    Partials *joint = fit->partials;
    double first = extremes ? INFINITY : 0, second = extremes ? -INFINITY : 0, count = 0;
    for (size_t f = 0; f < fit->preparation->feature_count; f++) {
        if (!is_number(fit, f))
            continue;
        first = extremes ? MIN(first, joint->first[f]) : first + joint->first[f];
        second = extremes ? MAX(second, joint->second[f]) : second + joint->second[f];
        count++;
    }
    for (size_t f = 0; f < fit->preparation->feature_count; f++) {
        if (!is_number(fit, f))
            continue;
        joint->first[f] = extremes ? first : first / count;
        joint->second[f] = extremes ? second : second / count;
    }
}

// Runs the job over all rows and leaves the workers' joint answer in the first worker's partials.
static bool gather(ScaleFit *fit, BlockJob *job, Error *error)
{
    bool extremes = job == find_extremes;
    size_t count = fit->preparation->feature_count;
    Partials *joint = fit->partials, *end = joint + parallel_workers();
    for (Partials *own = joint; own < end; own++) {
        for (size_t f = 0; f < count; f++) {
            own->first[f] = extremes ? INFINITY : 0;
            own->second[f] = extremes ? -INFINITY : 0;
        }
    }
    if (!blocks_run(fit->rows.count, count, job, fit, fit->training->progress, error))
        return false;
    for (const Partials *own = joint + 1; own < end; own++) {
        for (size_t f = 0; f < count; f++) {
            double *first = &joint->first[f], *second = &joint->second[f];
            *first = extremes ? MIN(*first, own->first[f]) : *first + own->first[f];
            *second = extremes ? MAX(*second, own->second[f]) : *second + own->second[f];
        }
    }
    if (fit->training->method->metric->shares_scale)
        pool(fit, extremes);
    return true;
}

static double mean_of(const ScaleFit *fit, size_t feature)
{
    return (fit->partials->first[feature] + fit->partials->second[feature]) /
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
static bool standardize(ScaleFit *fit, Arena *scratch, Error *error)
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

// Turns a min-max scale into the robust one of these values, which have been shrunk by it.
static void use_quartiles(Scaling *scale, double *values, size_t count)
{
    scale->center = statistics_quantile(values, count, 0.5);
    double spread = statistics_quantile(values, count, 0.75);
    spread -= statistics_quantile(values, count, 0.25);
    if (spread > 0)
        scale->divisor = spread;
}

static void read_shrunk(const ScaleFit *fit, const Feature *feature, double *values)
{
    for (size_t place = 0; place < fit->rows.count; place++)
        values[place] = feature_read(feature, row_at(fit, place)) * feature->scale.shrink;
}

static void find_quartiles(void *context, size_t start, size_t end, size_t worker)
{
    const ScaleFit *fit = context;
    size_t count = fit->rows.count;
    double *values = fit->columns + worker * count;
    for (size_t f = start; f < end; f++) {
        Feature *feature = &fit->preparation->features[f];
        if (feature->coding != CODING_NUMBER || feature->scale.shrink == 0)
            continue;
        read_shrunk(fit, feature, values);
        use_quartiles(&feature->scale, values, count);
    }
}

static bool share_quartiles(const ScaleFit *fit, Arena *scratch, Error *error)
{
    Feature *features = fit->preparation->features;
    size_t width = fit->preparation->feature_count, count = 0;
    double *values = arena_try(scratch, width, fit->rows.count * sizeof *values, error);
    if (!values)
        return false;
    Scaling scale = {0};
    for (size_t f = 0; f < width; f++) {
        if (!is_number(fit, f))
            continue;
        read_shrunk(fit, &features[f], values + count);
        count += fit->rows.count;
        scale = features[f].scale;
    }
    if (scale.shrink == 0)
        return true;
    use_quartiles(&scale, values, count);
    for (size_t f = 0; f < width; f++)
        if (is_number(fit, f))
            features[f].scale = scale;
    return true;
}

static bool make_robust(ScaleFit *fit, Arena *scratch, Error *error)
{
    if (fit->training->method->metric->shares_scale)
        return share_quartiles(fit, scratch, error);
    fit->columns = ARENA_TRY(scratch, double, parallel_workers() * fit->rows.count, error);
    if (!fit->columns)
        return false;
    return blocks_run(fit->preparation->feature_count, fit->rows.count, find_quartiles, fit,
                      fit->training->progress, error);
}

static bool fit_on_rows(Preparation *preparation, const Training *training, Rows rows,
                        Arena *scratch, Error *error)
{
    ScaleFit fit = {.preparation = preparation, .training = training, .rows = rows};
    fit.contiguous = features_are_contiguous(preparation, training->problem->table);
    fit.partials = ARENA_NEW(scratch, Partials, parallel_workers());
    size_t count = preparation->feature_count;
    for (size_t worker = 0; worker < parallel_workers(); worker++) {
        double *buffer = ARENA_NEW(scratch, double, 3 * count + CACHE_LINE_DOUBLES);
        fit.partials[worker] = (Partials){buffer, buffer + count, buffer + 2 * count};
    }
    if (!gather(&fit, find_extremes, error))
        return false;
    for (size_t f = 0; f < count; f++) {
        double least = fit.partials->first[f], greatest = fit.partials->second[f];
        preparation->features[f].scale = preparation->normalize == NORMALIZE_DECIMAL
                                             ? decimal_scale(least, greatest)
                                             : minmax_scale(least, greatest);
    }
    if (preparation->normalize == NORMALIZE_ZSCORE)
        return standardize(&fit, scratch, error);
    if (preparation->normalize == NORMALIZE_ROBUST)
        return make_robust(&fit, scratch, error);
    return true;
}

// Under `scale-on all`, these are more than the training rows.
static bool rows_to_fit_on(const Training *training, Rows *rows, Arena *arena, Error *error)
{
    *rows = training->rows;
    if (!method_scales_on_all(training->method))
        return true;
    Rows data = training->problem->rows, file = training->problem->file_rows;
    uint32_t *all = ARENA_TRY(arena, uint32_t, data.count + file.count, error);
    if (!all)
        return false;
    memcpy(all, data.items, data.count * sizeof *all);
    memcpy(all + data.count, file.items, file.count * sizeof *all);
    *rows = (Rows){all, data.count + (training->with_test_file ? file.count : 0)};
    return true;
}

static bool fit_scalings(Preparation *preparation, const Training *training, Arena *arena,
                         Error *error)
{
    (void)arena;
    preparation->normalize = method_scaling(training->method);
    if (preparation->categories == preparation->feature_count)
        return true;
    Arena scratch = {0};
    Rows rows;
    bool ok = rows_to_fit_on(training, &rows, &scratch, error);
    if (ok)
        ok = fit_on_rows(preparation, training, rows, &scratch, error);
    arena_free(&scratch);
    return ok;
}

static bool sign_by_scaling(const Signatures *signatures, Arena *arena, Error *error)
{
    (void)arena, (void)error;
    const Method *method = signatures->training->method;
    if (signatures->feature->coding != CODING_NUMBER || method_scales_on_all(method))
        return true;
    size_t count = signatures->training->rows.count;
    // Every value moves the mean, and may move quartiles that all columns share.
    bool moves_mean = method_scaling(method) == NORMALIZE_ZSCORE && !signatures->skip_moments;
    if (moves_mean ||
        (method_scaling(method) == NORMALIZE_ROBUST && method->metric->shares_scale)) {
        for (size_t i = 0; i < count; i++)
            signatures_mark(signatures, i, random_hash(0, signatures->cells[i]));
        return true;
    }
    signatures_mark_quantile(signatures, 0, 0);
    signatures_mark_quantile(signatures, 1, 0);
    if (method_scaling(method) == NORMALIZE_ROBUST)
        for (int quarter = 1; quarter <= 3; quarter++)
            signatures_mark_quantile(signatures, quarter / 4.0, count - signatures->value_count);
    return true;
}

Normalize method_scaling(const Method *method)
{
    if (method->metric->never_scaled)
        return NORMALIZE_NONE;
    if (method->metric->scales_by_range)
        return NORMALIZE_MINMAX;
    return method->normalize == NORMALIZE_ROWS ? NORMALIZE_NONE : method->normalize;
}

static bool scales(const Method *method)
{
    return method_scaling(method) != NORMALIZE_NONE;
}

bool method_scales_on_all(const Method *method)
{
    return method->scale_on == SCALE_ON_ALL && scales(method) && !method->metric->scales_by_range;
}

// Its settings, `normalize` and `scale-on`, are with those of the session, which remembers the last
// scaling.
const Step scale_step = {
    .name = "scale",
    .in_use = scales,
    .fit_features = fit_scalings,
    .sign_rows = sign_by_scaling,
};
