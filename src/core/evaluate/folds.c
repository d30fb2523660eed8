// A part is a set of test rows that one fitted model can answer: a fold, or in leave-one-out a
// group of rows. Many small parts are spread over the cores; a large one uses them all itself.
#include "folds.h"

#include "knnlab/base/parallel.h"
#include "leave_group_out.h"
#include "leave_one_out.h"
#include "shuffles.h"

#include <sys/param.h>

enum { SMALL_MODEL_CELLS = 1 << 22 }; // each core may hold a model of this size

enum { FEW_GROUPS = 8 }; // in leave-one-out, each of so many may as well have its own fit

enum { LARGEST_SHARING_GROUP = 64 }; // the search for all such groups is this much wider

typedef enum {
    FIT_WITHOUT_PART,  // the model lacks the part's fold or group
    FIT_SKIPPING_SELF, // each query skips its own row
    FIT_SKIPPING_GROUP,
} PartFit;

typedef struct {
    const Experiment *experiment;
    const Split *split;
    const Method *method;
    Batch *answers;
    uint32_t *places; // in split->tested, part after part
    const size_t *starts;
    size_t part_count;
    PartFit fit;
    const uint32_t *group_sizes; // in leave-one-group-out; else NULL
    size_t largest_sharing;      // of the groups that are skipped
    const Shuffles *shuffles;    // or NULL
    PartCache *cache;
    CachedPreparation *cached; // the method's own, or NULL

    pthread_mutex_t lock; // guards what follows, and the route in `answers`
    const Metric *metric; // of the first part that came from the cache; a formula is compiled once
    Arena metric_arena;
    KeptRows *kept;
    Error *error;
    atomic_bool failed;
} FoldJob;

static Training training_on(const Experiment *experiment, const Method *method, Rows rows)
{
    return (Training){.problem = experiment->problem,
                      .method = method,
                      .rows = rows,
                      .with_test_file = experiment->plan.kind == SPLIT_FILE,
                      .seed = experiment->plan.seed,
                      .progress = experiment->progress};
}

bool evaluation_model(const Experiment *experiment, const Split *split, const Method *method,
                      size_t place, Model *model, Arena *arena, Error *error)
{
    Training training = training_on(experiment, method, split->pool);
    return split_training(split, place, &training.rows, arena, error) &&
           model_fit(model, &training, arena, error);
}

// The rows that train under leave-one-out, before any one is left out.
static bool whole_pool(const FoldJob *job, Training *training, Arena *arena, Error *error)
{
    *training = training_on(job->experiment, job->method, job->split->pool);
    return training_drop_incomplete(training, arena, error);
}

// A model of all rows, prepared without one of the group. Each query then skips itself.
static bool fit_for_group(const FoldJob *job, Rows tested, Model *model, Batch *batch, Arena *arena,
                          Error *error)
{
    Training all;
    uint32_t *selves = ARENA_TRY(arena, uint32_t, tested.count, error);
    if (!selves || !whole_pool(job, &all, arena, error))
        return false;
    for (size_t i = 0; i < tested.count && !progress_is_cancelled(all.progress); i++)
        selves[i] = (uint32_t)rows_find(all.rows, tested.items[i]);
    if (!progress_check(all.progress, error))
        return false;
    batch->left_out = selves;
    batch->left_out_is_query = !job->shuffles;
    return leave_one_out_fit(&all, selves[0], model, arena, error);
}

static bool pick_rows(const uint32_t *from, const uint32_t *places, size_t count, Rows *rows,
                      Arena *arena, Error *error)
{
    uint32_t *items = ARENA_TRY(arena, uint32_t, count, error);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++)
        items[i] = from[places[i]];
    *rows = (Rows){items, count};
    return true;
}

static bool fit_part(const FoldJob *job, Rows tested, Model *model, Batch *batch, Arena *arena,
                     Error *error)
{
    if (job->fit == FIT_SKIPPING_GROUP) {
        Training all = training_on(job->experiment, job->method, job->split->pool);
        return model_fit(model, &all, arena, error);
    }
    if (job->fit == FIT_SKIPPING_SELF && tested.count > 1)
        return fit_for_group(job, tested, model, batch, arena, error);
    return evaluation_model(job->experiment, job->split, job->method, batch->places[0], model,
                            arena, error);
}

static bool prepare_part(const FoldJob *job, Batch *batch, PreparedPart *part, Error *error)
{
    if (!fit_part(job, part->tested, &part->model, batch, &part->arena, error))
        return false;
    if (job->shuffles) // a feature is shuffled before any step can mix it with the others
        return prepare_apply_features(&part->model.preparation, part->model.problem->table,
                                      part->tested, &batch->queries, part->model.progress,
                                      &part->arena, error);
    if (!model_prepare(&part->model, part->model.problem->table, part->tested, &batch->queries,
                       &part->arena, error))
        return false;
    part->queries = batch->queries;
    part->left_out = batch->left_out;
    return true;
}

static bool reuse_part(FoldJob *job, const PreparedPart *cached, Batch *batch, PreparedPart *part,
                       Error *error)
{
    batch->queries = cached->queries;
    batch->left_out = cached->left_out;
    batch->left_out_is_query = cached->left_out != NULL;
    part->model = cached->model;
    pthread_mutex_lock(&job->lock);
    Arena *owner = job->metric ? &part->arena : &job->metric_arena;
    bool ok = model_change_metric(&part->model, job->method, job->metric, owner, error);
    if (!job->metric)
        job->metric = part->model.metric;
    pthread_mutex_unlock(&job->lock);
    if (!ok || cached->model.preparation.metric->data == job->method->metric->data)
        return ok;
    // Only one of the two metrics has negative test values raised to 0.
    return model_prepare(&part->model, part->model.problem->table, part->tested, &batch->queries,
                         &part->arena, error);
}

typedef struct {
    const FoldJob *job;
    const PreparedPart *part;
} PartSearch;

static bool search_part(const void *context, Batch *batch, Arena *arena, Error *error)
{
    const FoldJob *job = ((const PartSearch *)context)->job;
    const PreparedPart *part = ((const PartSearch *)context)->part;
    if (job->fit != FIT_SKIPPING_GROUP)
        return model_predict(&part->model, batch, error);
    return leave_group_out_predict(&part->model, batch, part->tested, job->split->groups,
                                   job->largest_sharing, arena, error);
}

static bool answer_part(const FoldJob *job, PreparedPart *part, Batch *batch, Error *error)
{
    PartSearch search = {job, part};
    if (!job->shuffles)
        return search_part(&search, batch, &part->arena, error);
    ShuffledBatch shuffled;
    if (!shuffles_prepare(job->shuffles, &part->model, batch, &shuffled, &part->arena, error))
        return false;
    if (job->fit != FIT_SKIPPING_GROUP && shuffles_can_update(&shuffled))
        return shuffles_update(&shuffled, &part->arena, error);
    return shuffles_search(&shuffled, search_part, &search, &part->arena, error);
}

static bool predict_part(FoldJob *job, size_t part, PreparedPart *own, Error *error)
{
    const Batch *answers = job->answers;
    Batch batch = {.rules = answers->rules,
                   .rule_count = answers->rule_count,
                   .places = job->places + job->starts[part],
                   .predictions = answers->predictions,
                   .decisions = answers->decisions,
                   .shares = answers->shares,
                   .winning_shares = answers->winning_shares,
                   .sample = answers->sample};
    size_t count = job->starts[part + 1] - job->starts[part];
    if (!pick_rows(job->split->tested.items, batch.places, count, &own->tested, &own->arena, error))
        return false;
    PreparedPart *slot = job->cached ? &job->cached->parts[batch.places[0]] : NULL;
    bool prepared = slot && part_cache_holds(job->cache, slot, own->tested)
                        ? reuse_part(job, slot, &batch, own, error)
                        : prepare_part(job, &batch, own, error);
    if (!prepared || !answer_part(job, own, &batch, error))
        return false;

    const Model *model = &own->model;
    pthread_mutex_lock(&job->lock);
    kept_rows_take(job->kept, model->class_sizes, model->rows.count - (batch.left_out != NULL));
    if (part == 0 || count * 2 > job->split->tested.count)
        job->answers->route = batch.route;
    pthread_mutex_unlock(&job->lock);
    if (slot && part_cache_keep(job->cache, slot, own))
        job->cached->kept++;
    return true;
}

static void run_part(FoldJob *job, size_t part)
{
    if (job->failed)
        return;
    PreparedPart own = {0};
    Error error;
    if (!predict_part(job, part, &own, &error) && !atomic_exchange(&job->failed, true))
        *job->error = error;
    arena_free(&own.arena);
}

static bool is_small(const FoldJob *job, size_t part)
{
    size_t rows = job->starts[part + 1] - job->starts[part];
    size_t cells = job->split->pool.count * job->experiment->problem->features.count;
    return cells <= SMALL_MODEL_CELLS && rows * 2 * parallel_workers() <= job->split->tested.count;
}

typedef struct {
    FoldJob *job;
    const bool *small;
    bool runs_backward;
} SmallPartJob;

static void run_if_small(void *context, size_t part, size_t worker)
{
    (void)worker;
    const SmallPartJob *small = context;
    if (small->runs_backward)
        part = small->job->part_count - 1 - part;
    if (small->small[part])
        run_part(small->job, part);
}

static size_t group_size(const FoldJob *job, size_t place)
{
    size_t group = split_group_of(job->split, job->split->tested.items[place]);
    return job->group_sizes ? job->group_sizes[group] : 1;
}

static bool find_groups(const FoldJob *job, const Training *all, LeftOutGroups *groups,
                        Arena *arena, Error *error)
{
    if (!job->cached)
        return leave_one_out_groups(all, groups, arena, error);
    LeftOutGroups *shared = &job->cached->groups;
    pthread_mutex_lock(&job->cache->lock);
    bool ok = shared->count > 0 || leave_one_out_groups(all, shared, &job->cache->arena, error);
    *groups = *shared;
    pthread_mutex_unlock(&job->cache->lock);
    return ok;
}

// Groups the pool, then keeps of each group the rows that are tested and still lack an answer.
static bool group_rows(FoldJob *job, Arena *arena, Error *error)
{
    Training all;
    size_t count = job->split->pool.count;
    size_t *starts = ARENA_TRY(arena, size_t, count + 1, error);
    bool *answered = ARENA_TRY(arena, bool, count, error);
    if (!starts || !answered || !whole_pool(job, &all, arena, error))
        return false;
    bool all_are_tested = all.rows.count == job->split->tested.count && !job->shuffles;
    if (!method_resampling_step(job->method))
        job->kept->rows = all.rows.count - 1;
    LeftOutGroups groups;
    if (!find_groups(job, &all, &groups, arena, error))
        return false;
    bool are_fitted = job->cached && job->cached->kept == groups.count;
    bool remeasure = all_are_tested && groups.count > FEW_GROUPS && !are_fitted;
    if (remeasure && !leave_one_out_remeasure(&all, job->answers, answered, arena, error))
        return false;
    if (remeasure && !leave_one_out_downdate(&all, job->answers, answered, arena, error))
        return false;
    if (all_are_tested && !leave_one_out_rival(&all, job->answers, answered, arena, error))
        return false;
    bool one_at_a_time = all_are_tested && !job->split->groups;
    if (one_at_a_time &&
        !leave_one_out_dropped(&all, job->answers, answered, job->kept, arena, error))
        return false;
    size_t filled = 0;
    job->part_count = 0;
    for (size_t group = 0; group < groups.count; group++) {
        for (size_t i = groups.starts[group]; i < groups.starts[group + 1]; i++) {
            if (progress_is_cancelled(all.progress))
                return progress_check(all.progress, error);
            size_t place = rows_find(job->split->tested, all.rows.items[groups.places[i]]);
            if (place != NO_ROW && !answered[place] && group_size(job, place) == 1)
                job->places[filled++] = (uint32_t)place;
        }
        if (filled > starts[job->part_count])
            starts[++job->part_count] = filled;
    }
    job->starts = starts;
    return true;
}

static bool run_each_part(FoldJob *job, Arena *arena, Error *error)
{
    bool *small = ARENA_TRY(arena, bool, job->part_count, error);
    if (!small)
        return false;
    for (size_t part = 0; part < job->part_count; part++) {
        small[part] = is_small(job, part);
        if (!small[part] && job->starts[part + 1] > job->starts[part])
            run_part(job, part);
        small[part] &= job->starts[part + 1] > job->starts[part];
    }
    // Two methods that run side by side start at opposite ends, lest both prepare every part.
    bool shares_parts = job->cached && job->split->kind == SPLIT_LOO;
    bool runs_backward = shares_parts && job->cached->running++ % 2 == 1;
    parallel_for(job->part_count, run_if_small, &(SmallPartJob){job, small, runs_backward});
    if (shares_parts)
        job->cached->running--;
    return !job->failed;
}

// A vote that fell back on the class sizes or the mean has seen the query's own group in them.
static bool used_all_rows(const Batch *answers, size_t place)
{
    for (size_t rule = 0; rule < answers->rule_count; rule++) {
        Decision decision = answers->decisions[place * answers->rule_count + rule];
        const VoteRule *vote = &answers->rules[rule];
        // Where all other rows may have voted, only their own model knows how the tie goes.
        bool may_take_all = vote_by_radius(vote) || vote->ties == TIES_ALL;
        if (decision != DECIDED_BY_VOTE && (decision != DECIDED_BY_NEAREST || may_take_all))
            return true;
    }
    return false;
}

// Answers from one model the groups that can share it, and marks the others.
static bool run_sharing_groups(FoldJob *job, bool *needs_fit, Arena *arena, Error *error)
{
    const Split *split = job->split;
    Training all;
    if (!whole_pool(job, &all, arena, error))
        return false;
    if (!leave_group_out_find_changes(&all, split->groups, needs_fit, arena, error))
        return false;
    size_t widest = 0, *starts = ARENA_NEW(arena, size_t, 2);
    for (size_t rule = 0; rule < job->answers->rule_count; rule++)
        widest = MAX(widest, job->answers->rules[rule].k);
    for (uint32_t place = 0; place < split->tested.count; place++) {
        size_t size = group_size(job, place);
        bool *own = &needs_fit[split->groups[split->tested.items[place]]];
        *own |= size > LARGEST_SHARING_GROUP || widest + size >= all.rows.count;
        *own |= job->method->rebalance == REBALANCE_WEIGHTS; // they come from the class sizes
        if (size > 1 && !*own) {
            job->places[starts[1]++] = place;
            job->largest_sharing = MAX(job->largest_sharing, size);
        }
    }
    job->fit = FIT_SKIPPING_GROUP;
    job->starts = starts;
    job->part_count = 1;
    if (!run_each_part(job, arena, error))
        return false;
    for (size_t i = 0; i < starts[1]; i++)
        if (used_all_rows(job->answers, job->places[i]))
            needs_fit[split->groups[split->tested.items[job->places[i]]]] = true;
    return true;
}

// In leave-one-group-out, the groups of more than one row.
static bool run_groups(FoldJob *job, Arena *arena, Error *error)
{
    const Split *split = job->split;
    size_t rows = job->experiment->problem->table->rows;
    bool *needs_fit = ARENA_TRY(arena, bool, rows, error);
    size_t *starts = ARENA_TRY(arena, size_t, rows + 2, error);
    if (!needs_fit || !starts || !run_sharing_groups(job, needs_fit, arena, error))
        return false;
    // While filling, starts[group + 1] runs from the group's start to its end.
    for (size_t place = 0; place < split->tested.count; place++) {
        size_t group = split->groups[split->tested.items[place]];
        needs_fit[group] &= job->group_sizes[group] > 1;
        starts[group + 2] += needs_fit[group];
    }
    for (size_t group = 0; group < rows; group++)
        starts[group + 2] += starts[group + 1];
    for (uint32_t place = 0; place < split->tested.count; place++) {
        size_t group = split->groups[split->tested.items[place]];
        if (needs_fit[group])
            job->places[starts[group + 1]++] = place;
    }
    job->fit = FIT_WITHOUT_PART;
    job->starts = starts;
    job->part_count = rows;
    return run_each_part(job, arena, error);
}

static bool leave_out_each(FoldJob *job, Arena *arena, Error *error)
{
    const Split *split = job->split;
    if (split->groups) {
        uint32_t *sizes = ARENA_TRY(arena, uint32_t, job->experiment->problem->table->rows, error);
        if (!sizes)
            return false;
        for (size_t i = 0; i < split->pool.count; i++)
            sizes[split->groups[split->pool.items[i]]]++;
        job->group_sizes = sizes;
    }
    job->fit = FIT_SKIPPING_SELF;
    if (!group_rows(job, arena, error) || !run_each_part(job, arena, error))
        return false;
    return !split->groups || run_groups(job, arena, error);
}

static bool run_parts(FoldJob *job, Arena *arena, Error *error)
{
    Rows tested = job->split->tested;
    job->places = ARENA_TRY(arena, uint32_t, tested.count, error);
    if (!job->places)
        return false;
    for (uint32_t place = 0; place < tested.count; place++)
        job->places[place] = place;
    if (job->split->kind == SPLIT_LOO)
        return leave_out_each(job, arena, error);
    return run_each_part(job, arena, error);
}

static FoldJob job_of(const Experiment *experiment, const Split *split, const Method *method,
                      Batch *answers, KeptRows *kept, Error *error)
{
    return (FoldJob){.experiment = experiment,
                     .split = split,
                     .method = method,
                     .answers = answers,
                     .starts = split->fold_starts,
                     .part_count = split->folds,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .kept = kept,
                     .error = error};
}

bool folds_predict(const Experiment *experiment, const Split *split, const Method *method,
                   Batch *answers, KeptRows *kept, PartCache *cache, Error *error)
{
    FoldJob job = job_of(experiment, split, method, answers, kept, error);
    job.cache = cache;
    if (cache && !split->groups)
        job.cached = part_cache_find(cache, experiment->problem, method);
    Arena arena = {0};
    bool ok = run_parts(&job, &arena, error);
    arena_free(&job.metric_arena);
    arena_free(&arena);
    return ok;
}

bool folds_predict_shuffled(const Experiment *experiment, const Split *split, const Method *method,
                            size_t first, Batch *answers, KeptRows *kept, Error *error)
{
    Shuffles shuffles = {.rounds = experiment->shuffle_rounds, .first = first};
    FoldJob job = job_of(experiment, split, method, answers, kept, error);
    job.shuffles = &shuffles;
    Arena arena = {0};
    bool ok = shuffles_draw(&shuffles, split->tested, experiment->plan.seed, &arena, error) &&
              run_parts(&job, &arena, error);
    arena_free(&arena);
    return ok;
}
