#include "state.h"

#include "frame.h"
#include "knnlab/shell/history.h"
#include "line.h"

#include <assert.h>

bool commands_have_session(const Workbench *bench)
{
    return bench->commands.running && !bench->commands.asking;
}

static void start(Workbench *bench, const char *commands, bool typed)
{
    assert(!bench->commands.running);
    Screen room = frame_view_screen(bench);
    bench->commands.running = true;
    bench->commands.typed = typed;
    bench->commands.changes_only_k = false;
    worker_run(&bench->commands.worker, bench->session, commands, room.width, room.height);
}

void commands_issue(Workbench *bench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_vformat(&bench->scratch, format, arguments);
    va_end(arguments);
    log_add_command(&bench->log, command);
    start(bench, command, false);
}

void commands_set_k(Workbench *bench, size_t k)
{
    commands_issue(bench, "k %zu", k);
    bench->commands.changes_only_k = true;
}

bool commands_is_early_export(Workbench *bench, const char *line)
{
    return session_line_exports(bench->session, line) && !refresh_is_current(bench, bench->shown);
}

void commands_enter(Workbench *bench, const char *line)
{
    bool has_text = line && *line;
    if (has_text)
        log_add_command(&bench->log, line);
    if (bench->commands.asking) {
        bench->commands.asking = false;
        worker_reply(&bench->commands.worker, line);
        return;
    }
    if (!has_text)
        return;
    if (commands_is_early_export(bench, line)) {
        workbench_say(bench, TONE_BAD, "not exported: the picture is not finished yet");
        return;
    }
    // So that `export` writes what is on the screen.
    const ViewOutput *output = &bench->shown->output;
    if (output->count && !output->failed)
        session_keep_view(bench->session, output->results[0], output->request.commands);
    if (comment_prose(line, &bench->scratch))
        workbench_say(bench, TONE_PLAIN, "kept for `report` and `save`");
    start(bench, line, true);
}

static bool fits_status_line(const Result *result)
{
    if (result->summary.only_confirms)
        return true;
    return result->block_count <= 2 && !result->data && !result_find_plot(result);
}

static void say_result(Workbench *bench, const Result *result)
{
    Strings parts = {0};
    for (size_t i = 0; i < result->block_count && parts.count < 2; i++) {
        const Block *block = &result->blocks[i];
        bool is_text = block->kind == BLOCK_HEADING || block->kind == BLOCK_TEXT;
        if (is_text && block->text[0])
            strings_add(&parts, &bench->scratch, block->text);
    }
    bool failed = result->block_count && result->blocks[0].tone == TONE_BAD;
    workbench_say(bench, failed ? TONE_BAD : TONE_PLAIN, "%s",
                  strings_join(parts, "; ", &bench->scratch));
}

static void take_result(Workbench *bench, Result *result, bool is_error)
{
    bool typed = bench->commands.typed;
    if (typed || !result->summary.only_sets) // the header shows what a key has set
        say_result(bench, result);
    bool is_cut = is_error && glyphs_width(bench->message.text) > bench->screen.width - 2;
    if (typed && (is_cut || !fits_status_line(result))) {
        bench->message.text[0] = '\0';
        workbench_show(bench, workbench_pane(bench, &view_log));
    }
    log_add_result(&bench->log, result);
}

static void take_question(Workbench *bench, Result *question)
{
    bench->commands.asking = true;
    bench->message.text[0] = '\0';
    if (!bench->leaving) {
        workbench_update_snapshot(bench);
        if (bench->log.latest > 1)
            workbench_show(bench, workbench_pane(bench, &view_log));
        line_open(bench, question->blocks[0].text);
    }
    result_release(question);
}

void commands_take_report(Workbench *bench, Report report)
{
    switch (report.kind) {
    case REPORT_RESULT:
    case REPORT_ERROR:
        take_result(bench, report.result, report.kind == REPORT_ERROR);
        break;
    case REPORT_QUESTION:
        take_question(bench, report.result);
        break;
    case REPORT_DONE:
        bench->commands.running = false;
        bench->leaving |= session_has_quit(bench->session);
        workbench_update_snapshot(bench);
        break;
    }
}
