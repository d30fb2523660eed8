// Evens out the classes among the training rows: by dropping rows of the larger ones, by copying
// those of the smaller, or by making new rows between them (SMOTE: Chawla and others, 2002).
// `rebalance weights` changes no row, and so is part of the vote.
#include "knnlab/core/prepare/prepare.h"

#include "knnlab/base/random.h"
#include "knnlab/core/search/search.h"
#include "matrix_view.h"

#include <sys/param.h>

enum {
    SMOTE_NEIGHBORS = 5,
    MOST_ADDED_CELLS = 500 * 1000 * 1000,
    RANDOM_STREAM = 0x7EBA1A, // any that no split draws from
};

const Setting rebalance_setting = {
    .name = "rebalance",
    .help =
        "Even out the classes among the training rows. `weights` gives a rare class's votes more "
        "weight. `under` drops rows of the larger classes, `over` copies rows of the smaller ones, "
        "and `smote` makes new rows between them. The test rows stay as they are.",
    .stage = STAGE_PREPARATION,
    .field = SETTING_FIELD(Method, rebalance),
    .type = &type_choice,
    .choices = "none weights under over smote",
};

// The rows of the set, class by class, each class in random order.
typedef struct {
    size_t count;
    const size_t *sizes;
    uint32_t **members;
    size_t smallest, largest; // of the classes that have a row
} ShuffledClasses;

static bool shuffle_classes(const TrainingSet *set, Random *random, ShuffledClasses *classes,
                            Arena *arena, Error *error)
{
    const Problem *problem = set->training->problem;
    size_t count = problem->labels.count, *filled = ARENA_NEW(arena, size_t, count);
    uint32_t *rows = ARENA_TRY(arena, uint32_t, set->rows.count, error);
    if (!rows)
        return false;
    *classes = (ShuffledClasses){
        .count = count,
        .sizes = problem_count_labels(problem, set->truth, NULL, set->rows.count, arena),
        .members = ARENA_NEW(arena, uint32_t *, count),
        .smallest = SIZE_MAX};
    for (size_t label = 0; label < count; label++) {
        size_t size = classes->sizes[label];
        classes->members[label] = rows;
        rows += size;
        classes->largest = MAX(classes->largest, size);
        if (size > 0)
            classes->smallest = MIN(classes->smallest, size);
    }
    for (uint32_t row = 0; row < set->rows.count; row++) {
        size_t label = (size_t)set->truth[row];
        classes->members[label][filled[label]++] = row;
    }
    for (size_t label = 0; label < count; label++)
        random_shuffle(random, classes->members[label], classes->sizes[label]);
    return true;
}

static bool undersample(TrainingSet *set, Arena *arena, Error *error)
{
    Random random = random_start(set->training->seed, RANDOM_STREAM);
    ShuffledClasses classes;
    bool *kept = ARENA_TRY(arena, bool, set->rows.count, error);
    if (!kept || !shuffle_classes(set, &random, &classes, arena, error))
        return false;
    if (!training_set_fit_metric(set, arena, error))
        return false;
    for (size_t label = 0; label < classes.count; label++)
        for (size_t i = 0; i < MIN(classes.smallest, classes.sizes[label]); i++)
            kept[classes.members[label][i]] = true;
    return training_set_keep(set, kept, arena, error);
}

typedef struct {
    const TrainingSet *set;
    Random random;
    size_t count; // of the rows made so far; the next three have an entry for each
    double *values;
    uint32_t *sources;
    Origin *origins;
    // For the class at hand, by place among its members.
    uint32_t *picks, *selves;
    uint32_t (*nearest)[SMOTE_NEIGHBORS];
} Oversampling;

static void note_nearest(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                         size_t count)
{
    (void)worker;
    const Oversampling *job = context;
    for (size_t i = 0; i < MIN(count, SMOTE_NEIGHBORS); i++)
        job->nearest[query][i] = neighbors[i].row;
}

// Finds the k nearest others in the class, for its first `wanted` members.
static bool find_nearest(Oversampling *job, Rows members, size_t wanted, size_t k, Error *error)
{
    const TrainingSet *set = job->set;
    for (uint32_t i = 0; i < members.count; i++) {
        job->picks[i] = matrix_pick(&set->matrix, members.items[i]);
        job->selves[i] = i;
    }
    Matrix all = matrix_view(set->matrix, job->picks, members.count);
    Matrix queries = matrix_view(set->matrix, job->picks, wanted);
    Search search = {.train = &all,
                     .queries = &queries,
                     .metric = set->metric,
                     .k = k,
                     .left_out = job->selves,
                     .sink = note_nearest,
                     .context = job,
                     .progress = set->training->progress};
    const char *route;
    return search_run(&search, &route, error);
}

// A copy is a row that lies at its source.
static void make_row(Oversampling *job, uint32_t source, uint32_t partner, Origin origin)
{
    const TrainingSet *set = job->set;
    const double *from = matrix_row(&set->matrix, source), *to = matrix_row(&set->matrix, partner);
    double *out = job->values + job->count * set->matrix.columns;
    for (size_t column = 0; column < set->matrix.columns; column++)
        out[column] = origin_between(origin, from[column], to[column]);
    job->sources[job->count] = source;
    job->origins[job->count++] = origin;

    const Preparation *preparation = set->preparation;
    if (preparation_mixing_step(preparation))
        return; // no column stands for a category any more
    const double *nearer = origin_is_nearer_partner(origin) ? to : from;
    for (size_t f = 0; f < preparation->feature_count; f++) {
        const Feature *feature = &preparation->features[f];
        if (feature->coding != CODING_NUMBER)
            memcpy(out + feature->column, nearer + feature->column, feature->width * sizeof *out);
    }
}

// The members take turns as the source, so each is used equally often, give or take one.
static bool grow_class(Oversampling *job, Rows members, size_t needed, Error *error)
{
    const Training *training = job->set->training;
    size_t k = 0;
    if (training->method->rebalance == REBALANCE_SMOTE)
        k = MIN(SMOTE_NEIGHBORS, members.count - 1);
    if (k > 0 && !find_nearest(job, members, MIN(needed, members.count), k, error))
        return false;
    for (size_t i = 0; i < needed && progress_advance(training->progress, 0); i++) {
        size_t place = i % members.count;
        uint32_t source = members.items[place], partner = source;
        Origin origin = {.kind = ORIGIN_COPY};
        if (k > 0) {
            partner = members.items[job->nearest[place][random_below(&job->random, k)]];
            origin.kind = ORIGIN_BLEND;
            origin.fraction = random_uniform(&job->random);
        }
        origin.partner = job->set->rows.items[partner];
        make_row(job, source, partner, origin);
    }
    return progress_check(training->progress, error);
}

static size_t rows_needed(const ShuffledClasses *classes, size_t label)
{
    return classes->sizes[label] ? classes->largest - classes->sizes[label] : 0;
}

static bool allocate_rows(Oversampling *job, const ShuffledClasses *classes, Arena *arena,
                          Error *error)
{
    size_t count = 0, columns = job->set->matrix.columns;
    for (size_t label = 0; label < classes->count; label++)
        count += rows_needed(classes, label);
    if (count * columns > MOST_ADDED_CELLS) {
        error_set(error, "`rebalance` would add %zu rows of %zu columns; the limit is %d cells",
                  count, columns, MOST_ADDED_CELLS);
        error_hint(error, "`rebalance weights` adds no rows");
        return false;
    }
    job->values = arena_try(arena, count, columns * sizeof(double), error);
    job->sources = ARENA_TRY(arena, uint32_t, count, error);
    job->origins = ARENA_TRY(arena, Origin, count, error);
    job->picks = ARENA_TRY(arena, uint32_t, classes->largest, error);
    job->selves = ARENA_TRY(arena, uint32_t, classes->largest, error);
    job->nearest = arena_try(arena, classes->largest, sizeof *job->nearest, error);
    return job->values && job->sources && job->origins && job->picks && job->selves && job->nearest;
}

static bool add_rows(TrainingSet *set, Arena *arena, Arena *scratch, Error *error)
{
    Oversampling job = {.set = set, .random = random_start(set->training->seed, RANDOM_STREAM)};
    ShuffledClasses classes;
    if (!shuffle_classes(set, &job.random, &classes, scratch, error))
        return false;
    if (!allocate_rows(&job, &classes, scratch, error))
        return false;
    for (size_t label = 0; label < classes.count; label++) {
        Rows members = {classes.members[label], classes.sizes[label]};
        size_t needed = rows_needed(&classes, label);
        if (needed > 0 && !grow_class(&job, members, needed, error))
            return false;
    }
    size_t columns = set->matrix.columns;
    Matrix added = {.values = job.values, .rows = job.count, .columns = columns, .stride = columns};
    return training_set_add(set, &added, job.sources, job.origins, arena, error);
}

static bool oversample(TrainingSet *set, Arena *arena, Error *error)
{
    if (!training_set_fit_metric(set, arena, error))
        return false;
    Arena scratch = {0};
    bool ok = add_rows(set, arena, &scratch, error);
    arena_free(&scratch);
    return ok;
}

static bool undersamples(const Method *method)
{
    return method->rebalance == REBALANCE_UNDER;
}

static bool oversamples(const Method *method)
{
    return method->rebalance == REBALANCE_OVER || method->rebalance == REBALANCE_SMOTE;
}

const Step undersample_step = {
    .name = "rebalance",
    .settings = {&rebalance_setting},
    .in_use = undersamples,
    .resample = undersample,
    .drops_rows = true,
};

const Step oversample_step = {
    .name = "rebalance",
    .settings = {&rebalance_setting},
    .in_use = oversamples,
    .resample = oversample,
    .adds_rows = true,
};
