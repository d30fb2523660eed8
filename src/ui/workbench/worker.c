#include "worker.h"

#include "knnlab/base/parallel.h"
#include "ui/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Session *session; // NULL in a reply
    Arena arena;      // holds the text, and is the reader's to free
    const char *text;
    int width, height;
} WorkerTask;

// A message smaller than PIPE_BUF goes through a pipe whole.
static void post(int channel, const void *message, size_t size)
{
    ssize_t ignored = TEMP_FAILURE_RETRY(write(channel, message, size));
    (void)ignored;
}

static bool receive(int channel, void *message, size_t size)
{
    return TEMP_FAILURE_RETRY(read(channel, message, size)) == (ssize_t)size;
}

static void report(const Worker *worker, ReportKind kind, Result *result)
{
    post(worker->reports, &(Report){worker, kind, result}, sizeof(Report));
}

static bool emit(void *worker, Result *result, Error *error)
{
    report(worker, REPORT_RESULT, result_retain(result));
    return progress_check(&((Worker *)worker)->progress, error);
}

static void complain(void *context, const Error *error)
{
    Worker *worker = context;
    Result *result = result_new(error->cancelled ? "cancelled" : "error");
    result_text(result, TONE_BAD, "%s%s", error->cancelled ? "" : "error: ", error->message);
    if (error->hint[0])
        result_text(result, TONE_PLAIN, "hint: %s", error->hint);
    if (!error->cancelled)
        result->summary.error = arena_format(&result->arena, "%s", error->message);
    report(worker, REPORT_ERROR, result);
}

static const char *ask(void *context, const char *prompt, Arena *arena)
{
    Worker *worker = context;
    Result *question = result_new("question");
    result_heading(question, "%s", prompt);
    report(worker, REPORT_QUESTION, question);
    WorkerTask task = {0};
    receive(worker->tasks[0], &task, sizeof task);
    const char *reply = task.text ? arena_format(arena, "%s", task.text) : NULL;
    arena_free(&task.arena);
    return reply;
}

static bool refuse_workbench(void *context, Error *error)
{
    (void)context;
    return FAIL(error, "this is the workbench already");
}

static void note_progress(void *context, const char *activity, double fraction)
{
    Worker *worker = context;
    worker->activity = activity;
    worker->percent = (int)(100 * fraction);
}

static void *work(void *context)
{
    Worker *worker = context;
    parallel_set_workers(worker->cores);
    signals_prepare_thread();
    WorkerTask task;
    while (receive(worker->tasks[0], &task, sizeof task)) {
        Host host = {.context = worker,
                     .emit = emit,
                     .ask = ask,
                     .complain = complain,
                     .workbench = refuse_workbench,
                     .progress = &worker->progress,
                     .width = task.width,
                     .height = task.height};
        Error error;
        if (!session_execute(task.session, task.text, &host, &error))
            complain(worker, &error);
        arena_free(&task.arena);
        report(worker, REPORT_DONE, NULL);
    }
    return NULL;
}

bool worker_start(Worker *worker, int reports, Error *error)
{
    worker->reports = reports;
    worker->cores = parallel_workers();
    if (pipe2(worker->tasks, O_CLOEXEC) != 0)
        return FAIL(error, "cannot start the workbench: %s", strerror(errno));
    int failure = pthread_create(&worker->thread, NULL, work, worker);
    worker->started = !failure;
    if (worker->started)
        return true;
    close(worker->tasks[0]);
    close(worker->tasks[1]);
    return FAIL(error, "cannot start the workbench: %s", strerror(failure));
}

static void send_task(Worker *worker, WorkerTask task)
{
    if (task.text)
        task.text = arena_format(&task.arena, "%s", task.text);
    post(worker->tasks[1], &task, sizeof task);
}

void worker_run(Worker *worker, Session *session, const char *commands, int width, int height)
{
    worker->progress = (Progress){.show = note_progress, .context = worker};
    note_progress(worker, "working", 0);
    send_task(worker,
              (WorkerTask){.session = session, .text = commands, .width = width, .height = height});
}

void worker_reply(Worker *worker, const char *reply)
{
    if (reply) // a lesson goes on after one of its commands was cancelled
        worker->progress.cancelled = false;
    send_task(worker, (WorkerTask){.text = reply});
}

void worker_cancel(Worker *worker)
{
    worker->progress.cancelled = true;
}

void worker_stop(Worker *worker)
{
    if (!worker->started)
        return;
    close(worker->tasks[1]);
    pthread_join(worker->thread, NULL);
    close(worker->tasks[0]);
}

bool worker_next_report(int reports, bool wait, Report *report)
{
    if (!wait && poll(&(struct pollfd){reports, POLLIN, 0}, 1, 0) <= 0)
        return false;
    return receive(reports, report, sizeof *report);
}
