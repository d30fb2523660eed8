// Reads the command line, and leaves the rest to the front ends.
#include "knnlab/base/parallel.h"
#include "knnlab/ui/ui.h"

#include <getopt.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, KEEP_GOING = -1, MOST_THREADS = 256 };

static const char usage[] =
    "usage: knnlab [OPTION]... [DATASET|FILE]\n"
    "A workbench for k-nearest neighbors. With no commands given, it opens a prompt.\n"
    "\n"
    "  -c COMMANDS    run these commands, separated by ; and stop at the first error\n"
    "  -f SCRIPT      run the commands in this file; so does piping them in\n"
    "  --tui          open the full-screen workbench\n"
    "  --json         print one JSON object on one line for each command\n"
    "  --ascii        draw with ASCII only\n"
    "  --color WHEN   auto, always or never\n"
    "  --threads N    use N threads, not one for each core\n"
    "  --help         show this text\n"
    "  --version      show the version\n"
    "\n"
    "Try: knnlab -c 'load wine; sweep k 1..20 metric manhattan'\n";

static int usage_error(const char *problem)
{
    if (problem)
        fprintf(stderr, "knnlab: %s\n", problem);
    fputs("`knnlab --help` lists the options\n", stderr);
    return EXIT_USAGE;
}

static int print_text(const char *text)
{
    if (fputs(text, stdout) >= 0 && fflush(stdout) == 0)
        return EXIT_SUCCESS;
    perror("knnlab: cannot write the output");
    return EXIT_FAILURE;
}

static int read_color(const char *text, ColorChoice *color)
{
    static const char *const names[] = {"auto", "always", "never"};
    for (*color = COLOR_AUTO; *color <= COLOR_NEVER; ++*color)
        if (strcmp(text, names[*color]) == 0)
            return KEEP_GOING;
    return usage_error("--color takes auto, always or never");
}

static int read_threads(const char *text)
{
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > MOST_THREADS)
        return usage_error("--threads takes a whole number from 1 to 256");
    parallel_set_workers((size_t)count);
    return KEEP_GOING;
}

static int read_option(int letter, Launch *launch, Arena *arena)
{
    switch (letter) {
    case 'c':
    case 'f':
        ARENA_PUSH(arena, launch->sources, launch->source_count,
                   (CommandSource){optarg, letter == 'f'});
        return KEEP_GOING;
    case 'T':
        launch->workbench = true;
        return KEEP_GOING;
    case 'J':
        launch->json = true;
        return KEEP_GOING;
    case 'A':
        launch->ascii = true;
        return KEEP_GOING;
    case 'C':
        return read_color(optarg, &launch->color);
    case 'N':
        return read_threads(optarg);
    case 'h':
        return print_text(usage);
    case 'V':
        return print_text("knnlab " KNNLAB_VERSION "\n");
    default:
        return usage_error(NULL); // getopt has named the fault
    }
}

static int read_arguments(int count, char **arguments, Launch *launch, Arena *arena)
{
    static const struct option options[] = {
        {"tui", no_argument, NULL, 'T'},           {"json", no_argument, NULL, 'J'},
        {"ascii", no_argument, NULL, 'A'},         {"color", required_argument, NULL, 'C'},
        {"threads", required_argument, NULL, 'N'}, {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},       {0},
    };
    for (int letter; (letter = getopt_long(count, arguments, "c:f:h", options, NULL)) != -1;) {
        int status = read_option(letter, launch, arena);
        if (status != KEEP_GOING)
            return status;
    }
    if (count - optind > 1)
        return usage_error("give one dataset or file; commands go after -c");
    if (launch->workbench && (launch->json || launch->source_count))
        return usage_error("--tui does not go with --json, -c or -f");
    launch->data = arguments[optind];
    return KEEP_GOING;
}

// Nothing else ends the program by quick_exit.
static void report_no_memory(void)
{
    fputs("knnlab: out of memory\n", stderr);
}

int main(int count, char **arguments)
{
    setlocale(LC_CTYPE, "");  // only that: numbers keep their point, and messages their language
    signal(SIGPIPE, SIG_IGN); // a closed pipe or a file too large is an error like any other
    signal(SIGXFSZ, SIG_IGN);
    at_quick_exit(report_no_memory);
    Arena arena = {0};
    Launch launch = {0};
    int status = read_arguments(count, arguments, &launch, &arena);
    if (status == KEEP_GOING)
        status = ui_run(&launch) ? EXIT_SUCCESS : EXIT_FAILURE;
    arena_free(&arena);
    return status;
}
