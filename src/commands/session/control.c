// Commands that steer the front end.
#include "knnlab/shell/state.h"

static bool open_workbench(Call *call)
{
    const Host *host = call->host;
    if (!host->workbench)
        return FAIL(call->error, "the workbench cannot open under --json");
    return host->workbench(host->context, call->error);
}

static bool quit(Call *call)
{
    call->session->has_quit = true;
    json_object_set_new(call->result->fields, "quit", json_true());
    return true;
}

const Command command_tui = {
    .name = "tui",
    .arguments = "",
    .summary = "open the full-screen workbench",
    .details = "It works on the same data and settings. There, ? lists the keys and q comes back.",
    .example = "",
    .record = RECORD_NOTHING,
    .run = open_workbench,
};

const Command command_quit = {
    .name = "quit",
    .arguments = "",
    .summary = "leave knnlab",
    .details = "`exit` and Ctrl-D do the same.",
    .example = "quit",
    .record = RECORD_NOTHING,
    .run = quit,
};
