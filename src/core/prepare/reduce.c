// Hart's condensing (1968) keeps just enough rows for the k nearest of them to get the others
// right. Wilson's editing (1972) drops each row that its three nearest neighbors outvote.
#include "knnlab/core/prepare/step.h"

#include "knnlab/core/search/search.h"
#include "matrix_view.h"

#include <sys/param.h>

enum { EDIT_NEIGHBORS = 3, LEAST_BLOCK = 64, LARGEST_BLOCK = 1024, LEAST_BLOCKS = 16 };

const Setting reduce_setting = {
    .name = "reduce",
    .help = "Train on fewer rows. `condense` keeps those that k neighbors need to get the other "
            "training rows right (Hart). `edit` keeps those that their 3 neighbors agree with "
            "(Wilson).",
    .stage = STAGE_PREPARATION,
    .field = SETTING_FIELD(Method, reduce),
    .type = &type_choice,
    .choices = "none condense edit",
};

static bool edit(const TrainingSet *set, bool *kept, Arena *arena, Error *error)
{
    size_t count = set->rows.count;
    if (count == 1) {
        kept[0] = true;
        return true;
    }
    double *predictions = ARENA_TRY(arena, double, count, error);
    if (!predictions || !set->cross_predict(set, EDIT_NEIGHBORS, predictions, error))
        return false;
    bool any = false;
    for (size_t row = 0; row < count; row++) {
        kept[row] = predictions[row] == set->truth[row];
        any |= kept[row];
    }
    if (!any)
        return FAIL(error,
                    "`reduce edit` leaves no training rows: each is outvoted by its neighbors");
    return true;
}

typedef struct {
    double distance;
    size_t label;
} Prototype;

typedef struct {
    const TrainingSet *set;
    size_t k;
    bool *kept;
    uint32_t *rows, *picks; // of the prototypes, in the order they were taken
    size_t count;
    Prototype *nearest; // for each row: the k nearest that it was measured against, nearest first
    uint32_t *found;    // for each row: how many of those there are yet

    // The block at hand.
    uint32_t open_rows[LARGEST_BLOCK]; // its rows that are not kept
    size_t known;                      // the prototypes that they were measured against before
} Condensing;

static void add_prototype(Condensing *job, size_t row)
{
    job->kept[row] = true;
    job->rows[job->count] = (uint32_t)row;
    job->picks[job->count++] = matrix_pick(&job->set->matrix, row);
}

// Of prototypes at one distance, the earlier stays ahead.
static void note_distance(const Condensing *job, size_t row, size_t prototype, double distance)
{
    Prototype *nearest = job->nearest + row * job->k;
    if (job->found[row] < job->k)
        job->found[row]++;
    else if (distance >= nearest[job->k - 1].distance)
        return;
    size_t place = job->found[row] - 1;
    for (; place > 0 && distance < nearest[place - 1].distance; place--)
        nearest[place] = nearest[place - 1];
    nearest[place] = (Prototype){distance, (size_t)job->set->truth[job->rows[prototype]]};
}

static void note_found(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                       size_t count)
{
    (void)worker;
    const Condensing *job = context;
    for (size_t i = 0; i < MIN(count, job->k); i++)
        note_distance(job, job->open_rows[query], job->known + neighbors[i].row,
                      neighbors[i].distance);
}

// More than half of k is a win under any `tiebreak`, however the other votes fall.
static bool own_class_wins(const Condensing *job, size_t row)
{
    const Prototype *nearest = job->nearest + row * job->k;
    size_t own = (size_t)job->set->truth[row], votes = 0;
    for (size_t i = 0; i < job->found[row]; i++)
        votes += nearest[i].label == own;
    return 2 * votes > job->k;
}

// The fast search covers the prototypes from before the block; those it adds are checked by hand.
static bool condense_block(Condensing *job, size_t start, size_t end, Error *error)
{
    const TrainingSet *set = job->set;
    size_t searched = job->count, open = 0;
    uint32_t picks[LARGEST_BLOCK];
    for (size_t row = start; row < end; row++) {
        job->open_rows[open] = (uint32_t)row;
        picks[open] = matrix_pick(&set->matrix, row);
        open += !job->kept[row];
    }
    if (open == 0)
        return true;
    Matrix prototypes = matrix_view(set->matrix, job->picks + job->known, searched - job->known);
    Matrix block = matrix_view(set->matrix, picks, open);
    Search search = {.train = &prototypes,
                     .queries = &block,
                     .metric = set->metric,
                     .k = MIN(job->k, prototypes.rows),
                     .sink = note_found,
                     .context = job,
                     .progress = set->training->progress};
    const char *route;
    if (!search_run(&search, &route, error))
        return false;
    for (size_t i = 0; i < open && progress_advance(set->training->progress, 0); i++) {
        size_t row = job->open_rows[i];
        for (size_t late = searched; late < job->count; late++)
            note_distance(job, row, late,
                          metric_distance(set->metric, matrix_row(&set->matrix, row),
                                          matrix_row(&set->matrix, job->rows[late])));
        if (!own_class_wins(job, row))
            add_prototype(job, row);
    }
    return progress_check(set->training->progress, error);
}

static bool condense(const TrainingSet *set, bool *kept, Arena *arena, Error *error)
{
    const VoteRule *rule = &set->training->method->vote;
    size_t count = set->rows.count, k = vote_by_radius(rule) ? 1 : MIN(rule->k, count);
    Condensing job = {.set = set,
                      .k = k,
                      .kept = kept,
                      .rows = ARENA_TRY(arena, uint32_t, count, error),
                      .picks = ARENA_TRY(arena, uint32_t, count, error),
                      .nearest = arena_try(arena, count, k * sizeof(Prototype), error),
                      .found = ARENA_TRY(arena, uint32_t, count, error)};
    if (!job.rows || !job.picks || !job.nearest || !job.found)
        return false;
    size_t size = MIN(MAX(count / LEAST_BLOCKS, LEAST_BLOCK), LARGEST_BLOCK);
    size_t blocks = howmany(count, size), *known = ARENA_NEW(arena, size_t, blocks);
    add_prototype(&job, 0);
    // Round and round, until a block has no new prototype to be measured against.
    for (size_t block = 0; known[block] < job.count; block = block + 1 < blocks ? block + 1 : 0) {
        job.known = known[block];
        known[block] = job.count;
        if (!condense_block(&job, block * size, MIN((block + 1) * size, count), error))
            return false;
    }
    return true;
}

static bool reduce_rows(TrainingSet *set, Arena *arena, Error *error)
{
    if (set->training->problem->task == TASK_REGRESSION)
        return FAIL(error, "`reduce` needs classes, and this is regression");
    bool *kept = ARENA_TRY(arena, bool, set->rows.count, error);
    if (!kept || !training_set_fit_metric(set, arena, error))
        return false;
    Arena scratch = {0};
    bool ok = set->training->method->reduce == REDUCE_EDIT ? edit(set, kept, &scratch, error)
                                                           : condense(set, kept, &scratch, error);
    arena_free(&scratch);
    if (!ok)
        return false;
    return training_set_keep(set, kept, arena, error);
}

static bool condenses(const Method *method)
{
    return method->reduce == REDUCE_CONDENSE;
}

static bool edits(const Method *method)
{
    return method->reduce == REDUCE_EDIT;
}

const Step condense_step = {
    .name = "reduce",
    .settings = {&reduce_setting},
    .in_use = condenses,
    .resample = reduce_rows,
    .drops_rows = true,
    .reads_k = true,
    .ignores_dropped_rows = true,
};

const Step edit_step = {
    .name = "reduce",
    .settings = {&reduce_setting},
    .in_use = edits,
    .resample = reduce_rows,
    .drops_rows = true,
    .outvoting_rows = EDIT_NEIGHBORS,
};
