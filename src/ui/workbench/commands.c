// Commands on the session itself, the log that they leave, and what is known of the session after.
#include "state.h"

#include <stdlib.h>
#include <string.h>

static const char *const SHOWN_NAMES[SHOWN_COUNT] = {
    [SHOWN_METRIC] = "metric", [SHOWN_NORMALIZE] = "normalize", [SHOWN_WEIGHTS] = "weights",
    [SHOWN_SPLIT] = "split",   [SHOWN_SEED] = "seed",           [SHOWN_K] = "k",
    [SHOWN_RADIUS] = "radius", [SHOWN_SCORE] = "score",
};

const char *commands_setting_name(Shown shown)
{
    return SHOWN_NAMES[shown];
}

// An edit makes a new table as well, so the table itself does not tell.
static bool is_other_data(const Facts *old, const Facts *new, Arena *arena)
{
    return !old->table || strcmp(old->table->name, new->table->name) != 0 ||
           old->target != new->target || !old->classes.count != !new->classes.count ||
           strcmp(strings_join(old->features, ",", arena),
                  strings_join(new->features, ",", arena)) != 0;
}

static Strings copy_strings(Strings strings, Arena *arena)
{
    Strings copy = {0};
    for (size_t i = 0; i < strings.count; i++)
        strings_format(&copy, arena, "%s", strings.items[i]);
    return copy;
}

static size_t find_target(Session *session, Arena *arena)
{
    const Table *table = session_table(session);
    const char *typed = session_setting(session, "target", arena);
    size_t column = table->column_count - 1;
    while (column > 0 &&
           strcmp(session_quote_text(table->columns[column].name, false, arena), typed) != 0)
        column--;
    return column;
}

static void free_facts(Facts *facts)
{
    table_release(facts->table);
    arena_free(&facts->arena);
}

void commands_read_facts(Workbench *bench)
{
    Session *session = bench->session;
    Facts facts = {.table = table_retain(session_table(session)),
                   .revision = session_revision(session)};
    if (bench->facts.table && facts.revision == bench->facts.revision) {
        free_facts(&facts);
        return;
    }
    Arena *arena = &facts.arena;
    facts.curve_revision = bench->only_k ? bench->facts.curve_revision : facts.revision;
    for (Shown shown = 0; shown < SHOWN_COUNT; shown++)
        facts.settings[shown] = session_setting(session, SHOWN_NAMES[shown], arena);
    facts.k = strtoul(facts.settings[SHOWN_K], NULL, 10);
    facts.features = copy_strings(session_features(session, arena), arena);
    facts.target = find_target(session, arena);
    // Finding the classes reads every row, so it is done only when they may have changed.
    const Facts *old = &bench->facts;
    bool same = old->table == facts.table && old->target == facts.target && old->classes.count &&
                text_same(session_setting(session, "task", arena), "classification");
    facts.classes = copy_strings(same ? old->classes : session_classes(session, arena), arena);

    if (is_other_data(&bench->facts, &facts, &bench->scratch)) {
        for (View view = 0; view < VIEW_KINDS; view++)
            answers_forget(bench, view);
        curve_unpin_all(bench);
        pointer_reset(&bench->pointer);
        bench->scroll[VIEW_DATA] = 0;
        bench->first_column = 0;
    }
    free_facts(&bench->facts);
    bench->facts = facts;
}

static void log_add(Log *log, Result *result)
{
    if (log->count == LOG_ENTRIES) {
        result_release(log->entries[0].result);
        memmove(log->entries, log->entries + 1, --log->count * sizeof(LogEntry));
    }
    log->entries[log->count++] = (LogEntry){result, 0};
    log->fresh += log->fresh < log->count;
    log->follow = true;
}

static void log_line(Workbench *bench, const char *line)
{
    Result *echo = result_new("echo");
    if (bench->log.count)
        result_blank(echo);
    result_text(echo, TONE_GOOD, ":%s", line);
    bench->log.fresh = 0;
    log_add(&bench->log, echo);
}

static void start(Workbench *bench, const char *commands, bool typed)
{
    Screen room = frame_view_screen(bench);
    bench->commanding = true;
    bench->typed = typed;
    bench->only_k = !typed && strncmp(commands, "k ", 2) == 0;
    worker_run(&bench->commander, bench->session, commands, room.width, room.height);
}

void commands_issue(Workbench *bench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_vformat(&bench->scratch, format, arguments);
    va_end(arguments);
    log_line(bench, command);
    start(bench, command, false);
}

bool commands_is_early_export(Workbench *bench, const char *line)
{
    return text_starts_with(line, "export ") && !answers_are_fresh(bench, bench->view);
}

void commands_enter(Workbench *bench, const char *line)
{
    if (line && *line)
        log_line(bench, line);
    if (bench->asking) {
        bench->asking = false;
        worker_answer(&bench->commander, line);
    } else if (line && commands_is_early_export(bench, line)) {
        workbench_say(bench, TONE_BAD, "not exported: the picture is not finished yet");
    } else if (line && *line) {
        // So that `export` writes what is on the screen.
        const Answer *answer = &bench->answers[bench->view];
        if (answer->count && !answer->failed)
            session_keep_result(bench->session, answer->results[0]);
        start(bench, line, true);
    }
}

// A result that only confirms a change fits on the status line, and the view stays.
static bool is_confirmation(const Result *result)
{
    return text_same(result->command, "load") || text_same(result->command, "generate") ||
           (result->block_count <= 2 && !result->data && !result_find_plot(result));
}

static void say_result(Workbench *bench, const Result *result)
{
    Strings parts = {0};
    for (size_t i = 0; i < result->block_count && parts.count < 2; i++)
        if (result->blocks[i].kind <= BLOCK_TEXT && result->blocks[i].text[0])
            strings_add(&parts, &bench->scratch, result->blocks[i].text);
    bool failed = result->block_count && result->blocks[0].tone == TONE_BAD;
    workbench_say(bench, failed ? TONE_BAD : TONE_PLAIN, "%s",
                  strings_join(parts, "; ", &bench->scratch));
}

static void take_question(Workbench *bench, Result *question)
{
    bench->asking = true;
    bench->message[0] = '\0';
    if (!bench->leaving) {
        commands_read_facts(bench);
        if (bench->log.fresh > 1)
            workbench_show(bench, VIEW_LOG);
        line_open(bench, question->blocks[0].text);
    }
    result_release(question);
}

void commands_report(Workbench *bench, Report report)
{
    if (report.kind == REPORT_QUESTION) {
        take_question(bench, report.result);
    } else if (report.kind == REPORT_DONE) {
        bench->commanding = false;
        bench->leaving |= session_has_quit(bench->session);
        commands_read_facts(bench);
    } else {
        if (bench->typed || !text_same(report.result->command, "set")) // the header shows those
            say_result(bench, report.result);
        // A message that the status line would cut is worth the log too.
        bool cut =
            report.kind == REPORT_ERROR && glyphs_width(bench->message) > bench->screen.width - 2;
        if (bench->typed && (cut || !is_confirmation(report.result))) {
            bench->message[0] = '\0';
            workbench_show(bench, VIEW_LOG);
        }
        log_add(&bench->log, report.result);
    }
}

void commands_free(Workbench *bench)
{
    for (size_t i = 0; i < bench->log.count; i++)
        result_release(bench->log.entries[i].result);
    free_facts(&bench->facts);
}
