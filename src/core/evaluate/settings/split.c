// The settings that say which rows train and which are tested.
#include "records.h"

#include "knnlab/core/evaluate/dependence.h"

#include <stdlib.h>

static bool check_test_file(const SettingContext *context, SettingValue value)
{
    if (value.choice == SPLIT_FILE && !context->table->test_rows)
        return FAIL(context->error, "`split file` needs a test file: `load FILE test FILE`");
    return true;
}

static bool split_suits(const SettingContext *context, const char *choice)
{
    return context->table->test_rows || !text_same(choice, "file");
}

// For `split 70/30`.
static const char *hint_at_test_size(const char *text, Arena *arena)
{
    char *rest;
    (void)strtod(text, &rest);
    if (rest == text || *rest != '/')
        return NULL;
    return arena_format(arena, "`test-size %s%%` sets the shares of a holdout", rest + 1);
}

const Setting split_setting = {
    .name = "split",
    .help = "Which rows are tested. `holdout` keeps some rows out of training. `cv` tests each "
            "fold in turn, and `loo` each row in turn. `file` tests the test file of `load`. "
            "`train` tests the training rows, so each row is its own neighbor.",
    .stage = STAGE_SPLIT,
    .field = FIELD(split.kind),
    .type = &type_choice,
    .choices = "holdout cv loo file train",
    .always_named = true,
    .bare_in_label = true,
    .check = check_test_file,
    .suits = split_suits,
    .hint = hint_at_test_size,
};

static bool is_holdout(const SplitPlan *plan)
{
    return plan->kind == SPLIT_HOLDOUT;
}

static bool has_sizes(const SplitPlan *plan)
{
    return plan->kind == SPLIT_HOLDOUT || plan->kind == SPLIT_FILE;
}

static bool has_folds(const SplitPlan *plan)
{
    return plan->kind == SPLIT_CV;
}

static void forget_test_rows(const SettingContext *context, Settings *settings)
{
    (void)context;
    settings->split.test_rows = (RowRange){0};
}

static SettingValue test_size_in_effect(const SettingContext *context, SettingValue stored)
{
    if (stored.size.amount > 0)
        return stored;
    bool is_file = context->settings->split.kind == SPLIT_FILE;
    return (SettingValue){.size = {is_file ? 100 : DEFAULT_TEST_PERCENT, .percent = true}};
}

const Setting test_size_setting = {
    .name = "test-size",
    .help = "How many rows a holdout tests, or how many of a test file. A percentage rounds up.",
    .values = "a percentage or a row count",
    .stage = STAGE_SPLIT,
    .field = FIELD(split.test_size),
    .type = &type_size,
    .resets_on_load = true,
    .used_by_split = has_sizes,
    .unused_note = "`test-size` changes nothing here: it is for `split holdout`",
    .in_effect = test_size_in_effect,
    .after_set = forget_test_rows,
};

const Setting train_size_setting = {
    .name = "train-size",
    .help = "How many rows train in a holdout, or beside a test file.",
    .values = "rest, a percentage or a row count",
    .stage = STAGE_SPLIT,
    .field = FIELD(split.train_size),
    .type = &type_size,
    .none = "rest",
    .resets_on_load = true,
    .used_by_split = has_sizes,
    .unused_note = "`train-size` changes nothing here: it is for `split holdout`",
    .after_set = forget_test_rows,
};

static void switch_to_holdout(const SettingContext *context, Settings *settings)
{
    (void)context;
    if (settings->split.test_rows.first)
        settings->split.kind = SPLIT_HOLDOUT;
}

const Setting test_rows_setting = {
    .name = "test-rows",
    .help = "These rows are tested and the others train.",
    .values = "off, or a range such as 101..150",
    .stage = STAGE_SPLIT,
    .field = FIELD(split.test_rows),
    .type = &type_rows,
    .none = "off",
    .resets_on_load = true,
    .used_by_split = is_holdout,
    .after_set = switch_to_holdout,
};

static SettingValue sample_in_effect(const SettingContext *context, SettingValue stored)
{
    (void)stored;
    return (SettingValue){.choice = dependence_sampling(context->settings, context->table)};
}

const Setting sample_setting = {
    .name = "sample",
    .help = "How the rows of a split are drawn. `stratified` keeps each class's share, `random` "
            "ignores the classes, and `balanced` takes equally many of each. `ordered` predicts "
            "later rows from earlier ones. `blocks` tests runs of each class, in file order.",
    .stage = STAGE_SPLIT,
    .field = FIELD(split.sample),
    .type = &type_choice,
    .choices = "stratified random balanced ordered blocks",
    .initial.choice = SAMPLE_AUTO,
    .initial_help = "stratified, or ordered for a dated series",
    .resets_on_load = true,
    .used_by_split = split_is_drawn,
    .in_effect = sample_in_effect,
};

const Setting folds_setting = {
    .name = "folds",
    .help = "The parts of a cross-validation.",
    .values = "2 up to the number of rows",
    .stage = STAGE_SPLIT,
    .field = FIELD(split.folds),
    .type = &type_count,
    .initial.count = 10,
    .least = 2,
    .most = UINT32_MAX,
    .used_by_split = has_folds,
    .unused_note = "`folds` changes nothing here: it is for `split cv`",
};

const Setting repeats_setting = {
    .name = "repeats",
    .help = "How often a random split is drawn. Scores are averaged.",
    .values = "1 to 1000",
    .stage = STAGE_SPLIT,
    .field = FIELD(split.repeats),
    .type = &type_count,
    .initial.count = 1,
    .least = 1,
    .most = 1000,
    .used_by_split = split_is_random,
    .unused_note = "`repeats` changes nothing here: this split is the same every time",
};

const Setting seed_setting = {
    .name = "seed",
    .help = "Fixes every random split and all generated data.",
    .values = "0 to 4294967295",
    .stage = STAGE_SPLIT,
    .field = FIELD(split.seed),
    .type = &type_count,
    .initial.count = 1,
    .most = UINT32_MAX,
    .is_chance = true,
    .always_named = true,
};
