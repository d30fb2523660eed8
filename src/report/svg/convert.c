#include "convert.h"

#include "svg.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CONVERTER "rsvg-convert"

enum { WAIT_MICROSECONDS = 5000 };

// It gets open files alone, so no name that a user typed can become an option.
static bool start(const char *format, FILE *const streams[3], pid_t *child, Error *error)
{
    // The zoom makes a slide 1920 by 1080 pixels.
    const char *arguments[] = {CONVERTER, "--format", format, "--zoom", "1.5", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++)
        posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    int failure = posix_spawnp(child, CONVERTER, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure == 0)
        return true;
    error_set(error, "a .%s file needs the program " CONVERTER ", which %s", format,
              failure == ENOENT ? "is not installed" : "cannot be started");
    error_hint(error, "it is in the package librsvg2-bin; an .svg file needs no other program");
    return false;
}

static bool finish(pid_t child, FILE *complaints, Progress *progress, Error *error)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (!progress_advance(progress, 0))
            kill(child, SIGKILL);
        usleep(WAIT_MICROSECONDS);
    }
    if (!progress_check(progress, error))
        return false;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    char line[200];
    rewind(complaints);
    if (!fgets(line, sizeof line, complaints))
        return FAIL(error, CONVERTER " failed, and gave no reason");
    return FAIL(error, CONVERTER " failed: %.*s", (int)strcspn(line, "\n"), line);
}

static bool convert(const Result *result, const char *format, FILE *const streams[3],
                    Progress *progress, Error *error)
{
    FILE *svg = streams[STDIN_FILENO];
    if (!svg || !streams[STDERR_FILENO])
        return FAIL(error, "cannot make a temporary file: %s", strerror(errno));
    svg_write(result, result_find_plot(result), svg);
    if (fflush(svg) != 0 || ferror(svg))
        return FAIL(error, "cannot write a temporary file: %s", strerror(errno));
    lseek(fileno(svg), 0, SEEK_SET);
    pid_t child;
    if (!start(format, streams, &child, error))
        return false;
    return finish(child, streams[STDERR_FILENO], progress, error);
}

bool svg_convert(const Result *result, const char *format, FILE *stream, Progress *progress,
                 Error *error)
{
    FILE *svg = tmpfile(), *complaints = tmpfile();
    bool ok = convert(result, format, (FILE *[]){svg, stream, complaints}, progress, error);
    if (svg)
        fclose(svg);
    if (complaints)
        fclose(complaints);
    return ok;
}
