// What a command answers: fields for programs, and blocks for people. Renderers do the printing.
#ifndef KNNLAB_REPORT_RESULT_H
#define KNNLAB_REPORT_RESULT_H

#include "knnlab/report/plot.h"

#include <jansson.h>
#include <stdatomic.h>
#include <stdint.h>

typedef enum { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_BAD } Tone;

typedef enum {
    VALUE_TEXT,
    VALUE_NUMBER,  // brief on a screen, in full in a file
    VALUE_PERCENT, // 0.978 is 97.8% on a screen
} ValueKind;

typedef struct {
    ValueKind kind;
    Tone tone;
    union {
        const char *text; // must live as long as the result
        double number;    // NaN is shown as "-" and written as nothing
    };
} Value;

#define TEXT(string) ((Value){.kind = VALUE_TEXT, .text = (string)})
#define NUMBER(value) ((Value){.kind = VALUE_NUMBER, .number = (double)(value)})
#define PERCENT(value) ((Value){.kind = VALUE_PERCENT, .number = (value)})

// A table of values under headings.
typedef struct {
    Arena *arena;
    Strings headings;
    Value *values; // row after row
    size_t value_count;
    // A large listing stores nothing: it has `computed_rows` rows, and is asked for each value.
    Value (*compute)(const void *source, size_t row, size_t column);
    const void *source;
    size_t computed_rows;
    size_t screen_rows; // a screen shows this many and counts the rest; 0 for all
    size_t keep_last;   // on a narrow screen middle columns give way, but not the last so many
    size_t bands;       // if not 0, columns that do not fit go on below, in at most so many bands
    bool sideways;      // on a screen rows run left to right, wrapped into bands
    bool wraps;         // the last column is prose, and wraps instead of being cut
    bool lists_items;   // that column is items between commas, which are not broken
    bool headless;      // a screen leaves the headings out
} Listing;

typedef enum { BLOCK_HEADING, BLOCK_TEXT, BLOCK_LISTING, BLOCK_PLOT } BlockKind;

typedef struct {
    BlockKind kind;
    Tone tone;
    union {
        const char *text; // one paragraph; "" is a blank line; wrapped lines keep its indent
        Listing *listing;
        Plot *plot;
    };
} Block;

// One axis of a plot of rows.
typedef struct {
    const char *name; // as a command takes it
    double middle;    // a round value near the middle of the rows
} PlaneAxisSummary;

// A test row of a classification, and its cell of the confusion matrix.
typedef struct {
    uint32_t number;
    uint16_t actual, predicted;
} TestedRow;

// What a front end may act on. It reads neither the fields nor the prose.
typedef struct {
    bool only_confirms;       // it reports a change, and its first lines say enough
    bool only_sets;           // it repeats the settings that were changed
    const char *error;        // the message, if it stands for a command that failed
    double score;             // the chosen score of an evaluation; else NaN
    Strings doubts;           // a line for each doubt about the score
    double doubt_score;       // the other score that the first gives
    PlaneAxisSummary axes[2]; // of a plot of rows
    size_t zoom;              // of a plot of neighbors; else 0
    Strings classes;          // of a vote
    const double *shares;     // of that vote, one for each class
    const TestedRow *tested;  // of a list of mistakes: all the test rows, in regression none
    size_t tested_count;
} ResultSummary;

// A JSON array or object that is too large to store: each item is made when it is written.
typedef struct {
    const char *name;
    size_t count;
    const char *const *keys;                           // of an object; NULL for an array
    json_t *(*item)(const void *source, size_t index); // a new reference
    const void *source;                                // must live as long as the result
} ComputedField;

typedef struct {
    Arena arena;
    const char *command;
    const char *title; // that the user gave its figure, or NULL
    ResultSummary summary;
    json_t *fields;
    ComputedField *computed_fields; // they follow the others
    size_t computed_field_count;
    Block *blocks;
    size_t block_count;
    Strings notes;
    bool words_follow; // so a plot leaves them some room on the screen
    Listing
        *data; // what a CSV file gets: the first listing shown, unless the command names another
    void (*release_source)(const void *source); // for what a computed listing reads from
    const void *source;
    size_t source_bytes; // that it holds, apart from the table that the command ran on
    atomic_size_t references;
} Result;

Result *result_new(const char *command);
Result *result_retain(Result *result);
void result_release(Result *result); // accepts NULL

void result_heading(Result *result, const char *format, ...) PRINTF_LIKE(2);
void result_text(Result *result, Tone tone, const char *format, ...) PRINTF_LIKE(3);
void result_blank(Result *result);
void result_note(Result *result, const char *format, ...) PRINTF_LIKE(2);
void result_computed_field(Result *result, ComputedField field);
Plot *result_plot(Result *result);
const Plot *result_find_plot(const Result *result); // the first, or NULL
// `headings` are separated by '|'; NULL starts with none.
Listing *result_listing(Result *result, const char *headings);
// Two columns without headings on a screen: a name, and a text that wraps.
Listing *result_name_list(Result *result);
void listing_add_named(Listing *listing, const char *name, const char *text);
// A listing for a CSV file alone.
Listing *result_data(Result *result, const char *headings);

void listing_heading(Listing *listing, const char *heading); // copies it
void listing_add(Listing *listing, Value value);             // copies a text
size_t listing_rows(const Listing *listing);
Value listing_value(const Listing *listing, size_t row, size_t column);
Value value_toned(Value value, Tone tone);

// Fields of any JSON object. A number that is not finite becomes null.
json_t *field_from_number(double number);
void field_number(json_t *object, const char *name, double number);
void field_count(json_t *object, const char *name, size_t count);
void field_flag(json_t *object, const char *name, bool flag);
void field_text(json_t *object, const char *name, const char *text);
void field_strings(json_t *object, const char *name, Strings strings);
json_t *field_object(json_t *object, const char *name);
json_t *field_array(json_t *object, const char *name);
json_t *field_item(json_t *array); // appends an object

#endif
