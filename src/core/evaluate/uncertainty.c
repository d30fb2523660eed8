#include "knnlab/core/evaluate/uncertainty.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

// Rows that train for each other err together: two that are each other's neighbor are both right
// or both wrong. That multiplies the variance by between 1 and about 2, and no estimate from one
// table is unbiased. This value holds in `make calibrate`.
static const double overlap_inflation = 1.5;

double uncertainty_inflation(const Units *units)
{
    return 1 + (overlap_inflation - 1) * units->overlap;
}

Interval uncertainty_bias_range(const Uncertainty *uncertainty, Score score, double value)
{
    double fair = value;
    if (score_better(score, uncertainty->chance, fair))
        fair = uncertainty->chance;
    if (score_better(score, uncertainty->alike, fair))
        fair = uncertainty->alike;
    return (Interval){fmin(fmin(value, fair), uncertainty->pooled),
                      fmax(fmax(value, fair), uncertainty->pooled)};
}

// Of the influences, in units of `scale`.
typedef struct {
    double variance;
    double freedom; // Satterthwaite's degrees: few, where a few units make up the variance
} Variance;

static Variance variance_of(const Units *units, const Uncertainty *uncertainty, double scale)
{
    double squares = 0, fourths = 0, slots = (double)units->slots;
    for (size_t slot = 0; slot < units->slots; slot++) {
        double square = pow(uncertainty->influences[slot] / scale, 2);
        squares += square;
        fourths += square * square;
    }
    double freedom = 2 * squares * squares / fmax(fourths - squares * squares / slots, 0);
    return (Variance){.variance = squares * slots / (slots - 1) * uncertainty_inflation(units),
                      .freedom = fmin(freedom, slots - 1)};
}

// The rows of a proportion that one mistake would move as far as it can move this score.
static double rows_per_mistake(const Units *units, const ScoreInfo *info)
{
    if (!info->from_counts)
        info = score_info(SCORE_BALANCED); // which also weighs every class alike
    ClassCounts counts[CLASS_LIMIT];
    memcpy(counts, units->class_sizes, units->classes * sizeof *counts);
    ClassCounts *smallest = NULL, *largest = counts;
    for (ClassCounts *own = counts; own < counts + units->classes; own++) {
        if (own->actual && (!smallest || own->actual <= smallest->actual))
            smallest = own;
        if (own->actual > largest->actual)
            largest = own;
    }
    if (!smallest || smallest == largest)
        return (double)units->first_tested;
    double perfect = info->from_counts(counts, units->classes);
    smallest->right--;
    smallest->predicted--;
    largest->predicted++;
    return (1 - info->least) / fabs(perfect - info->from_counts(counts, units->classes));
}

double uncertainty_one_mistake(const Units *units, Score score)
{
    const ScoreInfo *info = score_info(score);
    return units->rows_as_one * (1 - info->least) / rows_per_mistake(units, info);
}

// The independent rows whose proportion would vary as much as the score does. A score near its
// limit shows almost no variance, and then the answer leans on the number of units.
static double effective_rows(const Units *units, const Uncertainty *uncertainty, Score score,
                             double proportion)
{
    const ScoreInfo *info = score_info(score);
    double count = (double)units->count, inflation = uncertainty_inflation(units);
    if (info->is_proportion && units->count == units->rows && units->repeats == 1)
        return count / inflation;
    if (units->count < 2)
        return NAN;
    double prior = (1 - info->least) / uncertainty_one_mistake(units, score) / inflation;
    double variance = variance_of(units, uncertainty, 1 - info->least).variance;
    double rows = (proportion * (1 - proportion) + 1 / prior) / (variance + 1 / (prior * prior));
    return rows * pow(gsl_cdf_ugaussian_Pinv(0.975) / gsl_cdf_tdist_Pinv(0.975, count - 1), 2);
}

// Wilson's interval, with the score's range mapped to 0..1.
static Interval bounded_interval(const Units *units, const Uncertainty *uncertainty, Score score,
                                 double value)
{
    const ScoreInfo *info = score_info(score);
    double least = info->least, width = 1 - least, proportion = (value - least) / width;
    double rows = effective_rows(units, uncertainty, score, proportion);
    if (isnan(rows))
        return (Interval){NAN, NAN};
    Interval own = significance_wilson(proportion, rows);
    Interval range = uncertainty_bias_range(uncertainty, score, value);
    if (range.low < value)
        own.low = significance_wilson((range.low - least) / width, rows).low;
    if (range.high > value)
        own.high = significance_wilson((range.high - least) / width, rows).high;
    return (Interval){least + own.low * width, least + own.high * width};
}

// Student's interval for the logarithm of the distance from a perfect score.
static Interval unbounded_interval(const Units *units, const Uncertainty *uncertainty,
                                   const ScoreInfo *info, double value)
{
    double loss = info->lower_is_better ? value : 1 - value;
    if (units->count < 2)
        return (Interval){NAN, NAN};
    if (loss == 0)
        return (Interval){value, value};
    Variance spread = variance_of(units, uncertainty, loss);
    double factor = exp(gsl_cdf_tdist_Pinv(0.975, spread.freedom) * sqrt(spread.variance));
    if (info->lower_is_better)
        return (Interval){loss / factor, loss * factor};
    return (Interval){1 - loss * factor, 1 - loss / factor};
}

Interval uncertainty_interval(const Units *units, const Uncertainty *uncertainty, Score score,
                              double value)
{
    if (!isfinite(value))
        return (Interval){NAN, NAN};
    if (score_is_bounded(score))
        return bounded_interval(units, uncertainty, score, value);
    return unbounded_interval(units, uncertainty, score_info(score), value);
}
