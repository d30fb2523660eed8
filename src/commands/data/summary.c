#include "summary.h"

#include "commands/common/values.h"

#include <math.h>
#include <string.h>

enum { NAMED_FEATURES = 12, NAMED_CLASSES = 12, LONGEST_TYPED_LIST = 40 };

static void add_line(Listing *listing, const char *name, const char *text)
{
    listing_add(listing, value_toned(TEXT(name), TONE_FAINT));
    listing_add(listing, TEXT(text));
}

static void show_classes(Call *call, const Problem *problem, Listing *listing)
{
    json_t *classes = field_object(call->result->fields, "classes");
    const size_t *sizes = problem_class_sizes(problem, problem->rows, call->arena);
    Strings parts = {0};
    for (size_t label = 0; label < problem->labels.count; label++) {
        if (sizes[label] == 0)
            continue; // only the test file has it
        field_count(classes, problem->labels.items[label], sizes[label]);
        strings_format(&parts, call->arena, "%s (%zu)", problem->labels.items[label], sizes[label]);
    }
    if (parts.count)
        add_line(listing, "classes", strings_summary(parts, NAMED_CLASSES, call->arena));
}

// A measurement may happen to run 1, 2, 3...
static void note_way_back(Call *call, const Problem *problem, size_t counting)
{
    Arena *arena = call->arena;
    const char *name = problem->table->columns[counting].name;
    Strings names = column_names(problem->table, problem->features, arena), typed = {0};
    strings_add(&typed, arena, text_quote(name, false, arena));
    for (size_t f = 0; f < names.count; f++)
        strings_add(&typed, arena, text_quote(names.items[f], false, arena));
    const char *list = strings_join(typed, ",", arena);
    if (strlen(list) <= LONGEST_TYPED_LIST)
        result_note(call->result, "if %s is a measurement, `features %s` brings it back", name,
                    list);
    else
        result_note(call->result,
                    "if %s is a measurement, list it with the others after `features`", name);
}

static void show_ignored(Call *call, const Problem *problem, const Settings *settings,
                         Listing *listing)
{
    const Table *table = problem->table;
    bool *used = ARENA_NEW(call->arena, bool, table->column_count);
    used[problem->target] = true;
    for (size_t f = 0; f < problem->features.count; f++)
        used[problem->features.items[f]] = true;
    Strings names = {0}, reasons = {0};
    size_t counting = NO_COLUMN;
    for (size_t column = 0; column < table->column_count; column++) {
        Exclusion exclusion = table->columns[column].exclusion;
        if (used[column])
            continue;
        bool by_choice = exclusion == EXCLUSION_NONE || columns_contain(settings->ignore, column);
        const char *reason = by_choice ? "your choice" : table_exclusion_reason(exclusion);
        if (column == settings->split.group)
            reason = "the group";
        else if (by_choice && table_copies_target(table, column, problem->target))
            reason = "a copy of the target";
        else if (!by_choice && exclusion == EXCLUSION_ROW_NUMBERS)
            counting = column;
        strings_add(&names, call->arena, table->columns[column].name);
        strings_format(&reasons, call->arena, "%s (%s)", table->columns[column].name, reason);
    }
    field_strings(call->result->fields, "ignored", names);
    if (names.count)
        add_line(listing, "ignored", strings_summary(reasons, NAMED_FEATURES, call->arena));
    if (counting != NO_COLUMN)
        note_way_back(call, problem, counting);
}

static void show_features(Call *call, const Problem *problem, Listing *listing)
{
    Strings names = column_names(problem->table, problem->features, call->arena), gaps = {0};
    field_strings(call->result->fields, "features", names);
    add_line(listing, "features",
             names.count ? strings_summary(names, NAMED_FEATURES, call->arena) : "none");
    for (size_t f = 0; f < names.count; f++)
        if (problem->table->columns[problem->features.items[f]].has_missing)
            strings_add(&gaps, call->arena, names.items[f]);
    if (gaps.count)
        add_line(listing, "gaps in", strings_summary(gaps, NAMED_FEATURES, call->arena));
}

static void show_settings(Call *call, const Table *table, const Settings *settings,
                          Listing *listing)
{
    Strings changed = {0};
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        if (setting->stage != STAGE_COLUMNS && !setting_is_default(setting, settings, table))
            strings_add(&changed, call->arena,
                        setting_as_typed(setting, settings, table, call->arena));
    }
    field_strings(call->result->fields, "settings", changed);
    if (changed.count)
        add_line(listing, "settings", strings_join(changed, ", ", call->arena));
}

bool summary_show(Call *call, const Table *table, const Settings *settings)
{
    Arena *arena = call->arena;
    Result *result = call->result;
    Problem problem;
    if (!settings_whole_problem(settings, table, &problem, arena, call->error))
        return false;
    const char *target = table->columns[problem.target].name;
    const char *task = setting_text(setting_find("task"), settings, table, arena);
    field_text(result->fields, "name", table->name);
    field_count(result->fields, "rows", table->rows);
    if (table->test_rows)
        field_count(result->fields, "test_rows", table->test_rows);
    field_text(result->fields, "target", target);
    field_text(result->fields, "task", task);

    result_heading(result, "%s: %zu row%s%s, %zu feature%s", table->name, table->rows,
                   text_plural(table->rows),
                   table->test_rows ? arena_format(arena, " and %zu test rows", table->test_rows)
                                    : "",
                   problem.features.count, text_plural(problem.features.count));
    Listing *listing = result_listing(result, "item|value");
    listing->headless = listing->wraps = listing->lists_items = true;
    add_line(listing, "target",
             table->rows ? arena_format(arena, "%s (%s)", target, task) : target);
    show_classes(call, &problem, listing);
    show_features(call, &problem, listing);
    show_ignored(call, &problem, settings, listing);
    if (table->is_series) {
        field_count(result->fields, "series_length", table->column_count - 1);
        add_line(listing, "time series",
                 "they start with `normalize none`; try `eval k 1 metric dtw`");
    }
    if (!isnan(table->bayes_error)) {
        field_number(result->fields, "bayes_error", table->bayes_error);
        add_line(listing, "Bayes error",
                 arena_format(arena, "%.1f%%: no rule can expect fewer errors",
                              100 * table->bayes_error));
    }
    show_settings(call, table, settings, listing);
    field_count(result->fields, "unlabelled", problem.unlabelled);
    if (problem.unlabelled)
        result_note(result, "left out: %zu row%s with no %s", problem.unlabelled,
                    text_plural(problem.unlabelled), target);
    return true;
}

bool summary_adopt(Call *call, const Table *table, bool pairs_stay)
{
    if (!table)
        return false;
    call_keep_table(call, table);
    Settings settings = settings_carry_over(session_settings(call->session), table);
    if (pairs_stay && !call_apply_pairs(call, table, &settings))
        return false;
    call_suit_score(call, table, &settings);
    call_keep_settings(call, &settings);
    return summary_show(call, table, &settings);
}
