#include "jackknife.h"

#include "influence.h"
#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_SLOTS = 2048, // a standard error from so many is right to about 2%
    MANY_EQUAL_ROWS = 10,
};

// Cross-validation and leave-one-out, except where only earlier rows train.
static bool rows_train_each_other(const Split *split)
{
    return (split->kind == SPLIT_CV || split->kind == SPLIT_LOO) && !split->is_ordered;
}

// Holding a row out leaves its class a little rarer. Unshuffled folds differ for real reasons.
static bool votes_are_tilted(const Jackknife *jackknife)
{
    const Split *split = jackknife->split;
    return jackknife->units->classes && rows_train_each_other(split) &&
           sampling_shuffles(split->sample);
}

static double overlap_of(const Split *split, size_t repeats)
{
    if (rows_train_each_other(split))
        return 1;
    return split->kind == SPLIT_HOLDOUT ? 1 - 1 / (double)repeats : 0;
}

bool jackknife_start(Jackknife *jackknife, const Experiment *experiment, const Split *first,
                     Units *units, Arena *arena, Error *error)
{
    const Problem *problem = experiment->problem;
    size_t rows = problem->table->rows + problem->table->test_rows;
    size_t repeats = split_repeats(&experiment->plan);
    *jackknife = (Jackknife){.experiment = experiment,
                             .units = units,
                             .unit_of = ARENA_TRY(arena, uint32_t, rows, error),
                             .capacity = MIN(MIN(rows, repeats * first->tested.count), MOST_SLOTS)};
    *units = (Units){.weights = ARENA_NEW(arena, double, jackknife->capacity),
                     .repeats = repeats,
                     .overlap = overlap_of(first, repeats),
                     .classes = problem->labels.count,
                     .first_tested = first->tested.count,
                     .class_sizes = ARENA_NEW(arena, ClassCounts, problem->labels.count)};
    const size_t *sizes =
        units->classes ? problem_class_sizes(problem, first->tested, arena) : NULL;
    for (size_t label = 0; label < units->classes; label++)
        units->class_sizes[label] = (ClassCounts){sizes[label], sizes[label], sizes[label]};
    return jackknife->unit_of != NULL;
}

static bool is_followed(const Experiment *experiment, Score score)
{
    if (score == experiment->score)
        return true;
    const ScoreInfo *info = score_info(score);
    return experiment->intervals == INTERVALS_OF_ALL_SCORES &&
           info->task == experiment->problem->task && !info->needs_shares;
}

bool jackknife_allocate(const Jackknife *jackknife, Outcome *outcome, Arena *arena, Error *error)
{
    outcome->uncertainties = ARENA_NEW(arena, Uncertainty *, SCORE_COUNT);
    for (Score score = 0; score < SCORE_COUNT; score++) {
        if (!is_followed(jackknife->experiment, score))
            continue;
        Uncertainty *uncertainty = outcome->uncertainties[score] = ARENA_NEW(arena, Uncertainty, 1);
        uncertainty->influences = ARENA_TRY(arena, double, jackknife->capacity, error);
        if (!uncertainty->influences)
            return false;
    }
    return true;
}

// Neighbors in time are alike, so a run of them counts once.
static void assign_slots(Jackknife *jackknife)
{
    const Split *split = jackknife->split;
    Units *units = jackknife->units;
    size_t count = split->tested.count, run = (size_t)ceil(cbrt((double)count) - 1e-9);
    bool by_runs = !sampling_shuffles(split->sample) && !split->groups;
    double weight = 1 / ((double)count * (double)units->repeats);
    for (size_t place = 0; place < count; place++) {
        size_t group = by_runs ? place / run : split_group_of(split, split->tested.items[place]);
        if (!jackknife->unit_of[group])
            jackknife->unit_of[group] = (uint32_t)++units->count;
        jackknife->slots[place] = (jackknife->unit_of[group] - 1) % (uint32_t)jackknife->capacity;
        units->weights[jackknife->slots[place]] += weight;
    }
    units->slots = MIN(units->count, jackknife->capacity);
    double size = (double)units->first_tested / (double)units->count;
    units->rows_as_one = by_runs ? sqrt(size) : size;
}

static uint64_t hash_features(const Problem *problem, size_t row)
{
    const double *cells = table_row(problem->table, row);
    uint64_t hash = 0;
    for (size_t i = 0; i < problem->features.count; i++)
        hash = random_mix(random_hash(hash + 1, cells[problem->features.items[i]]));
    return hash;
}

static bool find_leaders(Jackknife *jackknife, Arena *arena, Error *error)
{
    typedef struct {
        uint64_t hash;
        uint32_t leader, rows;
    } EqualRows;
    Rows tested = jackknife->split->tested;
    size_t size = 2 * tested.count;
    EqualRows *sets = ARENA_TRY(arena, EqualRows, size, error);
    uint32_t *leaders = ARENA_TRY(arena, uint32_t, tested.count, error);
    if (!sets || !leaders)
        return false;
    for (uint32_t place = 0; place < tested.count; place++) {
        if (!progress_check(jackknife->experiment->progress, error))
            return false;
        uint64_t hash = hash_features(jackknife->experiment->problem, tested.items[place]);
        size_t at = hash % size;
        while (sets[at].rows && sets[at].hash != hash)
            at = (at + 1) % size;
        if (!sets[at].rows)
            sets[at] = (EqualRows){.hash = hash, .leader = place};
        if (++sets[at].rows == MANY_EQUAL_ROWS)
            jackknife->leaders = leaders;
        leaders[place] = (uint32_t)at;
    }
    for (uint32_t place = 0; place < tested.count; place++) {
        const EqualRows *set = &sets[leaders[place]];
        leaders[place] = set->rows >= MANY_EQUAL_ROWS ? set->leader : place;
    }
    return true;
}

bool jackknife_begin_repeat(Jackknife *jackknife, const Split *split, Arena *arena, Error *error)
{
    size_t count = split->tested.count, classes = jackknife->units->classes;
    jackknife->split = split;
    jackknife->leaders = NULL;
    if (votes_are_tilted(jackknife) && !find_leaders(jackknife, arena, error))
        return false;
    bool has_shares = score_info(jackknife->experiment->score)->needs_shares;
    jackknife->scratch_width = count * (has_shares ? classes : 1);
    jackknife->slots = ARENA_TRY(arena, uint32_t, count, error);
    jackknife->scratch =
        ARENA_TRY(arena, double, parallel_workers() * jackknife->scratch_width, error);
    if (!jackknife->slots || !jackknife->scratch)
        return false;
    assign_slots(jackknife);
    return true;
}

// Scaled so that the squares add up to the variance of the score; returns how many parts had one.
static size_t measure_parts(const ScoreInfo *info, Answers answers, const size_t *starts,
                            size_t parts, double *influences)
{
    size_t defined = 0;
    for (size_t part = 0; part < parts; part++) {
        Answers slice = answers_slice(answers, starts[part], starts[part + 1]);
        double *own = influences + starts[part], sum = 0, rows = (double)slice.count;
        if (slice.count == 0)
            continue;
        influence_measure(info, slice, own);
        for (size_t row = 0; row < slice.count; row++)
            sum += own[row];
        for (size_t row = 0; row < slice.count; row++)
            own[row] = (own[row] - sum / rows) * (rows - 1) / rows;
        defined += parts == 1 || !isnan(info->from_answers(slice));
    }
    return defined;
}

static void add_influences(const Jackknife *jackknife, const ScoreInfo *info, Answers answers,
                           double *scratch, double *sums)
{
    const Split *split = jackknife->split;
    size_t parts = info->needs_shares
                       ? measure_parts(info, answers, split->fold_starts, split->folds, scratch)
                       : measure_parts(info, answers, (size_t[]){0, answers.count}, 1, scratch);
    double share = parts ? 1 / (double)(parts * jackknife->units->repeats) : 0;
    for (size_t place = 0; place < answers.count;) {
        uint32_t slot = jackknife->slots[place];
        double sum = sums[slot]; // in a register for a whole run of rows
        for (; place < answers.count && jackknife->slots[place] == slot; place++)
            sum += scratch[place] * share;
        sums[slot] = sum;
    }
}

static double chance_score(Score score, Answers answers, double *scratch)
{
    const ScoreInfo *info = score_info(score);
    if (info->needs_shares) {
        memset(scratch, 0, answers.count * answers.classes * sizeof *scratch);
        answers.shares = scratch;
        return score_of(score, answers);
    }
    if (!info->from_counts)
        return NAN;
    // Every truth is paired with every prediction.
    ClassCounts counts[CLASS_LIMIT];
    answers_count(answers, counts);
    for (ClassCounts *own = counts; own < counts + answers.classes; own++)
        *own = (ClassCounts){.actual = own->actual * answers.count,
                             .predicted = own->predicted * answers.count,
                             .right = own->actual * own->predicted};
    return info->from_counts(counts, answers.classes);
}

static double alike_score(Score score, Answers answers, const uint32_t *leaders, double *scratch)
{
    bool of_shares = score_info(score)->needs_shares;
    size_t width = of_shares ? answers.classes : 1;
    const double **column = of_shares ? &answers.shares : &answers.predictions;
    for (size_t place = 0; place < answers.count; place++)
        memcpy(scratch + place * width, *column + leaders[place] * width, width * sizeof *scratch);
    *column = scratch;
    return score_of(score, answers);
}

// It also orders the ties in the draws of multiplicity.c, so another hash would move p-values.
static uint64_t fingerprint(uint64_t hash, Answers answers, bool with_shares)
{
    for (size_t row = 0; row < answers.count; row++) {
        hash = random_mix(random_hash(hash + 1, answers.predictions[row]));
        for (size_t label = 0; label < answers.classes && with_shares; label++)
            hash = random_hash(hash + 1, answers_share(answers, row, label));
    }
    return hash;
}

void jackknife_add(const Jackknife *jackknife, Answers answers, size_t worker, Outcome *outcome)
{
    double *scratch = jackknife->scratch + worker * jackknife->scratch_width;
    double repeats = (double)jackknife->units->repeats;
    const uint32_t *leaders = jackknife->leaders;
    outcome->fingerprint = fingerprint(outcome->fingerprint, answers,
                                       score_info(jackknife->experiment->score)->needs_shares);
    for (Score score = 0; score < SCORE_COUNT; score++) {
        Uncertainty *uncertainty = outcome->uncertainties[score];
        if (!uncertainty || progress_is_cancelled(answers.progress))
            continue;
        const ScoreInfo *info = score_info(score);
        add_influences(jackknife, info, answers, scratch, uncertainty->influences);
        bool is_tilted = votes_are_tilted(jackknife);
        bool by_fold = info->needs_shares && jackknife->split->folds > 1;
        uncertainty->chance += is_tilted ? chance_score(score, answers, scratch) / repeats : NAN;
        uncertainty->alike +=
            leaders ? alike_score(score, answers, leaders, scratch) / repeats : NAN;
        uncertainty->pooled += by_fold ? score_of(score, answers) / repeats : NAN;
    }
}
