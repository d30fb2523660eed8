// Holds every listed setting to its contract, so that a new one is covered without a new test.
#include "knnlab/core/evaluate/settings.h"
#include "knnlab/data/datasets.h"
#include "unit.h"

static Arena arena;
static Error error;
static const Table *iris;

static int load_iris(void **state __attribute__((unused)))
{
    iris = dataset_load(dataset_find("iris"), &(LoadOptions){0}, &(LoadReport){.arena = &arena},
                        &error);
    return iris == NULL;
}

static int release_iris(void **state __attribute__((unused)))
{
    table_release(iris);
    arena_free(&arena);
    return 0;
}

static bool apply(const Setting *setting, const char *text, Settings *settings)
{
    ValueText typed = value_text_of(text, &arena);
    return setting_apply(setting, &typed, iris, settings, &arena, &error);
}

static Settings defaults_with(const char *name, const char *text)
{
    Settings settings = settings_default(iris);
    require(apply(setting_find(name), text, &settings), "%s", error.message);
    return settings;
}

static const char *text_of(const Setting *setting, const Settings *settings)
{
    return setting_text(setting, settings, iris, &arena);
}

// The settings with another value for this one.
static Settings changed(const Setting *setting, const Settings *settings)
{
    Strings candidates = setting_choices(setting, &arena);
    if (candidates.count == 0)
        candidates = strings_split("2 4 0.5 1 20% setosa 1=2", ' ', &arena);
    for (size_t i = 0; i < candidates.count; i++) {
        Settings other = *settings;
        if (!apply(setting, candidates.items[i], &other))
            continue;
        if (strcmp(text_of(setting, &other), text_of(setting, settings)) != 0)
            return other;
    }
    fail_msg("no second value was found for %s", setting->name);
    abort();
}

TEST(each_record_is_complete)
{
    size_t parameters = 0;
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        require(setting_find(setting->name) == setting, "%s is declared twice", setting->name);
        require(setting->help && *setting_values(setting, &arena), "%s lacks help or values",
                setting->name);
        // The evaluation gets only the Method, so it would never see a field outside it.
        bool is_in_method = setting->field.offset < sizeof(Method);
        require(is_in_method || !setting_is_of_method(setting), "%s must lie in Method",
                setting->name);
        parameters += setting->field.size == 0;
    }
    assert_in_range(parameters, 0, MOST_PARAMETERS);
}

TEST(each_value_reads_back_as_it_is_written)
{
    Settings defaults = settings_default(iris);
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        Settings other = changed(setting, &defaults), again = defaults;
        assert_false(setting_is_default(setting, &other, iris));
        require(apply(setting, text_of(setting, &other), &again), "%s", error.message);
        assert_string_equal(text_of(setting, &again), text_of(setting, &other));
        require(apply(setting, text_of(setting, &defaults), &again), "%s", error.message);
        assert_true(setting_is_default(setting, &again, iris));
    }
}

TEST(a_refused_value_changes_nothing)
{
    Settings defaults = settings_default(iris);
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        Settings settings = changed(setting, &defaults);
        const char *before = text_of(setting, &settings);
        assert_false(apply(setting, "nonsense", &settings));
        assert_string_equal(text_of(setting, &settings), before);
    }
}

TEST(a_setting_in_use_before_the_vote_needs_its_own_search)
{
    Strings metrics = setting_choices(setting_find("metric"), &arena);
    for (size_t m = 0; m < metrics.count; m++) {
        Settings a = defaults_with("metric", metrics.items[m]);
        for (size_t i = 0; setting_at(i); i++) {
            const Setting *setting = setting_at(i);
            if (setting->stage != STAGE_PREPARATION && setting->stage != STAGE_SEARCH)
                continue;
            Settings b = changed(setting, &a);
            bool matters = setting_in_use(setting, &a) || setting_in_use(setting, &b);
            require(methods_share_search(&a.method, &b.method) != matters, "%s under %s",
                    setting->name, metrics.items[m]);
        }
    }
}

TEST(votes_share_a_search_unless_one_has_a_radius)
{
    Settings k = defaults_with("k", "9"), weights = defaults_with("weights", "rank");
    Settings near = defaults_with("radius", "1"), far = defaults_with("radius", "2");
    assert_true(methods_share_search(&k.method, &weights.method));
    assert_true(methods_share_search(&near.method, &far.method));
    assert_false(methods_share_search(&k.method, &near.method));
}

TEST(a_setting_is_in_use_only_where_it_has_an_effect)
{
    static const char *const cases[][4] = {
        // A setting, another one, and values of that under which the first is used and unused.
        {"p", "metric", "minkowski", "euclidean"},
        {"folds", "split", "cv", "holdout"},
        {"repeats", "split", "holdout", "loo"},
        {"k", "radius", "off", "1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Settings used = defaults_with(cases[i][1], cases[i][2]);
        Settings unused = defaults_with(cases[i][1], cases[i][3]);
        assert_true(setting_in_use(setting_find(cases[i][0]), &used));
        assert_false(setting_in_use(setting_find(cases[i][0]), &unused));
    }
}

TEST(a_range_steps_without_rounding_errors)
{
    Strings values = {0};
    assert_true(range_expand("0.1..0.3:0.1", 9, &values, &arena, &error));
    assert_true(range_expand("0..25%:10", 9, &values, &arena, &error));
    assert_string_equal(strings_join(values, " ", &arena), "0.1 0.2 0.3 0% 10% 20%");
    assert_false(range_expand("1..4", 9, &values, &arena, &error));
    assert_contains(error.message, "too many");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_record_is_complete),
        cmocka_unit_test(each_value_reads_back_as_it_is_written),
        cmocka_unit_test(a_refused_value_changes_nothing),
        cmocka_unit_test(a_setting_in_use_before_the_vote_needs_its_own_search),
        cmocka_unit_test(votes_share_a_search_unless_one_has_a_radius),
        cmocka_unit_test(a_setting_is_in_use_only_where_it_has_an_effect),
        cmocka_unit_test(a_range_steps_without_rounding_errors),
    };
    return cmocka_run_group_tests(tests, load_iris, release_iris);
}
