// Feeds a session any text as commands, and renders what comes out. While they run no file can be
// opened, and work that takes more than a moment is cancelled as Ctrl-C would.
#include "knnlab/commands/commands.h"
#include "knnlab/report/render.h"
#include "knnlab/shell/session.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

static bool commands_are_running;

// The linker sends every call of open and fopen here.
// NOLINTBEGIN(bugprone-reserved-identifier): it chooses the names
int __real_open(const char *path, int flags, unsigned mode);
FILE *__real_fopen(const char *path, const char *mode);

int __wrap_open(const char *path, int flags, unsigned mode)
{
    errno = EACCES;
    return commands_are_running ? -1 : __real_open(path, flags, mode);
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    errno = EACCES;
    return commands_are_running ? NULL : __real_fopen(path, mode);
}
// NOLINTEND(bugprone-reserved-identifier)

typedef struct {
    Progress progress;
    clock_t deadline;
    Screen screen;
    FILE *nowhere;
} Trial;

static void watch_clock(void *context, const char *activity, double fraction)
{
    (void)activity, (void)fraction;
    Trial *trial = context;
    if (clock() > trial->deadline)
        trial->progress.cancelled = true;
}

static bool emit(void *context, Result *result, Error *error)
{
    Trial *trial = context;
    render_text(result, &trial->screen, trial->nowhere);
    render_json(result, trial->nowhere, NULL);
    return clock() <= trial->deadline || FAIL(error, "time is up");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = {0};
    const char *text = arena_copy(&arena, size ? (const char *)bytes : "", size);
    Trial trial = {.progress = {.show = watch_clock, .context = &trial},
                   .deadline = clock() + CLOCKS_PER_SEC / 20,
                   .screen = {.width = 60, .height = 16, .unicode = size % 2, .most_rows = 20},
                   .nowhere = fopencookie(NULL, "w", (cookie_io_functions_t){0})};
    Host host = {
        .context = &trial, .emit = emit, .progress = &trial.progress, .width = 60, .height = 16};
    Session *session = session_new(&knnlab_commands);
    Error error = {0};
    commands_are_running = true;
    if (!session_execute(session, text, &host, &error)) {
        render_error(&error, &trial.screen, trial.nowhere);
        render_error_json(&error, trial.nowhere);
    }
    session_complete(session, text, &arena);
    commands_are_running = false;
    session_free(session);
    fclose(trial.nowhere);
    arena_free(&arena);
    return 0;
}
