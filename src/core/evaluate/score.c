// The definitions are scikit-learn's.
#include "knnlab/core/evaluate/score.h"

#include "influence.h"
#include "knnlab/base/statistics.h"
#include "knnlab/core/evaluate/roc.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

static double ratio(double top, double bottom)
{
    return bottom > 0 ? top / bottom : NAN;
}

static double accuracy(const ClassCounts *counts, size_t classes)
{
    size_t rows = 0, right = 0;
    for (size_t label = 0; label < classes; label++) {
        rows += counts[label].actual;
        right += counts[label].right;
    }
    return ratio((double)right, (double)rows);
}

static double error_rate(const ClassCounts *counts, size_t classes)
{
    return 1 - accuracy(counts, classes);
}

// The mean recall of the classes that occur in the test rows.
static double balanced_accuracy(const ClassCounts *counts, size_t classes)
{
    double recalls = 0, occurring = 0;
    for (size_t label = 0; label < classes; label++) {
        if (counts[label].actual == 0)
            continue;
        recalls += (double)counts[label].right / (double)counts[label].actual;
        occurring++;
    }
    return ratio(recalls, occurring);
}

// The mean over the classes that occur or are predicted.
static double macro_f1(const ClassCounts *counts, size_t classes)
{
    double sum = 0, involved = 0;
    for (size_t label = 0; label < classes; label++) {
        size_t rows = counts[label].actual + counts[label].predicted;
        if (rows == 0)
            continue;
        sum += 2 * (double)counts[label].right / (double)rows;
        involved++;
    }
    return ratio(sum, involved);
}

static double kappa(const ClassCounts *counts, size_t classes)
{
    double rows = 0, right = 0, by_chance = 0;
    for (size_t label = 0; label < classes; label++) {
        rows += (double)counts[label].actual;
        right += (double)counts[label].right;
        by_chance += (double)counts[label].actual * (double)counts[label].predicted;
    }
    return ratio(right * rows - by_chance, rows * rows - by_chance);
}

// For any number of classes (Gorodkin, 2004). It is 0 if the truth or the prediction never varies.
static double matthews_correlation(const ClassCounts *counts, size_t classes)
{
    double rows = 0, right = 0, by_chance = 0, actual_squares = 0, predicted_squares = 0;
    for (size_t label = 0; label < classes; label++) {
        double actual = (double)counts[label].actual, predicted = (double)counts[label].predicted;
        rows += actual;
        right += (double)counts[label].right;
        by_chance += actual * predicted;
        actual_squares += actual * actual;
        predicted_squares += predicted * predicted;
    }
    if (rows == 0)
        return NAN;
    double spread = sqrt((rows * rows - actual_squares) * (rows * rows - predicted_squares));
    return spread > 0 ? (right * rows - by_chance) / spread : 0;
}

// Sums are taken in units of the largest value, so that squares neither overflow nor vanish.
typedef struct {
    double unit, absolute, squared;
} Residuals;

static Residuals sum_residuals(Answers answers)
{
    double largest = 0;
    for (size_t i = 0; i < answers.count; i++)
        largest = MAX(largest, MAX(fabs(answers.truth[i]), fabs(answers.predictions[i])));
    Residuals sums = {.unit = largest > 0 && isfinite(largest) ? ldexp(1, ilogb(largest)) : 1};
    for (size_t i = 0; i < answers.count; i++) {
        double residual = (answers.predictions[i] - answers.truth[i]) / sums.unit;
        sums.absolute += fabs(residual);
        sums.squared += residual * residual;
    }
    return sums;
}

static double root_mean_squared_error(Answers answers)
{
    Residuals sums = sum_residuals(answers);
    return sqrt(ratio(sums.squared, (double)answers.count)) * sums.unit;
}

static double mean_absolute_error(Answers answers)
{
    Residuals sums = sum_residuals(answers);
    return ratio(sums.absolute, (double)answers.count) * sums.unit;
}

static double r_squared(Answers answers)
{
    Moments truth = {0};
    for (size_t i = 0; i < answers.count; i++)
        moments_add(&truth, answers.truth[i]);
    double relative = ratio(root_mean_squared_error(answers), moments_population_deviation(&truth));
    double explained = 1 - relative * relative;
    return fabs(explained) < 1e-13 ? 0 : explained; // for the mean itself, 0 but for rounding
}

static const ScoreInfo scores_table[SCORE_COUNT] = {
    [SCORE_ACCURACY] = {.name = "accuracy",
                        .title = "accuracy",
                        .task = TASK_CLASSIFICATION,
                        .percent = true,
                        .is_proportion = true,
                        .from_counts = accuracy},
    [SCORE_BALANCED] = {.name = "balanced",
                        .title = "balanced accuracy",
                        .task = TASK_CLASSIFICATION,
                        .percent = true,
                        .from_counts = balanced_accuracy},
    [SCORE_F1] = {.name = "f1",
                  .title = "macro F1",
                  .task = TASK_CLASSIFICATION,
                  .from_counts = macro_f1},
    [SCORE_KAPPA] = {.name = "kappa",
                     .title = "kappa",
                     .least = -1,
                     .task = TASK_CLASSIFICATION,
                     .from_counts = kappa},
    [SCORE_AUC] = {.name = "auc",
                   .title = "AUC",
                   .task = TASK_CLASSIFICATION,
                   .on_request = true,
                   .needs_shares = true,
                   .from_answers = roc_mean_area,
                   .influences = influence_on_auc},
    [SCORE_ERROR] = {.name = "error",
                     .key = "error_rate", // in JSON, "error" means that the command failed
                     .title = "error rate",
                     .task = TASK_CLASSIFICATION,
                     .lower_is_better = true,
                     .percent = true,
                     .is_proportion = true,
                     .on_request = true,
                     .from_counts = error_rate},
    [SCORE_MCC] = {.name = "mcc",
                   .title = "MCC",
                   .least = -1,
                   .task = TASK_CLASSIFICATION,
                   .on_request = true,
                   .from_counts = matthews_correlation},
    [SCORE_AP] = {.name = "ap",
                  .title = "average precision",
                  .task = TASK_CLASSIFICATION,
                  .on_request = true,
                  .needs_shares = true,
                  .from_answers = roc_average_precision,
                  .influences = influence_on_ap},
    [SCORE_RMSE] = {.name = "rmse",
                    .title = "RMSE",
                    .task = TASK_REGRESSION,
                    .lower_is_better = true,
                    .in_target_units = true,
                    .from_answers = root_mean_squared_error,
                    .influences = influence_on_rmse},
    [SCORE_MAE] = {.name = "mae",
                   .title = "MAE",
                   .task = TASK_REGRESSION,
                   .lower_is_better = true,
                   .in_target_units = true,
                   .from_answers = mean_absolute_error,
                   .influences = influence_on_mae},
    [SCORE_R2] = {.name = "r2",
                  .title = "R^2",
                  .least = -INFINITY,
                  .task = TASK_REGRESSION,
                  .from_answers = r_squared,
                  .influences = influence_on_r2},
};

const ScoreInfo *score_info(Score score)
{
    assert(score < SCORE_COUNT);
    return &scores_table[score];
}

const char *score_key(Score score)
{
    const ScoreInfo *info = score_info(score);
    return info->key ? info->key : info->name;
}

Score score_default(Task task)
{
    return task == TASK_REGRESSION ? SCORE_RMSE : SCORE_ACCURACY;
}

bool score_is_computed(Score score, Task task, Score chosen)
{
    const ScoreInfo *info = score_info(score);
    return info->task == task && (!info->on_request || score == chosen);
}

const char *score_text(Score score, double number, Arena *arena)
{
    if (isnan(number))
        return "undefined";
    if (score_info(score)->in_target_units)
        return arena_format(arena, "%s", number_brief(number).text);
    if (score_info(score)->percent)
        return arena_format(arena, "%.1f%%", text_percent(number));
    return arena_format(arena, "%.3f", number);
}

bool score_is_bounded(Score score)
{
    return isfinite(score_info(score)->least) && !score_info(score)->in_target_units;
}

bool score_better(Score score, double a, double b)
{
    if (isnan(a) || isnan(b))
        return !isnan(a);
    return (score_info(score)->lower_is_better ? b - a : a - b) > 1e-12 * fabs(b);
}

static double compute(const ScoreInfo *info, Answers answers, const ClassCounts *counts)
{
    Task task = answers.classes ? TASK_CLASSIFICATION : TASK_REGRESSION;
    if (info->task != task || (info->needs_shares && !answers.shares))
        return NAN;
    if (info->from_counts)
        return info->from_counts(counts, answers.classes);
    return info->from_answers(answers);
}

double score_of(Score score, Answers answers)
{
    ClassCounts counts[CLASS_LIMIT];
    if (answers.classes)
        answers_count(answers, counts);
    return compute(score_info(score), answers, counts);
}

void score_answers(Answers answers, double scores[SCORE_COUNT])
{
    ClassCounts counts[CLASS_LIMIT];
    if (answers.classes)
        answers_count(answers, counts);
    for (Score score = 0; score < SCORE_COUNT; score++)
        scores[score] = compute(score_info(score), answers, counts);
}
