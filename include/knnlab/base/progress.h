// Long work says how far it is, and learns whether to stop. Every function accepts NULL.
#ifndef KNNLAB_BASE_PROGRESS_H
#define KNNLAB_BASE_PROGRESS_H

#include "knnlab/base/error.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    // Filled in by the front end. `show` may be NULL; it is called often, on the planning thread.
    void (*show)(void *context, const char *activity, double fraction);
    void *context;
    atomic_bool cancelled; // may be set by a signal handler or another thread

    const char *activity;
    pthread_t planner;
    size_t total;
    atomic_size_t done;
    size_t stage, stages;
    size_t part, parts;
    const char *subject;
} Progress;

// The work ahead is `total` units. `activity` is a literal such as "searching".
void progress_plan(Progress *progress, const char *activity, size_t total);
// The plans that follow fill part `stage` of `stages` of the bar; (0, 0) is the whole bar again.
void progress_stage(Progress *progress, size_t stage, size_t stages);
// The same one level up, for work whose parts have stages of their own.
void progress_part(Progress *progress, size_t part, size_t parts);
// Shown in place of the activities that follow, unless NULL. It must last as long as the session.
void progress_subject(Progress *progress, const char *subject);
// Ends the stage, the part and the subject.
void progress_reset(Progress *progress);
// From any thread; 0 units just asks. False once the work is to stop.
bool progress_advance(Progress *progress, size_t units);
// False, with the error filled, if the work was cancelled.
bool progress_check(Progress *progress, Error *error);

// Cheap enough to ask for every row. Work that stops early on it must then fail by progress_check.
static inline bool progress_is_cancelled(const Progress *progress)
{
    return progress && atomic_load_explicit(&progress->cancelled, memory_order_relaxed);
}

#endif
