// The definitions are scikit-learn's. Balanced accuracy averages over the classes that occur in
// the test rows; F1 over those that occur or are predicted; the AUC is one class against the rest,
// averaged over the classes that occur.
#include "knnlab/core/evaluate/score.h"

#include "knnlab/core/evaluate/statistics.h"
#include "knnlab/core/prepare/problem.h"

#include <math.h>
#include <string.h>

const ScoreInfo *score_info(Score score)
{
    static const ScoreInfo scores[SCORE_COUNT] = {
        [SCORE_ACCURACY] = {"accuracy", "accuracy", TASK_CLASSIFICATION, true, false},
        [SCORE_BALANCED] = {"balanced", "balanced accuracy", TASK_CLASSIFICATION, true, false},
        [SCORE_F1] = {"f1", "macro F1", TASK_CLASSIFICATION, false, false},
        [SCORE_KAPPA] = {"kappa", "kappa", TASK_CLASSIFICATION, false, false},
        [SCORE_AUC] = {"auc", "AUC", TASK_CLASSIFICATION, false, false},
        [SCORE_RMSE] = {"rmse", "RMSE", TASK_REGRESSION, false, true},
        [SCORE_MAE] = {"mae", "MAE", TASK_REGRESSION, false, true},
        [SCORE_R2] = {"r2", "R^2", TASK_REGRESSION, false, false},
    };
    return &scores[score];
}

const char *score_text(Score score, double number, Arena *arena)
{
    if (isnan(number))
        return "undefined";
    if (score_info(score)->lower_is_better) // in the target's own units
        return arena_format(arena, "%s", number_brief(number).text);
    return score_info(score)->percent ? arena_format(arena, "%.1f%%", text_percent(number))
                                      : arena_format(arena, "%.3f", number);
}

bool score_better(Score score, double a, double b)
{
    if (isnan(a) || isnan(b))
        return !isnan(a);
    return (score_info(score)->lower_is_better ? b - a : a - b) > 1e-12 * fabs(b);
}

Answers answers_slice(Answers answers, size_t start, size_t end)
{
    return (Answers){.count = end - start,
                     .classes = answers.classes,
                     .truth = answers.truth + start,
                     .predictions = answers.predictions + start,
                     .shares = answers.shares ? answers.shares + start * answers.classes : NULL};
}

size_t answers_wrong(Answers answers)
{
    size_t wrong = 0;
    for (size_t i = 0; i < answers.count; i++)
        wrong += answers.truth[i] != answers.predictions[i];
    return wrong;
}

void answers_count(Answers answers, ClassCounts *counts)
{
    memset(counts, 0, answers.classes * sizeof *counts);
    for (size_t i = 0; i < answers.count; i++) {
        uint32_t actual = (uint32_t)answers.truth[i], predicted = (uint32_t)answers.predictions[i];
        counts[actual].actual++;
        counts[actual].right += actual == predicted;
        counts[predicted].predicted++;
    }
}

static double ratio(double top, double bottom)
{
    return bottom > 0 ? top / bottom : NAN;
}

void score_counts(const ClassCounts *counts, size_t classes, double scores[SCORE_COUNT])
{
    double rows = 0, right = 0, by_chance = 0, recalls = 0, occurring = 0, f1s = 0, involved = 0;
    for (size_t label = 0; label < classes; label++) {
        double actual = (double)counts[label].actual, predicted = (double)counts[label].predicted;
        double hits = (double)counts[label].right;
        rows += actual;
        right += hits;
        by_chance += actual * predicted;
        if (actual > 0) {
            recalls += hits / actual;
            occurring++;
        }
        if (actual + predicted > 0) {
            f1s += 2 * hits / (actual + predicted);
            involved++;
        }
    }
    scores[SCORE_ACCURACY] = ratio(right, rows);
    scores[SCORE_BALANCED] = ratio(recalls, occurring);
    scores[SCORE_F1] = ratio(f1s, involved);
    scores[SCORE_KAPPA] = ratio(right * rows - by_chance, rows * rows - by_chance);
}

// Shares that are equal on paper must tie here too, whatever their last bits.
double answers_share(Answers answers, size_t row, size_t label)
{
    return rint(answers.shares[row * answers.classes + label] * 0x1p40) * 0x1p-40;
}

// The chance that a row of the class has a larger share for it than a row of another class.
static double class_auc(Answers answers, size_t label, double *others)
{
    size_t other_count = 0;
    for (size_t row = 0; row < answers.count; row++)
        if ((size_t)answers.truth[row] != label)
            others[other_count++] = answers_share(answers, row, label);
    statistics_sort(others, other_count);
    double wins = 0;
    for (size_t row = 0; row < answers.count; row++)
        if ((size_t)answers.truth[row] == label)
            wins += statistics_midrank(others, other_count, answers_share(answers, row, label));
    return ratio(wins, (double)other_count * (double)(answers.count - other_count));
}

static double mean_auc(Answers answers)
{
    Arena arena = {0};
    double *others = ARENA_NEW(&arena, double, answers.count);
    double *aucs = ARENA_NEW(&arena, double, answers.classes);
    for (size_t label = 0; label < answers.classes; label++)
        aucs[label] = class_auc(answers, label, others);
    double mean = statistics_mean(aucs, answers.classes);
    arena_free(&arena);
    return mean;
}

// Sums are taken in units of the largest value, so that squares neither overflow nor vanish.
static void score_numbers(Answers answers, double scores[SCORE_COUNT])
{
    double count = (double)answers.count, largest = 0;
    bool constant = true;
    for (size_t i = 0; i < answers.count; i++) {
        largest = fmax(largest, fmax(fabs(answers.truth[i]), fabs(answers.predictions[i])));
        constant &= answers.truth[i] == answers.truth[0];
    }
    double unit = largest > 0 && isfinite(largest) ? ldexp(1, ilogb(largest)) : 1;
    double mean = statistics_mean(answers.truth, answers.count);
    double absolute = 0, squared = 0, spread = 0;
    for (size_t i = 0; i < answers.count; i++) {
        double miss = (answers.predictions[i] - answers.truth[i]) / unit;
        double deviation = (answers.truth[i] - mean) / unit;
        absolute += fabs(miss);
        squared += miss * miss;
        spread += deviation * deviation;
    }
    scores[SCORE_RMSE] = sqrt(ratio(squared, count)) * unit;
    scores[SCORE_MAE] = ratio(absolute, count) * unit;
    double explained = 1 - ratio(squared, spread); // for the mean itself, 0 but for rounding
    scores[SCORE_R2] = constant ? NAN : fabs(explained) < 1e-13 ? 0 : explained;
}

void score_answers(Answers answers, double scores[SCORE_COUNT])
{
    for (Score score = 0; score < SCORE_COUNT; score++)
        scores[score] = NAN;
    if (answers.classes == 0) {
        score_numbers(answers, scores);
        return;
    }
    ClassCounts counts[CLASS_LIMIT];
    answers_count(answers, counts);
    score_counts(counts, answers.classes, scores);
    if (answers.shares)
        scores[SCORE_AUC] = mean_auc(answers);
}
