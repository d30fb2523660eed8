// If two methods are equally good, swapping their answers on any rows changes nothing but luck. The
// p-value is the fraction of swaps that separate their scores at least as much as no swap does.
// Most scores differ by a sum over rows, where a swap just flips a term's sign; F1 and kappa are
// counted again for each swap.
#include "permutation.h"

#include "knnlab/base/random.h"
#include "knnlab/core/evaluate/statistics.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    EXACT_ROWS = 14, // up to this many differing rows, every swap is tried
    DRAWS = 19999,
    ENOUGH_EXTREME = 200, // then p is plainly large, and drawing stops (Besag and Clifford, 1991)
};

typedef struct {
    uint32_t actual, a, b;
} Disagreement;

typedef struct {
    Score score;
    size_t count;  // rows on which the methods differ
    double *terms; // for a score that is a sum; else NULL
    Disagreement *rows;
    size_t classes;
    ClassCounts *counts, *swapped; // each holds a's classes, then b's
} Pairing;

// A pair of rows adds a function of their two swaps to the difference of the AUCs. Swapping both
// negates it, so it is linear in them: each row's term is how far its two shares lie apart among
// both methods' shares for the rows on the other side (Bandos, Rockette and Gur, 2005).
static void add_auc_terms(Answers a, Answers b, size_t label, double *terms, double *opposite)
{
    for (int side = 0; side <= 1; side++) {
        size_t count = 0;
        for (size_t row = 0; row < a.count; row++) {
            if (((size_t)a.truth[row] == label) != side) {
                opposite[count++] = answers_share(a, row, label);
                opposite[count++] = answers_share(b, row, label);
            }
        }
        statistics_sort(opposite, count);
        double pairs = (double)count * (double)(2 * a.count - count);
        for (size_t row = 0; row < a.count && count; row++)
            if (((size_t)a.truth[row] == label) == side)
                terms[row] += (statistics_midrank(opposite, count, answers_share(a, row, label)) -
                               statistics_midrank(opposite, count, answers_share(b, row, label))) /
                              (side ? pairs : -pairs);
    }
}

// RMSE and R^2 both move with the sum of squared misses, so they give the same test.
static double row_loss(const Pairing *pairing, Answers answers, size_t row)
{
    double miss = fabs(answers.predictions[row] - answers.truth[row]);
    if (pairing->score == SCORE_BALANCED)
        return (miss != 0) / (double)pairing->counts[(size_t)answers.truth[row]].actual;
    return pairing->score == SCORE_MAE ? miss : miss * miss;
}

static void find_terms(Pairing *pairing, Answers a, Answers b, Arena *arena)
{
    double *terms = pairing->terms = ARENA_NEW(arena, double, a.count);
    if (pairing->score == SCORE_AUC) {
        double *opposite = ARENA_NEW(arena, double, 2 * a.count);
        for (size_t label = 0; label < a.classes; label++)
            add_auc_terms(a, b, label, terms, opposite);
    } else {
        for (size_t row = 0; row < a.count; row++)
            terms[row] = row_loss(pairing, a, row) - row_loss(pairing, b, row);
    }
    for (size_t row = 0; row < a.count; row++)
        if (terms[row] != 0)
            terms[pairing->count++] = terms[row];
}

static Pairing pair_up(Answers a, Answers b, Score score, Arena *arena)
{
    Pairing pairing = {.score = score, .classes = a.classes};
    pairing.counts = ARENA_NEW(arena, ClassCounts, 2 * a.classes);
    pairing.swapped = ARENA_NEW(arena, ClassCounts, 2 * a.classes);
    if (a.classes) {
        answers_count(a, pairing.counts);
        answers_count(b, pairing.counts + a.classes);
    }
    if (score != SCORE_F1 && score != SCORE_KAPPA) {
        find_terms(&pairing, a, b, arena);
        return pairing;
    }
    pairing.rows = ARENA_NEW(arena, Disagreement, a.count);
    for (size_t row = 0; row < a.count; row++)
        if (a.predictions[row] != b.predictions[row])
            pairing.rows[pairing.count++] = (Disagreement){
                (uint32_t)a.truth[row], (uint32_t)a.predictions[row], (uint32_t)b.predictions[row]};
    return pairing;
}

static void move_prediction(ClassCounts *counts, uint32_t actual, uint32_t from, uint32_t to)
{
    counts[from].predicted--;
    counts[to].predicted++;
    counts[actual].right = counts[actual].right + (to == actual) - (from == actual);
}

// How far apart the scores are when the rows whose bit is set are swapped.
static double separation(const Pairing *pairing, const uint64_t *bits)
{
    if (pairing->terms) {
        static const double signs[] = {1, -1};
        double sum = 0;
        for (size_t i = 0; i < pairing->count; i++)
            sum += signs[bits[i / 64] >> i % 64 & 1] * pairing->terms[i];
        return fabs(sum);
    }
    ClassCounts *a = pairing->swapped, *b = a + pairing->classes;
    memcpy(a, pairing->counts, 2 * pairing->classes * sizeof *a);
    for (size_t word = 0; word < howmany(pairing->count, 64); word++) {
        for (uint64_t left = bits[word]; left; left &= left - 1) {
            size_t i = word * 64 + (size_t)__builtin_ctzll(left);
            if (i >= pairing->count)
                break;
            move_prediction(a, pairing->rows[i].actual, pairing->rows[i].a, pairing->rows[i].b);
            move_prediction(b, pairing->rows[i].actual, pairing->rows[i].b, pairing->rows[i].a);
        }
    }
    double a_scores[SCORE_COUNT], b_scores[SCORE_COUNT];
    score_counts(a, pairing->classes, a_scores);
    score_counts(b, pairing->classes, b_scores);
    return fabs(a_scores[pairing->score] - b_scores[pairing->score]);
}

// Hoeffding's inequality: no p-value of a sum with random signs is larger than this.
static double p_bound(const Pairing *pairing, double observed)
{
    double squares = 0;
    for (size_t i = 0; i < pairing->count && pairing->terms; i++)
        squares += (pairing->terms[i] / observed) * (pairing->terms[i] / observed);
    return pairing->terms ? 2 * exp(-0.5 / squares) : 1;
}

static double p_value(const Pairing *pairing, uint64_t seed, Progress *progress, Arena *arena)
{
    size_t words = pairing->count / 64 + 1, extreme = 0;
    uint64_t *bits = ARENA_NEW(arena, uint64_t, words);
    double observed = separation(pairing, bits) * (1 - 1e-9);
    if (!(observed > 0))
        return 1;
    if (pairing->count <= EXACT_ROWS) {
        for (; *bits < UINT64_C(1) << pairing->count; ++*bits)
            extreme += !(separation(pairing, bits) < observed);
        return (double)extreme / (double)*bits;
    }
    if (p_bound(pairing, observed) < 1.0 / (DRAWS + 1))
        return p_bound(pairing, observed); // smaller than drawing could ever show
    Random random = random_start(seed, 0);
    for (size_t draw = 1; draw <= DRAWS && progress_advance(progress, 0); draw++) {
        for (size_t word = 0; word < words; word++)
            bits[word] = random_bits(&random);
        extreme += !(separation(pairing, bits) < observed);
        if (extreme == ENOUGH_EXTREME)
            return (double)extreme / (double)draw;
    }
    return (double)(extreme + 1) / (DRAWS + 1);
}

double permutation_test(Answers a, Answers b, Score score, uint64_t seed, Progress *progress)
{
    Arena arena = {0};
    Pairing pairing = pair_up(a, b, score, &arena);
    double p = p_value(&pairing, seed, progress, &arena);
    arena_free(&arena);
    return p;
}
