// A command is one descriptor and one function. It never prints, and the session changes only if
// it succeeds.
#ifndef KNNLAB_SHELL_COMMAND_H
#define KNNLAB_SHELL_COMMAND_H

#include "knnlab/shell/session.h"
#include "knnlab/shell/words.h"

typedef struct Call Call;
typedef struct SourceFile SourceFile;

// A `NAME VALUE` pair that belongs to one command, where a setting belongs to all. With a
// `value` of "" it is a flag, and takes none.
typedef struct {
    const char *name;
    const char *value; // a placeholder, or choices between '|'; FILE, FOLDER, COLUMNS complete
    const char *help;
} Option;

// For the options of a command that draws. The shell gives the title to its result.
#define TITLE_OPTION                                                                               \
    {                                                                                              \
        "title", "TEXT", "the figure's title, in quotes"                                           \
    }

typedef enum {
    PAIRS_NONE,  // no settings: every word is an argument
    PAIRS_APPLY, // they are in call->settings when the command runs
    PAIRS_OWN,   // the command applies them itself
    PAIRS_LISTS, // likewise, and a value may be a list or a range
} PairUse;

// What the session remembers: the line for `save` to replay, and the result for `export`.
typedef enum { KEEP_LINE_AND_RESULT, KEEP_LINE, KEEP_RESULT, KEEP_NOTHING } Keep;

// Only `name`, `summary` and `run` must be given.
typedef struct {
    const char *name;
    const char *alias;
    const char *arguments; // as `help` shows them
    const char *summary;   // fits one line beside the name
    const Option *forms;   // its ways of use, which `help` lists first; like `options`
    const char *details;   // paragraphs, separated by newlines
    const char *example;   // works at the first prompt; lines are separated by newlines
    size_t least, most;    // arguments; the first `least` words are never taken for settings
    const Option *options; // ends with a NULL name; or NULL
    PairUse pairs;
    Keep keep;
    bool exports; // it writes the last result, so a front end must finish that first
    bool (*run)(Call *call);
    // Adds the words that fit as the next argument.
    void (*complete)(const Call *call, Completions *completions);
    // Whether a word that names a setting is an argument all the same.
    bool (*takes_as_argument)(const Call *call, const Word *word);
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
    bool is_unfinished; // it is being completed, and will not run
    Word *arguments;
    size_t argument_count;
    Pair *pairs;
    size_t pair_count;

    const Table *table;
    Settings settings; // for this command alone

    const Table *new_table; // set by call_keep_table and call_keep_settings
    const Settings *new_settings;
    bool reads_last_result; // so a replay must make that result first
    bool has_written;       // files, so it is too late to cancel it
    SourceFile **sources;   // the data files that it reads
    size_t source_count;
};

// The commands in the order that `help commands` lists them.
typedef struct {
    const char *title;
    const Command *const *commands; // ends with NULL
} CommandGroup;

struct CommandList {
    const CommandGroup *groups;
    size_t group_count;
    const Command *for_settings; // runs a statement that starts with a setting's name
};

const Command *command_at(const CommandList *list, size_t index);       // NULL past the last
const Command *command_find(const CommandList *list, const char *name); // or NULL
bool command_or_setting_is_called(const CommandList *list, const char *name);
// All that may start a statement: commands, then settings.
Strings command_first_words(const CommandList *list, Arena *arena);
const Option *command_option(const Command *command, const char *name); // or NULL
const char *command_usage(const Command *command, Arena *arena);        // its name and arguments
Strings command_details(const Command *command, Arena *arena);          // paragraphs
Strings command_examples(const Command *command, Arena *arena);         // lines

// Finds the command and sorts the words into arguments and pairs. In an unfinished call, too few
// arguments and a last pair without its value are not errors.
bool call_parse(Call *call);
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

const char *call_home_path(const Call *call, const char *path); // with ~/ written out
// Where the file that this word names is: a script also looks beside itself.
const char *call_script_path(const Call *call, const Word *word);
// The same for a data file, which the session then protects and watches; see sources.h.
const char *call_path(Call *call, Word *word);

// Puts the caret under this word, for an error that is already filled in. Always false.
bool call_point_at(Call *call, const Word *word);
#define REFUSE(call, word, ...)                                                                    \
    (error_set((call)->error, __VA_ARGS__), call_point_at(call, word), false)
bool call_refuse_usage(Call *call, const char *problem);
bool call_refuse_unknown(Call *call, const char *what, const Word *word, Strings candidates);

// What the session gets if the command succeeds. It takes over the reference to the table.
void call_keep_table(Call *call, const Table *table);
void call_keep_settings(Call *call, const Settings *settings);

void complete_columns(const Call *call, Completions *completions);
void complete_paths(const Call *call, Completions *completions);

#endif
