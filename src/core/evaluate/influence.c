#include "influence.h"

#include "knnlab/base/sort.h"
#include "knnlab/base/statistics.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { REMEMBERED_CELLS = 1024 };

static double without_one(const ScoreInfo *score, ClassCounts *counts, size_t classes,
                          size_t actual, size_t predicted)
{
    ClassCounts of_actual = counts[actual], of_predicted = counts[predicted];
    counts[actual].actual--;
    counts[actual].right -= actual == predicted;
    counts[predicted].predicted--;
    double rest = score->from_counts(counts, classes);
    counts[actual] = of_actual;
    counts[predicted] = of_predicted;
    return rest;
}

// All rows in one cell of the confusion matrix have the same influence.
static void from_counts(const ScoreInfo *score, Answers answers, double *influences)
{
    ClassCounts counts[CLASS_LIMIT];
    size_t classes = answers.classes, cells[REMEMBERED_CELLS];
    double remembered[REMEMBERED_CELLS];
    memset(cells, 0xFF, MIN(classes * classes, REMEMBERED_CELLS) * sizeof *cells);
    answers_count(answers, counts);
    double whole = score->from_counts(counts, classes);
    for (size_t row = 0; row < answers.count; row++) {
        uint32_t actual = (uint32_t)answers.truth[row];
        uint32_t predicted = (uint32_t)answers.predictions[row];
        size_t cell = actual * classes + predicted, at = cell % REMEMBERED_CELLS;
        if (cells[at] != cell) {
            cells[at] = cell;
            remembered[at] = whole - without_one(score, counts, classes, actual, predicted);
        }
        influences[row] = remembered[at];
    }
}

// The definition.
static void by_scoring_again(const ScoreInfo *score, Answers answers, double *influences)
{
    Arena arena = {0};
    size_t count = answers.count, width = answers.shares ? answers.classes : 0;
    double *truth = ARENA_NEW(&arena, double, (2 + width) * count);
    double *predictions = truth + count, *shares = predictions + count;
    Answers rest = answers;
    rest.count--;
    rest.truth = truth;
    rest.predictions = predictions;
    rest.shares = width ? shares : NULL;
    double whole = score->from_answers(answers);
    for (size_t left_out = 0; left_out < count; left_out++) {
        for (size_t at = 0; at < rest.count; at++) {
            size_t row = at + (at >= left_out);
            truth[at] = answers.truth[row];
            predictions[at] = answers.predictions[row];
            for (size_t label = 0; label < width; label++)
                shares[at * width + label] = answers.shares[row * width + label];
        }
        influences[left_out] = whole - score->from_answers(rest);
    }
    arena_free(&arena);
}

void influence_measure(const ScoreInfo *score, Answers answers, double *influences)
{
    if (score->influences)
        score->influences(answers, influences);
    else if (score->from_counts)
        from_counts(score, answers, influences);
    else
        by_scoring_again(score, answers, influences);
    for (size_t row = 0; row < answers.count; row++)
        if (!isfinite(influences[row]))
            influences[row] = 0;
}

// The mean of the other squares, over the mean of all, if this value is `deviations` from 0.
static double rest_of_squares(double deviations, size_t count)
{
    return fmax(0, (double)count - deviations * deviations) / ((double)count - 1);
}

void influence_on_rmse(Answers answers, double *influences)
{
    double whole = score_of(SCORE_RMSE, answers);
    for (size_t row = 0; row < answers.count; row++) {
        double miss = (answers.predictions[row] - answers.truth[row]) / whole;
        influences[row] = whole * (1 - sqrt(rest_of_squares(miss, answers.count)));
    }
}

void influence_on_mae(Answers answers, double *influences)
{
    double whole = score_of(SCORE_MAE, answers);
    for (size_t row = 0; row < answers.count; row++)
        influences[row] = (fabs(answers.predictions[row] - answers.truth[row]) - whole) /
                          ((double)answers.count - 1);
}

void influence_on_r2(Answers answers, double *influences)
{
    Moments truth = {0};
    for (size_t row = 0; row < answers.count; row++)
        moments_add(&truth, answers.truth[row]);
    double mean = moments_mean(&truth), deviation = moments_population_deviation(&truth);
    double rmse = score_of(SCORE_RMSE, answers), unexplained = pow(rmse / deviation, 2);
    double mean_moves = sqrt((double)answers.count / ((double)answers.count - 1));
    for (size_t row = 0; row < answers.count; row++) {
        double miss = (answers.predictions[row] - answers.truth[row]) / rmse;
        double distance = (answers.truth[row] - mean) / deviation * mean_moves;
        double variance = rest_of_squares(distance, answers.count);
        double change = variance > 1e-12 ? rest_of_squares(miss, answers.count) / variance : NAN;
        influences[row] = unexplained * (change - 1);
    }
}

// One class against the rest: the shares for it, sorted, of its own rows and of the others.
typedef struct {
    Answers answers;
    size_t label;
    double *own, *others;
    size_t own_count, other_count;
    double *scratch; // twice as long as the answers, and two more
} Sides;

static bool is_own(const Sides *sides, size_t row)
{
    return (size_t)sides->answers.truth[row] == sides->label;
}

static void sort_sides(Sides *sides)
{
    sides->own_count = sides->other_count = 0;
    for (size_t row = 0; row < sides->answers.count; row++) {
        double share = answers_share(sides->answers, row, sides->label);
        if (is_own(sides, row))
            sides->own[sides->own_count++] = share;
        else
            sides->others[sides->other_count++] = share;
    }
    sort_numbers(sides->own, sides->own_count, sides->answers.progress);
    sort_numbers(sides->others, sides->other_count, sides->answers.progress);
}

// For the mean over those classes from `first` to before `end` that have rows on both sides. The
// last row of a side has no influence on that class.
static void over_classes(Answers answers, size_t first, size_t end,
                         void (*add_class)(const Sides *sides, double *influences),
                         double *influences)
{
    Arena arena = {0};
    Sides sides = {.answers = answers,
                   .own = ARENA_NEW(&arena, double, answers.count),
                   .others = ARENA_NEW(&arena, double, answers.count),
                   .scratch = ARENA_NEW(&arena, double, 2 * answers.count + 2)};
    memset(influences, 0, answers.count * sizeof *influences);
    double classes = 0;
    for (sides.label = first; sides.label < end && !progress_is_cancelled(answers.progress);
         sides.label++) {
        sort_sides(&sides);
        if (sides.own_count == 0 || sides.other_count == 0)
            continue;
        add_class(&sides, influences);
        classes++;
    }
    for (size_t row = 0; row < answers.count; row++)
        influences[row] /= classes;
    arena_free(&arena);
}

// DeLong's placements: the fraction of the other side against which a row is ranked rightly.
static void add_to_area(const Sides *sides, double *influences)
{
    double own = (double)sides->own_count, others = (double)sides->other_count, area = 0;
    for (size_t i = 0; i < sides->own_count && answers_go_on(sides->answers, i); i++)
        area += statistics_midrank(sides->others, sides->other_count, sides->own[i]) / others / own;
    for (size_t row = 0; answers_go_on(sides->answers, row); row++) {
        double share = answers_share(sides->answers, row, sides->label);
        double placement =
            is_own(sides, row)
                ? statistics_midrank(sides->others, sides->other_count, share) / others
                : 1 - statistics_midrank(sides->own, sides->own_count, share) / own;
        double rest = (is_own(sides, row) ? own : others) - 1;
        if (rest > 0)
            influences[row] += (placement - area) / rest;
    }
}

void influence_on_auc(Answers answers, double *influences)
{
    over_classes(answers, 0, answers.classes, add_to_area, influences);
}

// The own rows that a threshold calls positive, and all that it calls so.
typedef struct {
    double hits, called;
} Called;

static Called called_at(const Sides *sides, double threshold)
{
    size_t hits =
        sides->own_count - statistics_count_below(sides->own, sides->own_count, threshold);
    size_t below = statistics_count_below(sides->others, sides->other_count, threshold);
    return (Called){(double)hits, (double)(hits + sides->other_count - below)};
}

// The precision once a row that was called positive is gone.
static double precision_without(Called at, bool a_hit)
{
    return at.called > 1 ? (at.hits - a_hit) / (at.called - 1) : 0;
}

// Average precision is the mean precision at the own rows' shares. A row changes those at or below
// its own share, so running sums from the lowest share give each row's effect.
static void add_to_precision(const Sides *sides, double *influences)
{
    double own = (double)sides->own_count, sum = 0;
    double *lost_with_own = sides->scratch, *lost_with_other = lost_with_own + sides->own_count + 1;
    lost_with_own[0] = lost_with_other[0] = 0;
    for (size_t i = 0; i < sides->own_count && answers_go_on(sides->answers, i); i++) {
        Called at = called_at(sides, sides->own[i]);
        double precision = at.hits / at.called;
        sum += precision;
        lost_with_own[i + 1] = lost_with_own[i] + precision - precision_without(at, true);
        lost_with_other[i + 1] = lost_with_other[i] + precision - precision_without(at, false);
    }
    for (size_t row = 0; answers_go_on(sides->answers, row); row++) {
        double share = answers_share(sides->answers, row, sides->label);
        size_t changed = statistics_count_below(sides->own, sides->own_count, nextafter(share, 2));
        if (!is_own(sides, row)) {
            influences[row] += sides->other_count > 1 ? lost_with_other[changed] / own : 0;
        } else if (own > 1) {
            double itself = precision_without(called_at(sides, share), true);
            influences[row] += sum / own - (sum - lost_with_own[changed] - itself) / (own - 1);
        }
    }
}

void influence_on_ap(Answers answers, double *influences)
{
    if (answers.has_positive)
        over_classes(answers, answers.positive, answers.positive + 1, add_to_precision, influences);
    else
        over_classes(answers, 0, answers.classes, add_to_precision, influences);
}
