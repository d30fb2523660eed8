// The studies, on tables so simple that every answer can be worked out by hand.
#include "knnlab/core/evaluate/mistakes.h"
#include "knnlab/core/study/distances.h"
#include "knnlab/core/study/importance.h"
#include "knnlab/core/study/learning_curve.h"
#include "knnlab/core/study/ranking.h"
#include "knnlab/core/study/selection.h"
#include "knnlab/core/study/tuning.h"
#include "unit.h"

enum { FLAT, X }; // the feature columns

static Arena arena;
static Error error;
static const Table *tables[2];
static size_t table_count;

#define succeed(call) require(call, "%s", error.message)

static int clean_up(void **state __attribute__((unused)))
{
    while (table_count > 0)
        table_release(tables[--table_count]);
    arena_free(&arena);
    return 0;
}

// Class A has x = 0, 1, 2... and class B has x = 1000, 1001, 1002... `flat` is always 7.
static const Table *two_clusters(size_t each)
{
    const char *names[] = {"flat", "x", "class"};
    const Table *table = table_new((Strings){names, COUNT_OF(names)}, &error);
    for (size_t row = 0; row < 2 * each; row++) {
        size_t label = row / each;
        const char *cells[] = {"7", arena_format(&arena, "%zu", 1000 * label + row % each),
                               label ? "B" : "A"};
        const Table *longer = table_add_row(table, cells, &error);
        succeed(longer);
        table_release(table);
        table = longer;
    }
    tables[table_count++] = table;
    return table;
}

static void set(Settings *settings, const Table *table, const char *name, const char *value)
{
    ValueText typed = value_text_of(value, &arena);
    succeed(setting_apply(setting_find(name), &typed, table, settings, &arena, &error));
}

static Sweep start_sweep(const Table *table, const char *split)
{
    Sweep sweep = {.table = table, .base = settings_default(table)};
    set(&sweep.base, table, "split", split);
    return sweep;
}

static void list(Sweep *sweep, const char *name, const char *texts)
{
    Strings parts = strings_split(texts, ',', &arena);
    ValueText *values = ARENA_NEW(&arena, ValueText, parts.count);
    for (size_t i = 0; i < parts.count; i++)
        values[i] = value_text_of(parts.items[i], &arena);
    sweep_add_list(sweep, setting_find(name), values, parts.count, &arena);
}

static void build_and_run(Sweep *sweep)
{
    succeed(sweep_build(sweep, &arena, &error));
    succeed(sweep_add_default_k(sweep, &arena, &error));
    succeed(sweep_run(sweep, &arena, &error));
}

static size_t k_of(const Entry *entry)
{
    return entry->settings.method.vote.k;
}

static Experiment experiment_of(const Settings *settings, const Table *table)
{
    Experiment experiment = {0};
    succeed(experiment_from_settings(&experiment, settings, table, false, &arena, &error));
    return experiment;
}

// A row left out has 2 of its own class nearby, and then 3 of the other.
TEST(a_sweep_scores_every_combination_with_k_fastest)
{
    Sweep sweep = start_sweep(two_clusters(3), "loo");
    list(&sweep, "weights", "uniform,distance");
    list(&sweep, "k", "3,1,5");
    build_and_run(&sweep);
    const size_t ks[] = {3, 1, 5, 3, 1, 5};
    const double scores[] = {1, 1, 0, 1, 1, 1};
    assert_int_equal(sweep.count, COUNT_OF(ks));
    for (size_t i = 0; i < COUNT_OF(ks); i++) {
        assert_int_equal(k_of(&sweep.entries[i]), ks[i]);
        assert_near(entry_score(&sweep.entries[i]), scores[i], 0);
    }
    assert_ptr_equal(best_entry(&sweep), &sweep.entries[1]); // the first with the smallest k
    assert_ptr_equal(best_first(&sweep, &arena)[0], &sweep.entries[1]);
    assert_ptr_equal(best_first(&sweep, &arena)[5], &sweep.entries[2]);
    assert_near(series_mean_score(&sweep, &sweep.lists[0], 0), 2.0 / 3, 1e-15);
    assert_near(series_mean_score(&sweep, &sweep.lists[1], 2), 0.5, 0);
}

TEST(a_training_score_is_never_best)
{
    const Table *table = two_clusters(3);
    Sweep sweep = start_sweep(table, "train");
    list(&sweep, "k", "5");
    build_and_run(&sweep);
    assert_null(best_entry(&sweep));

    list(&sweep, "split", "train,loo");
    build_and_run(&sweep);
    assert_near(entry_score(&sweep.entries[0]), 1, 0);
    assert_near(entry_score(best_entry(&sweep)), 0, 0);
}

TEST(one_grid_runs_on_two_tables_and_cuts_k_for_each)
{
    Sweep small = start_sweep(two_clusters(3), "loo");
    list(&small, "metric", "euclidean,manhattan");
    Sweep large = start_sweep(two_clusters(20), "loo");
    sweep_add_list(&large, small.lists->setting, small.lists->values, 2, &arena);
    build_and_run(&small);
    build_and_run(&large);
    assert_int_equal(small.count, 2 * 5);
    assert_int_equal(large.count, 2 * 20);
    assert_int_equal(k_of(&small.entries[9]), 5);
    assert_int_equal(sweep_position(&small, &small.lists[1], &small.entries[5]), 1);
    assert_near(entry_score(&small.entries[9]), 0, 0);
    assert_near(entry_score(&large.entries[24]), 1, 0);
}

TEST(a_refused_value_is_named)
{
    Sweep sweep = start_sweep(two_clusters(3), "loo");
    list(&sweep, "k", "1,3");
    list(&sweep, "weights", "uniform,heavy");
    assert_false(sweep_build(&sweep, &arena, &error));
    assert_string_equal(sweep.refused_list->setting->name, "weights");
    assert_string_equal(sweep.refused_value->text, "heavy");
}

// With an error of 0.1 below the best 0.9, 0.81 is within it and 0.79 is not.
TEST(the_largest_k_within_one_standard_error)
{
    Sweep sweep = start_sweep(two_clusters(10), "cv");
    list(&sweep, "folds", "2");
    list(&sweep, "k", "1,3,5,7");
    build_and_run(&sweep);
    const double scores[] = {0.85, 0.9, 0.81, 0.79};
    Outcome *outcomes = sweep.entries->evaluation->outcomes;
    for (size_t i = 0; i < COUNT_OF(scores); i++) {
        outcomes[i].scores[SCORE_ACCURACY] = scores[i];
        outcomes[i].fold_scores[0] = scores[i] - 0.1;
        outcomes[i].fold_scores[1] = scores[i] + 0.1;
    }
    const Entry *best = best_entry(&sweep);
    assert_int_equal(k_of(best), 3);
    assert_int_equal(k_of(best_within_one_error(&sweep, sweep.lists, best)), 5);
}

// k 99 is wrong on all 100 rows, where k 1 is right. Only leaving out makes it worse than a guess,
// so the gap that counts is 1/2. Each row is a part of 1/100, and the overlap multiplies the
// variance.
TEST(a_ranking_tests_each_entry_against_the_best)
{
    Sweep sweep = start_sweep(two_clusters(50), "loo");
    list(&sweep, "k", "99,3,1");
    succeed(sweep_build(&sweep, &arena, &error));
    Ranking ranking;
    succeed(ranking_run(&sweep, &ranking, &arena, &error));
    assert_int_equal(k_of(ranking.order[0]), 1);
    assert_true(ranking.top_is_shared);
    assert_int_equal(standings_difference(&ranking.standings, ranking.order[1])->verdict,
                     VERDICT_SAME);
    const Difference *last = standings_difference(&ranking.standings, ranking.order[2]);
    assert_int_equal(last->verdict, VERDICT_WORSE);
    assert_int_equal(ranking.standings.comparison.worse_count, 1);
    double standard_error = sqrt(1.5 / 100);
    assert_near(last->value, -1, 0);
    assert_near(last->p_value, erfc(0.5 / standard_error / M_SQRT2), 1e-12);
    assert_near(last->p_adjusted, last->p_value, 1e-12); // only two entries differ
    assert_near(last->interval.high, -0.5 + 1.959964 * standard_error, 1e-6);
}

// Of 100 rows 30 are tested, and a tenth of the other 70 is each inner fold.
TEST(tuning_chooses_without_the_test_rows)
{
    Sweep sweep = start_sweep(two_clusters(50), "holdout");
    list(&sweep, "k", "63,3");
    succeed(sweep_build(&sweep, &arena, &error));
    Tuning tuning;
    succeed(tuning_run(&sweep, &tuning, &arena, &error));
    assert_int_equal(k_of(tuning.chosen), 3);
    assert_int_equal(tuning.chosen->evaluation->train_rows, 63);
    assert_near(tuning.test.outcomes->scores[SCORE_ACCURACY], 1, 0);
    Rows tested = tuning.test.split.tested, seen = tuning.chosen->experiment->problem->rows;
    assert_int_equal(tested.count, 30);
    assert_int_equal(seen.count, 70);
    for (size_t i = 0; i < tested.count; i++)
        assert_int_equal(rows_find(seen, tested.items[i]), NO_ROW);
}

TEST(selection_stops_when_no_feature_helps)
{
    const Table *table = two_clusters(20);
    Settings settings = settings_default(table);
    Experiment experiment = experiment_of(&settings, table);
    Selection selection;
    succeed(selection_run(&experiment, &settings.method, &selection, &arena, &error));
    assert_int_equal(selection.features.count, 1);
    assert_int_equal(selection.features.items[0], X);
    assert_near(selection.scores[0], 1, 0);
    assert_near(selection.test.outcomes->scores[SCORE_ACCURACY], 1, 0);
}

// A shuffled x is that of the right class half the time. Ten shuffles of 30 rows miss that by
// about 0.03.
TEST(importance_is_what_shuffling_loses)
{
    const Table *table = two_clusters(50);
    Settings settings = settings_default(table);
    Experiment experiment = experiment_of(&settings, table);
    Evaluation intact;
    Importances found;
    succeed(evaluate(&experiment, &settings.method, 1, &intact, &arena, &error));
    succeed(importance_measure(&experiment, &settings.method, &intact, &found, &arena, &error));
    assert_int_equal(found.features[0].column, X);
    assert_near(found.features[0].loss, 0.5, 0.1);
    assert_int_equal(found.features[1].column, FLAT);
    assert_near(found.features[1].loss, 0, 0);
}

// Percentages of 70 rows, from the first that leaves room for k 5 and two classes.
TEST(a_learning_curve_grows_to_all_training_rows)
{
    const Table *table = two_clusters(50);
    Settings settings = settings_default(table);
    set(&settings, table, "split", "cv");
    Experiment experiment = experiment_of(&settings, table);
    LearningCurve curve;
    succeed(learning_curve_run(&experiment, &settings.method, &curve, &arena, &error));
    const size_t sizes[] = {7, 10, 14, 21, 28, 35, 42, 49, 56, 63, 70};
    assert_true(curve.split_replaced);
    assert_int_equal(curve.count, COUNT_OF(sizes));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_int_equal(curve.points[i].train_rows, sizes[i]);
        assert_near(curve.points[i].score, 1, 0);
    }
}

// The rows are 0, 1, 1000 and 1001: within are 1 and 1, and between 999, 1000, 1000 and 1001.
TEST(distances_within_and_between_classes)
{
    const Table *table = two_clusters(2);
    Settings settings = settings_default(table);
    set(&settings, table, "normalize", "none");
    const Problem *problem = experiment_of(&settings, table).problem;
    Training training = {.problem = problem, .method = &settings.method, .rows = problem->rows};
    Model model;
    PairDistances pairs;
    succeed(model_fit(&model, &training, &arena, &error));
    succeed(distances_measure(&model, 1, &pairs, &arena, &error));
    assert_int_equal(pairs.pairs, 6);
    assert_near(pairs.within.mean, 1, 0);
    assert_near(pairs.between.mean, 1000, 1e-12);
    assert_near(pairs.largest, 1001, 0);
    double shares[3] = {0};
    distances_histogram(&pairs.between, 500, shares, COUNT_OF(shares));
    assert_near(shares[1], 0.25, 0);
    assert_near(shares[2], 0.75, 0);
}

TEST(the_largest_miss_comes_first)
{
    uint32_t rows[] = {9, 8, 7, 6};
    Answers answers = {
        .count = 4, .truth = (double[]){1, 1, 1, 1}, .predictions = (double[]){3, 1, -4, -1}};
    Mistakes found;
    succeed(mistakes_find(answers, (Rows){rows, 4}, &found, &arena, &error));
    assert_int_equal(found.count, 3);
    assert_near(found.items[0].miss, -5, 0);
    assert_int_equal(found.items[1].row, 6);
    assert_int_equal(found.items[2].row, 9);
}

TEST(recall_is_by_row_and_precision_by_column)
{
    const size_t confusion[] = {3, 1, 0, 2, 4, 0, 0, 5, 0};
    assert_near(confusion_recall(confusion, 3, 0), 0.75, 0);
    assert_near(confusion_precision(confusion, 3, 0), 0.6, 1e-15);
    assert_near(confusion_recall(confusion, 3, 2), 0, 0);
    assert_true(isnan(confusion_precision(confusion, 3, 2)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_sweep_scores_every_combination_with_k_fastest, clean_up),
        cmocka_unit_test_teardown(a_training_score_is_never_best, clean_up),
        cmocka_unit_test_teardown(one_grid_runs_on_two_tables_and_cuts_k_for_each, clean_up),
        cmocka_unit_test_teardown(a_refused_value_is_named, clean_up),
        cmocka_unit_test_teardown(the_largest_k_within_one_standard_error, clean_up),
        cmocka_unit_test_teardown(a_ranking_tests_each_entry_against_the_best, clean_up),
        cmocka_unit_test_teardown(tuning_chooses_without_the_test_rows, clean_up),
        cmocka_unit_test_teardown(selection_stops_when_no_feature_helps, clean_up),
        cmocka_unit_test_teardown(importance_is_what_shuffling_loses, clean_up),
        cmocka_unit_test_teardown(a_learning_curve_grows_to_all_training_rows, clean_up),
        cmocka_unit_test_teardown(distances_within_and_between_classes, clean_up),
        cmocka_unit_test_teardown(the_largest_miss_comes_first, clean_up),
        cmocka_unit_test_teardown(recall_is_by_row_and_precision_by_column, clean_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
