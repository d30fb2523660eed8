// The `report` command. The document is made in memory first, because only then is it known which
// files it needs.
#include "commands/common/output.h"
#include "commands/common/output_words.h"
#include "knnlab/base/memory.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/script.h"
#include "knnlab/shell/sources.h"
#include "lessons.h"
#include "report_content.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} MemoryFile;

typedef struct {
    Call *call;
    const Word *source; // or NULL for the session
    const char *stem;   // the file's name without its ending
    Document document;
    MemoryFile **contents;
    OutputFile *files; // the page, then its figures
    size_t content_count, file_count;
} ReportFiles;

static bool write_content(Call *call, const OutputFile *file, FILE *stream)
{
    const MemoryFile *content = file->context;
    if (fflush(content->stream) != 0 || ferror(content->stream))
        return FAIL(call->error, "out of memory for %s", file->name);
    fwrite(content->bytes, 1, content->size, stream);
    return true;
}

static FILE *add_file(ReportFiles *report, const char *name)
{
    Arena *arena = report->call->arena;
    MemoryFile *content = ARENA_NEW(arena, MemoryFile, 1);
    while (!(content->stream = open_memstream(&content->bytes, &content->size)))
        memory_ran_out();
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    ARENA_PUSH(arena, report->contents, report->content_count, content);
    ARENA_PUSH(arena, report->files, report->file_count,
               (OutputFile){.name = name, .write = write_content, .context = content});
    return content->stream;
}

static FILE *open_figure(void *context, size_t number, const char **name)
{
    ReportFiles *report = context;
    const char *path = arena_format(report->call->arena, "%s-figure-%zu.svg", report->stem, number);
    *name = basename(path);
    return add_file(report, path);
}

static bool fill_document(void *context)
{
    ReportFiles *report = context;
    Call *call = report->call;
    Document *document = &report->document;
    document->stream = add_file(report, call->arguments->text);
    document_begin(document, basename(report->stem));
    if (report->source ? !report_source(call, report->source, document)
                       : !report_session(call, document))
        return false;
    document_end(document);
    return true;
}

static bool write_report(ReportFiles *report, bool force)
{
    Call *call = report->call;
    bool ok = memory_guard(fill_document, report, call->error);
    if (ok)
        ok = output_files(call, report->files, report->file_count, force);
    for (size_t i = 0; i < report->content_count; i++) {
        fclose(report->contents[i]->stream);
        free(report->contents[i]->bytes);
    }
    return ok;
}

static const DocumentFormat *format_of(const char *ending)
{
    if (ending && text_same(ending, ".html"))
        return &document_html;
    return ending && text_same(ending, ".md") ? &document_markdown : NULL;
}

static void describe(const ReportFiles *report)
{
    Call *call = report->call;
    size_t figures = report->document.figure_count;
    assert(report->file_count > 0);
    Strings names = {0};
    for (size_t i = 0; i < report->file_count; i++)
        strings_add(&names, call->arena, report->files[i].name);
    field_text(call->result->fields, "file", names.items[0]);
    field_strings(call->result->fields, "files", names);
    field_count(call->result->fields, "figures", figures);
    result_text(call->result, TONE_PLAIN, "wrote %s, with %zu figure%s%s", names.items[0], figures,
                text_plural(figures), names.count > 1 ? " beside it" : "");
}

static bool report(Call *call)
{
    OutputWords words;
    if (!output_words_read(call, "from", &words))
        return false;
    const char *name = call->arguments->text, *ending = strrchr(name, '.');
    const DocumentFormat *format = format_of(ending);
    if (!format)
        return REFUSE(call, call->arguments, "the file name must end in .html or .md");
    if (session_in_rehearsal(call->session))
        return true; // no file would be written, and a script may report on itself
    if (words.value)
        call_add_source(call, call_script_path(call, words.value)); // so it is never replaced
    ReportFiles files = {.call = call,
                         .source = words.value,
                         .stem = arena_copy(call->arena, name, (size_t)(ending - name))};
    files.document = (Document){.format = format, .open_figure = open_figure, .context = &files};
    if (!write_report(&files, words.force))
        return false;
    if (!files.source)
        session_mark_saved(call->session, EDITS_OF_PROSE);
    describe(&files);
    return true;
}

static void complete_report(const Call *call, Completions *completions)
{
    if (output_words_complete(call, "from", completions))
        complete_lessons(call, completions);
}

const Command command_report = {
    .name = "report",
    .arguments = "FILE [from LESSON|SCRIPT] [force]",
    .summary = "write the session as one page",
    .details = "The page has your prose, and each command that was not undone with its tables and "
               "figures. Type prose on lines that start with `#:`. It is Markdown, and `#:` alone "
               "ends a paragraph.\n"
               "FILE.html needs no other file, and prints from a browser. FILE.md gets its figures "
               "beside it, as FILE-figure-1.svg and so on.\n"
               "With `from`, the page is a handout of that lesson or script, with room to answer "
               "each question. The script writes no file, and your session stays as it was.",
    .example = "#: Accuracy falls when k is **too large**.\nsweep k 1..60; report lab.html force\n"
               "report handout.html from basics force",
    .least = 1,
    .most = SIZE_MAX,
    .keep = KEEP_NOTHING,
    .run = report,
    .complete = complete_report,
};
