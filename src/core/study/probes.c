#include "probes.h"

#include "core/prepare/blocks.h"
#include "knnlab/base/random.h"
#include "knnlab/base/statistics.h"
#include "knnlab/core/evaluate/dependence.h"
#include "knnlab/data/table/memo.h"

#include <stdlib.h>
#include <sys/param.h>

enum { FEWEST_ROWS = 40, GLANCE_ROWS = 100, GIVEAWAY_ROWS = 1000, ORDER_ROWS = 2000, RUN = 10 };
enum { ROWS_FOR_A_CLASS = 5, FEATURES_GLANCED_AT = 64, FOLDS = 10, STANDARD_ERRORS = 3 };
enum { FEWEST_IDS = 10, LEADING_COLUMNS = 3, STEPS_FOR_A_ROW = 16 };

// Shares of the loss of always guessing the majority or the mean.
static const double giveaway_fall = 0.1, order_fall = 0.25, group_fall = 0.25;

typedef struct {
    double value, truth;
    uint64_t lot; // orders equal values, so that the order of the file does not
} RankedRow;

static int by_value(const void *a, const void *b)
{
    const RankedRow *x = a, *y = b;
    if (x->value != y->value)
        return x->value < y->value ? -1 : 1;
    return (x->lot > y->lot) - (x->lot < y->lot);
}

static size_t count_classes(const Problem *problem, Rows rows, Arena *arena)
{
    const size_t *sizes = problem_class_sizes(problem, rows, arena);
    size_t classes = 0;
    for (size_t label = 0; label < problem->labels.count; label++)
        classes += sizes[label] > 0;
    return classes;
}

// Gaps sort last.
static const RankedRow *rank_rows(const Problem *problem, Rows rows, size_t column, Arena *arena)
{
    RankedRow *ranked = ARENA_NEW(arena, RankedRow, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        double cell = table_row(problem->table, rows.items[i])[column];
        ranked[i] = (RankedRow){isnan(cell) ? INFINITY : cell, problem->truth[rows.items[i]],
                                random_mix(i + 1)};
    }
    qsort(ranked, rows.count, sizeof *ranked, by_value);
    return ranked;
}

// How alike the targets are of rows that stand side by side in this feature.
static double decisiveness(const Problem *problem, Rows rows, size_t column)
{
    Arena arena = {0};
    const RankedRow *ranked = rank_rows(problem, rows, column, &arena);
    double *truth = ARENA_NEW(&arena, double, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        truth[i] = ranked[i].truth;
    size_t borders = MAX(count_classes(problem, rows, &arena), 1) - 1;
    double autocorrelation = dependence_autocorrelation(truth, rows.count, problem->task, borders);
    arena_free(&arena);
    return autocorrelation;
}

typedef struct {
    const Problem *problem;
    Rows rows;
    Columns columns;
    double (*measure)(const Problem *problem, Rows rows, size_t column);
    double *values;
} ColumnMeasures;

static void measure_block(void *context, size_t start, size_t end, size_t worker)
{
    (void)worker;
    const ColumnMeasures *job = context;
    for (size_t i = start; i < end; i++)
        job->values[i] = job->measure(job->problem, job->rows, job->columns.items[i]);
}

// One value for each column, on all cores; NULL if it is cancelled.
static const double *measure_columns(ColumnMeasures job, Progress *progress, Arena *arena,
                                     Error *error)
{
    job.values = ARENA_NEW(arena, double, job.columns.count);
    size_t steps = STEPS_FOR_A_ROW * job.rows.count;
    return blocks_run(job.columns.count, steps, measure_block, &job, progress, error) ? job.values
                                                                                      : NULL;
}

// Cross-validates the default method, and gives each row's loss: 0 or 1, or its squared error.
static const double *find_losses(const Experiment *experiment, Arena *arena, Error *error)
{
    const Problem *problem = experiment->problem;
    Method method = settings_default(problem->table).method;
    Evaluation evaluation;
    if (!evaluate(experiment, &method, 1, &evaluation, arena, error))
        return NULL;
    double *losses = ARENA_NEW(arena, double, problem->rows.count);
    Answers answers = evaluation.outcomes->answers;
    for (size_t i = 0; i < answers.count; i++) {
        double miss = answers.predictions[i] - answers.truth[i];
        losses[rows_find(problem->rows, evaluation.split.tested.items[i])] =
            problem->task == TASK_REGRESSION ? miss * miss : (double)(miss != 0);
    }
    return losses;
}

// The mean loss of always guessing the majority or the mean.
static double guessing_loss(const Problem *problem)
{
    double guess = problem_baseline_guess(problem, problem->rows);
    Moments loss = {0};
    for (size_t i = 0; i < problem->rows.count; i++) {
        double miss = guess - problem->truth[problem->rows.items[i]];
        moments_add(&loss, problem->task == TASK_REGRESSION ? miss * miss : (double)(miss != 0));
    }
    return moments_mean(&loss);
}

// Whether `after` loses more than `before`, by this share and by more than chance. It fails only
// if it is cancelled: a sample that cannot be scored shows nothing.
static bool test_fall(const Experiment *before, const Experiment *after, double share, bool *falls,
                      Arena *arena, Error *error)
{
    size_t rows = before->problem->rows.count;
    double least_rise = share * guessing_loss(before->problem);
    *falls = false;
    const double *new = find_losses(after, arena, error);
    if (!new)
        return !error->cancelled;
    if (statistics_mean(new, rows) < least_rise)
        return true; // even if `before` loses nothing
    const double *old = find_losses(before, arena, error);
    if (!old)
        return !error->cancelled;
    Moments rise = {0};
    for (size_t i = 0; i < rows; i++)
        moments_add(&rise, new[i] - old[i]);
    double chance = STANDARD_ERRORS * moments_sample_deviation(&rise) / sqrt((double)rise.count);
    *falls = moments_mean(&rise) > fmax(chance, least_rise);
    return true;
}

static bool is_sorted(const Problem *problem, size_t column)
{
    bool rises = true, falls = true;
    for (size_t i = 1; i < problem->rows.count && (rises || falls); i++) {
        double step = table_row(problem->table, problem->rows.items[i])[column] -
                      table_row(problem->table, problem->rows.items[i - 1])[column];
        rises &= step >= 0;
        falls &= step <= 0;
    }
    return rises || falls;
}

static bool is_ordered(const Experiment *experiment)
{
    return experiment->plan.sample == SAMPLE_ORDERED && split_is_drawn(&experiment->plan);
}

static Experiment probe_on(const Experiment *experiment, const Problem *sample)
{
    return (Experiment){
        .problem = sample,
        .plan = {.kind = SPLIT_CV,
                 .sample = is_ordered(experiment) ? SAMPLE_ORDERED : SAMPLE_STRATIFIED,
                 .folds = FOLDS,
                 .repeats = 1,
                 .seed = 1,
                 .runs_backward = experiment->plan.runs_backward,
                 .groups = experiment->plan.groups},
        .score = score_default(sample->task),
        .keep_answers = true,
        .progress = experiment->progress};
}

static Problem without_features(Problem problem, Columns dropped, Arena *arena)
{
    size_t *others = NULL, count = 0;
    for (size_t f = 0; f < problem.features.count; f++) {
        bool stays = true;
        for (size_t i = 0; i < dropped.count; i++)
            stays &= problem.features.items[f] != dropped.items[i];
        if (stays)
            ARENA_PUSH(arena, others, count, problem.features.items[f]);
    }
    problem.features = (Columns){others, count};
    return problem;
}

// The features that all but decide the target. Columns that give the same answer away must go
// together, but where many do, the classes simply lie apart, and only the strongest is suspect.
static bool find_suspects(const Experiment *experiment, const Problem *sample, Columns *suspects,
                          Arena *arena, Error *error)
{
    // An honest cause often explains 95% of an amount.
    const double enough = sample->task == TASK_REGRESSION ? 0.99 : 0.9;
    Columns features = sample->features;
    Rows glance = dependence_sample(sample->rows, GLANCE_ROWS, 1, arena);
    const double *glances =
        measure_columns((ColumnMeasures){sample, glance, features, .measure = decisiveness},
                        experiment->progress, arena, error);
    if (!glances)
        return false;
    size_t *found = NULL, count = 0, strongest = 0;
    double most = 0;
    for (size_t f = 0; f < features.count; f++) {
        if (!progress_check(experiment->progress, error))
            return false;
        if (is_ordered(experiment) && is_sorted(sample, features.items[f]))
            continue; // it is the time itself
        if (glances[f] < 0.5)
            continue;
        double own = decisiveness(sample, sample->rows, features.items[f]);
        if (!(own > enough))
            continue;
        if (own > most) {
            most = own;
            strongest = count;
        }
        ARENA_PUSH(arena, found, count, features.items[f]);
    }
    bool are_few = count <= MOST_GIVEAWAYS && 2 * count <= features.count;
    *suspects = are_few ? (Columns){found, count} : (Columns){found + strongest, 1};
    return true;
}

static bool find_giveaways(const Experiment *experiment, ProbeResults *results, Arena *arena,
                           Error *error)
{
    Problem sample = *experiment->problem;
    sample.rows = dependence_sample(sample.rows, GIVEAWAY_ROWS, 1, arena);
    if (sample.features.count < 2 ||
        count_classes(&sample, sample.rows, arena) * ROWS_FOR_A_CLASS > sample.rows.count)
        return true;
    Columns suspects;
    if (!find_suspects(experiment, &sample, &suspects, arena, error))
        return false;
    if (suspects.count == 0)
        return true;
    Problem narrowed = without_features(sample, suspects, arena);
    Experiment with = probe_on(experiment, &sample), without = probe_on(experiment, &narrowed);
    bool falls;
    if (!test_fall(&with, &without, giveaway_fall, &falls, arena, error))
        return false;
    for (size_t i = 0; falls && i < suspects.count; i++)
        results->giveaways[results->giveaway_count++] = suspects.items[i];
    return true;
}

// Whether the column has many values, most rows share theirs, and those that do share the target.
static bool looks_like_id(const Problem *sample, size_t column)
{
    Arena arena = {0};
    const RankedRow *ranked = rank_rows(sample, sample->rows, column, &arena);
    size_t rows = sample->rows.count, repeats = 0, changes = 0;
    for (size_t i = 1; i < rows; i++) {
        bool repeats_value = ranked[i].value == ranked[i - 1].value;
        repeats += repeats_value;
        changes += repeats_value && ranked[i].truth != ranked[i - 1].truth;
    }
    arena_free(&arena);
    return rows - repeats >= FEWEST_IDS && 3 * repeats >= rows && 20 * changes <= repeats;
}

// An id whose name does not say so: the other features tell its rows, and not the target.
static bool find_unnamed_id(const Experiment *experiment, size_t *id, Arena *arena, Error *error)
{
    Problem sample = *experiment->problem;
    if (experiment->plan.groups || is_ordered(experiment) || sample.features.count < 2)
        return true;
    sample.rows = dependence_sample(sample.rows, GIVEAWAY_ROWS, RUN, arena);
    for (size_t f = 0; f < MIN(sample.features.count, FEATURES_GLANCED_AT); f++) {
        size_t column = sample.features.items[f];
        bool may_be_id =
            f < LEADING_COLUMNS || sample.table->columns[column].level_count >= FEWEST_IDS;
        if (!may_be_id || !looks_like_id(&sample, column))
            continue;
        Problem narrowed = without_features(sample, (Columns){&column, 1}, arena);
        Experiment mixed = probe_on(experiment, &narrowed), apart = mixed;
        Settings defaults = settings_default(sample.table);
        apart.plan.group = column;
        if (!dependence_groups(&defaults, sample.table, column, &apart.plan.groups, error))
            return false;
        bool falls;
        if (!test_fall(&mixed, &apart, group_fall, &falls, arena, error))
            return false;
        *id = falls ? column : NO_COLUMN;
        break;
    }
    return true;
}

// How alike each row is to the next in this feature.
static double autocorrelation_in(const Problem *problem, Rows rows, size_t column)
{
    Arena arena = {0};
    double *values = ARENA_NEW(&arena, double, rows.count);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        values[count] = table_row(problem->table, rows.items[i])[column];
        count += isnan(values[count]) ? 0 : 1;
    }
    bool is_text = problem->table->columns[column].kind == COLUMN_TEXT;
    double autocorrelation = dependence_autocorrelation(
        values, count, is_text ? TASK_CLASSIFICATION : TASK_REGRESSION, 0);
    arena_free(&arena);
    return autocorrelation;
}

static Columns some_features(Columns features, Arena *arena)
{
    size_t count = MIN(features.count, FEATURES_GLANCED_AT);
    size_t *columns = ARENA_NEW(arena, size_t, count);
    for (size_t f = 0; f < count; f++)
        columns[f] = features.items[f * features.count / count];
    return (Columns){columns, count};
}

// Unshuffled folds of such a file test amounts that no training row has, which is no leak.
static bool is_sorted_by_amount(const Problem *problem)
{
    return problem->task == TASK_REGRESSION && is_sorted(problem, problem->target);
}

static bool test_order(const Experiment *experiment, bool *flatters, Arena *arena, Error *error)
{
    Problem sample = *experiment->problem;
    sample.rows = dependence_sample(sample.rows, ORDER_ROWS, RUN, arena);
    if (is_ordered(experiment) || is_sorted_by_amount(&sample))
        return true;
    Columns tried = some_features(sample.features, arena);
    const double *autocorrelations = measure_columns(
        (ColumnMeasures){&sample, sample.rows, tried, .measure = autocorrelation_in},
        experiment->progress, arena, error);
    if (!autocorrelations)
        return false;
    if (!(statistics_mean(autocorrelations, tried.count) >= 0.15))
        return true;
    Experiment shuffled = probe_on(experiment, &sample), unshuffled = shuffled;
    unshuffled.plan.sample = SAMPLE_BLOCKS;
    return test_fall(&shuffled, &unshuffled, order_fall, flatters, arena, error);
}

bool probes_run(const Experiment *experiment, ProbeResults *results, Error *error)
{
    const Problem *problem = experiment->problem;
    const Table *table = problem->table;
    *results = (ProbeResults){.unnamed_id = NO_COLUMN};
    if (problem->rows.count < FEWEST_ROWS || table->is_generated || table->is_typed)
        return true;
    MemoKey key = {"probes",
                   {problem->target, problem->task, problem->rows.count, experiment->plan.group,
                    is_ordered(experiment)},
                   problem->features};
    const ProbeResults *known = memo_find(table, &key);
    if (known) {
        *results = *known;
        return true;
    }
    Arena arena = {0};
    bool ok = find_giveaways(experiment, results, &arena, error) &&
              find_unnamed_id(experiment, &results->unnamed_id, &arena, error) &&
              test_order(experiment, &results->order_flatters, &arena, error);
    arena_free(&arena);
    return ok && memo_store(table, &key, results, sizeof *results, error);
}
