// Holds every preparation step to its descriptor, and every step and metric to "leave-one-out
// equals refitting". A new one is covered as soon as it is listed.
#include "knnlab/base/random.h"
#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/core/evaluate/settings.h"
#include "knnlab/core/model/rival.h"
#include "unit.h"

#include <string.h>

enum { ROWS = 30, FEATURES = 4, MOST_CASES = 200 };

// Two numbers, one with outliers; a number with gaps; a category with a rare value; a class.
static const Table *random_table(uint64_t seed)
{
    Random random = random_start(seed, 0);
    Arena arena = {0};
    Error error;
    const char *names[] = {"a", "b", "c", "d", "class"};
    const Table *table = table_new((Strings){names, COUNT_OF(names)}, &error);
    for (size_t row = 0; row < ROWS; row++) {
        size_t label = row % 5 % 3;
        const char *cells[] = {
            arena_format(&arena, "%.3f", (double)label + 2 * random_uniform(&random)),
            arena_format(&arena, "%.3f", random_uniform(&random) * (row % 13 ? 1 : 7)),
            row % 7 == 3 ? "?" : arena_format(&arena, "%.3f", random_uniform(&random)),
            row == 5 ? "w" : arena_format(&arena, "%c", 'x' + (int)random_below(&random, 3)),
            arena_format(&arena, "%c", 'A' + (int)label),
        };
        const Table *longer = table_add_row(table, cells, &error);
        require(longer, "%s", error.message);
        table_release(table);
        table = longer;
    }
    arena_free(&arena);
    return table;
}

static Problem problem_of(const Table *table, Arena *arena)
{
    static const size_t features[] = {0, 1, 2, 3};
    Problem problem = {.table = table, .target = FEATURES, .features = {features, FEATURES}};
    Error error;
    require(problem_build(&problem, MISSING_IMPUTE, arena, &error), "%s", error.message);
    return problem;
}

typedef struct {
    const char *name;
    Method method;
} StepCase;

// A method for each choice of each preparation setting, or for a few numbers if it has no choices.
static size_t list_cases(const Table *table, StepCase *cases, Arena *arena)
{
    static const char *numbers[] = {"1", "2", "0.3", "30%", "b=3"};
    size_t count = 0;
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        if (setting->stage != STAGE_PREPARATION)
            continue;
        Strings values = setting_choices(setting, arena);
        if (values.count == 0)
            values = (Strings){numbers, COUNT_OF(numbers)};
        for (size_t v = 0; v < values.count; v++) {
            Settings settings = settings_default(table);
            ValueText typed = value_text_of(values.items[v], arena);
            Error error;
            if (!setting_apply(setting, &typed, table, &settings, arena, &error))
                continue;
            require(count < MOST_CASES, "too many cases");
            cases[count++] = (StepCase){arena_format(arena, "%s %s", setting->name, typed.text),
                                        settings.method};
        }
    }
    return count;
}

static void check_leave_one_out(const Problem *problem, const StepCase *test)
{
    Arena arena = {0};
    Error error;
    Experiment experiment = {.problem = problem,
                             .plan = {.kind = SPLIT_LOO, .repeats = 1},
                             .keep_answers = true,
                             .keep_shares = true};
    Evaluation evaluation;
    require(evaluate(&experiment, &test->method, 1, &evaluation, &arena, &error), "%s, %s: %s",
            test->name, test->method.metric->name, error.message);
    Answers answers = evaluation.outcomes->answers;
    assert_true(answers.count > ROWS / 2);
    for (size_t place = 0; place < answers.count; place++) {
        const uint32_t *row = evaluation.split.tested.items + place;
        Training others = {.problem = problem, .method = &test->method};
        assert_true(split_all_but(problem->rows, *row, &others.rows, &arena, &error));
        Model model;
        Batch refit = {.rules = &test->method.vote,
                       .rule_count = 1,
                       .predictions = &(double){0},
                       .shares = ARENA_NEW(&arena, double, answers.classes)};
        assert_true(model_fit(&model, &others, &arena, &error));
        assert_true(
            model_prepare(&model, problem->table, (Rows){row, 1}, &refit.queries, &arena, &error));
        assert_true(model_predict(&model, &refit, &error));
        for (size_t label = 0; label < answers.classes; label++)
            require(fabs(refit.shares[label] - answers.shares[place * answers.classes + label]) <
                        1e-9,
                    "%s, %s: row %u differs from its own fit", test->name,
                    test->method.metric->name, *row);
    }
    arena_free(&arena);
}

// Formulas differ only in what they compute, so one for each kind of data stands for the rest.
static bool needs_own_test(size_t index)
{
    const MetricType *type = metric_at(index);
    for (size_t earlier = 0; earlier < index && type->runs_formula; earlier++)
        if (metric_at(earlier)->runs_formula && metric_at(earlier)->data == type->data)
            return false;
    return type->data != DATA_COORDINATES;
}

static bool may_give_negative_values(const Method *method)
{
    return method_scaling(method) != NORMALIZE_MINMAX || method_transforming_step(method);
}

TEST(leave_one_out_equals_refitting_for_every_step_and_metric)
{
    for (size_t m = 0; metric_at(m); m++) {
        if (!needs_own_test(m))
            continue;
        Arena arena = {0};
        Problem problem = problem_of(random_table(m), &arena);
        StepCase cases[MOST_CASES];
        size_t count = list_cases(problem.table, cases, &arena);
        for (size_t i = 0; i < count; i++) {
            cases[i].method.metric = metric_at(m);
            if (metric_at(m)->data == DATA_NONNEGATIVE &&
                may_give_negative_values(&cases[i].method))
                continue;
            cases[i].method.vote.weights =
                WEIGHTS_DISTANCE; // so that any change of a distance shows
            check_leave_one_out(&problem, &cases[i]);
            cases[i].method.rival = &rival_centroid;
            if ((m + i) % 4 == 0) // a quarter of the cases keeps the test quick
                check_leave_one_out(&problem, &cases[i]);
        }
        table_release(problem.table);
        arena_free(&arena);
    }
}

static Model fit(const Problem *problem, const Method *method, Rows rows, Arena *arena)
{
    Model model;
    Error error;
    Training training = {.problem = problem, .method = method, .rows = rows};
    require(model_fit(&model, &training, arena, &error), "%s", error.message);
    return model;
}

static void check_rows(const Step *step, const Model *model, Arena *arena)
{
    size_t real = 0;
    require(step->changes_cells || model->table == model->problem->table, "%s changes cells",
            step->name);
    for (size_t row = 0; row < model->rows.count; row++) {
        if (model_row_is_synthetic(model, row)) {
            require(step->adds_rows, "%s adds rows", step->name);
            continue;
        }
        real++;
        const uint32_t *source = model->rows.items + row;
        require(step->changes_labels || model->truth[row] == model->problem->truth[*source],
                "%s changes labels", step->name);
        Matrix again;
        Error error;
        assert_true(model_prepare(model, model->table, (Rows){source, 1}, &again, arena, &error));
        assert_int_equal(again.columns, model->matrix.columns);
        for (size_t column = 0; column < again.columns; column++)
            assert_near(matrix_row(&again, 0)[column], matrix_row(&model->matrix, row)[column],
                        1e-12);
    }
    require(step->drops_rows || real >= ROWS, "%s drops rows", step->name);
    require(step->adds_rows || real <= ROWS, "%s adds rows", step->name);
}

// Whether the whole row was moved and stretched as one. Its first two columns must differ.
static bool is_rescaled(const double *before, const double *after, size_t columns)
{
    double stretch = (after[1] - after[0]) / (before[1] - before[0]);
    for (size_t i = 0; i < columns; i++)
        if (fabs(after[0] + stretch * (before[i] - before[0]) - after[i]) > 1e-9)
            return false;
    return stretch > 0;
}

// Raising one column of a row must raise no other column by more than it does that one, unless the
// row is only rescaled.
static void check_columns(const Step *step, const Model *model, Arena *arena)
{
    Matrix before, after;
    Error error;
    const Problem *problem = model->problem;
    assert_true(prepare_apply_features(&model->preparation, problem->table, problem->rows, &before,
                                       NULL, arena, &error));
    assert_true(model_prepare(model, problem->table, problem->rows, &after, arena, &error));
    assert_int_equal(before.columns, after.columns);
    for (size_t a = 0; a < ROWS; a++) {
        for (size_t i = 0; i < before.columns; i++) {
            double *raised = ARENA_NEW(arena, double, before.columns);
            memcpy(raised, matrix_row(&before, a), before.columns * sizeof *raised);
            raised[i] += 1;
            Matrix row = {
                .values = raised, .rows = 1, .columns = before.columns, .stride = before.columns};
            assert_true(prepare_apply_rest(&model->preparation, &row, NULL, arena, &error));
            if (is_rescaled(raised, row.values, before.columns))
                continue;
            const double *old = matrix_row(&after, a);
            for (size_t j = 0; j < before.columns; j++)
                require(row.values[j] - old[j] <= row.values[i] - old[i] + 1e-9,
                        "%s mixes the columns", step->name);
        }
    }
}

TEST(every_step_does_what_it_declares)
{
    Arena arena = {0};
    Problem problem = problem_of(random_table(0), &arena);
    StepCase cases[MOST_CASES];
    size_t count = list_cases(problem.table, cases, &arena);
    Method plain = settings_default(problem.table).method;
    for (size_t s = 0; step_at(s); s++) {
        const Step *step = step_at(s);
        size_t tried = 0;
        for (size_t i = 0; i < count; i++) {
            const Method *method = &cases[i].method;
            const Step *resampler = method_resampling_step(method);
            if (!step_in_use(step, method) || method->missing == MISSING_DROP)
                continue;
            if (resampler && resampler != step)
                continue;
            tried++;
            Model model = fit(&problem, method, problem.rows, &arena);
            check_rows(step, &model, &arena);
            if (step->apply && step->keeps_columns)
                check_columns(step, &model, &arena);
        }
        require(tried > 0, "no setting switches %s on", step->name);
        require(step->fit_features || !step_in_use(step, &plain), "%s is on by default",
                step->name);
    }
    table_release(problem.table);
    arena_free(&arena);
}

TEST(every_step_is_of_one_kind_and_feature_steps_come_first)
{
    for (size_t s = 0; step_at(s); s++) {
        const Step *step = step_at(s);
        assert_int_equal(!!step->fit_features + !!step->apply + !!step->resample, 1);
        assert_true(!step->fit_features || s == 0 || step_at(s - 1)->fit_features);
        assert_true(!step->fit || step->apply);
        assert_true(!step->sign_rows || step->fit_features);
        assert_int_equal(!!step->resample, step->drops_rows || step->adds_rows ||
                                               step->changes_labels || step->changes_cells);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leave_one_out_equals_refitting_for_every_step_and_metric),
        cmocka_unit_test(every_step_does_what_it_declares),
        cmocka_unit_test(every_step_is_of_one_kind_and_feature_steps_come_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
