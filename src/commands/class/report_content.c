#include "report_content.h"

#include "knnlab/shell/history.h"
#include "knnlab/shell/script.h"
#include "lessons.h"
#include "reporter.h"
#include "scope.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { REPORT_WIDTH = 100, REPORT_HEIGHT = 30 };

void reporter_add_prose(Reporter *reporter, const char *line)
{
    strings_format(&reporter->prose, reporter->call->arena, "%s", line ? line : "");
}

void reporter_end_prose(Reporter *reporter)
{
    const char *prose = strings_join(reporter->prose, "\n", reporter->call->arena);
    if (prose[strspn(prose, " \n")])
        document_prose(reporter->document, prose);
    reporter->prose = (Strings){0};
}

void reporter_add_command(Reporter *reporter, const char *line)
{
    reporter_end_prose(reporter);
    document_command(reporter->document, line);
}

bool reporter_add_result(void *context, Result *result, Error *error)
{
    Reporter *reporter = context;
    if (!result->summary.only_sets || result->notes.count) // or it only repeats the command
        document_result(reporter->document, result);
    return progress_check(reporter->call->host->progress, error);
}

static Host reporting_host(Reporter *reporter)
{
    Host host = unseen_host(reporter->call, reporter_add_result, reporter);
    host.width = REPORT_WIDTH;
    host.height = REPORT_HEIGHT;
    return host;
}

const char *report_shown_commands(const Session *session, const char *line, Arena *arena)
{
    Strings shown = {0};
    for (size_t position = 0; line[position];) {
        Statement statement = words_next(line, &position, arena);
        if (statement.count && !session_line_exports(session, statement.text))
            strings_add(&shown, arena, statement.text);
    }
    return strings_join(shown, "; ", arena);
}

static bool add_script_line(Reporter *reporter, const char *line, Arena *arena)
{
    Call *call = reporter->call;
    const char *commands = report_shown_commands(call->session, line, arena);
    if (*commands) {
        Host host = reporting_host(reporter);
        reporter_add_command(reporter, commands);
        if (!session_execute(call->session, line, &host, call->error))
            return false;
    }
    reporter_add_prose(reporter, comment_prose(line_comment(line, arena), arena));
    return true;
}

// A saved script begins with its mark and `reset`, which are no part of what the user did.
static bool add_script_lines(Reporter *reporter, const Script *script)
{
    Call *call = reporter->call;
    const char *text = script->text;
    bool is_saved = text_starts_with(text, SAVED_SCRIPT_MARK);
    for (size_t number = 1; *text && !session_has_quit(call->session); number++) {
        Arena arena = {0};
        const char *line = script_next_line(&text, &arena);
        bool is_preamble = is_saved && number == 2 && text_starts_with(line, "reset");
        bool ok = is_preamble || add_script_line(reporter, line, &arena);
        arena_free(&arena);
        if (!ok) {
            script_name_place(call->error, script->path, number);
            return false;
        }
    }
    reporter_end_prose(reporter);
    return true;
}

static bool add_script(Reporter *reporter, const char *path, const char *text)
{
    Call *call = reporter->call;
    Script script = {.path = path, .text = text, .is_rehearsal = true};
    if (!script_enter(call->session, &script, call->error))
        return false;
    const History *own = session_copy_history(call->session, call->arena);
    session_start_over(call->session);
    bool ok = add_script_lines(reporter, &script);
    if (!ok && script.has_skipped_write && !call->error->cancelled)
        error_hint(call->error, "for a report a script writes no file; `run` it once if it "
                                "reads what it wrote");
    session_restore(call->session, own);
    script_leave(call->session);
    return ok;
}

static bool add_session_anew(Reporter *reporter)
{
    Call *call = reporter->call;
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return FAIL(call->error, "out of memory");
    Strings remarks = journal_write(call->session, JOURNAL_REPORTED, NULL, stream, call->arena);
    bool is_whole = fclose(stream) == 0;
    const char *script = is_whole ? arena_copy(call->arena, text, size) : NULL;
    free(text);
    if (!script)
        return FAIL(call->error, "out of memory");
    if (remarks.count) {
        error_set(call->error,
                  "the early results were too large to keep, and cannot be made "
                  "again: %s",
                  remarks.items[0]);
        error_hint(call->error, "`save FILE.knn` keeps the commands and the prose");
        return false;
    }
    result_note(call->result, "not all results were kept, so the commands were run again");
    return add_script(reporter, "the session", script);
}

bool report_session(Call *call, Document *document)
{
    Reporter reporter = {.call = call, .document = document};
    size_t count;
    const JournalEntry **entries =
        journal_entries(call->session, JOURNAL_REPORTED, &count, call->arena);
    if (count == 0) {
        error_set(call->error, "there is nothing to report yet");
        error_hint(call->error, "type some commands first, and prose after `#:`");
        return false;
    }
    for (size_t i = 0; i < count; i++)
        if (entries[i]->lacks_result)
            return add_session_anew(&reporter);
    for (size_t i = 0; i < count; i++) {
        if (entries[i]->is_prose) {
            reporter_add_prose(&reporter, comment_prose(entries[i]->text, call->arena));
            continue;
        }
        reporter_add_command(&reporter, entries[i]->text);
        if (!reporter_add_result(&reporter, entries[i]->result, call->error))
            return false;
    }
    reporter_end_prose(&reporter);
    return true;
}

// Whether it has a question, an instruction or a value to fill in.
static bool is_lesson(const char *text)
{
    if (text_starts_with(text, SAVED_SCRIPT_MARK))
        return false;
    return strstr(text, "#?") || strstr(text, "#=") || strstr(text, "{{");
}

bool report_source(Call *call, const Word *source, Document *document)
{
    Reporter reporter = {.call = call, .document = document};
    const char *path = call_script_path(call, source);
    if (lesson_at(lesson_find(source->text)) || access(path, F_OK) != 0)
        return reporter_add_handout(&reporter, source);
    const char *text = script_read(path, call->arena, call->error);
    if (!text)
        return false;
    return is_lesson(text) ? reporter_add_handout(&reporter, source)
                           : add_script(&reporter, path, text);
}
