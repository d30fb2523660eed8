// `study`: reads one data set at a time, and has the core score it.
#include "commands/common/doubt_report.h"
#include "commands/data/reading.h"
#include "knnlab/shell/sources.h"
#include "study_report.h"
#include "study_sources.h"

#include <assert.h>
#include <string.h>

// A word that is no value at all is refused now. What depends on a table waits for each table.
static bool check_values(Call *call, const Pair *pair, const SettingContext *context, size_t *count)
{
    const Setting *setting = pair->setting;
    ValueText typed = word_value(pair->value), *values;
    if (!setting_expand(context, &typed, STUDY_MOST_ENTRIES, &values, count))
        return call_point_at(call, pair->value);
    for (size_t i = 0; i < *count && !setting->type->names_columns && !setting->resets_on_load;
         i++) {
        ValueText value = values[i];
        if (setting->resolve_alias)
            value = value_text_of(setting->resolve_alias(context, value.text), call->arena);
        if (!setting->type->parse(context, &value, &(SettingValue){0}))
            return call_point_at(call, pair->value);
    }
    return true;
}

static bool read_lists(Call *call, Study *study)
{
    StudyList *lists = NULL;
    double combinations = 1;
    bool has_list = false;
    for (size_t i = 0; i < call->pair_count; i++) {
        const Pair *pair = &call->pairs[i];
        if (!pair->setting)
            continue;
        SettingContext context = {pair->setting, &call->settings, call->table, call->arena,
                                  call->error};
        StudyList list = {.setting = pair->setting, .typed = word_value(pair->value)};
        size_t count;
        if (!check_values(call, pair, &context, &count))
            return false;
        list.varies = count > 1 || (setting_is_of_method(list.setting) &&
                                    setting_is_listed(&context, &list.typed));
        if (list.varies && !setting_is_of_method(list.setting))
            return REFUSE(call, pair->value,
                          "study needs the same rows and score for every entry, so %s takes one "
                          "value",
                          list.setting->name);
        combinations *= (double)count;
        has_list |= list.varies;
        ARENA_PUSH(call->arena, lists, study->list_count, list);
    }
    study->lists = lists;
    if (!has_list)
        return call_refuse_usage(call, "study needs a list of at least two values");
    if (combinations > STUDY_MOST_ENTRIES)
        return FAIL(call->error, "that makes %.0f combinations, and study takes at most %d",
                    combinations, STUDY_MOST_ENTRIES);
    return true;
}

// Progress gets a name that lasts as long as the session, because another thread may show it.
static const Table *read_source(Call *call, const StudySource *source, Arena *scratch, Error *error)
{
    Progress *progress = call->host->progress;
    LoadReport report = {.progress = progress, .arena = scratch};
    LoadOptions options = {.test_path = source->test_path};
    if (source->why_unusable) {
        error_set(error, "%s", source->why_unusable);
        return NULL;
    }
    if (source->dataset) {
        progress_subject(progress, source->dataset->name);
        return dataset_load(source->dataset, &options, &report, error);
    }
    const SourceFile *file = call_add_source(call, source->path);
    progress_subject(progress, file ? basename(file->name) : NULL);
    if (source->test_path)
        call_add_source(call, source->test_path);
    const Table *table = load_file(source->path, &options, &report, error);
    for (size_t i = 0; i < report.other_files.count; i++)
        call_add_source(call, report.other_files.items[i]);
    return table;
}

// `on_set` is the call as it would be after loading the set, so the commands it names work there.
static void keep_doubts(Call *call, Call *on_set, const StudySource *source, const Doubts *doubts,
                        StudyRemarks *remarks)
{
    const char *load = study_source_command(source, call->arena);
    strings_add(&remarks->groups, call->arena,
                doubts->group ? arena_format(call->arena, "%s", doubts->group) : NULL);
    for (size_t i = 0; i < doubts->count; i++) {
        const Doubt *doubt = &doubts->items[i];
        strings_format(&remarks->doubts, call->arena, "doubt: after `%s`, %s", load,
                       doubt_text(on_set, doubt));
        json_t *item = field_item(remarks->doubt_fields);
        field_text(item, "dataset", source->name);
        doubt_add_fields(on_set, doubt, item);
    }
}

static bool score_table(Call *call, const StudySource *source, const Table *table, Study *study,
                        StudyRemarks *remarks, Arena *scratch)
{
    Settings base = settings_carry_over(&call->settings, table);
    call_suit_score(call, table, &base);
    SetWinner winner;
    if (!study_add_table(study, source->name, table, &base, &winner, scratch, call->error))
        return false;
    Doubts doubts = {0};
    if (!doubts_find(&winner.settings, table, winner.score, study->progress, &doubts, scratch,
                     call->error))
        result_note(call->result, "%s was not checked for doubts: %s", source->name,
                    call->error->message);
    Call on_set = *call;
    on_set.table = table;
    on_set.arena = scratch;
    on_set.new_settings = &base;
    keep_doubts(call, &on_set, source, &doubts, remarks);
    const Strings *so_far = study->set_count > 1 ? &remarks->method : NULL;
    remarks->method = study_common_method(&on_set, &winner.settings, so_far, call->arena);
    if (!remarks->split && winner.settings.split.kind != SPLIT_FILE)
        remarks->split = study_split_text(&winner.settings.split, call->arena);
    remarks->is_training_score |= winner.settings.split.kind == SPLIT_TRAIN;
    return true;
}

// False only if the user stopped it: a set that fails is skipped.
static bool add_set(Call *call, const StudySource *source, Study *study, StudyRemarks *remarks)
{
    Arena scratch = {0};
    const Table *table = read_source(call, source, &scratch, call->error);
    if (!table || !score_table(call, source, table, study, remarks, &scratch)) {
        strings_add(&remarks->skipped, call->arena, source->name);
        strings_format(&remarks->reasons, call->arena, "%s", call->error->message);
    }
    table_release(table);
    arena_free(&scratch);
    *call->error = (Error){0};
    return progress_check(study->progress, call->error);
}

static bool add_sets(Call *call, StudySources sources, Study *study, StudyRemarks *remarks)
{
    for (size_t i = 0; i < sources.count; i++) {
        progress_part(study->progress, i, sources.count);
        if (!add_set(call, &sources.items[i], study, remarks))
            return false;
    }
    progress_reset(study->progress);
    if (study->set_count > 0)
        return true;
    assert(remarks->skipped.items && remarks->reasons.items);
    return FAIL(call->error, "no data set could be studied; the first is %s: %s",
                remarks->skipped.items[0], remarks->reasons.items[0]);
}

static bool run_study(Call *call)
{
    Study study = {.progress = call->host->progress, .arena = call->arena};
    StudySources sources;
    if (!read_lists(call, &study) || !study_check_picture(call, &study))
        return false;
    if (!study_find_sources(call, &sources))
        return false;
    StudyRemarks remarks = {.doubt_fields = field_array(call->result->fields, "doubts")};
    if (!add_sets(call, sources, &study, &remarks))
        return false;
    if (remarks.is_training_score)
        return FAIL(call->error, "a training score says nothing about new rows, so study needs "
                                 "another split, such as `split cv`");
    const Word *metric = call_setting(call, "metric");
    if (metric && word_is(metric, "all"))
        study_fold_metrics(&study);
    StudyRanking ranking;
    if (!study_rank(&study, &ranking, call->error))
        return false;
    study_report(call, &study, &ranking, &remarks);
    return true;
}

static const Option study_options[] = {
    {"draw", "ranks|curves", "the diagram of ranks, or the mean score against a list of numbers"},
    TITLE_OPTION,
    {0},
};

const Command command_study = {
    .name = "study",
    .arguments = "[DATA,...] SETTING VALUES...",
    .summary = "rank settings over many data sets",
    .details = "DATA is bundled names, files, patterns such as data/*.arff, and folders; X_TRAIN "
               "pairs with X_TEST. Without it, the bundled sets of real data with classes are "
               "used. Each score is what `load` and `eval` give, and your data stays as it is.\n"
               "The entries are ranked on each set. Friedman's test asks whether any differ. "
               "Wilcoxon's signed-rank test, adjusted over all pairs by Holm's method, asks which. "
               "In the diagram, a bar joins entries that these tests cannot tell apart. A study "
               "may have 1000 sets and 2000 combinations.",
    .example = "study iris,wine,glass,zoo metric euclidean,manhattan,chebyshev split cv",
    .most = SIZE_MAX,
    .options = study_options,
    .pairs = PAIRS_LISTS,
    .run = run_study,
    .complete = complete_data,
};
