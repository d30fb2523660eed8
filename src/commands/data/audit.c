#include "knnlab/core/study/audit.h"

#include "commands/common/doubt_report.h"
#include "commands/common/evaluation.h"
#include "commands/common/facts.h"
#include "knnlab/core/evaluate/dependence.h"
#include "knnlab/shell/history.h"

enum { NAMED_FINDINGS = 6 };

typedef struct {
    Call *call;
    FactTable checks;
    Listing *listing;
    Strings findings; // of the check at hand
} AuditReport;

static void end_check(AuditReport *report, const char *key, const char *title)
{
    Arena *arena = report->call->arena;
    Strings findings = report->findings;
    Facts *facts = fact_table_add_row(&report->checks);
    fact_text(facts, "check", key);
    fact_flag(facts, "found", findings.count > 0);
    fact_text(facts, "finding", strings_join(findings, "; ", arena));
    listing_add(report->listing, TEXT(title));
    if (findings.count > NAMED_FINDINGS) {
        findings.items[NAMED_FINDINGS - 1] =
            arena_format(arena, "and %zu more", findings.count - NAMED_FINDINGS + 1);
        findings.count = NAMED_FINDINGS;
    }
    listing_add(report->listing, findings.count ? TEXT(strings_join(findings, "; ", arena))
                                                : value_toned(TEXT("none"), TONE_FAINT));
    report->findings = (Strings){0};
}

#define FOUND(report, ...) strings_format(&(report)->findings, (report)->call->arena, __VA_ARGS__)

static const char *typed_name(const Call *call, size_t column)
{
    return session_quote(call->table->columns[column].name, call->arena);
}

static bool check_groups(AuditReport *report, const SplitPlan *plan)
{
    Call *call = report->call;
    Settings automatic = call->settings;
    automatic.split.group = GROUP_AUTO;
    size_t group;
    bool has_copies;
    if (!dependence_group(&automatic, call->table, &group, call->error))
        return false;
    if (!dependence_has_copies(&automatic, call->table, false, &has_copies, call->error))
        return false;
    bool applies = split_keeps_groups(plan);
    if (group < call->table->column_count)
        FOUND(report, "%s repeats, and its rows are %skept together", typed_name(call, group),
              applies && plan->group == group ? "" : "not ");
    end_check(report, "repeating_id", "an id that repeats");
    if (has_copies)
        FOUND(report, "far more than chance explains, and they are %sthe group",
              applies && plan->group == GROUP_COPIES ? "" : "not ");
    end_check(report, "copies", "copies of rows");
    return true;
}

static void check_columns(AuditReport *report, const Problem *problem)
{
    const Call *call = report->call;
    const Table *table = call->table;
    const char **uses = ARENA_NEW(call->arena, const char *, table->column_count);
    for (size_t column = 0; column < table->column_count; column++)
        uses[column] = "set aside";
    for (size_t f = 0; f < problem->features.count; f++)
        uses[problem->features.items[f]] = "a feature";
    uses[problem->target] = "the target";
    for (size_t column = 0; column < table->column_count; column++)
        if (table_copies_target(table, column, problem->target))
            FOUND(report, "%s is %s", typed_name(call, column), uses[column]);
    end_check(report, "target_copy", "a copy of the target");
    for (size_t column = 0; column < table->column_count; column++) {
        Exclusion exclusion = table->columns[column].exclusion;
        if (exclusion == EXCLUSION_RECORD_NUMBER || exclusion == EXCLUSION_ROW_NUMBERS)
            FOUND(report, "%s is %s", typed_name(call, column), uses[column]);
    }
    end_check(report, "record_number", "a record number");
    for (size_t column = 0; column < table->column_count; column++)
        if (table->columns[column].date_format)
            FOUND(report, "%s is %s", typed_name(call, column), uses[column]);
    end_check(report, "dates", "dates");
}

static void check_time(AuditReport *report, const SplitPlan *plan)
{
    const Call *call = report->call;
    TimeOrder order = dependence_time_order(&call->settings, call->table);
    bool is_ordered = plan->sample == SAMPLE_ORDERED && split_is_drawn(plan);
    if (order.neighbors_are_alike)
        FOUND(report, "rows near in %s are alike, %s", typed_name(call, order.column),
              is_ordered ? "so the latest are tested"
                         : "and `holdout sample ordered group none` tests the latest");
    end_check(report, "time_order", "a series in time");
}

static void check_doubts(AuditReport *report, const Doubts *doubts)
{
    static const char *const titles[] = {[DOUBT_GIVEAWAY] = "a giveaway feature",
                                         [DOUBT_ORDER] = "alike rows in a run",
                                         [DOUBT_TWINS] = "twins of test rows"};
    for (DoubtKind kind = 0; kind < DOUBT_KINDS; kind++) {
        for (size_t i = 0; i < doubts->count; i++)
            if (doubts->items[i].kind == kind)
                FOUND(report, "%s", doubt_text(report->call, &doubts->items[i]));
        end_check(report, doubt_name(kind), titles[kind]);
    }
}

// The statement that loaded the data, or NULL if it came another way.
static const char *load_statement(const Call *call)
{
    const JournalEntry *entry = session_journal(call->session);
    while (entry && !entry->replaces_data)
        entry = entry->earlier;
    return entry && entry->file_count ? entry->text : NULL;
}

static void check_typos(AuditReport *report, const Problem *problem, const Audit *audit)
{
    const Call *call = report->call;
    const char *load = load_statement(call);
    Strings codes = {0};
    for (size_t i = 0; i < audit->code_count; i++) {
        const SuspectCode *code = &audit->codes[i];
        const char *name = call->table->columns[code->column].name;
        const char *pair = arena_format(call->arena, "%s=%s", name, number_exact(code->code).text);
        strings_add(&codes, call->arena, text_quote(pair, false, call->arena));
        FOUND(report, "%s is %s in %zu row%s", typed_name(call, code->column),
              number_exact(code->code).text, code->rows, text_plural(code->rows));
    }
    if (load && codes.count)
        result_note(call->result, "if those codes mean that a value is missing: `%s na %s`", load,
                    strings_join(codes, ",", call->arena));
    end_check(report, "missing_codes", "codes such as -999");
    for (size_t i = 0; i < audit->typo_count; i++) {
        const LabelTypo *typo = &audit->typos[i];
        FOUND(report, "'%s' may be '%s': correct the file, or `remove %u`",
              problem->labels.items[typo->label], problem->labels.items[typo->meant],
              call->table->row_numbers[typo->row]);
    }
    end_check(report, "label_slips", "a mistyped class");
    for (size_t i = 0; i < audit->postcodes.count; i++) {
        const char *name = typed_name(call, audit->postcodes.items[i]);
        FOUND(report, "%s is taken as an amount, and `ignore %s` leaves it out", name, name);
    }
    end_check(report, "postcodes", "postcodes");
}

static bool audit(Call *call)
{
    Experiment experiment = {0};
    Doubts doubts;
    Audit findings;
    if (!call_experiment(call, &call->settings, &experiment))
        return false;
    if (!doubts_find(&call->settings, call->table, NAN, experiment.progress, &doubts, call->arena,
                     call->error))
        return false;
    if (!audit_run(experiment.problem, experiment.progress, &findings, call->arena, call->error))
        return false;
    result_heading(call->result, "%s: what could make a score mislead", call->table->name);
    AuditReport report = {.call = call,
                          .checks = fact_table(call->result, "checks", call->arena),
                          .listing = result_listing(call->result, "looked for|found")};
    report.listing->wraps = true;
    if (!check_groups(&report, &experiment.plan))
        return false;
    check_columns(&report, experiment.problem);
    check_time(&report, &experiment.plan);
    check_doubts(&report, &doubts);
    check_typos(&report, experiment.problem, &findings);
    doubts_add_fields(call, &doubts);
    fact_table_export(&report.checks, call->result);
    return true;
}

const Command command_audit = {
    .name = "audit",
    .summary = "look for leaks and typos in the data",
    .details = "It lists all that was looked for, and what was found: rows that belong together, "
               "columns that give the answer away, dates, codes for missing values, mistyped "
               "classes and postcodes. It changes nothing.",
    .example = "audit\nload sonar; audit",
    .pairs = PAIRS_APPLY,
    .run = audit,
};
