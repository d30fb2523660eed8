#include "commands/common/output.h"
#include "commands/common/output_words.h"
#include "knnlab/report/formats.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/script.h"
#include "python/export_python.h"

#include <string.h>

static bool write_result(Call *call, const OutputFile *file, FILE *stream)
{
    return export_format_write(export_format_of(file->name), file->context, stream,
                               call->host->progress, call->error);
}

static bool refuse_ending(Call *call)
{
    Strings endings = {0};
    for (size_t i = 0; export_format_at(i); i++)
        strings_format(&endings, call->arena, ".%s", export_format_at(i)->extension);
    return REFUSE(call, call->arguments, "the file name must end in one of %s, .py",
                  strings_join(endings, ", ", call->arena));
}

// It shares all but the title with the result, and is never released.
static const Result *retitled(const Result *result, const char *title, Arena *arena)
{
    Result *copy = memcpy(ARENA_NEW(arena, Result, 1), result, offsetof(Result, references));
    copy->title = title;
    return copy;
}

static bool export_result(Call *call, OutputWords words)
{
    const char *name = call->arguments->text;
    const ExportFormat *format = export_format_of(name);
    if (!format)
        return refuse_ending(call);
    const Result *result = session_last_result(call->session);
    if (!result)
        return FAIL(call->error, "there is no result to export yet");
    if (session_last_result_made_data(call->session)) {
        const char *advice = "`write FILE.csv` stores the rows; export has only their summary";
        if (format->is_table)
            return FAIL(call->error, "%s", advice);
        result_note(call->result, "%s", advice);
    }
    if (words.value && !format->shows_title)
        return REFUSE(call, words.value, "a .%s file has no place for a title", format->extension);
    if (words.value)
        result = retitled(result, words.value->text, call->arena);
    call->reads_last_result = true;
    OutputFile file = {.name = name, .write = write_result, .context = result};
    return output_files(call, &file, 1, words.force);
}

static bool export(Call *call)
{
    OutputWords words;
    if (!output_words_read(call, "title", &words))
        return false;
    const char *name = call->arguments->text, *ending = strrchr(name, '.');
    bool is_python = ending && text_same(ending, ".py");
    if (is_python && words.value)
        return REFUSE(call, words.value, "a .py file has no place for a title");
    if (!(is_python ? export_python(call, name, words.force) : export_result(call, words)))
        return false;
    field_text(call->result->fields, "file", name);
    if (!is_python && !session_in_rehearsal(call->session))
        result_text(call->result, TONE_PLAIN, "wrote %s", name);
    return true;
}

static void complete_export(const Call *call, Completions *completions)
{
    output_words_complete(call, "title", completions);
}

const Command command_export = {
    .name = "export",
    .arguments = "FILE [title TEXT] [force]",
    .summary = "write the last result as a table, a picture or text",
    .details =
        "A .csv file gets the result's table with full precision; .json, .md, .tex and .txt get "
        "all of it. An .svg, .png or .pdf file gets its plot, under the title if you give "
        "one. The last two need the program rsvg-convert.\n"
        "FILE.py gets the last `eval`, `holdout` or `cv` as a scikit-learn script, and "
        "FILE-rows.csv its rows and its split. The script says where scikit-learn will "
        "differ. A setting that it cannot express is refused.\n"
        "A file that exists is replaced only with `force`, or a yes at the prompt; "
        "one that the session reads, never. For the rows themselves, use `write`.",
    .example = "sweep; export sweep.svg force; export sweep.csv force\n"
               "plot data; export iris.png title \"Three kinds of iris\" force\n"
               "eval k 3; export knn.py force",
    .least = 1,
    .most = SIZE_MAX,
    .keep = KEEP_LINE,
    .exports = true,
    .run = export,
    .complete = complete_export,
};
