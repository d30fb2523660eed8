#include "commands/common/heading.h"
#include "commands/common/values.h"
#include "knnlab/core/study/tuning.h"
#include "nested_report.h"
#include "sweep_plot.h"
#include "sweep_report.h"
#include "sweep_setup.h"

enum { PLOTTED_SERIES = 8 };

// The session takes the winner's method and features. Returns those that were listed, in words.
static const char *adopt(Call *call, const Sweep *sweep, const Settings *winner)
{
    Settings adopted = call->settings;
    adopted.method = winner->method;
    adopted.features = winner->features;
    adopted.ignore = winner->ignore;
    adopted.last_normalize = winner->last_normalize;
    call_keep_settings(call, &adopted);

    Strings choices = {0};
    for (size_t i = 0; i < sweep->list_count; i++) {
        const Setting *setting = sweep->lists[i].setting;
        if (adopted.method.rival && !setting_in_use(setting, &adopted))
            continue;
        bool lists_features = setting->type->names_columns && setting->type->list == LIST_NEVER;
        if (setting_is_of_method(setting) || lists_features)
            strings_add(&choices, call->arena,
                        setting_as_typed(setting, &adopted, call->table, call->arena));
    }
    return choices.count ? strings_join(choices, ", ", call->arena) : "nothing new";
}

static void show_fold_choices(Call *call, const Sweep *sweep, const Tuning *tuning)
{
    json_t *list = field_array(call->result->fields, "fold_choices");
    size_t agreeing = 0;
    for (size_t fold = 0; fold < tuning->fold_count; fold++) {
        const Entry *entry = tuning->fold_choices[fold];
        json_array_append_new(list, json_string(entry_label(sweep, entry, NULL, call->arena)));
        agreeing += entry == tuning->chosen;
    }
    result_note(call->result, "%zu of the %zu outer folds made the same choice", agreeing,
                tuning->fold_count);
}

static bool tune(Call *call)
{
    Sweep sweep;
    if (!call_build_sweep_over_k(call, &sweep) || !call_require_one_split(call, &sweep))
        return false;
    Tuning tuning;
    if (!tuning_run(&sweep, &tuning, call->arena, call->error))
        return false;
    Standings standings;
    if (!best_compare(&sweep, &standings, call->arena, call->error))
        return false;

    const Entry *chosen = tuning.chosen;
    call_note_shared_sweep(call, &sweep);
    heading_add(call, &chosen->settings,
                nested_split_text(&tuning.split, &tuning.test, call->arena));
    const SettingList *axis = sweep_axis(&sweep);
    size_t series_count = axis ? sweep_series_count(&sweep, axis) : sweep.count;
    if (series_count <= PLOTTED_SERIES)
        sweep_plot(call, &sweep, &standings);
    sweep_add_fields(call, &sweep, &standings);
    const char *choices = adopt(call, &sweep, &chosen->settings);
    result_text(call->result, TONE_STRONG, "chosen and now set: %s (%s in cross-validation)",
                choices, score_text(chosen->experiment->score, entry_score(chosen), call->arena));
    if (sweep.count > 1)
        result_text(call->result, TONE_PLAIN, "there, %s",
                    sweep_chance_text(&sweep, &standings, call->arena));
    if (tuning.fold_count)
        show_fold_choices(call, &sweep, &tuning);
    return nested_show_test(call, &tuning.split, &chosen->settings, entry_score(chosen),
                            &tuning.test);
}

const Command command_tune = {
    .name = "tune",
    .arguments = "[SETTING VALUES]...",
    .summary = "choose settings fairly, test once, and adopt them",
    .details =
        "The choice is made by cross-validation inside the training rows, so the test rows "
        "have no say in it and their score is fair. Under `split cv` or `loo` it is nested "
        "cross-validation: the choice is made on all rows, and the score comes from choosing again "
        "without each fold. Without a k it tries 1..20. The winner's settings become the "
        "session's, except for the split, the score and the target.",
    .example = "tune k 1..20 metric euclidean,manhattan",
    .options = (const Option[]){TITLE_OPTION, {0}},
    .pairs = PAIRS_LISTS,
    .run = tune,
};
