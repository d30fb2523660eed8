// A grid search: every combination of the values listed for some settings, scored on one table.
// A setting multiplies only the entries that use it, so several combinations may be one entry.
// Start with {.table, .base, .progress}, add the lists, build the entries, and run them.
#ifndef KNNLAB_CORE_STUDY_SWEEP_H
#define KNNLAB_CORE_STUDY_SWEEP_H

#include "knnlab/core/study/experiment.h"

enum { SWEEP_MOST_ENTRIES = 10000, SWEEP_DEFAULT_LAST_K = 20 };

// One setting and the values to try.
typedef struct {
    const Setting *setting;
    const ValueText *values;
    size_t count;

    // Set by sweep_build.
    size_t stride;         // combinations this far apart have successive values
    size_t *series_starts; // the first combination of each series along this list
    size_t series_count;
} SettingList;

typedef struct {
    size_t combination; // the first that it stands for
    Settings settings;
    const Experiment *experiment; // these three once it has run; entries on one split share two
    const Evaluation *evaluation;
    const Outcome *outcome;
} Entry;

typedef struct {
    const Table *table;
    Settings base; // for all that no list names
    Progress *progress;

    SettingList *lists; // k first, then in the order added; the first varies fastest
    size_t list_count;
    bool k_is_default; // so a run may cut its list to the number of training rows
    Entry *entries;
    size_t count;
    Entry **grid; // the entry of each combination
    size_t combinations;

    // What sweep_build refused: a list, and a value unless the list is too long.
    const SettingList *refused_list;
    const ValueText *refused_value;
} Sweep;

// The values are not copied, and are parsed against the table by sweep_build.
void sweep_add_list(Sweep *sweep, const Setting *setting, const ValueText *values, size_t count,
                    Arena *arena);
bool sweep_build(Sweep *sweep, Arena *arena, Error *error);
// For a built sweep: if it lists no k and some entry would use one, lists 1 to SWEEP_DEFAULT_LAST_K
// and builds again.
bool sweep_add_default_k(Sweep *sweep, Arena *arena, Error *error);

// Runs each entry on the split that its own settings describe.
bool sweep_run(Sweep *sweep, Arena *arena, Error *error);
// For a sweep that varies the method alone: the experiment that all its entries can share. It sets
// the same fields as experiment_from_settings, the progress and the intervals.
bool sweep_shared_experiment(const Sweep *sweep, Experiment *experiment, Arena *arena,
                             Error *error);
// Runs all entries in that one experiment, which must last as long as they do.
bool sweep_run_shared(Sweep *sweep, const Experiment *experiment, Arena *arena, Error *error);

// The list of this setting, or NULL.
const SettingList *sweep_find_list(const Sweep *sweep, const Setting *setting);
// The list of several amounts of noise or the like, or NULL.
const SettingList *sweep_handicap(const Sweep *sweep);
// Whether some entries leave out rows that others keep.
bool sweep_varies_rows(const Sweep *sweep);
// Whether the setting has an effect in any entry.
bool sweep_uses(const Sweep *sweep, const Setting *setting);
// Which of the list's values the entry has; 0 if it does not use the setting.
size_t sweep_position(const Sweep *sweep, const SettingList *list, const Entry *entry);
// A series is the entries that differ in this list alone. One that does not use the setting has
// the same entry at every position.
size_t sweep_series_count(const Sweep *sweep, const SettingList *list);
const Entry *sweep_series_entry(const Sweep *sweep, const SettingList *list, size_t series,
                                size_t position);

#endif
