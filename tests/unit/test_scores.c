// Holds every score to its descriptor. A new one is covered as soon as it is listed.
#include "core/evaluate/permutation.h"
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

TEST(row_terms_give_the_p_value_of_scoring_each_swap)
{
    Arena arena = {0};
    Random random = random_start(2, 0);
    for (Score score = 0; score < SCORE_COUNT; score++) {
        const ScoreInfo *info = score_info(score);
        ScoreInfo plain = *info;
        plain.add_row_terms = NULL;
        for (int trial = 0; trial < 10; trial++) {
            Answers a = random_answers(info->task, 0.9, &random, &arena);
            Answers b = random_answers(info->task, 0.2, &random, &arena);
            assert_near(permutation_test(a, b, info, 1, NULL),
                        permutation_test(a, b, &plain, 1, NULL), 1e-12);
        }
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_answers_score_better_than_wrong_ones),
        cmocka_unit_test(row_terms_give_the_p_value_of_scoring_each_swap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
