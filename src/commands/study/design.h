// Every combination of the values listed after `sweep`, `compare` or `tune`.
#ifndef KNNLAB_COMMANDS_STUDY_DESIGN_H
#define KNNLAB_COMMANDS_STUDY_DESIGN_H

#include "knnlab/core/evaluate/evaluate.h"
#include "knnlab/shell/command.h"

enum { DESIGN_ENTRIES = 10000, DEFAULT_LAST_K = 20 };

// One listed setting. Entry e has value number (e / stride) % values.count.
typedef struct {
    const Setting *setting;
    const Word *word;
    Strings values;
    size_t stride;
} Factor;

typedef struct {
    Settings settings;
    const Experiment *experiment; // these three once it has been run
    const Evaluation *evaluation;
    const Outcome *outcome;
} Entry;

// k varies fastest, then the others in the order named.
typedef struct {
    Factor *factors;
    size_t factor_count;
    Entry *entries;
    size_t count;
    bool k_is_default;
} Design;

// With `default_k`, and no k listed, k runs from 1 to DEFAULT_LAST_K.
bool design_build(Call *call, bool default_k, Design *design);
// Cuts a default range of k to this many training rows, with a note.
bool design_fit_k(Call *call, Design *design, size_t training_rows);
// Refuses a list of anything that would change the rows or the question.
bool design_require_one_split(Call *call, const Design *design);
// For a design with one split: its experiment, on the rows that every entry can use.
bool design_experiment(Call *call, const Design *design, Experiment *experiment);
// Runs all entries in that one experiment.
bool design_evaluate(Call *call, Design *design, const Experiment *experiment);
// Runs each entry on the split that its own settings describe.
bool design_evaluate_each(Call *call, Design *design);
Method *design_methods(const Design *design, Arena *arena);

double entry_score(const Entry *entry);
// By score, and among equals by the smaller k.
bool entry_better(const Entry *a, const Entry *b);
// The best entry that is not a training score, or NULL.
const Entry *design_best(const Design *design);

size_t factor_index(const Factor *factor, size_t entry);
// The settings in which entries differ, but for `skipped`: "k 7, manhattan".
const char *design_label(const Call *call, const Design *design, const Entry *entry,
                         const Factor *skipped);
// k, the metric, each listed setting, and the scores.
void design_entry_fields(const Call *call, const Design *design, const Entry *entry,
                         json_t *object);

#endif
