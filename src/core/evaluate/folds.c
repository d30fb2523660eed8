// A part is a set of test rows that one fitted model can answer: a fold, or in leave-one-out a
// group of rows. Many small parts are spread over the cores; a large one uses them all itself.
#include "folds.h"

#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"
#include "leave_one_out.h"

#include <string.h>
#include <sys/param.h>

enum { SMALL_MODEL_CELLS = 1 << 22 }; // each core may hold a model of this size

enum { FEW_GROUPS = 8 }; // in leave-one-out, each of so many may as well have its own fit

typedef struct {
    const Experiment *experiment;
    const Split *split;
    const Method *method;
    Batch *answers;
    uint32_t *places; // in split->tested, part after part
    const size_t *starts;
    size_t part_count;
    uint32_t *donors; // when a feature is shuffled: for each place, the row that lends its value

    pthread_mutex_t lock; // guards what follows, and the path in `answers`
    size_t kept;
    Error *error;
    atomic_bool failed;
} Parts;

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
static bool whole_pool(const Parts *parts, Training *training, Arena *arena, Error *error)
{
    *training = training_on(parts->experiment, parts->method, parts->split->pool);
    return training_drop_incomplete(training, arena, error);
}

// A model of all rows, prepared without one of the group. Each query then skips itself.
static bool fit_for_group(const Parts *parts, Rows tested, Model *model, Batch *batch, Arena *arena,
                          Error *error)
{
    Training all;
    uint32_t *selves = ARENA_TRY(arena, uint32_t, tested.count, error);
    if (!selves || !whole_pool(parts, &all, arena, error))
        return false;
    for (size_t i = 0; i < tested.count; i++)
        selves[i] = (uint32_t)rows_find(all.rows, tested.items[i]);
    batch->left_out = selves;
    batch->left_out_is_query = !parts->donors;

    Training others = all;
    if (!split_all_but(all.rows, selves[0], &others.rows, arena, error))
        return false;
    Preparation preparation;
    if (!prepare_fit_features(&preparation, &others, arena, error))
        return false;
    return model_fit_rest(model, &all, preparation, arena, error);
}

static bool pick_rows(const uint32_t *from, const uint32_t *places, size_t count, Rows *rows,
                      Arena *arena, Error *error)
{
    uint32_t *items = ARENA_TRY(arena, uint32_t, count, error);
    for (size_t i = 0; i < count && items; i++)
        items[i] = from[places[i]];
    *rows = (Rows){items, count};
    return items != NULL;
}

// Gives each query the shuffled feature of its donor.
static bool shuffle_feature(const Parts *parts, const Model *model, Batch *batch, Arena *arena,
                            Error *error)
{
    const Feature *feature = &model->preparation.features[parts->experiment->shuffle->feature];
    Matrix own = batch->queries, lent;
    Rows donors;
    double *values = ARENA_TRY(arena, double, own.rows *own.columns, error);
    if (!values || !pick_rows(parts->donors, batch->places, own.rows, &donors, arena, error))
        return false;
    if (!prepare_apply_features(&model->preparation, model->problem->table, donors, &lent,
                                model->progress, arena, error))
        return false;
    for (size_t row = 0; row < own.rows; row++) {
        double *out = values + row * own.columns;
        memcpy(out, matrix_row(&own, row), own.columns * sizeof *out);
        memcpy(out + feature->column, matrix_row(&lent, row) + feature->column,
               feature->width * sizeof *out);
    }
    batch->queries = (Matrix){.values = values,
                              .rows = own.rows,
                              .columns = own.columns,
                              .stride = own.columns,
                              .picks = NULL,
                              .categories = own.categories};
    return true;
}

// A feature is shuffled before any step can mix it with the others.
static bool prepare_queries(const Parts *parts, const Model *model, Rows tested, Batch *batch,
                            Arena *arena, Error *error)
{
    const Preparation *preparation = &model->preparation;
    if (!prepare_apply_features(preparation, model->problem->table, tested, &batch->queries,
                                model->progress, arena, error))
        return false;
    if (parts->donors && !shuffle_feature(parts, model, batch, arena, error))
        return false;
    return prepare_apply_rest(preparation, &batch->queries, model->progress, arena, error);
}

static bool predict_part(Parts *parts, size_t part, Arena *arena, Error *error)
{
    const Batch *answers = parts->answers;
    Batch batch = {.rules = answers->rules,
                   .rule_count = answers->rule_count,
                   .places = parts->places + parts->starts[part],
                   .predictions = answers->predictions,
                   .decisions = answers->decisions,
                   .shares = answers->shares};
    size_t count = parts->starts[part + 1] - parts->starts[part];
    Rows tested;
    if (!pick_rows(parts->split->tested.items, batch.places, count, &tested, arena, error))
        return false;
    Model model;
    bool fitted = parts->split->kind == SPLIT_LOO && count > 1
                      ? fit_for_group(parts, tested, &model, &batch, arena, error)
                      : evaluation_model(parts->experiment, parts->split, parts->method,
                                         batch.places[0], &model, arena, error);
    if (!fitted || !prepare_queries(parts, &model, tested, &batch, arena, error))
        return false;
    if (!model_predict(&model, &batch, error))
        return false;

    pthread_mutex_lock(&parts->lock);
    parts->kept = MIN(parts->kept, model.rows.count - (batch.left_out != NULL));
    if (part == 0 || count * 2 > parts->split->tested.count)
        parts->answers->route = batch.route;
    pthread_mutex_unlock(&parts->lock);
    return true;
}

static void run_part(Parts *parts, size_t part)
{
    if (parts->failed)
        return;
    Arena arena = {0};
    Error error;
    if (!predict_part(parts, part, &arena, &error) && !atomic_exchange(&parts->failed, true))
        *parts->error = error;
    arena_free(&arena);
}

static bool is_small(const Parts *parts, size_t part)
{
    size_t rows = parts->starts[part + 1] - parts->starts[part];
    size_t cells = parts->split->pool.count * parts->experiment->problem->features.count;
    return cells <= SMALL_MODEL_CELLS &&
           rows * 2 * parallel_workers() <= parts->split->tested.count;
}

typedef struct {
    Parts *parts;
    const bool *small;
} SmallParts;

static void run_if_small(void *context, size_t part, size_t worker)
{
    (void)worker;
    const SmallParts *small = context;
    if (small->small[part])
        run_part(small->parts, part);
}

// Groups the pool, then keeps of each group the rows that are tested and still lack an answer.
static bool group_rows(Parts *parts, Arena *arena, Error *error)
{
    Training all;
    size_t count = parts->split->pool.count, group_count;
    uint32_t *members = ARENA_TRY(arena, uint32_t, count, error);
    size_t *groups = ARENA_TRY(arena, size_t, count + 1, error);
    size_t *starts = ARENA_TRY(arena, size_t, count + 1, error);
    bool *answered = ARENA_TRY(arena, bool, count, error);
    if (!members || !groups || !starts || !answered || !whole_pool(parts, &all, arena, error))
        return false;
    bool all_are_tested = all.rows.count == parts->split->tested.count && !parts->donors;
    parts->kept = all.rows.count - 1;
    if (!leave_one_out_groups(&all, members, groups, &group_count, error) ||
        (all_are_tested && group_count > FEW_GROUPS &&
         !leave_one_out_remeasure(&all, parts->answers, answered, arena, error)))
        return false;
    size_t filled = 0;
    parts->part_count = 0;
    for (size_t group = 0; group < group_count; group++) {
        for (size_t i = groups[group]; i < groups[group + 1]; i++) {
            size_t place = rows_find(parts->split->tested, all.rows.items[members[i]]);
            if (place != NO_ROW && !answered[place])
                parts->places[filled++] = (uint32_t)place;
        }
        if (filled > starts[parts->part_count])
            starts[++parts->part_count] = filled;
    }
    parts->starts = starts;
    return true;
}

static bool run_parts(Parts *parts, Arena *arena, Error *error)
{
    Rows tested = parts->split->tested;
    parts->places = ARENA_TRY(arena, uint32_t, tested.count, error);
    bool *small = ARENA_TRY(arena, bool, tested.count + parts->part_count, error);
    if (!parts->places || !small)
        return false;
    for (uint32_t place = 0; place < tested.count; place++)
        parts->places[place] = place;
    if (parts->experiment->shuffle) {
        if (!(parts->donors = ARENA_TRY(arena, uint32_t, tested.count, error)))
            return false;
        memcpy(parts->donors, tested.items, tested.count * sizeof *tested.items);
        Random random =
            random_start(parts->experiment->plan.seed, ~parts->experiment->shuffle->round);
        random_shuffle(&random, parts->donors, tested.count);
    }
    if (parts->split->kind == SPLIT_LOO && !group_rows(parts, arena, error))
        return false;

    for (size_t part = 0; part < parts->part_count; part++) {
        small[part] = is_small(parts, part);
        if (!small[part] && parts->starts[part + 1] > parts->starts[part])
            run_part(parts, part);
        small[part] &= parts->starts[part + 1] > parts->starts[part];
    }
    parallel_for(parts->part_count, run_if_small, &(SmallParts){parts, small});
    return !parts->failed;
}

bool folds_predict(const Experiment *experiment, const Split *split, const Method *method,
                   Batch *answers, size_t *kept, Error *error)
{
    Parts parts = {.experiment = experiment,
                   .split = split,
                   .method = method,
                   .answers = answers,
                   .starts = split->fold_starts,
                   .part_count = split->folds,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .kept = SIZE_MAX,
                   .error = error};
    Arena arena = {0};
    bool ok = run_parts(&parts, &arena, error);
    arena_free(&arena);
    *kept = parts.kept;
    return ok;
}
