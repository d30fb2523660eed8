// A setting's value, from text and back to it.
#include "knnlab/shell/settings.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(Normalize) == sizeof(uint32_t), "choices are stored as 32-bit numbers");

static const size_t field_sizes[] = {
    [SETTING_CHOICE] = sizeof(uint32_t), [SETTING_COUNT] = sizeof(size_t),
    [SETTING_NUMBER] = sizeof(double),   [SETTING_RADIUS] = sizeof(double),
    [SETTING_SIZE] = sizeof(Size),       [SETTING_ROWS] = sizeof(RowRange),
    [SETTING_COLUMN] = sizeof(size_t),   [SETTING_COLUMNS] = sizeof(Columns),
};

typedef union {
    uint32_t choice;
    size_t count;
    double number;
    Size size;
    RowRange rows;
    Columns columns;
} Field;

static Field field_of(const Setting *setting, const Settings *settings)
{
    Field field = {0};
    memcpy(&field, (const char *)settings + setting->offset, field_sizes[setting->type]);
    return field;
}

static void store(const Setting *setting, Field field, Settings *settings)
{
    memcpy((char *)settings + setting->offset, &field, field_sizes[setting->type]);
}

void setting_copy(const Setting *setting, const Settings *from, Settings *to)
{
    store(setting, field_of(setting, from), to);
}

Strings setting_choices(const Setting *setting, Arena *arena)
{
    Strings choices = {0};
    for (MetricKind kind = 0; kind < METRIC_COUNT && SETTING_IS(setting, method.metric); kind++)
        strings_add(&choices, arena, metric_info(kind)->name);
    for (Score score = 0; score < SCORE_COUNT && SETTING_IS(setting, score); score++)
        strings_add(&choices, arena, score_info(score)->name);
    return setting->choices ? strings_split(setting->choices, ' ', arena) : choices;
}

const char *setting_values(const Setting *setting, Arena *arena)
{
    return setting->values ? setting->values
                           : strings_join(setting_choices(setting, arena), ", ", arena);
}

bool setting_is_numeric(const Setting *setting)
{
    return setting->type >= SETTING_COUNT && setting->type <= SETTING_SIZE;
}

bool refuse_unknown(const char *what, const char *word, Strings candidates, Error *error)
{
    Arena arena = {0};
    error_set(error, "unknown %s '%s'", what, word);
    const char *closest = text_closest(word, candidates);
    if (closest)
        error_set(error, "%s; did you mean '%s'?", error->message, closest);
    else if (candidates.count > 0 && candidates.count <= 14)
        error_hint(error, "choose from %s", strings_join(candidates, ", ", &arena));
    else
        error_hint(error, "`help` lists the commands, and `settings` the settings");
    arena_free(&arena);
    return false;
}

bool parse_count(const char *name, const char *text, size_t least, size_t most, size_t *count,
                 Error *error)
{
    double number;
    if (!number_parse(text, &number) || number != floor(number))
        return FAIL(error, "%s must be a whole number, not '%s'", name, text);
    if (number < (double)least)
        return FAIL(error, "%s must be at least %zu, not %s", name, least, text);
    if (number > (double)most)
        return FAIL(error, "%s must be at most %zu, not %s", name, most, text);
    *count = (size_t)number;
    return true;
}

static const char *without_alias(const Setting *setting, const Settings *settings, const char *text,
                                 Strings choices)
{
    for (MetricKind kind = 0; kind < METRIC_COUNT && SETTING_IS(setting, method.metric); kind++)
        for (const char *const *alias = metric_info(kind)->aliases; *alias; alias++)
            if (text_same(text, *alias))
                return metric_info(kind)->name;
    if (SETTING_IS(setting, method.normalize) && text_same(text, "on"))
        return choices.items[settings->last_normalize];
    return SETTING_IS(setting, method.normalize) && text_same(text, "off") ? "none" : text;
}

static bool parse_choice(const Setting *setting, const Settings *settings, const char *text,
                         uint32_t *choice, Arena *arena, Error *error)
{
    Strings choices = setting_choices(setting, arena);
    text = without_alias(setting, settings, text, choices);
    for (*choice = 0; *choice < choices.count; ++*choice)
        if (text_same(text, choices.items[*choice]))
            return true;
    bool is_noun = SETTING_IS(setting, method.metric) || SETTING_IS(setting, score);
    return refuse_unknown(is_noun ? setting->name : arena_format(arena, "%s value", setting->name),
                          text, choices, error);
}

static bool parse_size(const Setting *setting, const char *text, Size *size, Arena *arena,
                       Error *error)
{
    size_t length = strlen(text), count;
    *size = (Size){0, length > 0 && text[length - 1] == '%'};
    if (SETTING_IS(setting, split.train_size) && text_same(text, "rest"))
        return true;
    if (size->percent) {
        if (number_parse(arena_copy(arena, text, length - 1), &size->amount) && size->amount > 0 &&
            size->amount <= 100)
            return true;
        return FAIL(error, "%s must be above 0%% and at most 100%%, not '%s'", setting->name, text);
    }
    if (!parse_count(setting->name, text, 1, UINT32_MAX, &count, error)) {
        error_hint(error, "give a row count, or a percentage such as 30%%");
        return false;
    }
    size->amount = (double)count;
    return true;
}

// "3..7", or "3" for 3..3.
static bool parse_rows(const char *name, const char *text, RowRange *rows, Arena *arena,
                       Error *error)
{
    if (strpbrk(text, ",:"))
        return FAIL(error, "%s takes one range, such as 101..150, not '%s'", name, text);
    const char *dots = strstr(text, "..");
    const char *first = dots ? arena_copy(arena, text, (size_t)(dots - text)) : text;
    return parse_count(arena_format(arena, "the start of %s", name), first, 1, UINT32_MAX,
                       &rows->first, error) &&
           parse_count(arena_format(arena, "the end of %s", name), dots ? dots + 2 : text,
                       rows->first, UINT32_MAX, &rows->last, error);
}

// A column, or else a range of them such as 2..5, 1..9:2 or sepal_length..petal_length.
static bool parse_span(const char *text, const Table *table, size_t *first, size_t *last,
                       size_t *step, Arena *arena, Error *error)
{
    const char *dots = strstr(text, "..");
    *step = 1;
    if (table_find_column(table, text, first, error)) {
        *last = *first;
        return true;
    }
    if (!dots)
        return false;
    const char *end = dots + 2, *colon = strchrnul(end, ':');
    return table_find_column(table, arena_copy(arena, text, (size_t)(dots - text)), first, error) &&
           table_find_column(table, arena_copy(arena, end, (size_t)(colon - end)), last, error) &&
           (!*colon || parse_count("the step", colon + 1, 1, UINT32_MAX, step, error)) &&
           (*first <= *last || FAIL(error, "the range of columns '%s' runs backwards", text));
}

static bool parse_columns(const Word *word, const Table *table, Columns *columns, Arena *arena,
                          Error *error)
{
    size_t *items = NULL, count = 0, first, last, step;
    for (size_t i = 0; i < word->parts.count; i++) {
        if (!parse_span(word->parts.items[i], table, &first, &last, &step, arena, error))
            return false;
        for (size_t column = first; column <= last; column += step)
            ARENA_PUSH(arena, items, count, column);
    }
    *columns = (Columns){items, count};
    return true;
}

static bool parse_field(const Setting *setting, const Word *word, const Table *table,
                        const Settings *settings, Field *field, Arena *arena, Error *error)
{
    const char *text = word->text;
    switch (setting->type) {
    case SETTING_CHOICE:
        return parse_choice(setting, settings, text, &field->choice, arena, error);
    case SETTING_COUNT:
        return parse_count(setting->name, text, setting->least, setting->most, &field->count,
                           error);
    case SETTING_NUMBER:
        return (number_parse(text, &field->number) && field->number > 0) ||
               FAIL(error, "%s must be a number above 0, not '%s'", setting->name, text);
    case SETTING_RADIUS:
        field->number = RADIUS_OFF;
        return text_same(text, "off") ||
               (number_parse(text, &field->number) && field->number >= 0) ||
               FAIL(error, "radius must be off or a distance of 0 or more, not '%s'", text);
    case SETTING_SIZE:
        return parse_size(setting, text, &field->size, arena, error);
    case SETTING_ROWS:
        field->rows = (RowRange){0};
        return text_same(text, "off") ||
               parse_rows(setting->name, text, &field->rows, arena, error);
    case SETTING_COLUMN:
        return table_find_column(table, text, &field->count, error);
    case SETTING_COLUMNS:
        field->columns = (Columns){0};
        return word_is(word, SETTING_IS(setting, features) ? "all" : "none") ||
               parse_columns(word, table, &field->columns, arena, error);
    }
    return false;
}

static Columns columns_without(Columns columns, Columns unwanted, Arena *arena)
{
    size_t *items = NULL, count = 0;
    for (size_t i = 0; i < columns.count; i++)
        if (!columns_contain(unwanted, columns.items[i]))
            ARENA_PUSH(arena, items, count, columns.items[i]);
    return (Columns){items, count};
}

bool setting_apply(const Setting *setting, const Word *value, const Table *table,
                   Settings *settings, Arena *arena, Error *error)
{
    Field field = {0};
    if (!parse_field(setting, value, table, settings, &field, arena, error))
        return false;
    if (SETTING_IS(setting, split.kind) && field.choice == SPLIT_FILE && !table->test_rows)
        return FAIL(error, "`split file` needs a test file: `load FILE test FILE`");
    if (SETTING_IS(setting, split.test_rows) && field.rows.first)
        settings->split.kind = SPLIT_HOLDOUT;
    if (setting->type == SETTING_SIZE)
        settings->split.test_rows = (RowRange){0};
    if (SETTING_IS(setting, method.normalize) && field.choice != NORMALIZE_NONE)
        settings->last_normalize = field.choice;
    if (SETTING_IS(setting, features))
        settings->ignore = columns_without(settings->ignore, field.columns, arena);
    if (SETTING_IS(setting, target) && table->columns[field.count].kind == COLUMN_TEXT &&
        settings->task == TASK_REGRESSION)
        settings->task = CHOICE_AUTO;
    store(setting, field, settings);
    return true;
}

static const char *choice_name(const Setting *setting, uint32_t choice, Arena *arena)
{
    Strings choices = setting_choices(setting, arena);
    return choice < choices.count ? choices.items[choice] : "";
}

static const char *columns_text(Columns columns, const Table *table, const char *none, Arena *arena)
{
    Strings names = column_names(table, columns, arena);
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = word_quote(names.items[i], text_same(names.items[i], none), arena);
    return names.count ? strings_join(names, ",", arena) : none;
}

static const char *size_text(const Setting *setting, const Settings *settings, Size size,
                             Arena *arena)
{
    if (size.amount > 0)
        return arena_format(arena, "%s%s", number_exact(size.amount).text, size.percent ? "%" : "");
    if (SETTING_IS(setting, split.train_size))
        return "rest";
    return arena_format(arena, "%d%%",
                        settings->split.kind == SPLIT_FILE ? 100 : DEFAULT_TEST_PERCENT);
}

const char *setting_text(const Setting *setting, const Settings *settings, const Table *table,
                         Arena *arena)
{
    Field field = field_of(setting, settings);
    if (SETTING_IS(setting, score))
        field.choice = settings_score(settings, table);
    if (SETTING_IS(setting, task))
        field.choice = settings_task(settings, table);
    switch (setting->type) {
    case SETTING_CHOICE:
        return choice_name(setting, field.choice, arena);
    case SETTING_COUNT:
        return arena_format(arena, "%zu", field.count);
    case SETTING_NUMBER:
    case SETTING_RADIUS:
        return field.number < 0 ? "off"
                                : arena_format(arena, "%s", number_exact(field.number).text);
    case SETTING_SIZE:
        return size_text(setting, settings, field.size, arena);
    case SETTING_ROWS:
        return field.rows.first ? arena_format(arena, "%zu..%zu", field.rows.first, field.rows.last)
                                : "off";
    case SETTING_COLUMN:
        return word_quote(table->columns[settings_target(settings, table)].name, false, arena);
    case SETTING_COLUMNS:
        return columns_text(field.columns, table, SETTING_IS(setting, features) ? "all" : "none",
                            arena);
    }
    return "";
}

bool setting_is_default(const Setting *setting, const Settings *settings, const Table *table)
{
    Arena arena = {0};
    Settings fresh = settings_default(table), otherwise = *settings;
    setting_copy(setting, &fresh, &otherwise);
    bool same = strcmp(setting_text(setting, settings, table, &arena),
                       setting_text(setting, &otherwise, table, &arena)) == 0;
    arena_free(&arena);
    return same;
}
