// Every pair is tested, not just each method against the best: the best was picked after looking,
// so the adjustment must pay for all the comparisons that could have been made.
#include "knnlab/core/evaluate/comparison.h"

#include "knnlab/base/parallel.h"
#include "knnlab/core/evaluate/significance.h"
#include "permutation.h"

#include <sys/param.h>

typedef struct {
    const Experiment *experiment;
    const Evaluation *evaluation;
    size_t count;
    Comparison *comparison;
} Pairs;

static double mcnemar(Answers a, Answers b)
{
    size_t only_a = 0, only_b = 0;
    for (size_t row = 0; row < a.count; row++) {
        bool a_right = a.predictions[row] == a.truth[row];
        bool b_right = b.predictions[row] == b.truth[row];
        only_a += a_right && !b_right;
        only_b += b_right && !a_right;
    }
    return significance_mcnemar(only_a, only_b);
}

static double corrected_t(const Evaluation *evaluation, const Outcome *a, const Outcome *b)
{
    const Split *split = &evaluation->split;
    Arena arena = {0};
    double *differences = ARENA_NEW(&arena, double, evaluation->fold_count);
    for (size_t fold = 0; fold < evaluation->fold_count; fold++) {
        double difference = a->fold_scores[fold] - b->fold_scores[fold];
        differences[fold] = fabs(difference) < 1e-12 * fabs(a->fold_scores[fold]) ? 0 : difference;
    }
    double test_over_train = split->kind == SPLIT_CV
                                 ? 1 / (double)(split->folds - 1)
                                 : (double)split->tested.count / (double)split->pool.count;
    double p = significance_corrected_t(differences, evaluation->fold_count, test_over_train);
    arena_free(&arena);
    return p;
}

static double p_value(const Pairs *pairs, const Outcome *a, const Outcome *b)
{
    const Experiment *experiment = pairs->experiment;
    if (pairs->comparison->test == TEST_MCNEMAR)
        return mcnemar(a->answers, b->answers);
    if (pairs->comparison->test == TEST_CORRECTED_T)
        return corrected_t(pairs->evaluation, a, b);
    return permutation_test(a->answers, b->answers, score_info(experiment->score),
                            experiment->plan.seed, experiment->progress);
}

static void test_pair(void *context, size_t index, size_t worker)
{
    (void)worker;
    const Pairs *pairs = context;
    const Experiment *experiment = pairs->experiment;
    size_t first = index / pairs->count, second = index % pairs->count;
    if (first >= second || !progress_advance(experiment->progress, 1))
        return;
    const Outcome *a = &pairs->evaluation->outcomes[first],
                  *b = &pairs->evaluation->outcomes[second];
    double p = p_value(pairs, a, b);
    pairs->comparison->p_values[index] = p;
    pairs->comparison->p_values[second * pairs->count + first] = p;
}

static void adjust(Comparison *comparison, size_t count, Arena *arena)
{
    double *p_values = ARENA_NEW(arena, double, count *count);
    size_t pair = 0;
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++)
            p_values[pair++] = comparison->p_values[a * count + b];
    significance_holm(p_values, pair);
    pair = 0;
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++)
            comparison->adjusted[a * count + b] = comparison->adjusted[b * count + a] =
                p_values[pair++];
}

static TestKind choose_test(const Experiment *experiment, const Evaluation *evaluation)
{
    if (experiment->plan.kind == SPLIT_TRAIN)
        return TEST_NONE;
    if (evaluation->fold_count > 1)
        return TEST_CORRECTED_T;
    return score_info(experiment->score)->is_proportion ? TEST_MCNEMAR : TEST_PERMUTATION;
}

bool comparison_run(const Experiment *experiment, const Evaluation *evaluation, size_t count,
                    Comparison *comparison, Arena *arena, Error *error)
{
    TestKind test = choose_test(experiment, evaluation);
    size_t cells = count * count;
    *comparison =
        (Comparison){test, ARENA_NEW(arena, double, cells), ARENA_NEW(arena, double, cells)};
    for (size_t i = 0; i < cells; i++)
        comparison->p_values[i] = comparison->adjusted[i] = NAN;
    if (test == TEST_NONE)
        return true;
    progress_plan(experiment->progress, "testing", count * (count - 1) / 2);
    parallel_for(cells, test_pair, &(Pairs){experiment, evaluation, count, comparison});
    if (!progress_check(experiment->progress, error))
        return false;
    adjust(comparison, count, arena);
    return true;
}
