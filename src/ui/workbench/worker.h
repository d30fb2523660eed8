// A thread that runs commands, so that the screen never waits for one. Tasks go to it and reports
// come back through pipes, which need no locks and can be waited for along with the keyboard.
#ifndef KNNLAB_UI_WORKBENCH_WORKER_H
#define KNNLAB_UI_WORKBENCH_WORKER_H

#include "knnlab/shell/session.h"

typedef struct {
    pthread_t thread;
    bool started;
    int tasks[2];
    int reports; // where it writes
    size_t cores;
    Progress progress;
    _Atomic(const char *) activity;
    atomic_int percent;
} Worker;

typedef enum {
    REPORT_RESULT,
    REPORT_ERROR,
    REPORT_QUESTION, // the result's heading is the prompt; it waits for worker_reply
    REPORT_DONE,
} ReportKind;

typedef struct {
    const Worker *worker;
    ReportKind kind;
    Result *result; // the reader releases it
} Report;

bool worker_start(Worker *worker, int reports, Error *error);
// The session is the worker's until it is done, except while it waits for a reply.
void worker_run(Worker *worker, Session *session, const char *commands, int width, int height);
void worker_reply(Worker *worker, const char *reply); // NULL declines
void worker_cancel(Worker *worker);
void worker_stop(Worker *worker); // once it is done

// Waits for one if `wait`; else false if there is none.
bool worker_next_report(int reports, bool wait, Report *report);

#endif
