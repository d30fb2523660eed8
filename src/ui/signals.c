#include "signals.h"

#include "knnlab/base/arena.h"
#include "knnlab/base/mapping.h"
#include "knnlab/base/temporary.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { HANDLER_STACK_BYTES = 64 << 10 };

// With the real-time ones, these are all that end a program and can be caught.
static const int FATAL_SIGNALS[] = {
    SIGHUP,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,    SIGFPE, SIGUSR1, SIGSEGV,   SIGUSR2,
    SIGALRM, SIGTERM, SIGXCPU, SIGIO,   SIGPROF, SIGVTALRM, SIGSYS, SIGPWR,  SIGSTKFLT, SIGINT};

static struct termios first_modes;
static atomic_bool has_first_modes;
static _Atomic(const char *) screen_exit;

static void write_text(int descriptor, const char *text)
{
    ssize_t ignored = write(descriptor, text, strlen(text)); // the terminal may be gone
    (void)ignored;
}

// It calls only what a signal handler may. In the background, the terminal is someone else's.
static void restore_terminal(void)
{
    if (!has_first_modes || tcgetpgrp(STDIN_FILENO) != getpgrp())
        return;
    const char *sequence = atomic_exchange(&screen_exit, NULL);
    struct termios modes;
    if (sequence)
        write_text(STDOUT_FILENO, sequence);
    else if (tcgetattr(STDIN_FILENO, &modes) == 0 && modes.c_lflag != first_modes.c_lflag)
        write_text(STDIN_FILENO, "\033[?2004l\n"); // readline was at work, with bracketed paste
    tcsetattr(STDIN_FILENO, TCSANOW, &first_modes);
}

static void on_fatal_signal(int number, siginfo_t *cause, void *context)
{
    (void)context;
    int saved = errno;
    bool is_lost_page = number == SIGBUS && cause->si_code == BUS_ADRERR;
    if (is_lost_page && mapping_replace_lost_page(cause->si_addr)) {
        errno = saved;
        return;
    }
    temporary_delete_all();
    restore_terminal();
    signal(number, SIG_DFL);
    raise(number);
}

// A signal that is ignored, as under nohup, or that a debugging tool handles, stays so.
static void catch_signal(int number)
{
    struct sigaction before;
    sigaction(number, NULL, &before);
    if (before.sa_handler != SIG_DFL && number != SIGBUS)
        return;
    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(number, &action, NULL);
}

void signals_catch_fatal(void)
{
    signals_prepare_thread();
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        catch_signal(FATAL_SIGNALS[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        catch_signal(number);
}

void signals_prepare_thread(void)
{
    static _Thread_local char stack[HANDLER_STACK_BYTES];
    stack_t before;
    if (sigaltstack(NULL, &before) == 0 && before.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
}

void signals_remember_terminal(void)
{
    if (has_first_modes || tcgetattr(STDIN_FILENO, &first_modes) != 0)
        return;
    has_first_modes = true;
    atexit(restore_terminal); // a library may end the program
    at_quick_exit(restore_terminal);
}

void signals_set_screen_exit(const char *sequence)
{
    screen_exit = sequence;
}
