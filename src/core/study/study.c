// Scores the entries of a study on one table.
#include "knnlab/core/study/study.h"

#include "knnlab/base/random.h"
#include "knnlab/core/study/suitability.h"

#include <string.h>

// One entry on the table at hand.
typedef struct {
    const Settings *settings;
    double score;
    const char *why_missing;
} Trial;

typedef struct {
    Study *study;
    Sweep sweep;
    Trial *trials; // one for each entry of the sweep
    StudySet set;
    Strings refusals;
    Arena *scratch;
    Error *error;
} SetRun;

static bool checksum_of(const Table *table, Progress *progress, uint64_t *sum, Error *error)
{
    *sum = table->column_count;
    for (size_t row = 0; row < table->rows + table->test_rows; row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            uint64_t bits;
            memcpy(&bits, &table_row(table, row)[column], sizeof bits);
            *sum = (*sum ^ random_mix(bits)) * 3 + 1;
        }
        *sum = random_mix(*sum);
        if (!progress_check(progress, error))
            return false;
    }
    return true;
}

// Takes the value that the table refused out of its list, unless there is no other.
static bool drop_refused_value(SetRun *run)
{
    Sweep *sweep = &run->sweep;
    SettingList *list = &sweep->lists[sweep->refused_list - sweep->lists];
    if (!sweep->refused_value || list->count == 1)
        return false;
    strings_format(&run->refusals, run->study->arena, "%s refuses %s %s: %s", run->set.name,
                   list->setting->name, sweep->refused_value->text, run->error->message);
    ValueText *kept = NULL;
    size_t count = 0;
    for (const ValueText *value = list->values; value < list->values + list->count; value++)
        if (value != sweep->refused_value)
            ARENA_PUSH(run->scratch, kept, count, *value);
    list->values = kept;
    list->count = count;
    sweep->refused_value = NULL;
    return true;
}

static bool build_sweep(SetRun *run)
{
    Sweep *sweep = &run->sweep;
    for (size_t i = 0; i < run->study->list_count; i++) {
        const StudyList *list = &run->study->lists[i];
        SettingContext context = {list->setting, &sweep->base, sweep->table, run->scratch,
                                  run->error};
        ValueText *values;
        size_t count;
        if (!setting_expand(&context, &list->typed, STUDY_MOST_ENTRIES, &values, &count))
            return false;
        sweep_add_list(sweep, list->setting, values, count, run->scratch);
    }
    while (!sweep_build(sweep, run->scratch, run->error))
        if (!drop_refused_value(run))
            return false;
    return true;
}

static const ValueText *typed_value(const Sweep *sweep, const Setting *setting, const Entry *entry)
{
    const SettingList *list = sweep_find_list(sweep, setting);
    return list ? &list->values[sweep_position(sweep, list, entry)] : NULL;
}

// Whether rows are series or places is only guessed, so a metric that was named is believed.
static const char *find_misfit(SetRun *run, const Entry *entry)
{
    Error why;
    Suitability suitability =
        metric_suitability(&entry->settings, run->sweep.table, run->study->progress, &why);
    const ValueText *metric = typed_value(&run->sweep, setting_find("metric"), entry);
    bool is_guess = suitability == MISFIT_NOT_SERIES || suitability == MISFIT_NOT_PLACES;
    if (suitability == SUITS || (is_guess && !(metric && metric->is_implied)))
        return NULL;
    return arena_format(run->scratch, "%s", why.message);
}

static bool start_trials(SetRun *run)
{
    run->trials = ARENA_NEW(run->scratch, Trial, run->sweep.count);
    for (size_t i = 0; i < run->sweep.count; i++) {
        const Entry *entry = &run->sweep.entries[i];
        Trial *trial = &run->trials[i];
        *trial = (Trial){.settings = &entry->settings, .score = NAN};
        if (i > 0 && methods_share_search(&trial[-1].settings->method, &entry->settings.method))
            trial->why_missing = trial[-1].why_missing;
        else
            trial->why_missing = find_misfit(run, entry);
        if (!progress_check(run->study->progress, run->error))
            return false;
    }
    return true;
}

static bool evaluate_together(SetRun *run, Trial **trials, size_t count)
{
    Arena arena = {0};
    Method *methods = ARENA_NEW(&arena, Method, count);
    for (size_t i = 0; i < count; i++)
        methods[i] = trials[i]->settings->method;
    Experiment experiment = {.progress = run->study->progress};
    Evaluation evaluation;
    bool ok = experiment_from_settings(&experiment, trials[0]->settings, run->sweep.table, false,
                                       &arena, run->error) &&
              evaluate(&experiment, methods, count, &evaluation, &arena, run->error);
    if (ok) {
        run->set.rows = evaluation.distinct_rows;
        for (size_t i = 0; i < count; i++)
            trials[i]->score = evaluation.outcomes[i].scores[experiment.score];
    }
    arena_free(&arena);
    return ok;
}

// Entries run together to share their searches. If that fails, halving finds those to blame.
// False only if the user stopped it.
static bool run_trials(SetRun *run, Trial **trials, size_t count)
{
    size_t width = count;
    for (size_t first = 0; first < count;) {
        width = width < count - first ? width : count - first;
        if (evaluate_together(run, trials + first, width)) {
            first += width;
            width *= 2;
        } else if (run->error->cancelled) {
            return false;
        } else if (width > 1) {
            width /= 2;
        } else {
            trials[first++]->why_missing = arena_format(run->scratch, "%s", run->error->message);
        }
    }
    return true;
}

// `missing drop` leaves other rows to split, so its entries run apart.
static bool run_by_rows(SetRun *run)
{
    for (Missing missing = MISSING_IMPUTE; missing <= MISSING_DROP; missing++) {
        Trial **trials = NULL;
        size_t count = 0;
        for (Trial *trial = run->trials; trial < run->trials + run->sweep.count; trial++)
            if (!trial->why_missing && trial->settings->method.missing == missing)
                ARENA_PUSH(run->scratch, trials, count, trial);
        if (!run_trials(run, trials, count))
            return false;
    }
    return true;
}

static bool find_winner(SetRun *run, SetWinner *winner)
{
    const Trial *best = NULL;
    for (Trial *trial = run->trials; trial < run->trials + run->sweep.count; trial++) {
        if (!isfinite(trial->score)) {
            trial->score = NAN;
            trial->why_missing = trial->why_missing ? trial->why_missing : "its score is undefined";
        } else if (!best || score_better(run->set.score, trial->score, best->score)) {
            best = trial;
        }
    }
    if (!best)
        return FAIL(run->error, "%s", run->trials->why_missing);
    *winner = (SetWinner){*best->settings, best->score};
    return true;
}

const char *study_label(const Study *study, const char *const *values, Arena *arena)
{
    Strings parts = {0};
    for (size_t i = 0; i < study->list_count; i++) {
        const Setting *setting = study->lists[i].setting;
        if (!study->lists[i].varies || !values[i])
            continue;
        if (setting->bare_in_label)
            strings_add(&parts, arena, values[i]);
        else
            strings_format(&parts, arena, "%s %s", setting->name, values[i]);
    }
    return strings_join(parts, ", ", arena);
}

// Numbers stay as they were typed, because a table may change the value in effect.
static StudyEntry describe_entry(const SetRun *run, const Entry *entry)
{
    const Study *study = run->study;
    StudyEntry described = {.values = ARENA_NEW(run->scratch, const char *, study->list_count),
                            .metric = entry->settings.method.metric,
                            .k = entry->settings.method.vote.k};
    for (size_t i = 0; i < study->list_count; i++) {
        const Setting *setting = study->lists[i].setting;
        if (!setting_in_use(setting, &entry->settings))
            continue;
        const char *value = typed_value(&run->sweep, setting, entry)->text;
        if (setting->type->list == LIST_OF_CHOICES && !setting->in_effect)
            value = setting_text(setting, &entry->settings, run->sweep.table, run->scratch);
        described.values[i] = value;
    }
    described.label = study_label(study, described.values, run->scratch);
    return described;
}

static StudyEntry *find_or_add_entry(Study *study, StudyEntry entry)
{
    for (size_t i = 0; i < study->entry_count; i++)
        if (strcmp(study->entries[i].label, entry.label) == 0)
            return &study->entries[i];
    const char **values = ARENA_NEW(study->arena, const char *, study->list_count);
    for (size_t i = 0; i < study->list_count; i++)
        if (entry.values[i])
            values[i] = arena_format(study->arena, "%s", entry.values[i]);
    entry.values = values;
    entry.label = arena_format(study->arena, "%s", entry.label);
    ARENA_PUSH(study->arena, study->entries, study->entry_count, entry);
    return &study->entries[study->entry_count - 1];
}

static void fill_with_gaps(const Study *study, StudyEntry *entry)
{
    while (entry->score_count < study->set_count)
        ARENA_PUSH(study->arena, entry->scores, entry->score_count, NAN);
}

static void record(const SetRun *run)
{
    Study *study = run->study;
    ARENA_PUSH(study->arena, study->sets, study->set_count, run->set);
    for (size_t i = 0; i < run->sweep.count; i++) {
        const Trial *trial = &run->trials[i];
        StudyEntry *entry = find_or_add_entry(study, describe_entry(run, &run->sweep.entries[i]));
        fill_with_gaps(study, entry);
        entry->scores[study->set_count - 1] = trial->score;
        if (trial->why_missing && !entry->why_missing)
            entry->why_missing =
                arena_format(study->arena, "on %s: %s", run->set.name, trial->why_missing);
    }
    for (size_t i = 0; i < study->entry_count; i++)
        fill_with_gaps(study, &study->entries[i]);
    for (size_t i = 0; i < run->refusals.count; i++)
        strings_add(&study->refusals, study->arena, run->refusals.items[i]);
}

bool study_add_table(Study *study, const char *name, const Table *table, const Settings *base,
                     SetWinner *winner, Arena *scratch, Error *error)
{
    SetRun run = {.study = study,
                  .sweep = {.table = table, .base = *base, .progress = study->progress},
                  .set = {.name = name},
                  .scratch = scratch,
                  .error = error};
    if (!checksum_of(table, study->progress, &run.set.checksum, error))
        return false;
    for (size_t i = 0; i < study->set_count; i++)
        if (study->sets[i].checksum == run.set.checksum)
            return FAIL(error, "it has the same rows as %s, and would count twice",
                        study->sets[i].name);
    if (!build_sweep(&run))
        return false;
    const Settings *first = &run.sweep.entries->settings;
    run.set.score = settings_score(first, table);
    run.set.has_test_file = first->split.kind == SPLIT_FILE;
    if (!start_trials(&run) || !run_by_rows(&run) || !find_winner(&run, winner))
        return false;
    record(&run);
    return true;
}
