// The difference, its interval, p and the verdict all come from one statistic, so they agree.
#include "knnlab/core/evaluate/comparison.h"

#include "multiplicity.h"

#include <assert.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

// Of the slots' parts of one difference. They are not centered, as in McNemar's test, so that a
// difference that rests on a few units cannot look certain.
typedef struct {
    double error;      // the standard error
    double correction; // for continuity: the size of a typical part
} Parts;

static Parts measure_parts(const Units *units, const Outcome *own, const Outcome *best, Score score)
{
    double scale = fmax(fabs(own->scores[score]), fabs(best->scores[score]));
    double squares = 0, sizes = 0;
    for (size_t slot = 0; slot < units->slots && scale > 0; slot++) {
        double part = difference_part(units, own, best, score, slot) / scale;
        squares += part * part;
        sizes += fabs(part);
    }
    if (sizes < 1e-9)
        return (Parts){0};
    // A score of ranks moves a lot on rare rows, which a small test set may not have met.
    double unmet = score_info(score)->needs_shares ? uncertainty_one_mistake(units, score) / 2 : 0;
    return (Parts){.error = hypot(scale * sqrt(squares * uncertainty_inflation(units)), unmet),
                   .correction = scale * squares / sizes * (1 - units->overlap)};
}

static TestKind choose_test(const Experiment *experiment, const Units *units)
{
    if (experiment->plan.kind == SPLIT_TRAIN)
        return TEST_NONE;
    bool rows_are_independent = units->overlap == 0 && units->repeats == 1;
    if (score_info(experiment->score)->is_proportion && rows_are_independent &&
        units->slots == units->rows)
        return TEST_MCNEMAR;
    return TEST_JACKKNIFE;
}

// Each row that only one of the two gets right is a part of 1 / rows.
static double exact_p_value(const Units *units, Parts parts, double difference)
{
    double rows = (double)units->rows;
    long differing = lround(pow(parts.error * rows, 2)), lead = lround(fabs(difference) * rows);
    return significance_mcnemar((size_t)(differing - lead) / 2, (size_t)(differing + lead) / 2);
}

// If no unit tells two methods apart, this share of new ones still might.
static double unseen_margin(const Units *units, Score score)
{
    if (!score_is_bounded(score))
        return 0;
    return (1 - pow(SIGNIFICANCE_LEVEL, 1 / (double)units->count)) * (1 - score_info(score)->least);
}

static Difference compare_pair(const Comparison *comparison, const Units *units, Score score,
                               const Outcome *own, const Outcome *best)
{
    double value = own->scores[score] - best->scores[score];
    Difference difference = {
        own == best ? VERDICT_BEST : VERDICT_UNDECIDED, value, {NAN, NAN}, NAN, NAN};
    if (own != best && own->fingerprint == best->fingerprint)
        difference.verdict = VERDICT_SAME;
    if (own == best || comparison->test == TEST_NONE || !isfinite(value))
        return difference;

    Interval of_own = uncertainty_bias_range(own->uncertainties[score], score, own->scores[score]);
    Interval of_best =
        uncertainty_bias_range(best->uncertainties[score], score, best->scores[score]);
    Interval range = {of_own.low - of_best.high, of_own.high - of_best.low};
    double gap = fmax(0, score_info(score)->lower_is_better ? range.low : -range.high);
    Parts parts = measure_parts(units, own, best, score);
    difference.p_value = 1;
    if (parts.error > 0 && comparison->test == TEST_MCNEMAR) {
        difference.p_value = exact_p_value(units, parts, value);
        // The correction with which the normal curve gives the exact p.
        parts.correction =
            fmax(0, gap - gsl_cdf_ugaussian_Qinv(difference.p_value / 2) * parts.error);
    }
    double p = 1, margin = unseen_margin(units, score);
    if (parts.error > 0) {
        p = 2 * gsl_cdf_ugaussian_Q(fmax(0, gap - parts.correction) / parts.error);
        margin = comparison->critical_value * parts.error + parts.correction;
    }
    if (comparison->test != TEST_MCNEMAR)
        difference.p_value = p;
    difference.p_adjusted = -expm1(comparison->tests * log1p(-p));
    difference.interval = (Interval){range.low - margin, range.high + margin};
    if (difference.p_adjusted < SIGNIFICANCE_LEVEL)
        difference.verdict = VERDICT_WORSE;
    return difference;
}

bool comparison_run(const Experiment *experiment, const Evaluation *evaluation, const Outcome *best,
                    Comparison *comparison, Arena *arena, Error *error)
{
    assert(experiment->intervals != INTERVALS_NONE);
    *comparison =
        (Comparison){.test = choose_test(experiment, &evaluation->units),
                     .differences = ARENA_NEW(arena, Difference, evaluation->outcome_count)};
    if (!multiplicity_count_tests(experiment, evaluation, best, &comparison->tests, error))
        return false;
    double level = 1 - pow(1 - SIGNIFICANCE_LEVEL, 1 / comparison->tests); // Sidak's
    comparison->critical_value = gsl_cdf_ugaussian_Qinv(level / 2);
    for (size_t i = 0; i < evaluation->outcome_count; i++) {
        comparison->differences[i] = compare_pair(comparison, &evaluation->units, experiment->score,
                                                  &evaluation->outcomes[i], best);
        comparison->worse_count += comparison->differences[i].verdict == VERDICT_WORSE;
    }
    return true;
}
