#include "knnlab/base/progress.h"

#include <math.h>

void progress_plan(Progress *progress, const char *activity, size_t total)
{
    if (!progress)
        return;
    progress->activity = activity;
    progress->planner = pthread_self();
    progress->total = total;
    progress->done = 0;
}

void progress_stage(Progress *progress, size_t stage, size_t stages)
{
    if (!progress)
        return;
    progress->stage = stage;
    progress->stages = stages;
}

void progress_part(Progress *progress, size_t part, size_t parts)
{
    if (!progress)
        return;
    progress->part = part;
    progress->parts = parts;
}

void progress_subject(Progress *progress, const char *subject)
{
    if (progress)
        progress->subject = subject;
}

void progress_reset(Progress *progress)
{
    progress_stage(progress, 0, 0);
    progress_part(progress, 0, 0);
    progress_subject(progress, NULL);
}

bool progress_advance(Progress *progress, size_t units)
{
    if (!progress)
        return true;
    // Even adding 0 would take the cache line from the threads that watch `cancelled`.
    size_t done = units ? atomic_fetch_add(&progress->done, units) + units : progress->done;
    if (progress->show && progress->total && pthread_equal(progress->planner, pthread_self())) {
        double fraction = fmin(1, (double)done / (double)progress->total);
        if (progress->stages)
            fraction = ((double)progress->stage + fraction) / (double)progress->stages;
        if (progress->parts)
            fraction = ((double)progress->part + fraction) / (double)progress->parts;
        const char *name = progress->subject ? progress->subject : progress->activity;
        progress->show(progress->context, name, fraction);
    }
    return !progress->cancelled;
}

bool progress_check(Progress *progress, Error *error)
{
    if (!progress || !progress->cancelled)
        return true;
    error_set(error, "cancelled");
    error->cancelled = true;
    return false;
}
