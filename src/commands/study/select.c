#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/common/values.h"
#include "knnlab/core/study/selection.h"
#include "nested_report.h"

static void show_steps(Call *call, Score score, const Selection *selection)
{
    Listing *listing =
        result_listing(call->result, arena_format(call->arena, "step|feature added|cv %s",
                                                  score_info(score)->name));
    json_t *steps = field_array(call->result->fields, "steps");
    Strings names = column_names(call->table, selection->features, call->arena);
    for (size_t i = 0; i < names.count; i++) {
        listing_add(listing, NUMBER(i + 1));
        listing_add(listing, TEXT(names.items[i]));
        listing_add(listing, score_value(score, selection->scores[i]));
        json_t *step = field_item(steps);
        field_text(step, "feature", names.items[i]);
        field_number(step, "cv_score", selection->scores[i]);
    }
    field_strings(call->result->fields, "features", names);
}

static bool select_features(Call *call)
{
    Experiment experiment = {0};
    if (!call_experiment(call, &call->settings, &experiment))
        return false;
    Selection selection;
    if (!selection_run(&experiment, &call->settings.method, &selection, call->arena, call->error))
        return false;

    heading_add(call, &call->settings,
                nested_split_text(&selection.split, &selection.test, call->arena));
    show_steps(call, experiment.score, &selection);
    Settings chosen = call->settings;
    chosen.features = selection.features;
    size_t count = selection.features.count;
    if (!nested_show_test(call, &selection.split, &chosen, selection.scores[count - 1],
                          &selection.test))
        return false;
    result_text(call->result, TONE_PLAIN, "to keep %s %zu of %zu: features %s",
                count == 1 ? "this" : "these", count, experiment.problem->features.count,
                setting_text(setting_find("features"), &chosen, call->table, call->arena));
    return true;
}

const Command command_select = {
    .name = "select",
    .summary = "find a few features that do the job",
    .details = "Starting from none, it adds the feature that helps most, until none helps. It "
               "chooses by cross-validation inside the training rows and then scores once on the "
               "test rows. Under `split cv` it chooses on all rows, and again without each fold "
               "for a fair score. The session's features stay as they are.",
    .example = "load wine; select",
    .pairs = PAIRS_APPLY,
    .run = select_features,
};
