#include "nested.h"

#include "commands/common/heading.h"
#include "sweep.h"

enum { PLOTTED_SERIES = 8 };

static bool tune(Call *call)
{
    Design design;
    Experiment experiment = {0};
    Nested nested;
    if (!design_build(call, true, &design) || !design_require_one_split(call, &design) ||
        !design_experiment(call, &design, &experiment) ||
        !nested_prepare(call, &experiment, &nested) ||
        !design_fit_k(call, &design, nested.inner_rows) ||
        !design_evaluate(call, &design, &nested.inner))
        return false;
    const Entry *best = design.entries;
    for (size_t i = 1; i < design.count; i++)
        best = entry_better(&design.entries[i], best) ? &design.entries[i] : best;

    Arena *arena = call->arena;
    Settings adopted = call->settings;
    adopted.method = best->settings.method;
    adopted.features = best->settings.features;
    adopted.ignore = best->settings.ignore;
    adopted.last_normalize = best->settings.last_normalize;
    call_keep_settings(call, &adopted);
    Strings choices = {0};
    for (size_t f = 0; f < design.factor_count; f++) {
        const Setting *setting = design.factors[f].setting;
        if (setting_is_of_method(setting) || setting->type == &type_columns)
            strings_format(&choices, arena, "%s %s", setting->name,
                           setting_text(setting, &adopted, call->table, arena));
    }

    heading_add(call, &best->settings, nested_split_text(&nested, arena));
    const Factor *axis = sweep_axis(&design);
    if (design.count / (axis ? axis->values.count : 1) <= PLOTTED_SERIES)
        sweep_plot(call, &design, best);
    sweep_fields(call, &design, best);
    result_text(call->result, TONE_STRONG, "chosen and now set: %s (%s in cross-validation)",
                choices.count ? strings_join(choices, ", ", arena) : "nothing new",
                score_text(experiment.score, entry_score(best), arena));
    return nested_conclude(call, &nested, &best->settings, entry_score(best));
}

const Command command_tune = {
    .name = "tune",
    .arguments = "[SETTING VALUES]...",
    .summary = "choose settings fairly, test once, and adopt them",
    .details =
        "The choice is made by cross-validation inside the training rows, so the test rows have no "
        "say "
        "in it and their score is fair. If the split has no single test set, a holdout is made. "
        "Without a k it tries 1..20. The winner's settings become the session's, except for the "
        "split, "
        "the score and the target.",
    .example = "tune k 1..20 metric euclidean,manhattan",
    .pairs = PAIRS_LISTS,
    .run = tune,
};
