// Loads the data, then hands over to batch mode, the prompt or the workbench.
#include "knnlab/commands/commands.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/recovery.h"
#include "prompt.h"
#include "signals.h"
#include "ui/workbench/workbench.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool run_piped_line(Console *console, Host *host, const char *line, size_t length,
                           Error *error)
{
    console_begin(console, host);
    if (strlen(line) != length)
        return FAIL(error, "the commands are binary, or not UTF-8");
    return session_execute(console->session, line, host, error);
}

// Line by line, so that another program can wait for each answer before it sends the next command.
static bool run_piped(Console *console, Host *host, Error *error)
{
    char *line = NULL;
    size_t size = 0;
    for (size_t number = 1; !session_has_quit(console->session); number++) {
        ssize_t length = getline(&line, &size, stdin);
        if (length < 0)
            break;
        if (run_piped_line(console, host, line, (size_t)length, error))
            continue;
        if (!error->in_script && !console->output_is_lost)
            error_prefix(error, "line %zu: ", number);
        free(line);
        return false;
    }
    free(line);
    if (ferror(stdin))
        return FAIL(error, "cannot read the commands: %s", strerror(errno));
    return true;
}

static bool run_batch(Console *console, Host *host, const Launch *launch, Error *error)
{
    if (launch->source_count == 0)
        return run_piped(console, host, error);
    for (size_t i = 0; i < launch->source_count; i++) {
        const CommandSource *source = &launch->sources[i];
        bool ok = source->is_path ? session_run_file(console->session, source->text, host, error)
                                  : session_execute(console->session, source->text, host, error);
        if (!ok)
            return false;
    }
    return true;
}

static bool load_first(Console *console, const Host *host, const char *data, Error *error)
{
    Arena arena = {0};
    const char *command = arena_format(&arena, "load %s", session_quote(data, &arena));
    bool ok = session_execute(console->session, command, host, error);
    arena_free(&arena);
    return ok;
}

static bool open_workbench(void *context, Error *error)
{
    const Console *console = context;
    Console watched = {.ascii = console->ascii, .interactive = true, .color = console->color};
    Screen screen = console_screen(&watched, STDOUT_FILENO);
    return workbench_run(console->session, &screen, error);
}

// The prompt shows its own errors, so it is not started here.
static bool run_unprompted(Console *console, Host *host, const Launch *launch, Error *error)
{
    if (launch->workbench && !workbench_can_run(error))
        return false;
    if (console->interactive && (launch->data || !launch->workbench))
        prompt_open(console, host); // the first file may need a question
    if (launch->data && !load_first(console, host, launch->data, error))
        return false;
    if (launch->workbench)
        return open_workbench(console, error);
    if (console->interactive)
        return true;
    return run_batch(console, host, launch, error);
}

static void mention_unsaved_edits(const Session *session)
{
    if (!recovery_has_edits(session))
        return;
    size_t edits = session_unsaved_edits(session);
    fprintf(stderr, "kept %zu unsaved edit%s: type `resume` the next time that you start knnlab\n",
            edits, text_plural(edits));
}

bool ui_run(const Launch *launch)
{
    signals_catch_fatal();
    Console console = {.session = session_new(&knnlab_commands),
                       .json = launch->json,
                       .ascii = launch->ascii,
                       .interactive = launch->source_count == 0 && isatty(STDIN_FILENO),
                       .color = launch->color};
    Host host = console_open(&console);
    host.stdin_is_free = launch->source_count > 0;
    host.workbench = launch->json ? NULL : open_workbench;
    Error error;
    bool ok = run_unprompted(&console, &host, launch, &error);
    if (!ok)
        console_complain(&console, &error);
    else if (console.interactive && !launch->workbench)
        ok = prompt_run(&console, host, launch->data != NULL);
    mention_unsaved_edits(console.session);
    session_free(console.session);
    return ok;
}
