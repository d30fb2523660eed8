// The values of all settings, and the list of their records.
#ifndef KNNLAB_CORE_EVALUATE_SETTINGS_H
#define KNNLAB_CORE_EVALUATE_SETTINGS_H

#include "knnlab/core/evaluate/score.h"
#include "knnlab/core/evaluate/split.h"
#include "knnlab/core/metric/defined.h"
#include "knnlab/core/setting/setting.h"

#define CHOICE_AUTO UINT32_MAX // follows from the data

typedef struct Settings {
    Method method; // first, so that an offset in Method is also one in Settings
    SplitPlan split;
    uint32_t score, task; // a Score and a Task, or CHOICE_AUTO
    size_t target;        // or NO_COLUMN for the table's own
    Columns features;     // or none, for all that the table does not set aside
    Columns ignore;
    Normalize last_normalize; // what a bare `normalize` goes back to
    bool are_for_series;      // then `normalize` ends with the table, and this one returns:
    Normalize normalize_before_series;
    DefinedMetrics defined; // method.metric may be one of them
} Settings;

const Setting *setting_at(size_t index);       // NULL past the last
const Setting *setting_find(const char *name); // or NULL

SettingValue setting_get(const Setting *setting, const Settings *settings);
// Copies this one value, and nothing that follows from it.
void setting_copy(const Setting *setting, const Settings *from, Settings *to);
// Parses the value and sets it, with whatever follows from it. On failure nothing has changed.
// A list of columns goes into the arena.
bool setting_apply(const Setting *setting, const ValueText *typed, const Table *table,
                   Settings *settings, Arena *arena, Error *error);
// Whether it has an effect: `p` has none under euclidean, and `folds` none in a holdout.
bool setting_in_use(const Setting *setting, const Settings *settings);
bool setting_is_default(const Setting *setting, const Settings *settings, const Table *table);

// The value in effect, as it could be typed.
const char *setting_text(const Setting *setting, const Settings *settings, const Table *table,
                         Arena *arena);
// How a heading names it: "k 5" or "cosine". NULL if it is unused or goes without saying.
const char *setting_heading(const Setting *setting, const Settings *settings, const Table *table,
                            Arena *arena);
// How it tells one entry of a study from the others: "k 5" or "loo".
const char *setting_label(const Setting *setting, const Settings *settings, const Table *table,
                          Arena *arena);

Settings settings_default(const Table *table);
// The settings that remain when this table takes the place of another.
Settings settings_carry_over(const Settings *old, const Table *table);
// A copy that points only into this arena.
Settings settings_duplicate(const Settings *settings, Arena *arena);

size_t settings_target(const Settings *settings, const Table *table);
Task settings_task(const Settings *settings, const Table *table);
Score settings_score(const Settings *settings, const Table *table);
Columns settings_features(const Settings *settings, const Table *table, Arena *arena);
// The problem that the settings pose on this table. It may have no rows or no features.
bool settings_problem(const Settings *settings, const Table *table, Problem *problem, Arena *arena,
                      Error *error);
// The same, but with the rows that `missing drop` would leave out.
bool settings_whole_problem(const Settings *settings, const Table *table, Problem *problem,
                            Arena *arena, Error *error);

// Whether one search serves both: they agree in every setting in use before the vote.
bool methods_share_search(const Method *a, const Method *b);
// The method with every step switched off that drops, adds or relabels training rows.
Method method_without_resampling(const Method *method);

#endif
