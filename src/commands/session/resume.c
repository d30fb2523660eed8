#include "commands/data/summary.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/recovery.h"
#include "knnlab/shell/script.h"

#include <unistd.h>

// The replay is silent, but for a data file that has changed or gone.
static bool keep_warnings(void *context, Result *result, Error *error)
{
    (void)error;
    Result *answer = context;
    json_t *changed = json_object_get(result->fields, "changed_files");
    for (size_t i = 0; i < json_array_size(changed); i++)
        result_note(answer, "%s has changed since that session, so check that the edits still fit",
                    json_string_value(json_array_get(changed, i)));
    return true;
}

// A statement fails if its data file has gone. That must not cost the work on other data.
typedef struct {
    Call *call;
    Script script;
    Host quiet;
    bool has_wrong_data; // since a statement failed, no other data was loaded
    size_t left_out;     // the statements since that one that could not be replayed
    Error failure;       // of that one
    bool has_failed;     // at any time
} ResumeReplay;

static bool replay_line(ResumeReplay *replay, const char *line, size_t number)
{
    Session *session = replay->call->session;
    const JournalEntry *before = session_journal(session);
    Error error = {0};
    if (session_execute(session, line, &replay->quiet, &error)) {
        const JournalEntry *entry = session_journal(session);
        if (!replay->has_wrong_data || entry == before)
            return true;
        replay->has_wrong_data = !entry->replaces_data;
        if (!entry->is_unsaved_edit || entry->is_prose)
            return true;
        replay->left_out++;
        return session_undo(session, replay->call->error) != NULL;
    }
    if (error.cancelled) {
        *replay->call->error = error;
        return false;
    }
    if (replay->has_wrong_data) {
        replay->left_out++;
        return true;
    }
    result_note(replay->call->result, "left out one step, and any edits to its data: %s",
                error.message);
    script_name_place(&error, replay->script.path, number);
    replay->failure = error;
    replay->has_failed = replay->has_wrong_data = true;
    replay->left_out = 0;
    return true;
}

static bool replay_lines(ResumeReplay *replay)
{
    Call *call = replay->call;
    size_t edits_before = session_unsaved_edits(call->session);
    const char *text = replay->script.text;
    for (size_t number = 1; *text; number++)
        if (!replay_line(replay, script_next_line(&text, call->arena), number))
            return false;
    bool has_edits = session_unsaved_edits(call->session) > edits_before;
    if (!replay->has_wrong_data || (has_edits && !replay->left_out))
        return true;
    *call->error = replay->failure;
    error_hint(call->error, "that script still holds the edits: put its data file back and "
                            "`resume` again, or mend or delete the script");
    return false;
}

// If it fails, the session is as it was before.
static bool replay_file(ResumeReplay *replay)
{
    Call *call = replay->call;
    replay->quiet.context = call->result;
    replay->quiet.emit = keep_warnings;
    replay->quiet.ask = NULL;
    replay->quiet.complain = NULL;
    replay->quiet.workbench = NULL;
    const History *before = session_copy_history(call->session, call->arena);
    replay->script.text = script_read(replay->script.path, call->arena, call->error);
    bool ok = replay->script.text && script_enter(call->session, &replay->script, call->error);
    if (ok) {
        ok = replay_lines(replay);
        script_leave(call->session);
    }
    if (ok)
        history_release(before);
    else
        session_restore(call->session, before);
    return ok;
}

// The old file goes only once this session's own file holds the edits, and only if it holds all.
static void take_over(const ResumeReplay *replay)
{
    Call *call = replay->call;
    const char *path = replay->script.path;
    Error error;
    recovery_start(call->session);
    if (!recovery_update(call->session, &error))
        return;
    if (!replay->has_failed) {
        unlink(path);
        return;
    }
    const char *kept = arena_format(call->arena, "%s.old", path);
    if (rename(path, kept) == 0)
        result_note(call->result, "the script of that whole session is kept as %s", kept);
}

static bool resume(Call *call)
{
    Session *session = call->session;
    if (session_in_lesson(session))
        return FAIL(call->error, "a lesson has its own data; leave it first, then `resume`");
    EndedSession ended;
    if (!recovery_find(&ended, call->arena))
        return FAIL(call->error, "there is nothing to resume: no session ended with unsaved edits");
    size_t before = session_unsaved_edits(session);
    ResumeReplay replay = {.call = call,
                           .script = {.path = ended.path, .holds_unsaved_edits = true},
                           .quiet = *call->host};
    bool ok = replay_file(&replay);
    if (ok)
        take_over(&replay);
    close(ended.lock);
    if (!ok)
        return false;
    size_t edits = session_unsaved_edits(session) - before;
    call->result->summary.only_confirms = true;
    field_count(call->result->fields, "edits", edits);
    result_text(call->result, TONE_GOOD, "resumed, with %zu edit%s", edits, text_plural(edits));
    return summary_show(call, session_table(session), session_settings(session));
}

const Command command_resume = {
    .name = "resume",
    .summary = "bring back the last session that ended with unsaved edits",
    .details = "The prompt and the workbench keep what `add`, `remove` and `order` changed, until "
               "`write` or `save` stores it, and each line of `#:` prose, until `report` or `save` "
               "does. This replays the data, the settings, the edits and the prose, but no "
               "experiment. A second `resume` brings the session before that one.",
    .keep = KEEP_NOTHING,
    .run = resume,
};
