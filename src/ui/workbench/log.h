// The latest commands and their results. Commands write it, and the log view shows it.
#ifndef KNNLAB_UI_WORKBENCH_LOG_H
#define KNNLAB_UI_WORKBENCH_LOG_H

#include "knnlab/report/result.h"

enum { LOG_ENTRIES = 500 };

typedef struct {
    Result *result;
    size_t lines; // at the present size of the screen; 0 until counted
} LogEntry;

typedef struct {
    LogEntry entries[LOG_ENTRIES];
    size_t count;
    size_t latest;   // how many the last command added
    bool has_unseen; // the view is to scroll to them
} Log;

// Starts the entries of a command.
void log_add_command(Log *log, const char *line);
// Takes over the caller's reference. A full log drops its oldest entry.
void log_add_result(Log *log, Result *result);
void log_free(Log *log);

#endif
