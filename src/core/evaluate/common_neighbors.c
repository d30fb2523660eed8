// How far two methods agree on who the neighbors are. Where rows tie, the first in the file count.
#include "knnlab/core/evaluate/comparison.h"

#include <assert.h>
#include <sys/param.h>

static Rows nearest_rows(const Outcome *outcome, const Method *method, size_t list)
{
    const NeighborSample *sample = outcome->neighbors;
    return (Rows){sample->rows + list * sample->width, MIN(method->vote.k, sample->counts[list])};
}

static double fraction_among(Rows own, Rows others)
{
    size_t common = 0;
    for (size_t i = 0; i < own.count; i++)
        for (size_t j = 0; j < others.count; j++)
            common += own.items[i] == others.items[j];
    return (double)common / (double)own.count;
}

static bool has_k_neighbors(const Method *method)
{
    return !method->rival && !vote_by_radius(&method->vote);
}

void comparison_common_neighbors(const Evaluation *evaluation, const Method *methods, size_t best,
                                 double *fractions)
{
    const Outcome *outcomes = evaluation->outcomes;
    assert(outcomes[best].neighbors);
    size_t lists = outcomes[best].neighbors->places.count;
    for (size_t i = 0; i < evaluation->outcome_count; i++) {
        fractions[i] = NAN;
        if (!has_k_neighbors(&methods[i]) || !has_k_neighbors(&methods[best]))
            continue;
        double sum = 0;
        for (size_t list = 0; list < lists; list++)
            sum += fraction_among(nearest_rows(&outcomes[i], &methods[i], list),
                                  nearest_rows(&outcomes[best], &methods[best], list));
        fractions[i] = sum / (double)lists;
    }
}
