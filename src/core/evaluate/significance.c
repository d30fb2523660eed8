#include "knnlab/core/evaluate/significance.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <sys/param.h>

// Beyond about a million, GSL's binomial sum does not converge, and the normal curve is as good.
enum { EXACT_BINOMIAL_LIMIT = 500 * 1000 };

Interval significance_wilson(double proportion, double count)
{
    const double z = 1.959963984540054; // leaves 2.5% in each tail of the normal distribution
    double n = count, middle = proportion + z * z / (2 * n), scale = 1 + z * z / n;
    double half = z * sqrt(proportion * (1 - proportion) / n + z * z / (4 * n * n));
    return (Interval){proportion == 0 ? 0 : (middle - half) / scale,
                      proportion == 1 ? 1 : (middle + half) / scale};
}

double significance_mcnemar(size_t only_first, size_t only_second)
{
    size_t fewer = MIN(only_first, only_second), more = MAX(only_first, only_second);
    if (more - fewer <= 1)
        return 1;
    if (more > EXACT_BINOMIAL_LIMIT)
        return 2 * gsl_cdf_ugaussian_Q((double)(more - fewer - 1) / sqrt((double)(more + fewer)));
    return 2 * gsl_cdf_binomial_P((unsigned)fewer, 0.5, (unsigned)(fewer + more));
}
