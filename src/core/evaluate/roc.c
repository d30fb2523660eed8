#include "knnlab/core/evaluate/roc.h"

#include "knnlab/base/sort.h"
#include "knnlab/base/statistics.h"

#include <math.h>

// The area is the chance that a row of the class has a larger share for it than a row of another
// class. `others` has a place for each row.
static double class_area(Answers answers, size_t label, double *others)
{
    size_t other_count = 0;
    for (size_t row = 0; row < answers.count; row++)
        if ((size_t)answers.truth[row] != label)
            others[other_count++] = answers_share(answers, row, label);
    sort_numbers(others, other_count, answers.progress);
    double wins = 0, pairs = (double)other_count * (double)(answers.count - other_count);
    for (size_t row = 0; answers_go_on(answers, row); row++)
        if ((size_t)answers.truth[row] == label)
            wins += statistics_midrank(others, other_count, answers_share(answers, row, label));
    return pairs > 0 ? wins / pairs : NAN;
}

double roc_mean_area(Answers answers)
{
    Arena arena = {0};
    double *others = ARENA_NEW(&arena, double, answers.count);
    double *areas = ARENA_NEW(&arena, double, answers.classes);
    for (size_t label = 0; label < answers.classes && !progress_is_cancelled(answers.progress);
         label++)
        areas[label] = class_area(answers, label, others);
    double mean = statistics_mean(areas, answers.classes);
    arena_free(&arena);
    return mean;
}

typedef struct {
    double share;
    bool positive;
} Case;

static int by_falling_share(const void *a, const void *b)
{
    double x = ((const Case *)a)->share, y = ((const Case *)b)->share;
    return (x < y) - (x > y);
}

// `cases` has a place for each row.
static void sort_cases(Answers answers, size_t label, Case *cases)
{
    for (size_t row = 0; row < answers.count; row++)
        cases[row] =
            (Case){answers_share(answers, row, label), (size_t)answers.truth[row] == label};
    sort_items(cases, answers.count, sizeof *cases, by_falling_share, answers.progress);
}

static bool is_last_of_its_share(const Case *cases, size_t count, size_t i)
{
    return i + 1 == count || cases[i + 1].share != cases[i].share;
}

// The precision at each threshold, weighted by the rows of the class that it adds.
static double average_precision(const Case *cases, size_t count)
{
    size_t hits = 0, counted = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        hits += cases[i].positive;
        if (!is_last_of_its_share(cases, count, i))
            continue;
        sum += (double)(hits - counted) * (double)hits / (double)(i + 1);
        counted = hits;
    }
    return hits > 0 && hits < count ? sum / (double)hits : NAN;
}

double roc_average_precision(Answers answers)
{
    size_t first = answers.has_positive ? answers.positive : 0;
    size_t count = answers.has_positive ? 1 : answers.classes;
    Arena arena = {0};
    Case *cases = ARENA_NEW(&arena, Case, answers.count);
    double *precisions = ARENA_NEW(&arena, double, count);
    for (size_t i = 0; i < count && !progress_is_cancelled(answers.progress); i++) {
        sort_cases(answers, first + i, cases);
        precisions[i] = average_precision(cases, answers.count);
    }
    double mean = statistics_mean(precisions, count);
    arena_free(&arena);
    return mean;
}

// Lowers the threshold past one distinct share at a time.
static bool trace(const Case *cases, size_t count, Roc *roc, Arena *arena, Error *error)
{
    size_t positives = 0, points = 1;
    for (size_t i = 0; i < count; i++) {
        positives += cases[i].positive;
        points += is_last_of_its_share(cases, count, i);
    }
    double *numbers = ARENA_TRY(arena, double, 4 * points, error);
    if (!numbers)
        return false;
    *roc = (Roc){.count = 0,
                 .thresholds = numbers,
                 .false_rates = numbers + points,
                 .true_rates = numbers + 2 * points,
                 .precisions = numbers + 3 * points,
                 .average_precision = average_precision(cases, count)};
    if (positives == 0 || positives == count)
        return true;
    roc->thresholds[0] = roc->precisions[0] = NAN;
    roc->count = 1;
    for (size_t i = 0, hits = 0; i < count; i++) {
        hits += cases[i].positive;
        if (!is_last_of_its_share(cases, count, i))
            continue;
        size_t at = roc->count++;
        roc->thresholds[at] = cases[i].share;
        roc->false_rates[at] = (double)(i + 1 - hits) / (double)(count - positives);
        roc->true_rates[at] = (double)hits / (double)positives;
        roc->precisions[at] = (double)hits / (double)(i + 1);
    }
    return true;
}

bool roc_trace(Answers answers, size_t label, Roc *roc, Arena *arena, Error *error)
{
    Arena scratch = {0};
    Case *cases = ARENA_TRY(&scratch, Case, answers.count, error);
    double *others = ARENA_TRY(&scratch, double, answers.count, error);
    if (!cases || !others) {
        arena_free(&scratch);
        return false;
    }
    sort_cases(answers, label, cases);
    bool ok =
        progress_check(answers.progress, error) && trace(cases, answers.count, roc, arena, error);
    if (ok)
        roc->area = class_area(answers, label, others);
    arena_free(&scratch);
    return ok && progress_check(answers.progress, error);
}
