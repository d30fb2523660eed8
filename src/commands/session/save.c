#include "knnlab/data/datasets.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/script.h"
#include "output.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Relative if the file is in the script's folder or below, so that the two can move together.
static const char *path_from(const char *folder, const char *path, Arena *arena)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return path;
    size_t length = strlen(folder);
    const char *inside =
        strncmp(real, folder, length) == 0 && real[length] == '/' ? real + length + 1 : real;
    return arena_format(arena, "%s%s", dataset_find(inside) ? "./" : "", inside);
}

static void write_entry(Call *call, const JournalEntry *entry, const char *folder, FILE *stream)
{
    size_t written = 0;
    for (size_t i = 0; i < entry->file_count; i++) {
        const Word *file = &entry->files[i];
        bool is_stdin = strcmp(file->path, "-") == 0;
        if (is_stdin)
            result_note(call->result,
                        "the script reads standard input, so it needs the same data there");
        fwrite(entry->text + written, 1, file->start - written, stream);
        fputs(is_stdin ? "-"
                       : session_quote(path_from(folder, file->path, call->arena), call->arena),
              stream);
        written = file->start + file->length;
    }
    fprintf(stream, "%s\n", entry->text + written);
}

static bool write_script(Call *call, const char *path, FILE *stream)
{
    char folder[PATH_MAX];
    if (!realpath(dirname(arena_format(call->arena, "%s", path)), folder))
        *folder = '\0';
    const JournalEntry **entries = NULL;
    size_t count = 0;
    for (const JournalEntry *entry = session_journal(call->session); entry; entry = entry->earlier)
        ARENA_PUSH(call->arena, entries, count, entry);

    // It must give the same numbers in a session that has other data and settings.
    fprintf(stream, "%s%d\n", SAVED_SCRIPT_MARK, SAVED_SCRIPT_FORMAT);
    fputs(count && entries[count - 1]->replaces_data ? "reset\n" : "reset\nload iris\n", stream);
    while (count--)
        write_entry(call, entries[count], folder, stream);
    return true;
}

static bool save(Call *call)
{
    static const char *const endings[] = {".csv",  ".tsv", ".xlsx", ".arff",
                                          ".json", ".svg", ".png"};
    const char *ending = strrchr(call->arguments->text, '.');
    for (size_t i = 0; i < COUNT_OF(endings) && ending; i++) {
        if (text_same(ending, endings[i])) {
            error_set(call->error, "save writes a script of commands, not a %s file", ending);
            error_hint(call->error,
                       "`export FILE` writes the last result; a script might be mine.knn");
            return call_point_at(call, call->arguments);
        }
    }
    return output_write(call, write_script);
}

const Command command_save = {
    .name = "save",
    .arguments = "FILE [force]",
    .summary = "write this session as a script that `run` replays",
    .details = "The script holds the commands that succeeded and were not undone, and gives the "
               "same numbers again. Data files in the script's folder are named relative to it. A "
               "file that exists is replaced only with `force`, or a yes at the prompt.",
    .example = "k 7; eval; save mine.knn force",
    .least = 1,
    .most = 2,
    .keep = KEEP_NOTHING,
    .run = save,
    .complete = output_complete,
};
