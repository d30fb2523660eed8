// Finds the last evaluation, refuses what the script cannot express, and says what will differ.
#include "export_python.h"

#include "knnlab/core/prepare/step.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/script.h"
#include "translation.h"

#include <string.h>

// The values that the script can express; NULL for any. Every other setting of the method must
// have its default, so a new one is refused until it is listed here.
static const struct {
    const char *setting, *values;
} EXPRESSED[] = {
    {"k", NULL},
    {"metric", NULL}, // scikit_metric decides, also for its parameters
    {"normalize", "minmax zscore robust none"},
    {"weights", "uniform distance"},
    {"ties", "share first"},
    {"tiebreak", NULL},
    {"positive", NULL},
    {"encode", "overlap onehot"},
    {"missing", NULL},
};

static bool is_expressed(const Setting *setting, const char *value, Arena *arena)
{
    for (size_t i = 0; i < COUNT_OF(EXPRESSED); i++) {
        if (setting_find(EXPRESSED[i].setting) != setting)
            continue;
        const char *values = EXPRESSED[i].values;
        return !values ||
               strstr(arena_format(arena, " %s ", values), arena_format(arena, " %s ", value));
    }
    return false;
}

static bool check_settings(Call *call, const Settings *settings)
{
    Arena *arena = call->arena;
    const MetricType *metric = settings->method.metric;
    Strings refused = {0};
    if (!scikit_metric(metric))
        strings_format(&refused, arena, "`metric %s`", metric->name);
    for (size_t i = 0; setting_at(i); i++) {
        const Setting *setting = setting_at(i);
        if (!setting_is_of_method(setting) || !setting_in_use(setting, settings))
            continue;
        if (metric_uses(metric, setting) || setting_is_default(setting, settings, call->table))
            continue;
        const char *value = setting_text(setting, settings, call->table, arena);
        if (!is_expressed(setting, value, arena))
            strings_format(&refused, arena, "`%s %s`", setting->name, value);
    }
    if (refused.count == 0)
        return true;
    error_set(call->error, "the scikit-learn script cannot express %s",
              strings_join(refused, " or ", arena));
    error_hint(call->error, "evaluate without that, and export again");
    return false;
}

static const JournalEntry *last_evaluation(Call *call)
{
    for (const JournalEntry *entry = session_journal(call->session); entry && !entry->changes_rows;
         entry = entry->earlier) {
        if (entry->evaluated)
            return entry;
        if (entry->result && !isnan(entry->result->summary.score)) {
            error_set(call->error, "the script cannot express a one-hot target of one command");
            error_hint(call->error, "set `target` on a line of its own, then `eval`");
            return NULL;
        }
    }
    error_set(call->error, "there is no evaluation of this data to export yet");
    error_hint(call->error, "`eval` makes one");
    return NULL;
}

static const char *score_words(const Problem *problem, const Outcome *outcome, Arena *arena)
{
    if (problem->task == TASK_REGRESSION)
        return arena_format(arena, "rmse %.6g", outcome->scores[SCORE_RMSE]);
    return arena_format(arena, "accuracy %.6g", outcome->scores[SCORE_ACCURACY]);
}

static void add_preparation_differences(Translation *translation, Arena *arena)
{
    const Method *method = &translation->settings->method;
    const Problem *problem = translation->problem;
    Strings *differences = &translation->differences;
    size_t categories = 0;
    for (size_t f = 0; f < problem->features.count; f++)
        categories += problem->table->columns[problem->features.items[f]].kind == COLUMN_TEXT;
    Normalize scaling =
        categories < problem->features.count ? method_scaling(method) : NORMALIZE_NONE;
    if (scaling != NORMALIZE_NONE)
        strings_add(
            differences, arena,
            "A column with only one value in the training rows counts for nothing in knnlab.");
    if (scaling == NORMALIZE_ROBUST)
        strings_add(
            differences, arena,
            "Where a column's quartiles are equal, scikit-learn divides by 1, and knnlab by "
            "the column's range.");
    if (categories && method->vote.weights == WEIGHTS_DISTANCE)
        strings_add(differences, arena,
                    "A category that no training row has can be nearer in scikit-learn, which "
                    "changes the weights.");
    if (translation->metric->difference)
        strings_add(differences, arena, translation->metric->difference);
}

// `outcomes` are of knnlab's rules for ties, and of those nearest to scikit-learn's.
static void add_tie_differences(Call *call, Translation *translation, const Outcome outcomes[2])
{
    const VoteRule *vote = &translation->settings->method.vote;
    Strings *differences = &translation->differences;
    Arena *arena = call->arena;
    strings_format(differences, arena,
                   "Where rows tie at the k-th distance, scikit-learn takes those that its search "
                   "finds first. In knnlab %s.",
                   vote->ties == TIES_SHARE ? "they share the vote" : "the first in the file vote");
    if (vote->tiebreak == TIEBREAK_NEAREST && outcomes[0].tied_votes)
        strings_format(differences, arena,
                       "scikit-learn gives a tied vote to the first label, and knnlab to the class "
                       "with the nearest voter. Tied votes here: %zu.",
                       outcomes[0].tied_votes);
    const char *other = score_words(translation->problem, &outcomes[1], arena);
    if (strcmp(other, translation->scores) == 0)
        return;
    strings_format(differences, arena,
                   "With `ties first tiebreak label`, the rules nearest to scikit-learn's, knnlab "
                   "gives %s.",
                   other);
    result_note(call->result, "ties matter here, so expect scikit-learn to give about %s", other);
}

static bool translate(Call *call, Translation *translation)
{
    const Settings *settings = translation->settings;
    Arena *arena = call->arena;
    Experiment experiment = {.progress = call->host->progress};
    if (!experiment_from_settings(&experiment, settings, call->table, false, arena, call->error))
        return false;
    Method methods[] = {settings->method, settings->method};
    methods[1].vote.ties = TIES_FIRST;
    methods[1].vote.tiebreak = TIEBREAK_LABEL;
    Evaluation evaluation;
    if (!evaluate(&experiment, methods, COUNT_OF(methods), &evaluation, arena, call->error))
        return false;
    translation->problem = experiment.problem;
    translation->metric = scikit_metric(settings->method.metric);
    translation->scores = score_words(experiment.problem, evaluation.outcomes, arena);
    add_tie_differences(call, translation, evaluation.outcomes);
    add_preparation_differences(translation, arena);
    return python_split(translation, &experiment.plan, arena, call->error);
}

bool export_python(Call *call, const char *name, bool force)
{
    const JournalEntry *entry = last_evaluation(call);
    if (!entry || !check_settings(call, entry->evaluated))
        return false;
    const char *rows =
        arena_format(call->arena, "%.*s-rows.csv", (int)(strrchr(name, '.') - name), name);
    Translation translation = {
        .command = entry->text, .rows_name = basename(rows), .settings = entry->evaluated};
    OutputFile files[] = {{.name = name, .write = python_write_script, .context = &translation},
                          {.name = rows, .write = python_write_rows, .context = &translation}};
    if (!translate(call, &translation) || !output_files(call, files, COUNT_OF(files), force))
        return false;
    if (session_in_rehearsal(call->session))
        return true;
    field_text(call->result->fields, "rows_file", rows);
    field_strings(call->result->fields, "differences", translation.differences);
    result_text(call->result, TONE_PLAIN, "wrote %s and %s, for `%s`: %s", name, rows, entry->text,
                translation.scores);
    return true;
}
