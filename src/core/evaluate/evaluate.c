// For each repeat: draw the split, predict its test rows once for each group of methods that can
// share a search, and score. Scores come from the pooled predictions of a repeat (the AUC from each
// fold), and are then averaged over the repeats.
#include "knnlab/core/evaluate/evaluate.h"

#include "core/prepare/blocks.h"
#include "folds.h"
#include "jackknife.h"
#include "knnlab/base/parallel.h"
#include "knnlab/base/statistics.h"

#include <assert.h>
#include <string.h>
#include <sys/param.h>

enum { GROUP_BYTES = 1 << 28 }; // a group whose answers need more is searched in pieces

enum { MOST_COLUMNS = 8, COPIED_PLACES = 128 };

// Up to so many training cells times test rows, a search is too short to share among the cores.
enum { SMALL_SEARCH = 1 << 22, MOST_GROUPS_AT_ONCE = 64 };

enum { SAMPLED_ROWS = 200, SAMPLED_NEIGHBORS = 1000 };

// Methods that share one search.
typedef struct {
    size_t *members;
    size_t count;
} SearchGroup;

typedef struct {
    const Experiment *experiment;
    const Method *methods;
    size_t method_count;
    Evaluation *evaluation;
    Arena *arena;
    size_t classes, share_width; // the latter is 0 unless shares are needed
    SearchGroup *groups;
    size_t group_count;
    bool *ever_tested;
    Jackknife jackknife; // if the experiment has intervals

    // The repeat at hand, and the group at hand.
    size_t repeat;
    Split split;
    double *truth;
    SearchGroup group;
    Batch batch;
    double *columns; // for each worker, the answers of `column_count` methods
    size_t column_count;
} Evaluator;

static void form_groups(Evaluator *run)
{
    size_t method_bytes = (run->split.tested.count + 1) * (1 + run->share_width) * sizeof(double);
    size_t largest = MAX(GROUP_BYTES / method_bytes, 1);
    for (size_t method = 0; method < run->method_count; method++) {
        size_t f = 0;
        while (f < run->group_count &&
               (run->groups[f].count == largest ||
                !methods_share_search(&run->methods[run->groups[f].members[0]],
                                      &run->methods[method])))
            f++;
        if (f == run->group_count)
            ARENA_PUSH(run->arena, run->groups, run->group_count, (SearchGroup){0});
        ARENA_PUSH(run->arena, run->groups[f].members, run->groups[f].count, method);
    }
}

// Where some method drops incomplete rows, none is tested on them, so that all face the same test.
static bool test_complete_rows_only(const Problem *problem, Split *split, Arena *arena,
                                    Error *error)
{
    size_t *starts = ARENA_TRY(arena, size_t, split->folds + 1, error);
    if (!starts)
        return false;
    for (size_t fold = 0; fold < split->folds; fold++) {
        Rows rows = split_tested(split, fold);
        if (!problem_keep_complete(problem, &rows, arena, error))
            return false;
        starts[fold + 1] = starts[fold] + rows.count;
    }
    split->fold_starts = starts;
    if (!problem_keep_complete(problem, &split->tested, arena, error))
        return false;
    if (split->tested.count == 0)
        return FAIL(error, "every test row has a missing value");
    return true;
}

static bool draw_split(Evaluator *run, Arena *arena, Error *error)
{
    const Problem *problem = run->experiment->problem;
    if (!split_draw(&run->split, problem, &run->experiment->plan, run->repeat, arena, error))
        return false;
    bool drops = false;
    const VoteRule *widest = NULL;
    for (const Method *method = run->methods; method < run->methods + run->method_count; method++) {
        drops |= method->missing == MISSING_DROP;
        if (method->rival)
            continue;
        if (!vote_by_radius(&method->vote) && (!widest || method->vote.k > widest->k))
            widest = &method->vote;
    }
    if (widest && !model_check_k(widest, split_fewest_training(&run->split), error))
        return false;
    if (drops && !test_complete_rows_only(problem, &run->split, arena, error))
        return false;

    Rows tested = run->split.tested;
    run->truth = ARENA_TRY(arena, double, tested.count, error);
    if (!run->truth)
        return false;
    for (size_t place = 0; place < tested.count; place++) {
        run->truth[place] = problem->truth[tested.items[place]];
        if (run->classes)
            run->evaluation->is_tested[(uint32_t)run->truth[place]] = true;
        run->evaluation->distinct_rows += !run->ever_tested[tested.items[place]];
        run->ever_tested[tested.items[place]] = true;
    }
    run->evaluation->scored += tested.count;
    return true;
}

static bool allocate_outcome(const Evaluator *run, Outcome *outcome, bool details, Error *error)
{
    const Experiment *experiment = run->experiment;
    size_t count = run->split.tested.count;
    *outcome = (Outcome){.is_predicted = ARENA_NEW(run->arena, bool, run->classes)};
    outcome->fold_scores = ARENA_TRY(run->arena, double, run->evaluation->fold_count, error);
    if (!outcome->fold_scores)
        return false;
    if (details && experiment->intervals &&
        !jackknife_allocate(&run->jackknife, outcome, run->arena, error))
        return false;
    if (details && experiment->keep_confusion) {
        outcome->confusion = ARENA_TRY(run->arena, size_t, run->classes * run->classes, error);
        if (!outcome->confusion)
            return false;
    }
    if (details && experiment->keep_answers) {
        outcome->storage =
            arena_try(run->arena, count, (1 + run->share_width) * sizeof(double), error);
        if (!outcome->storage)
            return false;
    }
    return true;
}

static bool start_evaluation(Evaluator *run, Error *error)
{
    Evaluation *evaluation = run->evaluation;
    evaluation->split = run->split;
    evaluation->train_rows = split_fewest_training(&run->split);
    evaluation->fold_count = evaluation->repeats * run->split.folds;
    if (run->experiment->intervals &&
        !jackknife_start(&run->jackknife, run->experiment, &run->split, &evaluation->units,
                         run->arena, error))
        return false;
    evaluation->outcome_count = run->method_count;
    evaluation->outcomes = ARENA_NEW(run->arena, Outcome, run->method_count);
    for (size_t method = 0; method < run->method_count; method++)
        if (!allocate_outcome(run, &evaluation->outcomes[method], true, error))
            return false;
    if (run->experiment->keep_winning_shares && run->classes) {
        assert(run->method_count == 1 && evaluation->repeats == 1);
        evaluation->winning_shares = ARENA_TRY(run->arena, double, run->split.tested.count, error);
        if (!evaluation->winning_shares)
            return false;
    }
    form_groups(run);
    size_t searches = run->experiment->shuffle_rounds ? run->method_count : run->group_count;
    progress_plan(run->experiment->progress, "searching",
                  evaluation->repeats * searches * run->split.tested.count);
    return allocate_outcome(run, &evaluation->baseline, false, error);
}

static void note_predicted_classes(Answers answers, Outcome *outcome)
{
    size_t unseen = 0;
    for (size_t label = 0; label < answers.classes; label++)
        unseen += !outcome->is_predicted[label];
    for (size_t i = 0; i < answers.count && unseen > 0; i++) {
        bool *is_predicted = &outcome->is_predicted[(uint32_t)answers.predictions[i]];
        if (*is_predicted)
            continue;
        *is_predicted = true;
        unseen--;
    }
}

// Adds one repeat's answers to an outcome.
static void score_repeat(const Evaluator *run, Answers answers, Outcome *outcome)
{
    const Split *split = &run->split;
    Score chosen = run->experiment->score;
    double pooled[SCORE_COUNT], *fold_scores = outcome->fold_scores + run->repeat * split->folds;
    Answers without_shares = answers;
    without_shares.shares = NULL;
    score_answers(without_shares, pooled);
    bool by_fold = score_info(chosen)->needs_shares;
    fold_scores[0] = pooled[chosen];
    if (by_fold || split->folds > 1) {
        const size_t *starts = split->fold_starts;
        for (size_t fold = 0; fold < split->folds; fold++)
            fold_scores[fold] =
                score_of(chosen, answers_slice(answers, starts[fold], starts[fold + 1]));
    }
    if (by_fold)
        pooled[chosen] = statistics_mean(fold_scores, split->folds);
    for (Score score = 0; score < SCORE_COUNT; score++)
        outcome->scores[score] += pooled[score];
    note_predicted_classes(answers, outcome);
    outcome->errors += run->classes ? answers_wrong(answers) : 0;
    for (size_t i = 0; i < answers.count && outcome->confusion && run->classes; i++)
        outcome
            ->confusion[(size_t)answers.truth[i] * run->classes + (size_t)answers.predictions[i]]++;
}

// The batch has the answers place by place, and scoring needs them method by method. Taking several
// methods at once reads the batch that many times less often.
static void copy_columns(const Evaluator *run, size_t first, size_t members, double *const *columns)
{
    size_t count = run->split.tested.count, width = run->share_width;
    for (size_t start = 0; start < count; start += COPIED_PLACES)
        for (size_t i = 0; i < members; i++) {
            Outcome *outcome = &run->evaluation->outcomes[run->group.members[first + i]];
            Outcome counts = {0};
            for (size_t place = start; place < MIN(start + COPIED_PLACES, count); place++) {
                size_t at = place * run->group.count + first + i;
                columns[i][place] = run->batch.predictions[at];
                outcome_count_decision(&counts, run->batch.decisions[at]);
                if (width)
                    memcpy(columns[i] + count + place * width, run->batch.shares + at * width,
                           width * sizeof(double));
            }
            outcome->empty_radius += counts.empty_radius;
            outcome->tied_votes += counts.tied_votes;
        }
}

static void score_members(const Evaluator *run, size_t first, size_t members, size_t worker)
{
    size_t count = run->split.tested.count, width = run->share_width;
    double *columns[MOST_COLUMNS];
    for (size_t i = 0; i < members; i++) {
        double *kept = run->evaluation->outcomes[run->group.members[first + i]].storage;
        double *own = run->columns + (worker * run->column_count + i) * count * (1 + width);
        columns[i] = kept && run->repeat == 0 ? kept : own;
    }
    copy_columns(run, first, members, columns);
    for (size_t member = first; member < first + members; member++) {
        Outcome *outcome = &run->evaluation->outcomes[run->group.members[member]];
        double *predictions = columns[member - first];
        size_t positive =
            problem_positive(run->experiment->problem, run->batch.rules[member].positive);
        Answers answers = {.count = count,
                           .classes = run->classes,
                           .truth = run->truth,
                           .predictions = predictions,
                           .shares = width ? predictions + count : NULL,
                           .has_positive = positive != NO_CLASS,
                           .positive = positive,
                           .progress = run->experiment->progress};
        if (predictions == outcome->storage)
            outcome->answers = answers;
        score_repeat(run, answers, outcome);
        if (run->experiment->intervals)
            jackknife_add(&run->jackknife, answers, worker, outcome);
    }
}

static void score_block(void *context, size_t start, size_t end, size_t worker)
{
    const Evaluator *run = context;
    size_t step = run->column_count;
    for (size_t first = start * step; first < end * step; first += step)
        score_members(run, first, MIN(step, run->group.count - first), worker);
}

// The sampled rows are spread evenly over all folds.
static bool start_neighbor_sample(Evaluator *run, Error *error)
{
    size_t tested = run->split.tested.count, count = MIN(tested, SAMPLED_ROWS), width = 0;
    for (size_t member = 0; member < run->group.count; member++)
        width = MAX(width, MIN(run->batch.rules[member].k, SAMPLED_NEIGHBORS));
    uint32_t *places = ARENA_NEW(run->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        places[i] = (uint32_t)(i * tested / count);
    NeighborSample *sample = run->batch.sample = ARENA_NEW(run->arena, NeighborSample, 1);
    *sample =
        (NeighborSample){.places = {places, count},
                         .width = width,
                         .counts = ARENA_NEW(run->arena, uint32_t, count),
                         .rows = arena_try(run->arena, count, width * sizeof(uint32_t), error)};
    for (size_t member = 0; member < run->group.count; member++)
        run->evaluation->outcomes[run->group.members[member]].neighbors = sample;
    return sample->rows != NULL;
}

static bool start_group(Evaluator *run, Arena *arena, Error *error)
{
    SearchGroup group = run->group;
    size_t tested = run->split.tested.count, answers = tested * group.count;
    VoteRule *rules = ARENA_NEW(arena, VoteRule, group.count);
    for (size_t member = 0; member < group.count; member++)
        rules[member] = run->methods[group.members[member]].vote;
    Batch *batch = &run->batch;
    *batch = (Batch){.rules = rules, .rule_count = group.count};
    run->column_count = MIN(howmany(group.count, 4 * parallel_workers()), MOST_COLUMNS);
    size_t columns = parallel_workers() * run->column_count;
    run->columns = ARENA_TRY(arena, double, columns *tested *(1 + run->share_width), error);
    batch->predictions = ARENA_TRY(arena, double, answers *(1 + run->share_width), error);
    batch->decisions = ARENA_TRY(arena, uint8_t, answers, error);
    if (!run->columns || !batch->predictions || !batch->decisions)
        return false;
    batch->winning_shares = run->evaluation->winning_shares;
    batch->shares = run->share_width ? batch->predictions + answers : NULL;
    if (run->experiment->keep_neighbors && run->repeat == 0 && !start_neighbor_sample(run, error))
        return false;
    const Method *method = &run->methods[group.members[0]];
    KeptRows *kept = &run->evaluation->outcomes[group.members[0]].kept;
    if (run->repeat == 0)
        *kept = kept_rows_start(method_resampling_step(method) ? run->classes : 0, run->arena);
    return true;
}

static bool predict_group(Evaluator *run, PartCache *cache, Error *error)
{
    const Experiment *experiment = run->experiment;
    size_t first = run->group.members[0];
    const Method *method = &run->methods[first];
    KeptRows *kept = &run->evaluation->outcomes[first].kept;
    const Predictor *own = experiment->predictor;
    if (own)
        return own->run(own->context, &run->split, &run->batch, kept, error);
    if (experiment->shuffle_rounds)
        return folds_predict_shuffled(experiment, &run->split, method, first, &run->batch, kept,
                                      error);
    return folds_predict(experiment, &run->split, method, &run->batch, kept, cache, error);
}

static bool score_group(Evaluator *run, Error *error)
{
    SearchGroup group = run->group;
    size_t tested = run->split.tested.count;
    Outcome *outcomes = run->evaluation->outcomes;
    run->evaluation->route = run->batch.route;
    for (size_t member = 1; member < group.count; member++)
        outcomes[group.members[member]].kept = outcomes[group.members[0]].kept;
    return blocks_run(howmany(group.count, run->column_count), 8 * tested * run->column_count,
                      score_block, run, run->experiment->progress, error);
}

// The guess is that of all rows that train. Taken fold by fold it would be perverse: leaving a row
// out of equal classes always makes its own class the smaller one.
static bool score_baseline(Evaluator *run, Arena *arena, Error *error)
{
    size_t count = run->split.tested.count;
    double *guesses = ARENA_TRY(arena, double, count, error);
    if (!guesses)
        return false;
    double guess = problem_baseline_guess(run->experiment->problem, run->split.pool);
    for (size_t place = 0; place < count; place++)
        guesses[place] = guess;
    if (run->repeat == 0)
        run->evaluation->baseline_guess = guess;
    score_repeat(run,
                 (Answers){.count = count,
                           .classes = run->classes,
                           .truth = run->truth,
                           .predictions = guesses,
                           .shares = NULL},
                 &run->evaluation->baseline);
    return true;
}

typedef struct {
    Evaluator run; // a copy, with its own group at hand
    PartCache *cache;
    bool ok;
    Error error;
} GroupJob;

// The context is the last job.
static void run_group_job(void *context, size_t index, size_t worker)
{
    (void)worker;
    GroupJob *job = (GroupJob *)context - index;
    job->ok = predict_group(&job->run, job->cache, &job->error);
}

static bool run_some_groups(const Evaluator *run, size_t first, size_t count, PartCache *cache,
                            Arena *arena, Error *error)
{
    GroupJob *jobs = ARENA_NEW(arena, GroupJob, count);
    for (size_t i = 0; i < count; i++) {
        jobs[i] = (GroupJob){.run = *run, .cache = cache};
        jobs[i].run.group = run->groups[first + i];
        if (!start_group(&jobs[i].run, arena, error))
            return false;
    }
    // The costly metrics are listed last. They start first, lest one core be left to finish alone.
    parallel_for(count, run_group_job, &jobs[count - 1]);
    for (size_t i = 0; i < count; i++) {
        if (!jobs[i].ok)
            *error = jobs[i].error;
        if (!jobs[i].ok || !score_group(&jobs[i].run, error))
            return false;
    }
    return true;
}

// Many short searches keep the cores busier if each core takes whole groups. A costly step would
// instead leave one core to finish alone.
static size_t groups_at_once(const Evaluator *run)
{
    const Experiment *experiment = run->experiment;
    size_t tested = run->split.tested.count;
    size_t cells = run->split.pool.count * experiment->problem->features.count;
    if (experiment->predictor || experiment->shuffle_rounds ||
        run->group_count < 4 * parallel_workers() || cells > SMALL_SEARCH / tested ||
        run->method_count * tested * (1 + run->share_width) > GROUP_BYTES / sizeof(double))
        return 1;
    for (const Method *method = run->methods; method < run->methods + run->method_count; method++)
        if (method->rival || method_resampling_step(method) || method_transforming_step(method))
            return 1;
    return MOST_GROUPS_AT_ONCE;
}

static bool run_all_groups(const Evaluator *run, PartCache *cache, Error *error)
{
    size_t step = groups_at_once(run);
    for (size_t first = 0; first < run->group_count; first += step) {
        Arena arena = {0};
        bool ok =
            run_some_groups(run, first, MIN(step, run->group_count - first), cache, &arena, error);
        arena_free(&arena);
        if (!ok)
            return false;
    }
    return true;
}

static bool run_repeat(Evaluator *run, Arena *scratch, Error *error)
{
    bool first = run->repeat == 0; // its split is part of the answer, and so outlives the scratch
    if (!draw_split(run, first ? run->arena : scratch, error))
        return false;
    if (first && !start_evaluation(run, error))
        return false;
    if (run->experiment->intervals &&
        !jackknife_begin_repeat(&run->jackknife, &run->split, scratch, error))
        return false;
    if (!score_baseline(run, scratch, error))
        return false;
    PartCache cache = {.places = run->split.tested.count, .lock = PTHREAD_MUTEX_INITIALIZER};
    bool ok = run_all_groups(run, run->group_count > 1 ? &cache : NULL, error);
    part_cache_free(&cache);
    return ok;
}

bool evaluate(const Experiment *experiment, const Method *methods, size_t method_count,
              Evaluation *evaluation, Arena *arena, Error *error)
{
    assert(method_count > 0);
    const Problem *problem = experiment->problem;
    for (size_t method = 0; method < method_count; method++)
        if (!model_check_positive(&methods[method].vote, problem, error))
            return false;
    *evaluation = (Evaluation){.problem = problem,
                               .is_tested = ARENA_NEW(arena, bool, problem->labels.count),
                               .repeats = split_repeats(&experiment->plan)};
    Evaluator run = {.experiment = experiment,
                     .methods = methods,
                     .method_count = method_count,
                     .evaluation = evaluation,
                     .arena = arena,
                     .classes = problem->labels.count};
    if (experiment->keep_shares || score_info(experiment->score)->needs_shares)
        run.share_width = run.classes;
    run.ever_tested =
        ARENA_TRY(arena, bool, problem->table->rows + problem->table->test_rows, error);
    if (!run.ever_tested)
        return false;
    for (; run.repeat < evaluation->repeats; run.repeat++) {
        Arena scratch = {0};
        bool ok = run_repeat(&run, &scratch, error);
        arena_free(&scratch);
        if (!ok)
            return false;
    }
    evaluation->units.rows = evaluation->distinct_rows;
    for (Score score = 0; score < SCORE_COUNT; score++) {
        evaluation->baseline.scores[score] /= (double)evaluation->repeats;
        for (size_t method = 0; method < method_count; method++)
            evaluation->outcomes[method].scores[score] /= (double)evaluation->repeats;
    }
    return true;
}

Interval evaluation_interval(const Evaluation *evaluation, const Outcome *outcome, Score score)
{
    assert(outcome->uncertainties && outcome->uncertainties[score]);
    return uncertainty_interval(&evaluation->units, outcome->uncertainties[score], score,
                                outcome->scores[score]);
}

bool evaluation_is_far_too_low(const Evaluation *evaluation, const Outcome *outcome, Score score)
{
    Uncertainty unbiased = *outcome->uncertainties[score];
    double chance = unbiased.chance, alike = unbiased.alike;
    unbiased.chance = unbiased.alike = NAN;
    Interval plain =
        uncertainty_interval(&evaluation->units, &unbiased, score, outcome->scores[score]);
    if (score_info(score)->lower_is_better)
        return fmin(chance, alike) < plain.low;
    return fmax(chance, alike) > plain.high;
}

// Repeats reuse the same rows, so they steady this estimate but do not shrink it.
double evaluation_standard_error(const Evaluation *evaluation, const Outcome *outcome)
{
    return statistics_deviation(outcome->fold_scores, evaluation->fold_count) /
           sqrt((double)evaluation->split.folds);
}
