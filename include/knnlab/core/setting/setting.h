// What a setting is: one record, from which parsing, completion, `help`, `settings`, headings and
// the manual all follow. Any file in core may define one; evaluate/settings.h lists them.
#ifndef KNNLAB_CORE_SETTING_SETTING_H
#define KNNLAB_CORE_SETTING_SETTING_H

#include "knnlab/base/parse.h"
#include "knnlab/data/table/table.h"

typedef struct Setting Setting;
struct Method;
struct Settings;
struct SplitPlan;

// A number of rows, or a percentage of them. An amount of 0 is a size that was not set.
typedef struct {
    double amount;
    bool percent;
} Size;

// Row numbers as the user counts them; a `first` of 0 is no range.
typedef struct {
    size_t first, last;
} RowRange;

// A share of the vote, from 0 to 1. All zeros is a threshold that is off.
typedef struct {
    double share;
    bool is_on;
} Threshold;

typedef struct {
    size_t column;
    double factor;
} FeatureWeight;

typedef struct {
    const FeatureWeight *items;
    size_t count;
} FeatureWeights;

// 1 for a column that is not listed.
static inline double feature_weight(FeatureWeights weights, size_t column)
{
    for (size_t i = 0; i < weights.count; i++)
        if (weights.items[i].column == column)
            return weights.items[i].factor;
    return 1;
}

// The setting's type says which member holds the value.
typedef union {
    uint32_t choice; // its place among the choices, which is its value in the enum
    size_t count;
    double number;
    Size size;
    RowRange rows;
    Threshold threshold;
    const char *label;
    size_t column;
    Columns columns;
    FeatureWeights weights;
    const void *descriptor;
} SettingValue;

// A value as it was typed.
typedef struct {
    const char *text; // without its quotes
    Strings parts;    // between the commas that stand outside quotes
    bool quoted;      // then it is a name, even if it spells a keyword such as `all`
    bool is_implied;  // it was not typed, but is a member of a group that was
} ValueText;

// What a value is read, checked and written against.
typedef struct {
    const Setting *setting;
    const struct Settings *settings;
    const Table *table;
    Arena *arena;
    Error *error; // NULL where nothing can fail
} SettingContext;

// How a type's values are listed after `sweep`, `compare` and `tune`.
typedef enum {
    LIST_OF_VALUES,  // A,B,C
    LIST_OF_CHOICES, // also `all`
    LIST_OF_NUMBERS, // also ranges, such as 1..21:2
    LIST_NEVER,      // commas and ranges belong to the one value
} ListForm;

typedef struct {
    size_t size; // of the member of SettingValue that it uses
    bool (*parse)(const SettingContext *context, const ValueText *typed, SettingValue *value);
    const char *(*print)(const SettingContext *context, SettingValue value); // as it can be typed
    ListForm list;
    bool is_whole;      // its numbers are counts, in JSON and on an axis
    bool names_columns; // so completion offers the table's columns
    // A hint for a value that was refused, or NULL. May be left out.
    const char *(*hint)(const char *text, Arena *arena);
    // Only for a value that points into an arena.
    SettingValue (*duplicate)(SettingValue value, Arena *arena);
} SettingType;

extern const SettingType type_choice;   // .choice: one of `choices`
extern const SettingType type_count;    // .count: from `least` to `most`, or 0 for `none`
extern const SettingType type_positive; // .number: above 0
extern const SettingType type_distance; // .number: 0 or more, or -1 for `none`
extern const SettingType type_size;     // .size
extern const SettingType type_extent;   // .size: 0 or more, with an amount of -1 for `none`
extern const SettingType type_rows;     // .rows
extern const SettingType type_column;   // .column
extern const SettingType type_columns;  // .columns

// The first step of an evaluation that a setting changes. The steps before it can be shared.
typedef enum {
    STAGE_COLUMNS,
    STAGE_SPLIT,
    STAGE_PREPARATION,
    STAGE_SEARCH,
    STAGE_VOTE,
    STAGE_SCORE,
} Stage;

// A member of Settings, or of Method, which is the first member of Settings.
typedef struct {
    size_t offset, size;
} SettingField;

#define SETTING_FIELD(type, member)                                                                \
    {                                                                                              \
        offsetof(type, member), sizeof(((type *)0)->member)                                        \
    }

struct Setting {
    const char *name;
    const char *help;
    const char *values; // in words; may be left out where the type has choices
    Stage stage;
    SettingField field; // left out, it is a parameter: see Parameters below

    const SettingType *type;
    SettingValue initial;     // the default
    const char *initial_help; // for the manual, if the default depends on the data
    const char *choices;      // separated by blanks, in the order of their enum
    size_t least, most;       // of a count
    const char *none;         // the word for no value, such as "off"

    bool resets_on_load; // its value makes sense for one table only
    bool drops_rows;     // its values leave different rows to split
    bool smooths;        // a larger value gives a smoother model
    bool is_chance;      // its values differ by luck alone, so none of them is best
    bool is_handicap;    // it makes the task harder, so a sweep draws the score against it

    bool always_named;    // a heading names it even at its default
    bool bare_in_heading; // "cosine", not "metric cosine"
    bool bare_in_label;   // likewise in the label of an entry
    bool is_noun;         // "unknown metric", not "unknown metric value"

    // When it has an effect; with both left out, always. A metric's parameter needs neither.
    bool (*used_by_method)(const struct Method *method);
    bool (*used_by_split)(const struct SplitPlan *plan);
    const char *unused_note; // for a user who gives it when it has no effect; or NULL

    // The rest may be NULL.
    // In place of `choices`, where they come from a list of descriptors.
    Strings (*list_choices)(Arena *arena);
    // The choices that a user has made, and the names of groups.
    Strings (*more_choices)(const struct Settings *settings, Arena *arena);
    // The choices that a word such as `all` stands for in a list; none if it names no group.
    Strings (*list_group)(const struct Settings *settings, const char *word, Arena *arena);
    // The word that `text` stands for, which may be `text` itself.
    const char *(*resolve_alias)(const SettingContext *context, const char *text);
    // Refuses a value that the table rules out.
    bool (*check)(const SettingContext *context, SettingValue value);
    // Whether `all` includes this choice.
    bool (*suits)(const SettingContext *context, const char *choice);
    // The value in effect, where the stored one may leave it to the data.
    SettingValue (*in_effect)(const SettingContext *context, SettingValue stored);
    // Changes the other settings that follow from this one, once it is stored.
    void (*after_set)(const SettingContext *context, struct Settings *settings);
    // What its name alone does, before the value is shown.
    void (*toggle)(struct Settings *settings);
    // What a heading says in place of a value that is too long for it.
    const char *(*summarize)(const SettingContext *context);
    // A hint for a value that was refused, or NULL.
    const char *(*hint)(const char *text, Arena *arena);
};

// The values of the settings that have no field, such as a metric's exponent. Only those that were
// set are here, so all zeros means that each has its default.
enum { MOST_PARAMETERS = 12 };

typedef struct {
    size_t count;
    struct {
        const Setting *setting;
        SettingValue value;
    } items[MOST_PARAMETERS];
} Parameters;

// `parameters` may be NULL, which gives the default.
SettingValue parameter_get(const Parameters *parameters, const Setting *setting);
void parameter_set(Parameters *parameters, const Setting *setting, SettingValue value);

// One value that nobody typed, such as a member of a range.
ValueText value_text_of(const char *text, Arena *arena);

Strings setting_choices(const Setting *setting, Arena *arena);    // none, for a number
const char *setting_values(const Setting *setting, Arena *arena); // for people
// What the user may have meant by a value that was refused, or NULL.
const char *setting_hint(const Setting *setting, const char *text, Arena *arena);
// Whether it belongs to the method: preparation, search or vote.
bool setting_is_of_method(const Setting *setting);
// Whether this stands for several values after `sweep`: a list, a range, `all` or a group.
bool setting_is_listed(const SettingContext *context, const ValueText *typed);
// The values that `1,3,5`, `1..20`, `10%..50%:10%` or `all` stands for, still to be parsed.
// A range may bring them to `limit` at most.
bool setting_expand(const SettingContext *context, const ValueText *typed, size_t limit,
                    ValueText **values, size_t *count);

#endif
