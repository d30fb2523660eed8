// If all methods were equally good, each unit could as well have favoured the other side. So each
// draw flips the units' signs at random, picks the best anew, and keeps its largest standardized
// lead. Methods that predict alike flip alike, and so cost little.
#include "multiplicity.h"

#include "knnlab/base/random.h"
#include "knnlab/base/statistics.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_TERMS = 128, // more slots are added together with random signs, which keeps correlations
    MOST_DRAWS = 1000,
    LEAST_DRAWS = 200,
    WORK = 4 * 1000 * 1000, // terms times methods times draws, where those limits allow
};

typedef float Lanes __attribute__((vector_size(16)));
enum { LANES = 4, MOST_VECTORS = MOST_TERMS / LANES };

typedef struct {
    size_t methods, vectors;
    Lanes *parts;      // `vectors` for each method: the terms of its difference from the best
    float *sums;       // for each method, in the draw at hand
    float **variances; // for each method that has been best, those of its leads; else NULL
    Arena *arena;
} Resampler;

static int by_fingerprint(const void *a, const void *b)
{
    uint64_t x = (*(const Outcome *const *)a)->fingerprint;
    uint64_t y = (*(const Outcome *const *)b)->fingerprint;
    return (x > y) - (x < y);
}

// One outcome for each set of equal predictions that has a score.
static size_t find_distinct(const Evaluation *evaluation, Score score, const Outcome **distinct)
{
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < evaluation->outcome_count; i++)
        if (isfinite(evaluation->outcomes[i].scores[score]))
            distinct[count++] = &evaluation->outcomes[i];
    qsort((void *)distinct, count, sizeof *distinct, by_fingerprint);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || distinct[i]->fingerprint != distinct[kept - 1]->fingerprint)
            distinct[kept++] = distinct[i];
    return kept;
}

static void fill_parts(const Resampler *resampler, const Units *units, Score score,
                       const Outcome *const *distinct, const Outcome *best)
{
    double scale = 0;
    for (size_t method = 0; method < resampler->methods; method++)
        scale = fmax(scale, fabs(distinct[method]->scores[score]));
    for (size_t method = 0; method < resampler->methods && scale > 0; method++) {
        for (size_t slot = 0; slot < units->slots; slot++) {
            double part = difference_part(units, distinct[method], best, score, slot) / scale;
            size_t term = slot % MOST_TERMS;
            resampler->parts[method * resampler->vectors + term / LANES][term % LANES] +=
                (float)(random_mix(slot) & 1 ? part : -part);
        }
    }
}

static float dot(const Lanes *a, const Lanes *b, size_t vectors)
{
    Lanes sum = {0};
    for (size_t i = 0; i < vectors; i++)
        sum += a[i] * b[i];
    return sum[0] + sum[1] + sum[2] + sum[3];
}

static const float *variances_of_leads(const Resampler *resampler, size_t best)
{
    if (resampler->variances[best])
        return resampler->variances[best];
    size_t vectors = resampler->vectors;
    float *variances = ARENA_NEW(resampler->arena, float, resampler->methods);
    for (size_t method = 0; method < resampler->methods; method++) {
        Lanes leads[MOST_VECTORS];
        for (size_t i = 0; i < vectors; i++)
            leads[i] =
                resampler->parts[best * vectors + i] - resampler->parts[method * vectors + i];
        variances[method] = dot(leads, leads, vectors);
    }
    return resampler->variances[best] = variances;
}

static void draw_signs(Lanes *signs, size_t vectors, Random *random)
{
    typedef int32_t Masks __attribute__((vector_size(sizeof(Lanes))));
    uint64_t bits = 0;
    for (size_t i = 0; i < vectors; i++, bits >>= LANES) {
        if (i % (64 / LANES) == 0)
            bits = random_bits(random);
        Masks flips = ((Masks){1, 2, 4, 8} & (int32_t)(bits & 15)) != 0; // -1 or 0
        signs[i] = __builtin_convertvector(flips | 1, Lanes);
    }
}

static double largest_lead(const Resampler *resampler, Random *random)
{
    size_t methods = resampler->methods, vectors = resampler->vectors, best = 0;
    Lanes signs[MOST_VECTORS];
    draw_signs(signs, vectors, random);
    float *sums = resampler->sums;
    for (size_t method = 0; method < methods; method++) {
        sums[method] = dot(signs, resampler->parts + method * vectors, vectors);
        if (sums[method] > sums[best])
            best = method;
    }
    const float *variances = variances_of_leads(resampler, best);
    float largest = 0;
    for (size_t method = 0; method < methods; method++) {
        float lead = sums[best] - sums[method];
        if (variances[method] > 1e-20F) // less is rounding
            largest = MAX(largest, lead * lead / variances[method]);
    }
    return sqrt((double)largest);
}

static bool count_tests(const Experiment *experiment, const Evaluation *evaluation,
                        const Outcome *best, double *tests, Arena *arena, Error *error)
{
    const Outcome **distinct = ARENA_NEW(arena, const Outcome *, evaluation->outcome_count);
    size_t methods = find_distinct(evaluation, experiment->score, distinct);
    *tests = 1;
    if (methods <= 2)
        return true;
    size_t terms = MIN(evaluation->units.slots, MOST_TERMS);
    size_t vectors = howmany(terms, LANES);
    Resampler resampler = {.methods = methods,
                           .vectors = vectors,
                           .parts = ARENA_TRY(arena, Lanes, vectors * methods, error),
                           .sums = ARENA_NEW(arena, float, methods),
                           .variances = ARENA_NEW(arena, float *, methods),
                           .arena = arena};
    if (!resampler.parts)
        return false;
    fill_parts(&resampler, &evaluation->units, experiment->score, distinct, best);
    size_t draws = MAX(LEAST_DRAWS, MIN(MOST_DRAWS, WORK / (terms * methods)));
    double leads[MOST_DRAWS];
    Random random = random_start(0, 0);
    for (size_t draw = 0; draw < draws; draw++) {
        if (!progress_check(experiment->progress, error))
            return false;
        leads[draw] = largest_lead(&resampler, &random);
    }
    double level = 2 * gsl_cdf_ugaussian_Q(statistics_quantile(leads, draws, 0.95));
    double pairs = (double)methods * (double)(methods - 1) / 2;
    *tests = fmax(1, fmin(pairs, log(0.95) / log1p(-level)));
    return true;
}

bool multiplicity_count_tests(const Experiment *experiment, const Evaluation *evaluation,
                              const Outcome *best, double *tests, Error *error)
{
    Arena arena = {0};
    bool ok = count_tests(experiment, evaluation, best, tests, &arena, error);
    arena_free(&arena);
    return ok;
}
