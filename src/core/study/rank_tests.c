#include "knnlab/core/study/rank_tests.h"

#include "knnlab/base/statistics.h"

#include <assert.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <string.h>

static const double level = 0.05;

// Scores are ratios, so two that are equal may differ in their last bits.
static double without_rounding_error(double value)
{
    return round(value * 1e12) / 1e12;
}

// From 1 for the least value; equal ones share their mean rank.
static void find_ranks(const double *values, size_t count, double *ranks)
{
    Arena scratch = {0};
    double *sorted = memcpy(ARENA_NEW(&scratch, double, count), values, count * sizeof *values);
    statistics_sort(sorted, count);
    for (size_t i = 0; i < count; i++)
        ranks[i] = statistics_midrank(sorted, count, values[i]) + 0.5;
    arena_free(&scratch);
}

// The chance that a coin for each rank picks a sum of at most `sum`. Doubled, all ranks are whole.
static double exact_tail(const double *ranks, size_t count, double sum)
{
    double ways[WILCOXON_EXACT_LIMIT * (WILCOXON_EXACT_LIMIT + 1) / 2 + 1], total = 0;
    size_t most = (size_t)(2 * sum);
    assert(most < COUNT_OF(ways));
    for (size_t reached = 0; reached <= most; reached++)
        ways[reached] = reached == 0;
    for (size_t i = 0; i < count; i++) {
        size_t step = (size_t)(2 * ranks[i]);
        for (size_t reached = most; reached >= step; reached--)
            ways[reached] += ways[reached - step];
    }
    for (size_t reached = 0; reached <= most; reached++)
        total += ways[reached];
    return ldexp(total, -(int)count);
}

SignedRanks rank_test_wilcoxon(const double *differences, size_t count)
{
    Arena scratch = {0};
    double *sizes = ARENA_NEW(&scratch, double, 2 * count), *ranks = sizes + count;
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (differences[i] != 0)
            sizes[used++] = fabs(differences[i]);
    find_ranks(sizes, used, ranks);

    SignedRanks test = {.ties = count - used};
    double total = 0, squares = 0;
    for (size_t i = 0, next = 0; i < count; i++) {
        if (differences[i] == 0)
            continue;
        double rank = ranks[next++];
        test.wins += differences[i] > 0;
        test.losses += differences[i] < 0;
        test.balance += copysign(rank, differences[i]);
        total += rank;
        squares += rank * rank;
    }
    if (used <= WILCOXON_EXACT_LIMIT)
        test.p_value = fmin(1, 2 * exact_tail(ranks, used, (total - fabs(test.balance)) / 2));
    else
        test.p_value = 2 * gsl_cdf_ugaussian_Q(fabs(test.balance) / sqrt(squares));
    arena_free(&scratch);
    return test;
}

// A relative score has units, so it is first divided by the largest of its set.
static double merit_of(const ScoreTable *table, size_t set, size_t entry, double largest)
{
    double score = table->scores[set * table->entries + entry];
    bool is_relative = table->is_relative && table->is_relative[set];
    return without_rounding_error(is_relative && largest > 0 ? score / largest : score);
}

static void rank_set(const ScoreTable *table, size_t set, double *ranks, double *scratch)
{
    double largest = 0;
    for (size_t entry = 0; entry < table->entries; entry++)
        largest = fmax(largest, fabs(table->scores[set * table->entries + entry]));
    for (size_t entry = 0; entry < table->entries; entry++)
        scratch[entry] = -merit_of(table, set, entry, largest);
    find_ranks(scratch, table->entries, ranks);
}

// Fills in the places by mean rank, and Friedman's test with the correction for ties.
static void rank_entries(const ScoreTable *table, RankTests *tests, Arena *arena)
{
    size_t count = table->entries;
    double *sums = ARENA_NEW(arena, double, 3 * count), *ranks = sums + count;
    double middle = (double)(count + 1) / 2, within = 0, between = 0;
    for (size_t set = 0; set < table->sets; set++) {
        rank_set(table, set, ranks, ranks + count);
        for (size_t entry = 0; entry < count; entry++) {
            sums[entry] += ranks[entry];
            within += pow(ranks[entry] - middle, 2);
        }
    }
    for (size_t entry = 0; entry < count; entry++) {
        between += pow(sums[entry] - (double)table->sets * middle, 2);
        RankedEntry ranked = {.entry = entry, .mean_rank = sums[entry] / (double)table->sets};
        size_t place = entry;
        for (; place > 0 && tests->places[place - 1].mean_rank > ranked.mean_rank; place--)
            tests->places[place] = tests->places[place - 1];
        tests->places[place] = ranked;
    }
    tests->friedman_statistic = tests->friedman_p = NAN;
    if (count < 3 || within == 0)
        return;
    tests->friedman_statistic = (double)(count - 1) * between / within;
    tests->friedman_p = gsl_cdf_chisq_Q(tests->friedman_statistic, (double)(count - 1));
}

static SignedRanks test_pair(const ScoreTable *table, size_t entry, size_t other, double *gaps)
{
    for (size_t set = 0; set < table->sets; set++) {
        const double *scores = table->scores + set * table->entries;
        double gap = scores[entry] - scores[other];
        if (gap != 0 && table->is_relative && table->is_relative[set])
            gap /= (fabs(scores[entry]) + fabs(scores[other])) / 2;
        gaps[set] = without_rounding_error(gap);
    }
    return rank_test_wilcoxon(gaps, table->sets);
}

// Pairs of places are stored by their later place: (0, 1), (0, 2), (1, 2), (0, 3)...
static size_t pair_index(size_t first, size_t second)
{
    return second * (second - 1) / 2 + first;
}

// The adjusted p of an entry that wins on every set.
static double least_p(size_t sets, size_t pairs)
{
    return 2 * (double)pairs * pow(0.5, (double)sets);
}

// Holm's method with Tarone's (1990) rule: a pair that ties on so many sets that it could never get
// a p this low is no further chance to be fooled. `lowest` holds what each pair could get.
static void adjust_for_pairs(double *p_values, double *lowest, size_t pairs, size_t *order)
{
    gsl_sort_index(order, p_values, 1, pairs);
    statistics_sort(lowest, pairs);
    double largest = 0;
    for (size_t i = 0, able = 0; i < pairs; i++) {
        double *p = &p_values[order[i]];
        while (able < pairs && (able <= i || lowest[able] <= *p))
            able++;
        *p = largest = fmax(largest, fmin(1, *p * (double)(able - i)));
    }
}

// A pair in which the later place outweighs the earlier is no evidence for their order.
static bool test_pairs(const ScoreTable *table, const RankTests *tests, double *p_values,
                       Progress *progress, Arena *arena, Error *error)
{
    double *gaps = ARENA_NEW(arena, double, table->sets);
    double *lowest = ARENA_TRY(arena, double, tests->pairs, error);
    size_t *order = ARENA_TRY(arena, size_t, tests->pairs, error);
    if (!lowest || !order)
        return false;
    bool has_enough_sets = table->sets >= tests->sets_needed; // ties do not make up for too few
    progress_plan(progress, "testing pairs", tests->pairs);
    for (size_t second = 1; second < tests->count; second++) {
        for (size_t first = 0; first < second; first++) {
            SignedRanks test =
                test_pair(table, tests->places[first].entry, tests->places[second].entry, gaps);
            p_values[pair_index(first, second)] = test.balance > 0 ? test.p_value : 1;
            if (has_enough_sets)
                lowest[pair_index(first, second)] = least_p(test.wins + test.losses, 1);
            if (!progress_advance(progress, 1))
                return progress_check(progress, error);
        }
    }
    adjust_for_pairs(p_values, lowest, tests->pairs, order);
    return true;
}

// Raises each pair's p to that of the pairs around it, and finds where each place's run ends.
static void separate(RankTests *tests, double *p_values)
{
    size_t count = tests->count;
    for (size_t first = 0; first < count; first++) {
        tests->places[first].last_undecided = first;
        for (size_t second = count - 1; second > first; second--) {
            double *p = &p_values[pair_index(first, second)];
            *p = fmax(*p, tests->friedman_p);
            if (first > 0)
                *p = fmax(*p, p_values[pair_index(first - 1, second)]);
            if (second + 1 < count)
                *p = fmax(*p, p_values[pair_index(first, second + 1)]);
            if (*p >= level && tests->places[first].last_undecided == first)
                tests->places[first].last_undecided = second;
        }
    }
}

bool rank_tests_run(const ScoreTable *table, Progress *progress, RankTests *tests, Arena *arena,
                    Error *error)
{
    size_t count = table->entries;
    assert(table->sets > 0 && count >= 2);
    *tests = (RankTests){.places = ARENA_NEW(arena, RankedEntry, count),
                         .count = count,
                         .pairs = count * (count - 1) / 2};
    while (least_p(tests->sets_needed, tests->pairs) >= level)
        tests->sets_needed++;
    rank_entries(table, tests, arena);

    double *p_values = ARENA_TRY(arena, double, tests->pairs, error);
    if (!p_values)
        return false;
    for (size_t pair = 0; pair < tests->pairs; pair++)
        p_values[pair] = 1;
    bool all_stay_one = least_p(table->sets, tests->pairs) >= 1;
    if (!all_stay_one && !test_pairs(table, tests, p_values, progress, arena, error))
        return false;
    separate(tests, p_values);

    double *gaps = ARENA_NEW(arena, double, table->sets);
    for (size_t place = 0; place < count; place++) {
        RankedEntry *ranked = &tests->places[place];
        ranked->against_best = test_pair(table, ranked->entry, tests->places[0].entry, gaps);
        ranked->p_adjusted = place ? p_values[pair_index(0, place)] : NAN;
    }
    return true;
}

bool rank_tests_is_worse(const RankTests *tests, size_t place)
{
    return place > tests->places[0].last_undecided;
}

bool rank_tests_friedman_rejects(const RankTests *tests)
{
    return tests->friedman_p < level;
}
