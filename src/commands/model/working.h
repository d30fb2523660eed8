// One prediction laid out as a textbook does: the neighbors, their votes, the tally.
#ifndef KNNLAB_COMMANDS_MODEL_WORKING_H
#define KNNLAB_COMMANDS_MODEL_WORKING_H

#include "commands/study.h"

// A row of any table with the model's columns, and what the model makes of it.
typedef struct {
    const Table *table;
    uint32_t row;
    Matrix prepared;
    Working working;
} Query;

bool working_find(Call *call, const Model *model, Query *query);
void working_show(Call *call, const Model *model, const Query *query);
// Writes the `prediction`, `votes` and `neighbors` fields, and the remarks.
void working_fields(Call *call, const Model *model, const Query *query);

// The values in these words, each of which may be a comma list, in brackets or not.
Strings working_values(const Word *words, size_t count, Arena *arena);
// A one-row table from one value for each feature.
const Table *working_typed_row(Call *call, Columns features, Strings values);
// Adds each feature's part of the distance between two prepared rows, times `weight`.
void working_add_parts(const Model *model, const double *x, const double *y, double weight,
                       double *parts);
bool working_is_scaled(const Model *model);

#endif
