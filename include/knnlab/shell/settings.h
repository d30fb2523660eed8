// The settings, each declared once: parsing, completion, help and the manual all read this table.
#ifndef KNNLAB_SHELL_SETTINGS_H
#define KNNLAB_SHELL_SETTINGS_H

#include "knnlab/core/evaluate/score.h"
#include "knnlab/core/evaluate/split.h"
#include "knnlab/shell/words.h"

#define CHOICE_AUTO UINT32_MAX // follows from the data

typedef struct {
    Method method;
    SplitPlan split;
    uint32_t score, task; // a Score and a Task, or CHOICE_AUTO
    size_t target;        // or NO_COLUMN for the table's own
    Columns features;     // or none, for all that the table does not set aside
    Columns ignore;
    Normalize last_normalize; // what a bare `normalize` goes back to
} Settings;

typedef enum {
    SETTING_CHOICE,
    SETTING_COUNT,
    SETTING_NUMBER, // above 0
    SETTING_RADIUS,
    SETTING_SIZE,
    SETTING_ROWS,
    SETTING_COLUMN,
    SETTING_COLUMNS,
} SettingType;

typedef enum { PART_METHOD, PART_SPLIT, PART_SCORE, PART_COLUMNS } SettingPart;

typedef struct {
    const char *name;
    SettingType type;
    SettingPart part;
    size_t offset;       // of its field in Settings
    const char *choices; // separated by blanks, in the order of their enum
    size_t least, most;  // of a count
    const char *values;  // in words, where `choices` does not say it
    bool of_data;        // loading other data resets it
    const char *help;
} Setting;

const Setting *setting_at(size_t index);       // NULL past the last
const Setting *setting_find(const char *name); // or NULL
#define SETTING_IS(setting, field) ((setting)->offset == offsetof(Settings, field))

Strings setting_choices(const Setting *setting, Arena *arena);
const char *setting_values(const Setting *setting, Arena *arena); // for people
bool setting_is_numeric(const Setting *setting);
// Sets the value, and whatever follows from it. Lists of columns go into the arena.
bool setting_apply(const Setting *setting, const Word *value, const Table *table,
                   Settings *settings, Arena *arena, Error *error);
// The value in effect, as it could be typed.
const char *setting_text(const Setting *setting, const Settings *settings, const Table *table,
                         Arena *arena);
bool setting_is_default(const Setting *setting, const Settings *settings, const Table *table);
// Copies this one value.
void setting_copy(const Setting *setting, const Settings *from, Settings *to);

Settings settings_default(const Table *table);
// The settings that remain when this table takes the place of another.
Settings settings_carry_over(const Settings *old, const Table *table);
Settings settings_duplicate(const Settings *settings, Arena *arena);

size_t settings_target(const Settings *settings, const Table *table);
Task settings_task(const Settings *settings, const Table *table);
Score settings_score(const Settings *settings, const Table *table);
Columns settings_features(const Settings *settings, const Table *table, Arena *arena);

// "unknown WHAT 'word'", with the nearest of the candidates or a list of them as the hint.
bool refuse_unknown(const char *what, const char *word, Strings candidates, Error *error);
bool parse_count(const char *name, const char *text, size_t least, size_t most, size_t *count,
                 Error *error);
// The names of these columns.
Strings column_names(const Table *table, Columns columns, Arena *arena);

#endif
