// A command is one descriptor and one function. It never prints, and the session changes only if
// it succeeds.
#ifndef KNNLAB_SHELL_COMMAND_H
#define KNNLAB_SHELL_COMMAND_H

#include "knnlab/shell/session.h"
#include "knnlab/shell/words.h"

typedef struct Call Call;

// A `NAME VALUE` pair that belongs to one command, where a setting belongs to all.
typedef struct {
    const char *name;
    const char *value; // a placeholder, or choices between '|'; FILE and COLUMNS are completed
    const char *help;
} Option;

typedef enum {
    PAIRS_NONE,  // no settings: every word is an argument
    PAIRS_APPLY, // they are in call->settings when the command runs
    PAIRS_OWN,   // the command applies them itself
    PAIRS_LISTS, // likewise, and a value may be a list or a range
} PairUse;

typedef enum {
    RECORD_ALL,    // `save` replays it, and `export` writes its result
    RECORD_CHANGE, // `save` replays it
    RECORD_RESULT, // `export` writes its result
    RECORD_NOTHING,
} Record;

typedef struct {
    const char *name;
    const char *arguments; // as `help` shows them
    const char *summary;   // fits one line beside the name
    const char *details;   // paragraphs, separated by newlines
    const char *example;   // works at the first prompt; lines are separated by newlines
    size_t least, most;    // arguments; the first `least` words are never taken for settings
    const Option *options; // ends with a NULL name; or NULL
    PairUse pairs;
    Record record;
    bool (*run)(Call *call);
    // Both may be NULL. The words that fit as the next argument; whether a word that names a
    // setting is an argument all the same.
    void (*complete)(const Call *call, Completions *completions);
    bool (*claims)(const Call *call, const Word *word);
} Command;

typedef struct {
    const Setting *setting; // one of these two
    const Option *option;
    Word *name, *value;
} Pair;

struct Call {
    const Command *command;
    Session *session;
    const Host *host;
    Arena *arena; // freed after the command
    Error *error;
    Result *result; // empty at first; if it stays so, nothing is emitted

    Statement statement;
    Word *arguments;
    size_t argument_count;
    Pair *pairs;
    size_t pair_count;

    const Table *table;
    Settings settings; // for this command alone

    const Table *new_table; // set by call_keep_table and call_keep_settings
    const Settings *new_settings;
};

// The commands in the order that `help` lists them.
typedef struct {
    const char *title;
    const Command *const *commands; // ends with NULL
} CommandGroup;

const CommandGroup *command_group_at(size_t index); // NULL past the last
const Command *command_find(const char *name);      // or NULL
// All that may start a statement: commands, then settings.
Strings command_first_words(Arena *arena);

// Finds the command and sorts the words into arguments and pairs. With `unfinished`, as for
// completion, too few arguments and a last pair without its value are not errors.
bool call_parse(Call *call, bool unfinished);
// The settings and options that may follow the command.
Strings call_pair_names(const Call *call);
// Sets one value in `settings`. An error gets a hint and points at the word.
bool call_apply_setting(Call *call, const Setting *setting, const Word *value, const Table *table,
                        Settings *settings);
bool call_apply_pairs(Call *call, const Table *table, Settings *settings);
// Drops a score that belongs to the other task, unless this very call asks for it.
void call_suit_score(const Call *call, const Table *table, Settings *settings);
Word *call_option(const Call *call, const char *name);        // its value, or NULL
const Word *call_setting(const Call *call, const char *name); // likewise
// Whether the last argument is this keyword, which is then taken off.
bool call_take_flag(Call *call, const char *keyword);
const char *call_home_path(const Call *call, const char *path); // with ~/ written out
// Where the file that this word names is: a script also looks beside itself.
const char *call_path(Call *call, Word *word);

// Puts the caret under this word, for an error that is already filled in. Always false.
bool call_blame(Call *call, const Word *word);
#define REFUSE(call, word, ...)                                                                    \
    (error_set((call)->error, __VA_ARGS__), call_blame(call, word), false)
bool call_refuse_usage(Call *call, const char *problem);

// What the session gets if the command succeeds. It takes over the reference to the table.
void call_keep_table(Call *call, const Table *table);
void call_keep_settings(Call *call, const Settings *settings);

void complete_columns(const Call *call, Completions *completions);
void complete_paths(const Call *call, Completions *completions);

#endif
