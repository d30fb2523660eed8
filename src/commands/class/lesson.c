// The `lesson` command: lists the lessons, or checks one and plays it.
#include "lesson_run.h"
#include "lessons.h"
#include "player.h"
#include "progress_file.h"

#include <limits.h>
#include <stdlib.h>

enum { USUAL_SEED = 1 };

static void add_progress(Call *call, const FinishedLesson *finished, json_t *item, Listing *listing)
{
    field_flag(item, "finished", finished != NULL);
    if (!finished) {
        if (listing)
            listing_add(listing, TEXT(""));
        return;
    }
    field_count(item, "right", finished->right);
    field_count(item, "questions", finished->questions);
    const char *text =
        arena_format(call->arena, "%zu of %zu", finished->right, finished->questions);
    listing_add(listing, value_toned(TEXT(finished->questions ? text : "yes"), TONE_GOOD));
}

static void list_own_lessons(Call *call, FinishedLessons finished, Listing *listing)
{
    json_t *list = field_array(call->result->fields, "files");
    for (size_t i = 0; i < finished.count; i++) {
        if (finished.items[i].name[0] != '/')
            continue;
        json_t *item = field_item(list);
        field_text(item, "name", finished.items[i].name);
        listing_add(listing, TEXT(""));
        listing_add(listing, TEXT("a file"));
        add_progress(call, &finished.items[i], item, listing);
        listing_add(listing, TEXT(finished.items[i].name));
    }
}

static void list_lessons(Call *call)
{
    FinishedLessons finished = finished_read(call->arena);
    Listing *listing =
        result_listing(call->result, finished.count ? "|lesson|finished|what it teaches"
                                                    : "|lesson|what it teaches");
    listing->wraps = true;
    json_t *list = field_array(call->result->fields, "lessons");
    const char *next = NULL;
    for (size_t i = 0; lesson_at(i); i++) {
        const char *name = lesson_at(i)->name, *title = lesson_title(lesson_at(i), call->arena);
        const FinishedLesson *record = finished_find(finished, name);
        if (!next && !record)
            next = name;
        json_t *item = field_item(list);
        field_text(item, "name", name);
        field_text(item, "title", title);
        listing_add(listing, NUMBER(i + 1));
        listing_add(listing, value_toned(TEXT(name), TONE_STRONG));
        add_progress(call, record, item, finished.count ? listing : NULL);
        listing_add(listing, TEXT(title));
    }
    list_own_lessons(call, finished, listing);
    if (next)
        result_text(call->result, TONE_PLAIN,
                    "`lesson %s` plays the %s; each takes 5 to 15 minutes", next,
                    next == lesson_at(0)->name ? "first" : "next");
}

static bool read_seed(Call *call, size_t *seed)
{
    *seed = USUAL_SEED;
    for (size_t i = 0; i < call->pair_count; i++) {
        if (!call->pairs[i].setting->is_chance)
            return REFUSE(call, call->pairs[i].name, "only `seed` may follow a lesson's name");
        *seed = call->settings.split.seed;
    }
    return true;
}

// A rehearsal writes no file, so what fails after it has left one out may yet work.
static bool rehearse(Call *call, const LessonFile *file, size_t seed)
{
    if (session_in_rehearsal(call->session))
        return true;
    LessonTranscript transcript;
    bool ok = lesson_transcribe(call, file, seed, &transcript);
    if (!ok && transcript.has_skipped_write)
        ok = !call->error->cancelled;
    lesson_transcript_free(&transcript);
    if (ok)
        *call->error = (Error){0};
    return ok;
}

static void keep_progress(Call *call, const char *name, LessonOutcome outcome)
{
    if (outcome.questions)
        result_text(call->result, TONE_GOOD, "finished, with %zu of %zu right", outcome.right,
                    outcome.questions);
    Error error;
    if (!finished_add((FinishedLesson){name, outcome.right, outcome.questions}, call->arena,
                      &error))
        result_note(call->result, "%s", error.message);
}

static bool lesson(Call *call)
{
    if (call->argument_count == 0) {
        list_lessons(call);
        return true;
    }
    size_t seed, place = lesson_find(call->arguments->text);
    LessonFile file;
    if (!read_seed(call, &seed) || !lesson_open(call, call->arguments, &file))
        return false;
    if (!lesson_at(place) && !rehearse(call, &file, seed))
        return false;
    LessonOutcome outcome;
    if (!lesson_play(call, &file, seed, &outcome))
        return false;
    if (!call->host->ask)
        return true;
    char path[PATH_MAX];
    if (outcome.is_finished)
        keep_progress(call, !lesson_at(place) && realpath(file.path, path) ? path : file.path,
                      outcome);
    const Lesson *next = lesson_at(place + 1);
    result_text(call->result, TONE_FAINT, "your own data and settings are back%s",
                next ? arena_format(call->arena, "; `lesson %s` comes next", next->name) : "");
    return true;
}

static bool names_a_lesson(const Call *call, const Word *word)
{
    (void)word;
    return call->argument_count == 0;
}

const Command command_lesson = {
    .name = "lesson",
    .arguments = "[NAME|FILE]",
    .summary = "list the lessons, or play one",
    .details = "Type your answer to a question. `hint` helps, `skip` shows the answer and `back` "
               "goes one page back. Enter just goes on, and q leaves. Any command may be typed in "
               "between; what it changes lasts until the lesson goes on. Afterwards your own data "
               "and settings are back, and the list shows what you have finished. `seed N` after "
               "the name gives other data and splits. In batch a lesson plays straight through, "
               "with its answers.\n"
               "To write one, take a script and add lines that start with `##` for a heading, "
               "`#:` for prose, `#?` for a question and `#=` for its answer; see `man "
               "knnlab-lessons`. A lesson cannot write a hidden file, or one outside the working "
               "folder.",
    .example = "lesson\nlesson basics",
    .most = 1,
    .pairs = PAIRS_APPLY,
    .keep = KEEP_NOTHING,
    .run = lesson,
    .complete = complete_lessons,
    .takes_as_argument = names_a_lesson,
};
