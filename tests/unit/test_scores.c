// Holds every score to its descriptor. A new one is covered as soon as it is listed.
#include "core/evaluate/influence.h"
#include "knnlab/base/random.h"
#include "unit.h"

enum { ROWS = 9, CLASSES = 3 };

static const double truth[ROWS] = {0, 1, 2, 0, 1, 2, 0, 1, 0};

// Each prediction is right with this chance, and has more than half of the vote.
static Answers random_answers(Task task, double chance, Random *random, Arena *arena)
{
    double *predictions = ARENA_NEW(arena, double, ROWS);
    double *shares = ARENA_NEW(arena, double, (size_t)ROWS *CLASSES);
    for (size_t row = 0; row < ROWS; row++) {
        size_t label = (size_t)truth[row];
        if (random_uniform(random) >= chance)
            label = (label + 1 + random_below(random, CLASSES - 1)) % CLASSES;
        double other = (double)random_below(random, 4) / 8;
        predictions[row] = (double)label;
        shares[row * CLASSES + label] = 1 - other;
        shares[row * CLASSES + (label + 1) % CLASSES] = other;
    }
    Answers answers = {.count = ROWS, .truth = truth, .predictions = predictions};
    if (task == TASK_CLASSIFICATION) {
        answers.classes = CLASSES;
        answers.shares = shares;
    }
    return answers;
}

TEST(right_answers_score_better_than_wrong_ones)
{
    Arena arena = {0};
    Random random = random_start(1, 0);
    for (Score score = 0; score < SCORE_COUNT; score++) {
        const ScoreInfo *info = score_info(score);
        assert_true(!info->from_counts != !info->from_answers);
        double right = score_of(score, random_answers(info->task, 1, &random, &arena));
        double wrong = score_of(score, random_answers(info->task, 0, &random, &arena));
        require(!isnan(wrong) && score_better(score, right, wrong), "%s", info->name);
    }
    arena_free(&arena);
}

static double score_without(Score score, Answers answers, size_t left_out)
{
    double truths[ROWS], predictions[ROWS], shares[ROWS * CLASSES];
    for (size_t at = 0; at < ROWS - 1; at++) {
        size_t row = at + (at >= left_out);
        truths[at] = answers.truth[row];
        predictions[at] = answers.predictions[row];
        for (size_t label = 0; label < answers.classes; label++)
            shares[at * CLASSES + label] = answers.shares[row * CLASSES + label];
    }
    answers.count--;
    answers.truth = truths;
    answers.predictions = predictions;
    answers.shares = answers.shares ? shares : NULL;
    return score_of(score, answers);
}

TEST(an_influence_is_what_the_score_loses_without_the_row)
{
    Arena arena = {0};
    Random random = random_start(2, 0);
    for (Score score = 0; score < SCORE_COUNT; score++) {
        const ScoreInfo *info = score_info(score);
        ScoreInfo plain = *info;
        plain.influences = NULL;
        for (size_t trial = 0; trial < 20; trial++) {
            Answers answers = random_answers(info->task, 0.6, &random, &arena);
            answers.has_positive = trial % 2;
            answers.positive = trial % CLASSES;
            double fast[ROWS], slow[ROWS];
            influence_measure(info, answers, fast);
            influence_measure(&plain, answers, slow);
            for (size_t row = 0; row < ROWS; row++) {
                double expected = score_of(score, answers) - score_without(score, answers, row);
                assert_near(fast[row], expected, 1e-7);
                assert_near(slow[row], expected, 1e-12);
            }
        }
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_answers_score_better_than_wrong_ones),
        cmocka_unit_test(an_influence_is_what_the_score_loses_without_the_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
