#include "knnlab/shell/command.h"
#include "knnlab/shell/history.h"

static bool undo(Call *call)
{
    const char *undone = session_undo(call->session, call->error);
    if (!undone)
        return false;
    field_text(call->result->fields, "undone", undone);
    result_text(call->result, TONE_PLAIN, "undone: %s", undone);
    return true;
}

const Command command_undo = {
    .name = "undo",
    .summary = "take back the last change to the data or the settings",
    .details = "It goes back up to 100 changes, as long as the older data fits in 256 MB.",
    .example = "remove 1; undo",
    .keep = KEEP_NOTHING,
    .run = undo,
};
