// One prediction laid out as a textbook does: the neighbors, their votes, the tally.
#ifndef KNNLAB_COMMANDS_MODEL_EXPLANATION_H
#define KNNLAB_COMMANDS_MODEL_EXPLANATION_H

#include "knnlab/core/model/model.h"
#include "knnlab/shell/command.h"

// A row of any table with the model's columns, and what the model makes of it.
typedef struct {
    const Table *table;
    uint32_t row;
    Matrix prepared;
    Explanation explanation;
} Query;

bool query_explain(Call *call, const Model *model, Query *query);
void explanation_show(Call *call, const Model *model, const Query *query);
// Writes the `prediction`, `votes` and `neighbors` fields, and the notes.
void explanation_fields(Call *call, const Model *model, const Query *query);

// Whether a distance can be broken down by feature. If not, a note says why.
bool has_feature_parts_or_note(Call *call, const Model *model);
bool model_scales_numbers(const Model *model);
// What the positive class needed and got, if a threshold decided.
void explanation_show_threshold(Call *call, const Model *model, const Explanation *explanation);
// Notes on what the neighbors went through: scaling, maps, noise and rebalancing.
void explanation_add_notes(Call *call, const Model *model, const Explanation *explanation);
// Notes on the query's own values: missing, new or far outside the data.
// Only under a metric that needs a row's proportions; `row` is prepared.
void note_if_all_zeros(Call *call, const Model *model, const double *row, const char *name);
void query_add_notes(Call *call, const Model *model, const Query *query);

#endif
