#include "knnlab/shell/settings.h"

#include <string.h>

#define FIELD(name) offsetof(Settings, name)

static const Setting declared[] = {
    {"k", SETTING_COUNT, PART_METHOD, FIELD(method.vote.k), .least = 1, .most = UINT32_MAX,
     .values = "1 up to the number of training rows",
     .help = "How many neighbors vote. A small k follows the noise, and a large one blurs the "
             "classes; `sweep` shows both, and `tune` chooses."},
    {"metric", SETTING_CHOICE, PART_METHOD, FIELD(method.metric),
     .help = "How distance is measured. `help NAME` explains each metric."},
    {"p", SETTING_NUMBER, PART_METHOD, FIELD(method.p), .values = "any number above 0",
     .help = "The exponent of the minkowski metric."},
    {"normalize", SETTING_CHOICE, PART_METHOD, FIELD(method.normalize),
     "minmax zscore decimal robust none",
     .help = "How each number column is scaled: to 0..1, to mean 0 and deviation 1, by a power of "
             "ten, by median and quartiles, or not at all. `normalize` alone switches between "
             "none and the last method; so do `on` and `off`."},
    {"scale-on", SETTING_CHOICE, PART_METHOD, FIELD(method.scale_on), "train all",
     .help = "The rows that the scaling is fitted on. `all` lets the test rows leak in, as many "
             "textbooks do."},
    {"weights", SETTING_CHOICE, PART_METHOD, FIELD(method.vote.weights),
     "uniform distance squared triangular gaussian rank",
     .help = "What a neighbor's vote is worth: 1, 1/d, 1/d^2, 1 - (d/D) k/(k+1), exp(-2 (d/D)^2), "
             "or k less the number of nearer rows. D is the k-th distance."},
    {"ties", SETTING_CHOICE, PART_METHOD, FIELD(method.vote.ties), "share first all",
     .help = "When rows tie at the k-th distance: they share the votes that are left, the first "
             "in the file take them, or all get a whole vote."},
    {"tiebreak", SETTING_CHOICE, PART_METHOD, FIELD(method.vote.tiebreak), "nearest label",
     .help = "When classes tie in the vote: the one with the nearest voter wins, or the one whose "
             "label sorts first."},
    {"radius", SETTING_RADIUS, PART_METHOD, FIELD(method.vote.radius), .of_data = true,
     .values = "off, or a distance", .help = "Every row within this distance votes, instead of k."},
    {"encode", SETTING_CHOICE, PART_METHOD, FIELD(method.encode), "overlap onehot ordinal",
     .help = "How categories become distances: they differ by 0 or 1, each gets a 0/1 column, or "
             "they are numbered 0, 1, 2... as they first appear."},
    {"missing", SETTING_CHOICE, PART_METHOD, FIELD(method.missing), "impute drop",
     .help = "A missing number becomes the training median and a missing category one of its own, "
             "or rows with a missing value are left out."},
    {"reduce", SETTING_CHOICE, PART_METHOD, FIELD(method.reduce), "none condense edit",
     .help = "Train on fewer rows: only those that one neighbor needs to get all training rows "
             "right (Hart), or only those that their 3 neighbors agree with (Wilson)."},
    {"split", SETTING_CHOICE, PART_SPLIT, FIELD(split.kind), "holdout cv loo file train",
     .help = "What is tested: rows held out once, each fold in turn, each row in turn, the file "
             "given by `load ... test FILE`, or all rows with themselves among the neighbors."},
    {"test-size", SETTING_SIZE, PART_SPLIT, FIELD(split.test_size), .of_data = true,
     .values = "a percentage or a row count",
     .help = "How many rows a holdout tests, or how many of a test file. A percentage rounds up."},
    {"train-size", SETTING_SIZE, PART_SPLIT, FIELD(split.train_size), .of_data = true,
     .values = "rest, a percentage or a row count",
     .help = "How many rows train in a holdout, or beside a test file."},
    {"test-rows", SETTING_ROWS, PART_SPLIT, FIELD(split.test_rows), .of_data = true,
     .values = "off, or a range such as 101..150",
     .help = "These rows are tested and the others train."},
    {"sample", SETTING_CHOICE, PART_SPLIT, FIELD(split.sample), "stratified random balanced",
     .of_data = true,
     .help =
         "How rows are drawn: each class in its proportion, blindly, or as many of each class."},
    {"folds", SETTING_COUNT, PART_SPLIT, FIELD(split.folds), .least = 2, .most = UINT32_MAX,
     .values = "2 up to the number of rows", .help = "The parts of a cross-validation."},
    {"repeats", SETTING_COUNT, PART_SPLIT, FIELD(split.repeats), .least = 1, .most = 1000,
     .values = "1 to 1000", .help = "How often a random split is drawn. Scores are averaged."},
    {"seed", SETTING_COUNT, PART_SPLIT, FIELD(split.seed), .least = 0, .most = UINT32_MAX,
     .values = "0 to 4294967295", .help = "Fixes every random split and all generated data."},
    {"score", SETTING_CHOICE, PART_SCORE, FIELD(score),
     .help = "What is plotted, compared and tuned. rmse, mae and r2 are for regression."},
    {"target", SETTING_COLUMN, PART_COLUMNS, FIELD(target), .of_data = true, .values = "a column",
     .help = "The column to predict."},
    {"task", SETTING_CHOICE, PART_COLUMNS, FIELD(task), "classification regression",
     .of_data = true, .help = "Whether the target is a class or an amount."},
    {"features", SETTING_COLUMNS, PART_COLUMNS, FIELD(features), .of_data = true,
     .values = "all, or a list of columns",
     .help = "The columns that distance is measured on. Naming one that `load` set aside brings "
             "it back."},
    {"ignore", SETTING_COLUMNS, PART_COLUMNS, FIELD(ignore), .of_data = true,
     .values = "none, or a list of columns", .help = "Columns to take out of the features."},
};

const Setting *setting_at(size_t index)
{
    return index < COUNT_OF(declared) ? &declared[index] : NULL;
}

const Setting *setting_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(declared); i++)
        if (text_same(declared[i].name, name))
            return &declared[i];
    return NULL;
}

// Every choice that is not named here starts as its first.
Settings settings_default(const Table *table)
{
    return (Settings){
        .method = {.p = 3, .vote = {.k = 5, .radius = RADIUS_OFF}},
        .split = {.kind = table->test_rows ? SPLIT_FILE : SPLIT_HOLDOUT,
                  .folds = 10,
                  .repeats = 1,
                  .seed = 1},
        .score = CHOICE_AUTO,
        .task = CHOICE_AUTO,
        .target = NO_COLUMN,
    };
}

Settings settings_carry_over(const Settings *old, const Table *table)
{
    Settings settings = *old, fresh = settings_default(table);
    for (size_t i = 0; i < COUNT_OF(declared); i++)
        if (declared[i].of_data)
            setting_copy(&declared[i], &fresh, &settings);
    if (old->split.kind == SPLIT_FILE || fresh.split.kind == SPLIT_FILE)
        settings.split.kind = fresh.split.kind;
    return settings;
}

static Columns copy_columns(Columns columns, Arena *arena)
{
    if (columns.count == 0)
        return (Columns){0};
    size_t *items = ARENA_NEW(arena, size_t, columns.count);
    return (Columns){memcpy(items, columns.items, columns.count * sizeof *items), columns.count};
}

Settings settings_duplicate(const Settings *settings, Arena *arena)
{
    Settings copy = *settings;
    copy.features = copy_columns(settings->features, arena);
    copy.ignore = copy_columns(settings->ignore, arena);
    return copy;
}

size_t settings_target(const Settings *settings, const Table *table)
{
    return settings->target == NO_COLUMN ? table->target : settings->target;
}

Task settings_task(const Settings *settings, const Table *table)
{
    return settings->task == CHOICE_AUTO ? table_task(table, settings_target(settings, table))
                                         : (Task)settings->task;
}

Score settings_score(const Settings *settings, const Table *table)
{
    if (settings->score != CHOICE_AUTO)
        return (Score)settings->score;
    return settings_task(settings, table) == TASK_REGRESSION ? SCORE_RMSE : SCORE_ACCURACY;
}

// Named features keep the order they were named in: it is the order that `predict` takes.
Columns settings_features(const Settings *settings, const Table *table, Arena *arena)
{
    bool *excluded = ARENA_NEW(arena, bool, table->column_count);
    excluded[settings_target(settings, table)] = true;
    for (size_t i = 0; i < settings->ignore.count; i++)
        excluded[settings->ignore.items[i]] = true;
    Columns named = settings->features;
    size_t *items = ARENA_NEW(arena, size_t, table->column_count), count = 0;
    for (size_t i = 0; i < (named.count ? named.count : table->column_count); i++) {
        size_t column = named.count ? named.items[i] : i;
        if (!excluded[column] &&
            (named.count || table->columns[column].exclusion == EXCLUSION_NONE))
            items[count++] = column;
        excluded[column] = true;
    }
    return (Columns){items, count};
}

Strings column_names(const Table *table, Columns columns, Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; i < columns.count; i++)
        strings_add(&names, arena, table->columns[columns.items[i]].name);
    return names;
}
