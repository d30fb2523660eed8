// Scores, settings, labels and cells as text, listing values and JSON fields.
#ifndef KNNLAB_COMMANDS_COMMON_VALUES_H
#define KNNLAB_COMMANDS_COMMON_VALUES_H

#include "commands/common/facts.h"
#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/shell/command.h"

// The scores of the task, and the counts that go with them.
void score_facts(Facts *facts, const Outcome *outcome, Task task, Score chosen);
// The same, where no table needs them.
void score_fields(json_t *object, const Outcome *outcome, Task task, Score chosen);
// As in "k 5".
const char *setting_as_typed(const Setting *setting, const Settings *settings, const Table *table,
                             Arena *arena);
// A setting and its value: a number where it is one.
void setting_fact(Facts *facts, const Setting *setting, const Settings *settings,
                  const Table *table);
void setting_text_fact(Facts *facts, const Setting *setting, const char *text);
// "accuracy 100.0% (95% interval 92.1% to 100.0%)", for the evaluation's first method.
const char *score_with_interval(Score score, const Evaluation *evaluation, Arena *arena);
const char *p_value_text(double p, Arena *arena); // "" for NaN
Value score_value(Score score, double number);
// A prediction or a truth as the user knows it.
Value target_value(const Problem *problem, double target);
const char *target_text(const Problem *problem, double target, Arena *arena);
json_t *target_field(const Problem *problem, double target);
Value cell_value(const Table *table, size_t row, size_t column);
// What stands for a training row: its number, or a word if it is synthetic.
Value origin_value(const Table *table, size_t row, Origin origin);

#endif
