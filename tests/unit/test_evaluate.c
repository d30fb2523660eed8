// Properties of the core module, on small tables that are full of ties and gaps.
#include "knnlab/base/random.h"
#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/core/model/rival.h"
#include "unit.h"

#include <stdio.h>

enum { ROWS = 40, FEATURES = 4, TRIALS = 150 };

typedef struct {
    char cells[ROWS][FEATURES + 1][8];
} Cells;

// Tenths, which round; a gappy number; a category with a rare value; and three classes.
static Cells random_cells(Random *random)
{
    Cells made;
    size_t kinds = random_below(random, 2) ? 9 : 999;
    for (size_t row = 0; row < ROWS; row++) {
        char(*cells)[8] = made.cells[row];
        snprintf(cells[0], 8, "0.%d", (int)random_below(random, 5));
        snprintf(cells[1], 8, "%d", (int)random_below(random, 4) * (row % 13 ? 1 : 7));
        snprintf(cells[2], 8, random_below(random, 5) ? "1.%d" : "?",
                 (int)random_below(random, kinds));
        snprintf(cells[3], 8, "%c", row == 5 ? 'w' : 'x' + (int)random_below(random, 3));
        snprintf(cells[4], 8, "%c", 'A' + (int)random_below(random, 3));
    }
    return made;
}

static Problem problem_of(const Cells *made, const uint32_t *row_order, const size_t *features,
                          Arena *arena)
{
    const char *names[] = {"a", "b", "c", "d", "class"};
    Error error;
    const Table *table = table_new((Strings){names, COUNT_OF(names)}, &error);
    for (size_t row = 0; row < ROWS; row++) {
        const char *words[FEATURES + 1];
        for (size_t column = 0; column <= FEATURES; column++)
            words[column] = made->cells[row_order ? row_order[row] : row][column];
        const Table *longer = table_add_row(table, words, &error);
        require(longer, "%s", error.message);
        table_release(table);
        table = longer;
    }
    static const size_t in_order[] = {0, 1, 2, 3};
    Problem problem = {
        .table = table, .target = FEATURES, .features = {features ? features : in_order, FEATURES}};
    require(problem_build(&problem, MISSING_IMPUTE, arena, &error), "%s", error.message);
    return problem;
}

static VoteRule random_rule(Random *random)
{
    return (VoteRule){.k = 1 + random_below(random, 12),
                      .radius = random_below(random, 6) ? RADIUS_OFF : 0.4,
                      .weights = (Weights)random_below(random, 6),
                      .ties = (Ties)random_below(random, 3),
                      .tiebreak = (Tiebreak)random_below(random, 2)};
}

static Method random_method(Random *random)
{
    Method method = {.metric = metric_at(random_below(random, metric_count()))};
    method.normalize = (Normalize)random_below(random, 5);
    if (method.metric->data == DATA_COORDINATES) // these rows are no places
        method.metric = metric_default();
    if (method.metric->data == DATA_NONNEGATIVE)
        method.normalize = NORMALIZE_MINMAX;
    method.scale_on = (ScaleOn)random_below(random, 2);
    method.encode = (Encode)random_below(random, 3);
    method.vote = random_rule(random);
    return method;
}

// Without shares a vote may be decided early, so odd seeds go that way.
static Evaluation run(const Problem *problem, SplitPlan plan, const Method *methods, size_t count,
                      Arena *arena)
{
    Experiment experiment = {
        .problem = problem, .plan = plan, .keep_answers = true, .keep_shares = plan.seed % 2 == 0};
    Evaluation evaluation;
    Error error;
    require(evaluate(&experiment, methods, count, &evaluation, arena, &error), "%s", error.message);
    return evaluation;
}

static void assert_same_answer(Answers a, size_t a_row, Answers b, size_t b_row, double tolerance)
{
    assert_near(a.predictions[a_row], b.predictions[b_row], 0);
    for (size_t label = 0; label < a.classes && a.shares; label++)
        assert_near(a.shares[a_row * a.classes + label], b.shares[b_row * b.classes + label],
                    tolerance);
}

static const SplitPlan leave_one_out = {.kind = SPLIT_LOO, .repeats = 1};

TEST(the_order_of_rows_and_columns_changes_no_prediction)
{
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        Arena arena = {0};
        Random random = random_start(trial, 0);
        Cells cells = random_cells(&random);
        uint32_t order[ROWS];
        for (uint32_t row = 0; row < ROWS; row++)
            order[row] = row;
        random_shuffle(&random, order, ROWS);
        Problem plain = problem_of(&cells, NULL, NULL, &arena);
        Problem shuffled = problem_of(&cells, order, (size_t[]){3, 1, 0, 2}, &arena);
        Method method = {.metric = metric_at(trial % 4),
                         .normalize = (Normalize)(trial % 5),
                         .vote = random_rule(&random)};
        method.vote.ties = TIES_SHARE;
        Answers a = run(&plain, leave_one_out, &method, 1, &arena).outcomes->answers;
        Answers b = run(&shuffled, leave_one_out, &method, 1, &arena).outcomes->answers;
        for (size_t row = 0; row < ROWS; row++)
            assert_same_answer(a, order[row], b, row, 1e-9);
        table_release(plain.table);
        table_release(shuffled.table);
        arena_free(&arena);
    }
}

// As many folds as rows take no shortcut.
static void assert_equals_a_fit_for_each_row(const Problem *problem, const Method *method,
                                             Arena *arena)
{
    SplitPlan folds = {.kind = SPLIT_CV, .sample = SAMPLE_RANDOM, .folds = ROWS, .repeats = 1};
    Answers fast = run(problem, leave_one_out, method, 1, arena).outcomes->answers;
    Evaluation plain = run(problem, folds, method, 1, arena);
    for (size_t place = 0; place < ROWS; place++) {
        size_t row = plain.split.tested.items[place];
        if (problem->task == TASK_REGRESSION)
            assert_near(fast.predictions[row], plain.outcomes->answers.predictions[place], 1e-6);
        else
            assert_same_answer(fast, row, plain.outcomes->answers, place, 1e-9);
    }
}

TEST(leave_one_out_equals_a_fit_for_each_row)
{
    for (uint64_t trial = 0; trial < (uint64_t)4 * TRIALS; trial++) {
        Arena arena = {0};
        Random random = random_start(trial, 1);
        Cells cells = random_cells(&random);
        Problem problem = problem_of(&cells, NULL, (size_t[]){0, 1, 3, 2}, &arena);
        Method method = random_method(&random);
        if (trial % 2 == 0) { // the Minkowski family has a shortcut of its own
            method.metric = metric_at(random_below(&random, 4));
            method.encode = ENCODE_OVERLAP;
            parameter_set(&method.parameters, metric_find("minkowski")->settings[0],
                          (SettingValue){.number = trial % 4 ? 3 : 0.5});
        }
        assert_equals_a_fit_for_each_row(&problem, &method, &arena);
        table_release(problem.table);
        arena_free(&arena);
    }
}

TEST(taking_a_row_out_of_a_learned_metric_equals_a_fit_without_it)
{
    static const char *const names[] = {"mahalanobis", "seuclidean", "hvdm"};
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        Arena arena = {0};
        Random random = random_start(trial, 7);
        Cells cells = random_cells(&random);
        for (size_t row = 0; row < ROWS; row++) { // at times, one row has all of a column's spread
            int rare = trial % 5 ? (int)random_below(&random, 50) : row == 5;
            snprintf(cells.cells[row][2], 8, "%d", (int)random_below(&random, 1000));
            snprintf(cells.cells[row][3], 8, "%d", rare);
        }
        Problem problem = problem_of(&cells, NULL, NULL, &arena);
        Method method = random_method(&random);
        method.metric = metric_find(names[trial % COUNT_OF(names)]);
        assert_equals_a_fit_for_each_row(&problem, &method, &arena);
        table_release(problem.table);
        arena_free(&arena);
    }
}

// The first column at times repeats the second, but for a step that tells the class.
TEST(taking_a_row_out_of_the_linear_model_equals_a_fit_without_it)
{
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        Arena arena = {0};
        Random random = random_start(trial, 8);
        Cells cells = random_cells(&random);
        bool is_regression = trial % 3 == 0;
        for (size_t row = 0; row < ROWS; row++) {
            char(*own)[8] = cells.cells[row];
            if (trial % 5 < 2)
                snprintf(own[0], 8, "%s.%d", own[1], trial % 5 ? own[4][0] - 'A' : 0);
            if (is_regression)
                snprintf(own[4], 8, "%d.5", (int)random_below(&random, 1000));
            else if (trial % 4 == 0 && row < 3) // classes of one row and of two
                own[4][0] = row ? 'D' : 'E';
        }
        Problem problem = problem_of(&cells, NULL, NULL, &arena);
        problem.task = is_regression ? TASK_REGRESSION : TASK_CLASSIFICATION;
        Error error;
        require(problem_build(&problem, MISSING_IMPUTE, &arena, &error), "%s", error.message);
        Method method = random_method(&random);
        method.rival = &rival_linear;
        method.rebalance = !is_regression && trial % 2 ? REBALANCE_WEIGHTS : REBALANCE_NONE;
        assert_equals_a_fit_for_each_row(&problem, &method, &arena);
        table_release(problem.table);
        arena_free(&arena);
    }
}

TEST(metrics_that_share_their_prepared_rows_answer_as_each_does_alone)
{
    enum { ENTRIES = 8 };
    for (uint64_t trial = 0; trial < TRIALS / 3; trial++) {
        Arena arena = {0};
        Random random = random_start(trial, 8);
        Cells cells = random_cells(&random);
        Problem problem = problem_of(&cells, NULL, NULL, &arena);
        Method methods[ENTRIES];
        for (size_t i = 0; i < ENTRIES; i++) {
            methods[i] = random_method(&random);
            if (i % 4 > 0) { // only the metric and the vote differ
                methods[i].normalize = NORMALIZE_MINMAX;
                methods[i].scale_on = SCALE_ON_TRAIN;
                methods[i].encode = ENCODE_OVERLAP;
            }
        }
        SplitPlan plan = {
            .kind = trial % 3 ? SPLIT_LOO : SPLIT_CV, .folds = 3, .repeats = 1, .seed = trial};
        Evaluation together = run(&problem, plan, methods, ENTRIES, &arena);
        for (size_t i = 0; i < ENTRIES; i++) {
            Answers alone = run(&problem, plan, &methods[i], 1, &arena).outcomes->answers;
            for (size_t place = 0; place < ROWS; place++)
                assert_same_answer(together.outcomes[i].answers, place, alone, place, 0);
        }
        table_release(problem.table);
        arena_free(&arena);
    }
}

TEST(shared_rows_are_raised_to_zero_only_for_the_metrics_that_need_it)
{
    static const char *const names[] = {"cosine", "soergel", "manhattan", "hellinger"};
    enum { ENTRIES = COUNT_OF(names) };
    for (uint64_t trial = 0; trial < 2 * (uint64_t)ENTRIES; trial++) {
        Arena arena = {0};
        Random random = random_start(trial, 9);
        Cells cells = random_cells(&random);
        for (size_t row = 0; row < ROWS; row++) // a few rows lie far below all others
            for (size_t column = 0; column < FEATURES; column++)
                snprintf(cells.cells[row][column], 8, "%d",
                         row == column ? -500 : (int)random_below(&random, 1000));
        Problem problem = problem_of(&cells, NULL, NULL, &arena);
        Method methods[ENTRIES];
        for (size_t i = 0; i < ENTRIES; i++)
            methods[i] =
                (Method){.metric = metric_find(names[(trial + i) % ENTRIES]),
                         .normalize = NORMALIZE_MINMAX,
                         .vote = {.k = 5, .radius = RADIUS_OFF, .weights = WEIGHTS_DISTANCE}};
        Evaluation together = run(&problem, leave_one_out, methods, ENTRIES, &arena);
        for (size_t i = 0; i < ENTRIES; i++) {
            Answers alone = run(&problem, leave_one_out, &methods[i], 1, &arena).outcomes->answers;
            for (size_t place = 0; place < ROWS; place++)
                assert_same_answer(together.outcomes[i].answers, place, alone, place, 1e-9);
        }
        table_release(problem.table);
        arena_free(&arena);
    }
}

TEST(an_entry_of_a_sweep_equals_its_own_evaluation)
{
    enum { ENTRIES = 12 };
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        Arena arena = {0};
        Random random = random_start(trial, 2);
        Cells cells = random_cells(&random);
        Problem problem = problem_of(&cells, NULL, NULL, &arena);
        Method methods[ENTRIES] = {random_method(&random)};
        for (size_t i = 1; i < ENTRIES; i++) { // mostly a rising k, as the vote's memory expects
            methods[i] = methods[i - 1];
            methods[i].vote.k++;
            if (i % 4 == 0)
                methods[i].vote = random_rule(&random);
        }
        SplitPlan plan = {.kind = SPLIT_CV, .folds = 3, .repeats = 1, .seed = trial};
        Evaluation together = run(&problem, plan, methods, ENTRIES, &arena);
        for (size_t i = 0; i < ENTRIES; i++) {
            Answers alone = run(&problem, plan, &methods[i], 1, &arena).outcomes->answers;
            for (size_t place = 0; place < ROWS; place++)
                assert_same_answer(together.outcomes[i].answers, place, alone, place, 0);
        }
        table_release(problem.table);
        arena_free(&arena);
    }
}

// Asking for the shares rules out the short ways of counting.
TEST(a_sweep_of_k_decides_the_same_with_and_without_shares)
{
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        Arena arena = {0};
        Random random = random_start(trial, 9);
        Cells cells = random_cells(&random);
        Problem problem = problem_of(&cells, NULL, NULL, &arena);
        Method methods[ROWS - 1];
        for (size_t i = 0; i < COUNT_OF(methods); i++)
            methods[i] =
                (Method){.metric = metric_default(),
                         .vote = {.k = i + 1, .radius = RADIUS_OFF, .ties = (Ties)(trial % 3)}};
        SplitPlan plan = leave_one_out;
        Evaluation with = run(&problem, plan, methods, COUNT_OF(methods), &arena);
        plan.seed = 1;
        Evaluation without = run(&problem, plan, methods, COUNT_OF(methods), &arena);
        for (size_t i = 0; i < COUNT_OF(methods); i++) {
            assert_int_equal(without.outcomes[i].tied_votes, with.outcomes[i].tied_votes);
            for (size_t row = 0; row < ROWS; row++)
                assert_same_answer(without.outcomes[i].answers, row, with.outcomes[i].answers, row,
                                   0);
        }
        table_release(problem.table);
        arena_free(&arena);
    }
}

TEST(many_voters_give_each_class_the_sum_of_their_weights)
{
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        Arena arena = {0};
        Random random = random_start(trial, 7);
        Cells cells = random_cells(&random);
        Problem problem = problem_of(&cells, NULL, NULL, &arena);
        Method method = {.metric = metric_at(trial % 4), .vote = random_rule(&random)};
        method.vote.k = ROWS - random_below(&random, 8);
        method.vote.radius *= 9;
        Training training = {.problem = &problem, .method = &method, .rows = problem.rows};
        Model model;
        Explanation explanation;
        Error error;
        require(model_fit(&model, &training, &arena, &error), "%s", error.message);
        Matrix query = model.matrix;
        query.rows = 1;
        require(model_explain(&model, &method.vote, &query, &explanation, &arena, &error), "%s",
                error.message);
        double votes[3] = {0};
        for (size_t i = 0; i < explanation.voter_count; i++) {
            Voter voter = explanation.voters[i];
            votes[(size_t)model.truth[voter.row]] += voter.share * voter.weight;
        }
        for (size_t label = 0; label < 3; label++)
            assert_near(explanation.shares[label], votes[label] / (votes[0] + votes[1] + votes[2]),
                        1e-13);
        table_release(problem.table);
        arena_free(&arena);
    }
}

static void assert_in_proportion(const Problem *problem, Rows part, Arena *arena)
{
    const size_t *all = problem_class_sizes(problem, problem->rows, arena);
    const size_t *drawn = problem_class_sizes(problem, part, arena);
    for (size_t label = 0; label < problem->labels.count; label++)
        assert_near((double)drawn[label], (double)(all[label] * part.count) / ROWS, 1.5);
}

TEST(splits_are_stratified_and_test_no_training_row)
{
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        Arena arena = {0};
        Error error;
        Random random = random_start(trial, 3);
        Cells cells = random_cells(&random);
        Problem problem = problem_of(&cells, NULL, NULL, &arena);
        SplitPlan plan = {.kind = trial % 2 ? SPLIT_CV : SPLIT_HOLDOUT,
                          .test_size = {(double)(1 + trial % 30), false},
                          .folds = 2 + trial % 9,
                          .repeats = 1,
                          .seed = trial};
        Split split;
        require(split_draw(&split, &problem, &plan, 0, &arena, &error), "%s", error.message);
        assert_int_equal(split.tested.count, trial % 2 ? ROWS : 1 + trial % 30);
        for (size_t fold = 0; fold < split.folds; fold++) {
            Rows tested = split_tested(&split, fold), training;
            assert_true(split_training(&split, split.fold_starts[fold], &training, &arena, &error));
            assert_int_equal(training.count + tested.count, ROWS);
            for (size_t i = 0; i < tested.count; i++)
                assert_true(rows_find(training, tested.items[i]) == NO_ROW);
            assert_in_proportion(&problem, tested, &arena);
        }
        table_release(problem.table);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_rows_and_columns_changes_no_prediction),
        cmocka_unit_test(leave_one_out_equals_a_fit_for_each_row),
        cmocka_unit_test(taking_a_row_out_of_a_learned_metric_equals_a_fit_without_it),
        cmocka_unit_test(taking_a_row_out_of_the_linear_model_equals_a_fit_without_it),
        cmocka_unit_test(metrics_that_share_their_prepared_rows_answer_as_each_does_alone),
        cmocka_unit_test(shared_rows_are_raised_to_zero_only_for_the_metrics_that_need_it),
        cmocka_unit_test(an_entry_of_a_sweep_equals_its_own_evaluation),
        cmocka_unit_test(a_sweep_of_k_decides_the_same_with_and_without_shares),
        cmocka_unit_test(many_voters_give_each_class_the_sum_of_their_weights),
        cmocka_unit_test(splits_are_stratified_and_test_no_training_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
