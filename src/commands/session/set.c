// Changing and resetting the settings.
#include "commands/common/values.h"
#include "commands/data/summary.h"

static void show_value(Call *call, const Setting *setting, Strings *parts)
{
    setting_fact(facts_new(call->result->fields, call->arena), setting, &call->settings,
                 call->table);
    strings_add(parts, call->arena,
                setting_as_typed(setting, &call->settings, call->table, call->arena));
}

// A setting's name alone toggles `normalize`, and shows any other.
static bool set_bare(Call *call, Strings *parts)
{
    const Setting *setting = setting_find(call->arguments->text);
    if (!setting)
        return call_refuse_unknown(call, "setting", call->arguments, call_pair_names(call));
    if (setting->toggle) {
        setting->toggle(&call->settings);
        call_keep_settings(call, &call->settings);
    }
    show_value(call, setting, parts);
    return true;
}

static bool check_columns(Call *call)
{
    const Table *table = call->table;
    Problem problem;
    if (settings_features(&call->settings, table, call->arena).count == 0)
        return FAIL(call->error, "that would leave no features to measure distance on");
    call_suit_score(call, table, &call->settings);
    return settings_whole_problem(&call->settings, table, &problem, call->arena, call->error);
}

static void note_no_longer_ignored(Call *call)
{
    Columns before = session_settings(call->session)->ignore, now = call->settings.ignore;
    if (now.count == 0 || !call_setting(call, "ignore"))
        return;
    for (size_t i = 0; i < before.count; i++)
        if (!columns_contain(now, before.items[i]))
            result_note(call->result,
                        "%s is no longer ignored: each `ignore` replaces the last, so list all, as "
                        "in `ignore A,B`",
                        call->table->columns[before.items[i]].name);
}

static bool set(Call *call)
{
    call->result->summary.only_sets = true;
    Strings parts = {0};
    bool columns_changed = false;
    if (call->argument_count && !set_bare(call, &parts))
        return false;
    for (size_t i = 0; i < call->pair_count; i++) {
        show_value(call, call->pairs[i].setting, &parts);
        columns_changed |= call->pairs[i].setting->stage == STAGE_COLUMNS;
    }
    if (parts.count == 0)
        return call_refuse_usage(call, "set needs a setting and its value");
    if (columns_changed && !check_columns(call))
        return false;
    note_no_longer_ignored(call);
    if (call_setting(call, "k") && call->settings.method.vote.k > call->table->rows)
        result_note(call->result, "this data has only %zu rows", call->table->rows);
    if (call->pair_count)
        call_keep_settings(call, &call->settings);
    if (columns_changed)
        return summary_show(call, call->table, &call->settings);
    result_text(call->result, TONE_PLAIN, "%s", strings_join(parts, ", ", call->arena));
    return true;
}

// Only a name with no value after it is an argument. Completion wants the pair.
static bool is_bare_name(const Call *call, const Word *word)
{
    return !call->is_unfinished && word == &call->statement.words[call->statement.count - 1];
}

static bool reset(Call *call)
{
    bool forgets_metrics = call->argument_count > 0;
    if (forgets_metrics && !word_is(call->arguments, "all"))
        return call_refuse_usage(call, "reset takes no word but `all`");
    Settings defaults = settings_default(call->table);
    if (!forgets_metrics)
        defaults.defined = call->settings.defined;
    Strings forgotten = known_group(call->settings.defined, DEFINED_FAMILY, call->arena);
    call_keep_settings(call, &defaults);
    result_text(call->result, TONE_PLAIN, "all settings are back to their defaults");
    if (forgets_metrics && forgotten.count)
        result_note(call->result, "no longer defined: %s",
                    strings_join(forgotten, ", ", call->arena));
    return true;
}

const Command command_set = {
    .name = "set",
    .arguments = "SETTING VALUE",
    .summary = "change a setting; the word `set` may be left out",
    .details = "The same pair after a command applies to that command alone. A setting's name on "
               "its own shows its value, except that `normalize` switches scaling off and on.",
    .example = "k 3; metric manhattan\nnormalize",
    .most = 1,
    .pairs = PAIRS_APPLY,
    .keep = KEEP_LINE,
    .run = set,
    .takes_as_argument = is_bare_name,
};

const Command command_reset = {
    .name = "reset",
    .arguments = "[all]",
    .summary = "put every setting back to its default",
    .details = "With `all`, it also forgets the metrics that you have defined. A saved script that "
               "uses `metric all` starts that way, so that it compares the same metrics again.",
    .example = "k 9; reset",
    .most = 1,
    .keep = KEEP_LINE,
    .run = reset,
};
