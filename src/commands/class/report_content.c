#include "report_content.h"

#include "lesson_run.h"
#include "lessons.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { REPORT_WIDTH = 100, REPORT_HEIGHT = 30, ANSWER_LINES = 2 };

// Lines of prose wait here for the next command, because a paragraph or a list spans several.
typedef struct {
    Call *call;
    Document *document;
    Strings prose;
} Reporter;

static void add_prose(Reporter *reporter, const char *line)
{
    strings_format(&reporter->prose, reporter->call->arena, "%s", line ? line : "");
}

static void end_prose(Reporter *reporter)
{
    const char *prose = strings_join(reporter->prose, "\n", reporter->call->arena);
    if (prose[strspn(prose, " \n")])
        document_prose(reporter->document, prose);
    reporter->prose = (Strings){0};
}

static void add_command(Reporter *reporter, const char *line)
{
    end_prose(reporter);
    document_command(reporter->document, line);
}

static bool add_result(void *context, Result *result, Error *error)
{
    Reporter *reporter = context;
    if (!result->summary.only_sets || result->notes.count) // or it only repeats the command
        document_result(reporter->document, result);
    return progress_check(reporter->call->host->progress, error);
}

static Host reporting_host(Reporter *reporter)
{
    Host host = unseen_host(reporter->call, add_result, reporter);
    host.width = REPORT_WIDTH;
    host.height = REPORT_HEIGHT;
    return host;
}

// The statements of the line, but for those that export: a reader has no use for their files.
static const char *shown_commands(const Session *session, const char *line, Arena *arena)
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
    const char *commands = shown_commands(call->session, line, arena);
    if (*commands) {
        Host host = reporting_host(reporter);
        add_command(reporter, commands);
        if (!session_execute(call->session, line, &host, call->error))
            return false;
    }
    add_prose(reporter, comment_prose(line_comment(line, arena), arena));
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
    end_prose(reporter);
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
            add_prose(&reporter, comment_prose(entries[i]->text, call->arena));
            continue;
        }
        add_command(&reporter, entries[i]->text);
        if (!add_result(&reporter, entries[i]->result, call->error))
            return false;
    }
    end_prose(&reporter);
    return true;
}

static void add_question(Reporter *reporter, const LessonEntry *entry)
{
    Arena *arena = reporter->call->arena;
    Strings lines = {0}, choices = entry->answer.choices;
    strings_add(&lines, arena, entry->text);
    for (size_t i = 0; i < choices.count; i++)
        strings_format(&lines, arena, "%c) %s", answer_letter(i), choices.items[i]);
    end_prose(reporter);
    document_question(reporter->document, strings_join(lines, "\\\n", arena));
    document_answer_space(reporter->document, choices.count ? 0 : ANSWER_LINES);
}

static void add_paragraph(Reporter *reporter, const char *text)
{
    add_prose(reporter, "");
    add_prose(reporter, text);
}

static void add_text(Reporter *reporter, const LessonEntry *entry, bool is_first)
{
    Arena *arena = reporter->call->arena;
    const LessonStep *step = entry->step;
    const char *text = entry->text;
    if (step->kind == LESSON_HEADING)
        text = arena_format(arena, "%s %s", is_first ? "#" : "##", text);
    if (step->kind == LESSON_ITEM)
        text = arena_format(arena, "%s %s", step->marker, text);
    if (step->follows_item)
        add_prose(reporter, text);
    else
        add_paragraph(reporter, text);
}

static bool add_entry(Reporter *reporter, const LessonEntry *entry, bool is_first)
{
    Call *call = reporter->call;
    if (entry->step->question) {
        add_question(reporter, entry);
    } else if (entry->step->kind == LESSON_COMMAND) {
        const char *commands = shown_commands(call->session, entry->text, call->arena);
        if (*commands)
            add_command(reporter, commands);
    } else {
        add_text(reporter, entry, is_first);
    }
    for (size_t i = 0; i < entry->result_count; i++)
        if (!add_result(reporter, entry->results[i], call->error))
            return false;
    return true;
}

// How many entries after this one would give its answer away: after a question, the commands and
// then one paragraph or list.
static size_t count_revealing(const LessonTranscript *lesson, size_t at)
{
    const LessonEntry *entries = lesson->entries;
    if (!entries[at].step->question)
        return 0;
    size_t end = at + 1, count = lesson->entry_count;
    while (end < count && entries[end].step->kind == LESSON_COMMAND)
        end++;
    if (end < count && entries[end].step->kind == LESSON_PROSE)
        end++;
    while (end < count && entries[end].step->kind == LESSON_ITEM)
        end++;
    return end - at - 1;
}

static bool add_questions(Reporter *reporter, const LessonTranscript *lesson)
{
    for (size_t i = 0, notes = 0; i < lesson->entry_count; i++) {
        if (!add_entry(reporter, &lesson->entries[i], i == 0))
            return false;
        size_t revealing = count_revealing(lesson, i);
        if (revealing)
            add_paragraph(reporter,
                          arena_format(reporter->call->arena,
                                       "*Answer first. Then read note %zu at the end.*", ++notes));
        i += revealing;
    }
    return true;
}

// They are moved and not left out, because the next question may build on them.
static bool add_notes(Reporter *reporter, const LessonTranscript *lesson)
{
    for (size_t i = 0, notes = 0; i < lesson->entry_count; i++) {
        size_t revealing = count_revealing(lesson, i);
        if (revealing == 0)
            continue;
        if (notes == 0)
            add_paragraph(reporter, "---\n# Notes on the questions");
        add_paragraph(reporter, arena_format(reporter->call->arena, "## Note %zu", ++notes));
        for (size_t j = 1; j <= revealing; j++)
            if (!add_entry(reporter, &lesson->entries[i + j], false))
                return false;
    }
    return true;
}

static bool add_lesson(Reporter *reporter, const Word *source)
{
    Call *call = reporter->call;
    LessonFile file;
    if (!lesson_open(call, source, &file))
        return false;
    LessonTranscript lesson;
    bool ok = lesson_transcribe(call, &file, call->settings.split.seed, &lesson) &&
              add_questions(reporter, &lesson) && add_notes(reporter, &lesson);
    end_prose(reporter);
    lesson_transcript_free(&lesson);
    return ok;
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
        return add_lesson(&reporter, source);
    const char *text = script_read(path, call->arena, call->error);
    if (!text)
        return false;
    return is_lesson(text) ? add_lesson(&reporter, source) : add_script(&reporter, path, text);
}
