// If two methods are equally good, swapping their answers on any rows changes nothing but luck. The
// p-value is the fraction of swaps that separate their scores at least as much as no swap does.
// Where a score differs by a sum over rows, a swap just flips a term's sign. The others are
// computed again for each swap.
#include "permutation.h"

#include "knnlab/base/random.h"

#include <assert.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    EXACT_ROWS = 14, // up to this many differing rows, every swap is tried
    DRAWS = 19999,
    ENOUGH_EXTREME = 200, // then p is plainly large, and drawing stops (Besag and Clifford, 1991)
};

typedef struct {
    const ScoreInfo *score;
    Answers a, b;
    size_t count;                  // rows on which the methods differ
    double *terms;                 // one for each of them, for a score that is a sum; else NULL
    uint32_t *rows;                // else, which rows they are
    ClassCounts *counts, *swapped; // each holds a's classes, then b's
    double *copy; // for a score of the answers: one side's predictions, then its shares
} Pairing;

static void find_terms(Pairing *pairing, Arena *arena)
{
    double *terms = ARENA_NEW(arena, double, pairing->a.count);
    pairing->score->add_row_terms(pairing->a, pairing->b, terms);
    for (size_t row = 0; row < pairing->a.count; row++)
        if (terms[row] != 0)
            terms[pairing->count++] = terms[row];
    pairing->terms = terms;
}

static Pairing pair_up(Answers a, Answers b, const ScoreInfo *score, Arena *arena)
{
    Pairing pairing = {.score = score, .a = a, .b = b};
    if (score->add_row_terms) {
        find_terms(&pairing, arena);
        return pairing;
    }
    pairing.rows = ARENA_NEW(arena, uint32_t, a.count);
    for (uint32_t row = 0; row < a.count; row++)
        if (score->needs_shares || a.predictions[row] != b.predictions[row])
            pairing.rows[pairing.count++] = row;
    if (score->from_answers) {
        pairing.copy = ARENA_NEW(arena, double, a.count *(1 + a.classes));
        return pairing;
    }
    pairing.counts = ARENA_NEW(arena, ClassCounts, 2 * a.classes);
    pairing.swapped = ARENA_NEW(arena, ClassCounts, 2 * a.classes);
    answers_count(a, pairing.counts);
    answers_count(b, pairing.counts + a.classes);
    return pairing;
}

static size_t bit_at(const uint64_t *bits, size_t place)
{
    return bits[place / 64] >> place % 64 & 1;
}

static double difference_of_terms(const Pairing *pairing, const uint64_t *bits)
{
    static const double signs[] = {1, -1};
    double sum = 0;
    for (size_t i = 0; i < pairing->count; i++)
        sum += signs[bit_at(bits, i)] * pairing->terms[i];
    return sum;
}

static void move_prediction(ClassCounts *counts, uint32_t actual, uint32_t from, uint32_t to)
{
    counts[from].predicted--;
    counts[to].predicted++;
    counts[actual].right = counts[actual].right + (to == actual) - (from == actual);
}

static double difference_of_counts(const Pairing *pairing, const uint64_t *bits)
{
    size_t classes = pairing->a.classes;
    ClassCounts *a = pairing->swapped, *b = a + classes;
    memcpy(a, pairing->counts, 2 * classes * sizeof *a);
    for (size_t word = 0; word < howmany(pairing->count, 64); word++) {
        for (uint64_t left = bits[word]; left; left &= left - 1) {
            size_t i = word * 64 + (size_t)__builtin_ctzll(left);
            if (i >= pairing->count)
                break;
            size_t row = pairing->rows[i];
            uint32_t actual = (uint32_t)pairing->a.truth[row];
            uint32_t by_a = (uint32_t)pairing->a.predictions[row];
            uint32_t by_b = (uint32_t)pairing->b.predictions[row];
            move_prediction(a, actual, by_a, by_b);
            move_prediction(b, actual, by_b, by_a);
        }
    }
    return pairing->score->from_counts(a, classes) - pairing->score->from_counts(b, classes);
}

// The score of `own` when the rows whose bit is set take the answers of `other`.
static double swapped_score(const Pairing *pairing, Answers own, Answers other,
                            const uint64_t *bits)
{
    assert(pairing->copy);
    size_t width = pairing->score->needs_shares ? own.classes : 0;
    double *copy = pairing->copy, *shares = copy + own.count;
    memcpy(copy, own.predictions, own.count * sizeof *copy);
    for (size_t i = 0; i < pairing->count; i++) {
        size_t row = pairing->rows[i];
        const Answers *from = bit_at(bits, i) ? &other : &own;
        copy[row] = from->predictions[row];
        for (size_t label = 0; label < width; label++)
            shares[row * width + label] = from->shares[row * width + label];
    }
    own.predictions = copy;
    own.shares = width ? shares : NULL;
    return pairing->score->from_answers(own);
}

// How far apart the scores are when the rows whose bit is set are swapped.
static double separation(const Pairing *pairing, const uint64_t *bits)
{
    if (pairing->terms)
        return fabs(difference_of_terms(pairing, bits));
    if (pairing->counts)
        return fabs(difference_of_counts(pairing, bits));
    return fabs(swapped_score(pairing, pairing->a, pairing->b, bits) -
                swapped_score(pairing, pairing->b, pairing->a, bits));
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

double permutation_test(Answers a, Answers b, const ScoreInfo *score, uint64_t seed,
                        Progress *progress)
{
    Arena arena = {0};
    Pairing pairing = pair_up(a, b, score, &arena);
    double p = p_value(&pairing, seed, progress, &arena);
    arena_free(&arena);
    return p;
}
