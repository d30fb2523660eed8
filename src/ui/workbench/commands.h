// Runs commands on the session itself. A key that changes anything issues one, so `save` has it.
#ifndef KNNLAB_UI_WORKBENCH_COMMANDS_H
#define KNNLAB_UI_WORKBENCH_COMMANDS_H

#include "view.h"
#include "worker.h"

typedef struct {
    Worker worker;
    bool running;
    bool asking; // the command waits for the user's reply
    bool typed;  // on the command line, and not issued by a key
    bool changes_only_k;
} CommandRunner;

// While a command has the session, nothing else may read it or issue another.
bool commands_have_session(const Workbench *bench);
void commands_issue(Workbench *bench, const char *format, ...) PRINTF_LIKE(2);
// The same for `k`, but the views that ignore k stay current.
void commands_set_k(Workbench *bench, size_t k);
// A typed line: a command, or the reply to a question. NULL if the user backed out.
void commands_enter(Workbench *bench, const char *line);
// Whether the line would export a view that is not finished.
bool commands_is_early_export(Workbench *bench, const char *line);
void commands_take_report(Workbench *bench, Report report);

#endif
