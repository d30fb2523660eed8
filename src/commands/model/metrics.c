#include "commands/common/facts.h"
#include "knnlab/shell/command.h"

static void add_facts(Call *call, Strings names)
{
    FactTable table = fact_table(call->result, "metrics", call->arena);
    for (size_t i = 0; i < names.count; i++) {
        const MetricType *type = known_metric_find(call->settings.defined, names.items[i]);
        Facts *facts = fact_table_add_row(&table);
        fact_text(facts, "name", type->name);
        fact_text(facts, "family", type->family);
        fact_flag(facts, "classic", metric_is_classic(type));
        fact_text(facts, "formula", type->formula);
        fact_text(facts, "summary", metric_summary(type, call->arena));
    }
    fact_table_export(&table, call->result);
}

static void show_families(Call *call, size_t count)
{
    DefinedMetrics defined = call->settings.defined;
    Strings families = known_families(defined, call->arena);
    result_heading(call->result, "%zu metrics, by family", count);
    Listing *listing = result_name_list(call->result);
    for (size_t i = 0; i < families.count; i++) {
        Strings members = known_group(defined, families.items[i], call->arena);
        listing_add_named(listing, families.items[i], strings_join(members, " ", call->arena));
    }
    result_text(call->result, TONE_FAINT,
                "`help NAME` explains one, and `metrics classic` lists the twelve to start with.");
}

static void show_members(Call *call, Strings names)
{
    Listing *listing = result_name_list(call->result);
    for (size_t i = 0; i < names.count; i++) {
        const MetricType *type = known_metric_find(call->settings.defined, names.items[i]);
        listing_add_named(listing, type->name, type->is_unproven ? type->formula : type->meaning);
    }
}

static void complete_groups(const Call *call, Completions *completions)
{
    completions->words = known_families(call->settings.defined, call->arena);
    strings_add(&completions->words, call->arena, "classic");
    strings_add(&completions->words, call->arena, "all");
}

static bool metrics(Call *call)
{
    const char *group = call->argument_count ? call->arguments->text : "all";
    Strings names = known_group(call->settings.defined, group, call->arena);
    if (names.count == 0) {
        Completions groups = {0};
        complete_groups(call, &groups);
        return call_refuse_unknown(call, "family", call->arguments, groups.words);
    }
    if (call->argument_count)
        show_members(call, names);
    else
        show_families(call, names.count);
    add_facts(call, names);
    return true;
}

const Command command_metrics = {
    .name = "metrics",
    .arguments = "[FAMILY]",
    .summary = "list the metrics by family, or describe one family",
    .details =
        "After `sweep`, `compare` and `tune`, a family's name stands for its members, "
        "`classic` for the twelve best-known metrics, and `all` for every one. Those that do "
        "not suit the data are skipped. Of metrics that rank neighbors alike, `all` keeps "
        "one, unless the vote depends on the distances themselves.",
    .example = "metrics\nmetrics entropy; compare metric euclidean,entropy",
    .most = 1,
    .keep = KEEP_RESULT,
    .run = metrics,
    .complete = complete_groups,
};
