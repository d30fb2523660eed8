#include "knnlab/shell/command.h"
#include "knnlab/shell/script.h"

static bool run_script(Call *call)
{
    Script script = {.path = call_script_path(call, call->arguments)};
    return script_run_whole(call->session, &script, call->host, call->error);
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
