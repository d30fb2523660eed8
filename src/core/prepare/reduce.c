// Hart's condensing (1968) keeps just enough rows for one neighbor to get every training row right.
// Wilson's editing (1972) drops each row that its three nearest neighbors outvote.
#include "knnlab/core/prepare/step.h"

#include "knnlab/core/search/search.h"
#include "matrix_view.h"

#include <sys/param.h>

enum { EDIT_NEIGHBORS = 3, CONDENSE_BLOCK = 1024 };

const Setting reduce_setting = {
    .name = "reduce",
    .help = "Train on fewer rows: only those that one neighbor needs to get all training rows "
            "right (Hart), or only those that their 3 neighbors agree with (Wilson).",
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
    const TrainingSet *set;
    bool *kept;
    uint32_t *rows, *picks; // of the prototypes, in the order they were taken
    size_t count;
    Neighbor *nearest; // for each row: the nearest prototype that it was measured against
    size_t start,
        known; // the block at hand, and the prototypes that its rows were already measured against
} Condensing;

static void add_prototype(Condensing *job, size_t row)
{
    job->kept[row] = true;
    job->rows[job->count] = (uint32_t)row;
    job->picks[job->count++] = matrix_pick(&job->set->matrix, row);
}

static void note_distance(const Condensing *job, size_t row, size_t prototype, double distance)
{
    if (distance < job->nearest[row].distance)
        job->nearest[row] = (Neighbor){distance, job->rows[prototype]};
}

static void note_found(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                       size_t count)
{
    (void)worker, (void)count;
    const Condensing *job = context;
    note_distance(job, job->start + query, job->known + neighbors->row, neighbors->distance);
}

// The fast search covers the prototypes from before the block; those it adds are checked by hand.
static bool condense_block(Condensing *job, size_t end, Error *error)
{
    const TrainingSet *set = job->set;
    size_t searched = job->count;
    uint32_t picks[CONDENSE_BLOCK];
    for (size_t row = job->start; row < end; row++)
        picks[row - job->start] = matrix_pick(&set->matrix, row);
    Matrix prototypes = matrix_view(set->matrix, job->picks + job->known, searched - job->known);
    Matrix block = matrix_view(set->matrix, picks, end - job->start);
    Search search = {.train = &prototypes,
                     .queries = &block,
                     .metric = set->metric,
                     .k = 1,
                     .sink = note_found,
                     .context = job,
                     .progress = set->training->progress};
    const char *route;
    if (!search_run(&search, &route, error))
        return false;
    for (size_t row = job->start; row < end && progress_advance(set->training->progress, 0);
         row++) {
        for (size_t late = searched; late < job->count && !job->kept[row]; late++)
            note_distance(job, row, late,
                          metric_distance(set->metric, matrix_row(&set->matrix, row),
                                          matrix_row(&set->matrix, job->rows[late])));
        if (!job->kept[row] && set->truth[job->nearest[row].row] != set->truth[row])
            add_prototype(job, row);
    }
    return progress_check(set->training->progress, error);
}

static bool condense(const TrainingSet *set, bool *kept, Arena *arena, Error *error)
{
    size_t count = set->rows.count, blocks = howmany(count, CONDENSE_BLOCK);
    Condensing job = {.set = set,
                      .kept = kept,
                      .rows = ARENA_TRY(arena, uint32_t, count, error),
                      .picks = ARENA_TRY(arena, uint32_t, count, error),
                      .nearest = ARENA_TRY(arena, Neighbor, count, error)};
    size_t *known = ARENA_NEW(arena, size_t, blocks);
    if (!job.rows || !job.picks || !job.nearest)
        return false;
    for (size_t row = 0; row < count; row++)
        job.nearest[row].distance = INFINITY;
    add_prototype(&job, 0);
    // Round and round, until a block has no new prototype to be measured against.
    for (size_t block = 0; known[block] < job.count; block = block + 1 < blocks ? block + 1 : 0) {
        job.start = block * CONDENSE_BLOCK;
        job.known = known[block];
        known[block] = job.count;
        if (!condense_block(&job, MIN(job.start + CONDENSE_BLOCK, count), error))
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

static bool reduces(const Method *method)
{
    return method->reduce != REDUCE_NONE;
}

const Step reduce_step = {
    .name = "reduce",
    .settings = {&reduce_setting},
    .in_use = reduces,
    .resample = reduce_rows,
    .drops_rows = true,
};
