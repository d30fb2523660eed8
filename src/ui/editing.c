#include "editing.h"

#include "knnlab/report/canvas.h"
#include "knnlab/shell/recovery.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

enum { HISTORY_LINES = 5000 };
enum { MENU_COMPLETION = '%', INSERT_ALL_COMPLETIONS = '*' }; // values of rl_completion_type

// Readline's callbacks take no context.
static Session *completing;
static char history_path[PATH_MAX];

static void add_paths(Strings *words, const char *typed, Arena *arena)
{
    char *path;
    for (int state = 0; (path = rl_filename_completion_function(typed, state)); state++) {
        char *expanded = tilde_expand(path);
        struct stat status;
        bool is_folder = stat(expanded, &status) == 0 && S_ISDIR(status.st_mode);
        strings_format(words, arena, "%s%s", path, is_folder ? "/" : "");
        free(expanded);
        free(path);
    }
}

static size_t common_length(Strings words)
{
    size_t length = strlen(words.items[0]);
    for (size_t i = 1; i < words.count; i++)
        while (strncmp(words.items[0], words.items[i], length) != 0)
            length--;
    while (length > 0 && (words.items[0][length] & 0xC0) == 0x80)
        length--;
    return length;
}

// What to put in place of the typed text: the one word in full, or the start that all share.
static const char *replacement(Strings words, const char *typed, bool *finished, Arena *arena)
{
    const char *common = arena_copy(arena, words.items[0], common_length(words));
    size_t length = strlen(common);
    *finished = words.count == 1 && length > 0 && common[length - 1] != '/';
    if (length == 0 || (!*finished && length < strlen(typed + (*typed == '"'))))
        return typed;
    const char *quoted = text_quote(common, *typed == '"', arena);
    return *finished || *quoted != '"' ? quoted : arena_copy(arena, quoted, strlen(quoted) - 1);
}

// A list shows the word alone. Menu completion puts each match in place of the whole line.
static char *match_for(const char *word, const char *line, size_t start, Arena *arena)
{
    if (rl_completion_type != MENU_COMPLETION)
        return strdup(word);
    const char *quoted = text_quote(word, line[start] == '"', arena);
    return strdup(arena_format(arena, "%.*s%s", (int)start, line, quoted));
}

// Readline is told that the whole line is one word, since only the session knows where words start.
static char **complete(const char *line, int start, int end)
{
    (void)start, (void)end;
    rl_attempted_completion_over = 1;
    if (rl_completion_type == INSERT_ALL_COMPLETIONS)
        return NULL; // they would replace the line
    Arena arena = {0};
    Completions found = session_complete(completing, line, &arena);
    const char *typed = line + found.start;
    if (found.paths)
        add_paths(&found.words, typed + (*typed == '"'), &arena);
    Strings words = {0};
    for (size_t i = 0; i < found.words.count; i++) // a control character must not get onto the line
        if (strcmp(glyphs_clean(found.words.items[i], &arena), found.words.items[i]) == 0)
            strings_add(&words, &arena, found.words.items[i]);

    char **matches = words.count ? calloc(words.count + 2, sizeof *matches) : NULL;
    if (matches) {
        bool finished;
        const char *text = replacement(words, typed, &finished, &arena);
        matches[0] = strdup(arena_format(&arena, "%.*s%s", (int)found.start, line, text));
        for (size_t i = 0; i < words.count && words.count > 1; i++)
            matches[i + 1] = match_for(words.items[i], line, found.start, &arena);
        rl_completion_suppress_append = !finished;
    }
    rl_filename_completion_desired = 0;
    arena_free(&arena);
    return matches;
}

// Without a home that can be written, the history just lasts for the session.
static void open_history(void)
{
    Arena arena = {0};
    const char *path = state_path("history", &arena);
    snprintf(history_path, sizeof history_path, "%s", path ? path : "");
    arena_free(&arena);
    if (!*history_path)
        return;
    int descriptor = open(history_path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor >= 0)
        close(descriptor);
    read_history(history_path);
    if (history_length > 2 * HISTORY_LINES)
        history_truncate_file(history_path, HISTORY_LINES);
}

void editing_start(Session *session)
{
    if (completing)
        return;
    completing = session;
    rl_readline_name = "knnlab";
    rl_change_environment = 0;
    rl_completer_word_break_characters = "";
    rl_attempted_completion_function = complete;
    rl_variable_bind("match-hidden-files", "off");
    open_history();
}

void editing_remember(const char *line)
{
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (!line[strspn(line, " \t")] || (last && strcmp(last->line, line) == 0))
        return;
    add_history(line);
    if (*history_path)
        append_history(1, history_path);
}
