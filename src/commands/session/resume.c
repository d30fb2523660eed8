#include "commands/data/summary.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/recovery.h"
#include "knnlab/shell/script.h"

#include <unistd.h>

// The replay is silent, but for a data file that has changed.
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

static bool replay(Call *call, const char *path)
{
    Host quiet = *call->host;
    quiet.context = call->result;
    quiet.emit = keep_warnings;
    quiet.ask = NULL;
    quiet.complain = NULL;
    quiet.workbench = NULL;
    Script script = {.path = path, .holds_unsaved_edits = true};
    if (script_run_whole(call->session, &script, &quiet, call->error))
        return true;
    if (!call->error->cancelled)
        error_hint(call->error, "that script still holds the edits: mend it, or delete it");
    return false;
}

// The old file goes only once this session's own file holds the edits.
static void take_over(Call *call, const char *path)
{
    Error error;
    recovery_start(call->session);
    if (recovery_update(call->session, &error))
        unlink(path);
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
    bool ok = replay(call, ended.path);
    if (ok)
        take_over(call, ended.path);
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
               "`write` or `save` stores it. This replays the data, the settings and the edits, "
               "but no experiment. A second `resume` brings the session before that one.",
    .keep = KEEP_NOTHING,
    .run = resume,
};
