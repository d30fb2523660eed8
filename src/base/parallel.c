// A pool of threads that sleep when there is no work. OpenMP's idle threads spin for milliseconds,
// and its loops wait for every thread, which ruins a server that a whole class shares. Here the
// caller starts on its loop at once, and waits only for the threads that have joined it.
#include "knnlab/base/parallel.h"

#include "knnlab/base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

// Loops often follow each other this closely, and waking a thread from its sleep is slow.
enum { POLL_NANOSECONDS = 300 * 1000 };

typedef struct ParallelLoop {
    ParallelJob *job;
    void *context;
    size_t count;
    atomic_size_t next_index;
    size_t most_workers, joined, running; // the last two leave out the caller
    struct ParallelLoop *older;
} ParallelLoop;

static struct {
    pthread_mutex_t lock; // for the pool, and for the counts of workers in its loops
    pthread_cond_t changed;
    atomic_size_t changes;
    ParallelLoop *loops; // several, when several threads call parallel_for
    size_t threads;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static _Thread_local size_t chosen_workers; // 0 until it is first asked for
static _Thread_local bool is_in_loop;

size_t parallel_workers(void)
{
    if (is_in_loop)
        return 1;
    if (chosen_workers == 0) {
        cpu_set_t cores;
        bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
        chosen_workers = known ? (size_t)CPU_COUNT(&cores) : 1;
    }
    return chosen_workers;
}

void parallel_set_workers(size_t count)
{
    chosen_workers = count;
}

static long long nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

// These two are called with the lock held.
static void announce_change(void)
{
    pool.changes++;
    pthread_cond_broadcast(&pool.changed);
}

static void wait_for_change(void)
{
    size_t seen = pool.changes;
    pthread_mutex_unlock(&pool.lock);
    long long deadline = nanoseconds_now() + POLL_NANOSECONDS;
    while (pool.changes == seen && nanoseconds_now() < deadline)
        sched_yield();
    pthread_mutex_lock(&pool.lock);
    while (pool.changes == seen)
        pthread_cond_wait(&pool.changed, &pool.lock);
}

static void run_jobs(ParallelLoop *loop, size_t worker)
{
    is_in_loop = true;
    for (size_t index = loop->next_index++; index < loop->count; index = loop->next_index++)
        loop->job(loop->context, index, worker);
    is_in_loop = false;
}

static ParallelLoop *find_open_loop(void)
{
    for (ParallelLoop *loop = pool.loops; loop; loop = loop->older)
        if (loop->joined + 1 < loop->most_workers && loop->next_index < loop->count)
            return loop;
    return NULL;
}

static void *serve_loops(void *unused)
{
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        ParallelLoop *loop = find_open_loop();
        if (!loop) {
            wait_for_change();
            continue;
        }
        size_t worker = ++loop->joined;
        loop->running++;
        pthread_mutex_unlock(&pool.lock);
        run_jobs(loop, worker);
        pthread_mutex_lock(&pool.lock);
        if (--loop->running == 0)
            announce_change();
    }
    return unused;
}

// If the system refuses a thread, the loops run on those that there are.
static void start_threads(size_t count)
{
    // The new threads inherit this mask, and so leave Ctrl-C and the like to the front end.
    static const int FAULTS[] = {SIGBUS, SIGSEGV, SIGFPE, SIGILL, SIGABRT};
    sigset_t blocked, usual;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++)
        sigdelset(&blocked, FAULTS[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &usual);
    pthread_t thread;
    while (pool.threads < count && pthread_create(&thread, NULL, serve_loops, NULL) == 0) {
        pthread_detach(thread);
        pool.threads++;
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

static void open_loop(ParallelLoop *loop)
{
    pthread_mutex_lock(&pool.lock);
    if (pool.threads + 1 < loop->most_workers)
        start_threads(loop->most_workers - 1);
    loop->older = pool.loops;
    pool.loops = loop;
    announce_change();
    pthread_mutex_unlock(&pool.lock);
}

static void close_loop(ParallelLoop *loop)
{
    pthread_mutex_lock(&pool.lock);
    ParallelLoop **link = &pool.loops;
    while (*link != loop)
        link = &(*link)->older;
    *link = loop->older;
    while (loop->running > 0)
        wait_for_change();
    pthread_mutex_unlock(&pool.lock);
}

void parallel_for(size_t count, ParallelJob *job, void *context)
{
    size_t workers = count < parallel_workers() ? count : parallel_workers();
    if (workers <= 1) {
        for (size_t index = 0; index < count; index++)
            job(context, index, 0);
        return;
    }
    MemoryGuard *guard = memory_suspend_guard(); // no thread may jump out of the loop
    ParallelLoop loop = {.job = job, .context = context, .count = count, .most_workers = workers};
    open_loop(&loop);
    run_jobs(&loop, 0);
    close_loop(&loop);
    memory_resume_guard(guard);
}
