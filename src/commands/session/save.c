#include "commands/common/output.h"
#include "knnlab/shell/history.h"

#include <libgen.h>
#include <string.h>

static bool write_script(Call *call, const OutputFile *file, FILE *stream)
{
    const char *folder = dirname(arena_format(call->arena, "%s", file->path));
    Strings remarks = journal_write(call->session, JOURNAL_WHOLE, folder, stream, call->arena);
    for (size_t i = 0; i < remarks.count; i++)
        result_note(call->result, "%s", remarks.items[i]);
    return true;
}

static bool save(Call *call)
{
    static const char *const endings[] = {".csv", ".tsv", ".xlsx", ".arff", ".json",
                                          ".svg", ".png", ".pdf",  ".html", ".py"};
    const char *ending = strrchr(call->arguments->text, '.');
    for (size_t i = 0; i < COUNT_OF(endings) && ending; i++) {
        if (text_same(ending, endings[i])) {
            error_set(call->error, "save writes a script of commands, not a %s file", ending);
            error_hint(call->error,
                       "`write FILE.csv` stores the rows, and `export FILE` the last result; a "
                       "script might be mine.knn");
            return call_point_at(call, call->arguments);
        }
    }
    if (!output_write(call, write_script, NULL))
        return false;
    session_mark_saved(call->session, EDITS_OF_ALL_KINDS);
    return true;
}

const Command command_save = {
    .name = "save",
    .arguments = "FILE [force]",
    .summary = "write this session as a script that `run` replays",
    .details = "The script holds the commands that succeeded and were not undone, with the prose "
               "of `#:` lines, and gives the "
               "same numbers again. It also repeats each `export`, with `force`. Data files in the "
               "script's folder are named relative to it, "
               "and the script says so if one has changed. A "
               "file that exists is replaced only with `force`, or a yes at the prompt.",
    .example = "k 7; eval; save mine.knn force",
    .least = 1,
    .most = 2,
    .keep = KEEP_NOTHING,
    .run = save,
    .complete = output_complete,
};
