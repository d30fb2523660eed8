// What the commands that fit a model have in common: the problem, the heading and the remarks.
#ifndef KNNLAB_COMMANDS_STUDY_H
#define KNNLAB_COMMANDS_STUDY_H

#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/shell/command.h"

// Fails if there is nothing to learn from. Rows that are left out are noted in the result.
const Problem *study_problem(Call *call, const Settings *settings);
// The same, and the experiment that the settings describe.
bool study_experiment(Call *call, const Settings *settings, Experiment *experiment);
// A model of every labelled row of the data. `queries` is a table it will be asked about, or NULL.
bool study_model(Call *call, const Problem *problem, const Table *queries, Model *model);
// The call's own settings, evaluated: `experiment` brings the keep_ flags and gets the rest.
// Writes the heading and the remarks.
bool study_evaluate(Call *call, Experiment *experiment, Evaluation *evaluation);

// The table's row that this word numbers, in the data or in its test file.
bool study_row(Call *call, const Word *word, bool in_test_file, size_t *row);

// The line that every result opens with. `rows` says which rows were used, and how.
void study_heading(Call *call, const Settings *settings, const char *rows);
void study_heading_all_rows(Call *call, const Model *model);
const char *study_split_text(const SplitPlan *plan, const Evaluation *evaluation, Arena *arena);
// Notes on what may surprise: a leak, many tied votes, an empty radius, rows reduced away.
void study_remarks(Call *call, const Settings *settings, const Evaluation *evaluation,
                   const Outcome *outcome);
// Just the notes on votes, for the entry with this label; "" stands for its k.
void study_vote_remarks(Call *call, const VoteRule *rule, const char *label,
                        const Evaluation *evaluation, const Outcome *outcome);

// The scores of the task, and the counts that go with them.
void study_score_fields(json_t *object, const Outcome *outcome, Task task, Score chosen);
// A setting as a JSON field: a number where it is one.
void setting_field(const Setting *setting, const Settings *settings, const Table *table,
                   json_t *object);
// Makes an array of flat JSON objects the table that `export` writes, so that both say the same.
void study_data_from(Result *result, json_t *objects);
// Wilson's interval for an accuracy on this many rows: writes the field, and returns the words.
const char *study_interval(Call *call, double accuracy, size_t rows);
Value score_value(Score score, double number);
// A prediction or a truth as the user knows it.
Value target_value(const Problem *problem, double target);
const char *target_text(const Problem *problem, double target, Arena *arena);
json_t *target_field(const Problem *problem, double target);
Value cell_value(const Table *table, size_t row, size_t column);

#endif
