// Forward selection: add the feature that helps most, until none helps.
#include "nested.h"

#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/common/values.h"

typedef struct {
    Nested nested;
    Columns candidates;
    size_t *chosen; // with room for one on trial
    size_t chosen_count;
    double score;
} Selection;

static bool score_features(Call *call, Selection *selection, size_t count, double *score)
{
    Arena scratch = {0};
    Evaluation evaluation;
    const Experiment *inner = &selection->nested.inner;
    selection->nested.training.features = (Columns){selection->chosen, count};
    bool ok = evaluate(inner, &call->settings.method, 1, &evaluation, &scratch, call->error);
    if (ok)
        *score = evaluation.outcomes->scores[inner->score];
    arena_free(&scratch);
    return ok;
}

// Sets *grew if some feature improved the score, and then adds the best.
static bool try_each(Call *call, Selection *selection, bool *grew)
{
    size_t count = selection->chosen_count, best = NO_COLUMN;
    for (size_t i = 0; i < selection->candidates.count; i++) {
        size_t column = selection->candidates.items[i];
        if (columns_contain((Columns){selection->chosen, count}, column))
            continue;
        double score;
        selection->chosen[count] = column;
        progress_stage(call->host->progress, i, selection->candidates.count);
        if (!score_features(call, selection, count + 1, &score))
            return false;
        if (score_better(selection->nested.inner.score, score, selection->score) ||
            (count == 0 && best == NO_COLUMN)) {
            selection->score = score;
            best = column;
        }
    }
    *grew = best != NO_COLUMN;
    if (*grew)
        selection->chosen[selection->chosen_count++] = best;
    return true;
}

static bool select_features(Call *call)
{
    Experiment experiment = {0};
    Selection selection = {.score = NAN};
    if (!call_experiment(call, &call->settings, &experiment) ||
        !nested_prepare(call, &experiment, &selection.nested))
        return false;
    Result *result = call->result;
    selection.candidates = experiment.problem->features;
    selection.chosen = ARENA_NEW(call->arena, size_t, selection.candidates.count);
    heading_add(call, &call->settings, nested_split_text(&selection.nested, call->arena));
    Grid *grid = result_grid(result, arena_format(call->arena, "step|feature added|cv %s",
                                                  score_info(experiment.score)->name));
    json_t *steps = field_array(result->fields, "steps");
    for (bool grew;;) {
        if (!try_each(call, &selection, &grew))
            return false;
        if (!grew)
            break;
        const char *name = call->table->columns[selection.chosen[selection.chosen_count - 1]].name;
        grid_add(grid, NUMBER(selection.chosen_count));
        grid_add(grid, TEXT(name));
        grid_add(grid, score_value(experiment.score, selection.score));
        json_t *step = field_item(steps);
        field_text(step, "feature", name);
        field_number(step, "cv_score", selection.score);
    }

    Settings chosen = call->settings;
    Problem narrowed = *experiment.problem;
    chosen.features = narrowed.features = (Columns){selection.chosen, selection.chosen_count};
    selection.nested.outer.problem = &narrowed;
    field_strings(result->fields, "features",
                  column_names(call->table, chosen.features, call->arena));
    if (!nested_conclude(call, &selection.nested, &chosen, selection.score))
        return false;
    result_text(result, TONE_PLAIN, "to keep these %zu of %zu: features %s", selection.chosen_count,
                selection.candidates.count,
                setting_text(setting_find("features"), &chosen, call->table, call->arena));
    return true;
}

const Command command_select = {
    .name = "select",
    .arguments = "",
    .summary = "find a few features that do the job",
    .details =
        "Starting from none, it adds the feature that helps most, until none helps. It chooses by "
        "cross-validation inside the training rows and then scores once on the test rows. The "
        "session's features stay as they are.",
    .example = "load wine; select",
    .pairs = PAIRS_APPLY,
    .run = select_features,
};
