// A lesson on paper: its questions, and at the end all that would give their answers away.
#include "lesson_run.h"
#include "lessons.h"
#include "reporter.h"

enum { ANSWER_LINES = 2 };

static void add_question(Reporter *reporter, const LessonEntry *entry)
{
    Arena *arena = reporter->call->arena;
    Strings lines = {0}, choices = entry->answer.choices;
    strings_add(&lines, arena, entry->text);
    for (size_t i = 0; i < choices.count; i++)
        strings_format(&lines, arena, "%c) %s", answer_letter(i), choices.items[i]);
    reporter_end_prose(reporter);
    document_question(reporter->document, strings_join(lines, "\\\n", arena));
    document_answer_space(reporter->document, choices.count ? 0 : ANSWER_LINES);
}

static void add_paragraph(Reporter *reporter, const char *text)
{
    reporter_add_prose(reporter, "");
    reporter_add_prose(reporter, text);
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
        reporter_add_prose(reporter, text);
    else
        add_paragraph(reporter, text);
}

static bool add_entry(Reporter *reporter, const LessonEntry *entry, bool is_first)
{
    Call *call = reporter->call;
    if (entry->step->question) {
        add_question(reporter, entry);
    } else if (entry->step->kind == LESSON_COMMAND) {
        const char *commands = report_shown_commands(call->session, entry->text, call->arena);
        if (*commands)
            reporter_add_command(reporter, commands);
    } else {
        add_text(reporter, entry, is_first);
    }
    for (size_t i = 0; i < entry->result_count; i++)
        if (!reporter_add_result(reporter, entry->results[i], call->error))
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

bool reporter_add_handout(Reporter *reporter, const Word *source)
{
    Call *call = reporter->call;
    LessonFile file;
    if (!lesson_open(call, source, &file))
        return false;
    LessonTranscript lesson;
    bool ok = lesson_transcribe(call, &file, call->settings.split.seed, &lesson) &&
              add_questions(reporter, &lesson) && add_notes(reporter, &lesson);
    reporter_end_prose(reporter);
    lesson_transcript_free(&lesson);
    return ok;
}
