#include "weight_series.h"

#include <math.h>

static void expand_gaussian(WeightSeries *series, double fraction_per_unit)
{
    double exponent = -2 * fraction_per_unit * fraction_per_unit;
    series->terms = MOST_SERIES_TERMS;
    for (size_t i = 1; i < series->terms; i++)
        series->factors[i] = series->factors[i - 1] * (exponent / (double)i);
}

void weight_series_make(WeightSeries *series, Weights weights, double votes, double reach)
{
    series->terms = 0;
    series->unit = 0;
    series->is_squared = weights == WEIGHTS_GAUSSIAN;
    if (weights == WEIGHTS_RANK) {
        series->terms = 2;
        series->factors[0] = votes;
        series->factors[1] = -1;
        return;
    }
    if ((weights != WEIGHTS_TRIANGULAR && weights != WEIGHTS_GAUSSIAN) || reach > 1e300)
        return;
    // The next power of two: it seldom changes, and no power of a position can overflow.
    series->unit = reach > 0 ? ldexp(2, ilogb(reach)) : 1;
    double fraction_per_unit = reach > 0 ? series->unit / reach : 0;
    series->factors[0] = 1;
    if (weights == WEIGHTS_GAUSSIAN) {
        expand_gaussian(series, fraction_per_unit);
        return;
    }
    series->terms = 2;
    series->factors[1] = -fraction_per_unit * votes / (votes + 1);
}

void weight_series_add(const WeightSeries *series, Sum *powers, double position, double amount)
{
    if (series->is_squared)
        position *= position;
    for (size_t i = 0; i < series->terms; i++) {
        sum_add(&powers[i], amount);
        amount *= position;
    }
}

double weight_series_total(const WeightSeries *series, const Sum *powers)
{
    double total = 0;
    for (size_t i = series->terms; i-- > 0;)
        total += series->factors[i] * (powers[i].sum + powers[i].error);
    return total;
}
