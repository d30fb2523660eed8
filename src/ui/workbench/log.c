#include "log.h"

#include <string.h>

void log_add_result(Log *log, Result *result)
{
    if (log->count == LOG_ENTRIES) {
        result_release(log->entries[0].result);
        log->count--;
        memmove(log->entries, log->entries + 1, log->count * sizeof(LogEntry));
    }
    log->entries[log->count++] = (LogEntry){.result = result};
    if (log->latest < log->count)
        log->latest++;
    log->has_unseen = true;
}

void log_add_command(Log *log, const char *line)
{
    Result *echo = result_new("echo");
    if (log->count)
        result_blank(echo);
    result_text(echo, TONE_GOOD, ":%s", line);
    log->latest = 0;
    log_add_result(log, echo);
}

void log_free(Log *log)
{
    for (size_t i = 0; i < log->count; i++)
        result_release(log->entries[i].result);
    log->count = 0;
}
