// Spoils a share of the training labels or cells on purpose, to see how well a method copes.
// With one seed, what a smaller share spoils is spoiled in the same way by every larger share.
#include "knnlab/core/prepare/prepare.h"

#include "knnlab/base/random.h"
#include "knnlab/base/range.h"

#include <string.h>
#include <sys/param.h>

enum { LABEL_STREAM = 0x1ABE1, CELL_STREAM = 0xCE115 }; // any that no split draws from

static bool parse_percent(const SettingContext *context, const ValueText *typed,
                          SettingValue *value)
{
    size_t length = strlen(typed->text);
    bool has_sign = length > 0 && typed->text[length - 1] == '%';
    const char *number = arena_copy(context->arena, typed->text, length - has_sign);
    bool is_number = number_parse(number, &value->number) && !signbit(value->number);
    if (is_number && value->number <= (has_sign ? 100 : 0))
        return true;
    return FAIL(context->error, "%s must be a percentage from 0%% to 100%%, not '%s'",
                context->setting->name, typed->text);
}

static const char *print_percent(const SettingContext *context, SettingValue value)
{
    return arena_format(context->arena, "%s%%", number_exact(value.number).text);
}

static const char *hint_percent(const char *text, Arena *arena)
{
    double number;
    if (!number_parse(text, &number) || number <= 0 || number > 100)
        return NULL;
    return arena_format(arena, "write %g%%", number < 1 ? 100 * number : number);
}

static const SettingType type_percent = {
    .size = sizeof(double),
    .parse = parse_percent,
    .print = print_percent,
    .list = LIST_OF_NUMBERS,
    .hint = hint_percent,
};

static const Setting label_noise_setting = {
    .name = "label-noise",
    .help = "Give this share of the training rows another label, drawn at random. The test rows "
            "keep theirs.",
    .values = "0% to 100%",
    .stage = STAGE_PREPARATION,
    .field = SETTING_FIELD(Method, label_noise),
    .type = &type_percent,
    .is_handicap = true,
};

static const Setting feature_noise_setting = {
    .name = "feature-noise",
    .help = "Give this share of each feature's training cells a random value from the range of "
            "that column. Test rows and queries stay as they are.",
    .values = "0% to 100%",
    .stage = STAGE_PREPARATION,
    .field = SETTING_FIELD(Method, feature_noise),
    .type = &type_percent,
    .is_handicap = true,
};

// The places of that percentage of `count` rows, in random order. `places` has room for all.
static Rows draw_places(uint32_t *places, size_t count, double percent, Random *random)
{
    for (uint32_t place = 0; place < count; place++)
        places[place] = place;
    random_shuffle(random, places, count);
    return (Rows){places, (size_t)llround((double)count * percent / 100)};
}

static bool change_labels(TrainingSet *set, Arena *arena, Error *error)
{
    const Problem *problem = set->training->problem;
    if (problem->task == TASK_REGRESSION) {
        error_set(error, "`label-noise` needs classes, and this is regression");
        error_hint(error, "`label-noise 0` ends it");
        return false;
    }
    size_t rows = set->rows.count, classes = 0;
    double *truth = ARENA_TRY(arena, double, rows, error);
    uint32_t *places = ARENA_TRY(arena, uint32_t, rows, error);
    if (!truth || !places)
        return false;
    memcpy(truth, set->truth, rows * sizeof *truth);
    const size_t *sizes = problem_count_labels(problem, truth, NULL, rows, arena);
    double *present = ARENA_NEW(arena, double, problem->labels.count);
    for (size_t label = 0; label < problem->labels.count; label++)
        if (sizes[label] > 0)
            present[classes++] = (double)label;

    Random random = random_start(set->training->seed, LABEL_STREAM);
    Rows changed = draw_places(places, rows, set->training->method->label_noise, &random);
    for (size_t i = 0; i < changed.count && classes > 1; i++) {
        double *label = &truth[changed.items[i]];
        size_t other = random_below(&random, classes - 1);
        *label = present[other + (present[other] >= *label)];
    }
    set->truth = truth;
    return true;
}

// What a column holds among the training rows.
typedef struct {
    Range range;
    double *categories;
    size_t category_count;
} ColumnValues;

static ColumnValues find_values(const Table *table, Rows rows, size_t column, Arena *arena)
{
    const Column *own = &table->columns[column];
    ColumnValues values = {.range = {INFINITY, -INFINITY}};
    bool *is_seen = ARENA_NEW(arena, bool, own->level_count);
    for (size_t i = 0; i < rows.count; i++) {
        double cell = table_row(table, rows.items[i])[column];
        if (isnan(cell))
            continue;
        values.range = (Range){MIN(values.range.low, cell), MAX(values.range.high, cell)};
        if (own->kind == COLUMN_NUMBER || is_seen[(size_t)cell])
            continue;
        is_seen[(size_t)cell] = true;
        ARENA_PUSH(arena, values.categories, values.category_count, cell);
    }
    return values;
}

static void change_column(const TrainingSet *set, Table *table, size_t column, uint32_t *places)
{
    Arena arena = {0};
    ColumnValues values = find_values(table, set->rows, column, &arena);
    Random random = random_start(set->training->seed, CELL_STREAM + column);
    Rows changed =
        draw_places(places, set->rows.count, set->training->method->feature_noise, &random);
    for (size_t i = 0; i < changed.count; i++) {
        size_t row = set->rows.items[changed.items[i]];
        double *cell = &table->cells[row * table->column_count + column];
        if (values.category_count)
            *cell = values.categories[random_below(&random, values.category_count)];
        else if (values.range.low < values.range.high)
            *cell = range_value(values.range, random_uniform(&random));
    }
    arena_free(&arena);
}

// It changes a copy of the table, so that the cells can be shown as the model has them.
static bool change_cells(TrainingSet *set, Arena *arena, Error *error)
{
    const Training *training = set->training;
    Table *table = ARENA_NEW(arena, Table, 1);
    *table = *set->table;
    size_t cells = (table->rows + table->test_rows) * table->column_count;
    table->cells = ARENA_TRY(arena, double, cells, error);
    uint32_t *places = ARENA_TRY(arena, uint32_t, set->rows.count, error);
    if (!table->cells || !places)
        return false;
    memcpy(table->cells, set->table->cells, cells * sizeof(double));
    for (size_t f = 0; f < training->problem->features.count; f++) {
        if (!progress_check(training->progress, error))
            return false;
        change_column(set, table, training->problem->features.items[f], places);
    }
    set->table = table;
    return prepare_apply(set->preparation, table, set->rows, &set->matrix, training->progress,
                         arena, error);
}

static bool has_label_noise(const Method *method)
{
    return method->label_noise > 0;
}

static bool has_feature_noise(const Method *method)
{
    return method->feature_noise > 0;
}

const Step label_noise_step = {
    .name = "label-noise",
    .settings = {&label_noise_setting},
    .in_use = has_label_noise,
    .resample = change_labels,
    .changes_labels = true,
};

const Step feature_noise_step = {
    .name = "feature-noise",
    .settings = {&feature_noise_setting},
    .in_use = has_feature_noise,
    .resample = change_cells,
    .changes_cells = true,
};
