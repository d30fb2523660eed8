// The commands that were typed or issued by keys, with their results.
#include "ui/workbench/draw.h"

typedef struct {
    int width, height; // of the canvas that the entries' lines were counted for
} LogState;

static void count_lines(Workbench *bench, LogState *state, const Canvas *canvas)
{
    bool resized = state->width != canvas->width || state->height != canvas->height;
    *state = (LogState){canvas->width, canvas->height};
    for (size_t i = 0; i < bench->log.count; i++) {
        LogEntry *entry = &bench->log.entries[i];
        if (resized || !entry->lines)
            entry->lines = draw_count_lines(bench, entry->result, canvas);
    }
}

static size_t lines_before(const Log *log, size_t entry)
{
    size_t lines = 0;
    for (size_t i = 0; i < entry; i++)
        lines += log->entries[i].lines;
    return lines;
}

// Long output is read from its start, but a question stands at its end.
static size_t line_to_read(const Log *log, bool asking)
{
    if (asking)
        return lines_before(log, log->count);
    size_t first = log->count - log->latest;
    return first ? lines_before(log, first) + 1 : 0; // past the blank line above the command
}

static const char *draw(Workbench *bench, Pane *pane, const Canvas *canvas)
{
    Log *log = &bench->log;
    count_lines(bench, pane->state, canvas);
    if (log->has_unseen)
        pane->scroll = (long)line_to_read(log, bench->commands.asking);
    log->has_unseen = false;

    long y = -draw_limit_scroll(bench, pane, lines_before(log, log->count), canvas->height);
    for (size_t i = 0; i < log->count && y < canvas->height; i++) {
        if (y + (long)log->entries[i].lines > 0)
            draw_result(bench, log->entries[i].result, canvas, y);
        y += (long)log->entries[i].lines;
    }
    return log->count ? ""
                      : "Nothing yet: each key that changes something leaves its command here.";
}

const View view_log = {
    .name = "log",
    .key = '7',
    .draw = draw,
    .keys = {&key_scroll},
    .scrolls_while_typing = true,
    .state_size = sizeof(LogState),
};
