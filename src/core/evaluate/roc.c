// Lowers the threshold past one distinct share at a time; the area is summed in trapezoids.
#include "knnlab/core/evaluate/roc.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double share;
    bool positive;
} Case;

static int by_falling_share(const void *a, const void *b)
{
    double x = ((const Case *)a)->share, y = ((const Case *)b)->share;
    return (x < y) - (x > y);
}

static void add_point(Roc *roc, double threshold, double false_rate, double true_rate)
{
    size_t at = roc->count++;
    roc->thresholds[at] = threshold;
    roc->false_rates[at] = false_rate;
    roc->true_rates[at] = true_rate;
    if (at > 0)
        roc->area +=
            (false_rate - roc->false_rates[at - 1]) * (true_rate + roc->true_rates[at - 1]) / 2;
}

static bool trace(const Case *cases, size_t count, Roc *roc, Arena *arena, Error *error)
{
    size_t positives = 0, points = 1;
    for (size_t i = 0; i < count; i++) {
        positives += cases[i].positive;
        points += i == 0 || cases[i].share != cases[i - 1].share;
    }
    double *room = ARENA_TRY(arena, double, 3 * points, error);
    if (!room)
        return false;
    *roc = (Roc){.count = 0,
                 .thresholds = room,
                 .false_rates = room + points,
                 .true_rates = room + 2 * points,
                 .area = 0};
    if (positives == 0 || positives == count)
        return true;
    add_point(roc, NAN, 0, 0);
    for (size_t i = 0, hits = 0; i < count; i++) {
        hits += cases[i].positive;
        if (i + 1 == count || cases[i + 1].share != cases[i].share)
            add_point(roc, cases[i].share, (double)(i + 1 - hits) / (double)(count - positives),
                      (double)hits / (double)positives);
    }
    return true;
}

bool roc_trace(Answers answers, size_t label, Roc *roc, Arena *arena, Error *error)
{
    Arena scratch = {0};
    Case *cases = ARENA_TRY(&scratch, Case, answers.count, error);
    if (!cases)
        return false;
    for (size_t row = 0; row < answers.count; row++)
        cases[row] =
            (Case){answers_share(answers, row, label), (size_t)answers.truth[row] == label};
    qsort(cases, answers.count, sizeof *cases, by_falling_share);
    bool ok = trace(cases, answers.count, roc, arena, error);
    arena_free(&scratch);
    return ok;
}
