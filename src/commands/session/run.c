#include "knnlab/shell/command.h"
#include "knnlab/shell/history.h"

static bool run_script(Call *call)
{
    Session *session = call->session;
    const History *before = session_copy_history(session, call->arena);
    bool ok = session_run_file(session, call_path(call, call->arguments), call->host, call->error);
    if (ok)
        history_release(before);
    else
        session_restore(session, before);
    return ok;
}

const Command command_run = {
    .name = "run",
    .arguments = "FILE",
    .summary = "run the commands in a script",
    .details = "It stops at the first error, and the data and settings are then as before the "
               "script. A file that the script reads is looked for beside the script, and then in "
               "the current folder. A script may be 16 MB long, and scripts may run each other 16 "
               "deep.",
    .example = "k 7; save mine.knn force\nrun mine.knn",
    .least = 1,
    .most = 1,
    .keep = KEEP_NOTHING,
    .run = run_script,
    .complete = complete_paths,
};
