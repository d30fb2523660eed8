#include "step_notes.h"

static const char *mention(const Call *call, const char *name)
{
    return setting_heading(setting_find(name), &call->settings, call->table, call->arena);
}

void notes_on_maps(Call *call)
{
    const Method *method = &call->settings.method;
    if (method->weigh.count)
        result_note(call->result, "`%s` multiplies those features after any scaling",
                    mention(call, "weigh"));
    if (method->project != PROJECT_NONE)
        result_note(call->result, "distances are measured on the components from `%s`",
                    mention(call, "project"));
}

void notes_on_noise(Call *call, const Model *model, const Explanation *explanation)
{
    const Problem *problem = model->problem;
    size_t relabelled = 0;
    for (size_t i = 0; i < explanation->voter_count; i++) {
        size_t row = explanation->voters[i].row;
        relabelled += model->truth[row] != problem->truth[model->rows.items[row]];
    }
    if (relabelled)
        result_note(call->result, "`label-noise` gave %zu of these neighbors another label",
                    relabelled);
    if (model->table != problem->table)
        result_note(call->result, "the neighbors' values are those after `feature-noise`");
}

void notes_on_idle_weights(Call *call, const Problem *problem, const Method *method)
{
    for (size_t i = 0; i < method->weigh.count; i++) {
        size_t column = method->weigh.items[i].column;
        if (!columns_contain(problem->features, column))
            result_note(call->result, "%s is no feature, so its weight changes nothing",
                        call->table->columns[column].name);
    }
}
