// Commands that steer the front end.
#include "knnlab/shell/command.h"
#include "knnlab/shell/script.h"

static bool open_workbench(Call *call)
{
    const Host *host = call->host;
    if (!host->workbench)
        return FAIL(call->error, "the workbench cannot open under --json");
    MemoryGuard *guard = memory_suspend_guard(); // the workbench must get to close
    bool was_paused = session_origin(call->session) == FROM_USER;
    script_set_paused(call->session, true);
    bool ok = host->workbench(host->context, call->error);
    script_set_paused(call->session, was_paused);
    memory_resume_guard(guard);
    return ok;
}

static bool quit(Call *call)
{
    session_quit(call->session);
    field_flag(call->result->fields, "quit", true);
    return true;
}

const Command command_tui = {
    .name = "tui",
    .summary = "open the full-screen workbench",
    .details = "It works on the same data and settings. There, ? lists the keys and q comes back.",
    .keep = KEEP_NOTHING,
    .run = open_workbench,
};

const Command command_quit = {
    .name = "quit",
    .alias = "exit",
    .summary = "leave knnlab",
    .details = "`exit` and Ctrl-D do the same.",
    .example = "quit",
    .keep = KEEP_NOTHING,
    .run = quit,
};
