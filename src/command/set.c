// Changing, showing and resetting the settings.
#include "state.h"
#include "study.h"
#include "summary.h"

static void show_value(Call *call, const Setting *setting, Strings *parts)
{
    const char *value = setting_text(setting, &call->settings, call->table, call->arena);
    setting_field(setting, &call->settings, call->table, call->result->fields);
    strings_format(parts, call->arena, "%s %s", setting->name, value);
}

// A setting's name alone toggles `normalize`, and shows any other.
static bool set_bare(Call *call, Strings *parts)
{
    const Setting *setting = setting_find(call->arguments->text);
    if (!setting)
        return refuse_unknown("setting", call->arguments->text, call_pair_names(call),
                              call->error) ||
               call_blame(call, call->arguments);
    if (SETTING_IS(setting, method.normalize)) {
        Normalize *normalize = &call->settings.method.normalize;
        *normalize = *normalize == NORMALIZE_NONE ? call->settings.last_normalize : NORMALIZE_NONE;
        call_keep_settings(call, &call->settings);
    }
    show_value(call, setting, parts);
    return true;
}

static bool check_columns(Call *call)
{
    const Table *table = call->table;
    Problem problem = {.table = table,
                       .target = settings_target(&call->settings, table),
                       .task = settings_task(&call->settings, table)};
    if (settings_features(&call->settings, table, call->arena).count == 0)
        return FAIL(call->error, "that would leave no features to measure distance on");
    call_suit_score(call, table, &call->settings);
    return problem_build(&problem, MISSING_IMPUTE, call->arena, call->error);
}

static bool set(Call *call)
{
    Strings parts = {0};
    bool columns_changed = false;
    if (call->argument_count && !set_bare(call, &parts))
        return false;
    for (size_t i = 0; i < call->pair_count; i++) {
        show_value(call, call->pairs[i].setting, &parts);
        columns_changed |= call->pairs[i].setting->part == PART_COLUMNS;
    }
    if (parts.count == 0)
        return call_refuse_usage(call, "set needs a setting and its value");
    if (columns_changed && !check_columns(call))
        return false;
    if (call->pair_count)
        call_keep_settings(call, &call->settings);
    if (columns_changed)
        return summary_show(call, call->table, &call->settings);
    result_text(call->result, TONE_PLAIN, "%s", strings_join(parts, ", ", call->arena));
    return true;
}

// Only a name with no value after it is an argument. Completion, which has no host, wants the pair.
static bool claims_bare_name(const Call *call, const Word *word)
{
    return call->host && word == &call->statement.words[call->statement.count - 1];
}

static bool show_settings(Call *call)
{
    Grid *grid = result_grid(call->result, "setting|now|choices");
    json_t *values = field_object(call->result->fields, "settings");
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        const char *value = setting_text(setting, &call->settings, call->table, call->arena);
        bool changed = !setting_is_default(setting, &call->settings, call->table);
        setting_field(setting, &call->settings, call->table, values);
        grid_add(grid, TEXT(setting->name));
        grid_add(grid, value_toned(TEXT(changed ? arena_format(call->arena, "%s *", value) : value),
                                   changed ? TONE_GOOD : TONE_STRONG));
        grid_add(grid, value_toned(TEXT(setting_values(setting, call->arena)), TONE_FAINT));
    }
    result_text(call->result, TONE_PLAIN, "* is not the default; `help NAME` explains a setting");
    return true;
}

static bool reset(Call *call)
{
    Settings defaults = settings_default(call->table);
    call_keep_settings(call, &defaults);
    result_text(call->result, TONE_PLAIN, "all settings are back to their defaults");
    return true;
}

static bool undo(Call *call)
{
    const Step *undone = call->session->history.now.journal;
    if (!session_undo(call->session))
        return FAIL(call->error, "there is nothing to undo");
    while (undone->earlier != call->session->history.now.journal)
        undone = undone->earlier;
    field_text(call->result->fields, "undone", undone->text);
    result_text(call->result, TONE_PLAIN, "undone: %s", undone->text);
    return true;
}

const Command command_set = {
    .name = "set",
    .arguments = "SETTING VALUE",
    .summary = "change a setting; the word `set` may be left out",
    .details =
        "The same pair after a command applies to that command alone. A setting's name on its own "
        "shows "
        "its value, except that `normalize` switches scaling off and on.",
    .example = "k 3; metric manhattan\nnormalize",
    .most = 1,
    .pairs = PAIRS_APPLY,
    .record = RECORD_CHANGE,
    .run = set,
    .claims = claims_bare_name,
};

const Command command_settings = {
    .name = "settings",
    .arguments = "",
    .summary = "show every setting and its choices",
    .details = "",
    .example = "settings",
    .record = RECORD_RESULT,
    .run = show_settings,
};

const Command command_reset = {
    .name = "reset",
    .arguments = "",
    .summary = "put every setting back to its default",
    .details = "",
    .example = "k 9; reset",
    .record = RECORD_CHANGE,
    .run = reset,
};

const Command command_undo = {
    .name = "undo",
    .arguments = "",
    .summary = "take back the last change to the data or the settings",
    .details = "It goes back up to 100 changes, as long as the older data fits in 256 MB.",
    .example = "remove 1; undo",
    .record = RECORD_NOTHING,
    .run = undo,
};
