// Hart's condensing (1968) keeps just enough rows for the k nearest of them to get the others
// right. Wilson's editing (1972) drops each row that its three nearest neighbors outvote.
#include "knnlab/core/prepare/step.h"

#include "knnlab/core/prepare/floors.h"
#include "knnlab/core/search/search.h"
#include "matrix_view.h"

#include <sys/param.h>

enum { EDIT_NEIGHBORS = 3, LEAST_BLOCK = 64, LARGEST_BLOCK = 1024, LEAST_BLOCKS = 16 };
enum { STEPS_PER_DISTANCE = 16 }; // along a list of floors, in the time of one distance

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
    uint32_t label, number; // they are numbered in the order they were taken
} Prototype;

typedef struct {
    const TrainingSet *set;
    size_t k;
    bool *kept;
    uint32_t *rows, *picks; // of the prototypes, in the order they were taken
    size_t count;
    Prototype *nearest; // for each row: the k nearest that it was measured against, nearest first
    uint32_t *found;    // for each row: how many of those there are yet
    uint32_t *seen;     // for each row: the prototypes that it was measured against

    // The block at hand.
    uint32_t open_rows[LARGEST_BLOCK]; // its rows that are not kept
    size_t known;                      // the prototypes that all of them have seen
} Condensing;

static void add_prototype(Condensing *job, size_t row)
{
    job->kept[row] = true;
    job->rows[job->count] = (uint32_t)row;
    job->picks[job->count++] = matrix_pick(&job->set->matrix, row);
}

// Of prototypes at one distance, the earlier stays ahead.
static bool is_ahead(Prototype a, Prototype b)
{
    return a.distance < b.distance || (a.distance == b.distance && a.number < b.number);
}

static void note_distance(const Condensing *job, size_t row, size_t prototype, double distance)
{
    Prototype *nearest = job->nearest + row * job->k;
    Prototype new = {distance, (uint32_t)job->set->truth[job->rows[prototype]],
                     (uint32_t)prototype};
    if (job->found[row] < job->k)
        job->found[row]++;
    else if (!is_ahead(new, nearest[job->k - 1]))
        return;
    size_t place = job->found[row] - 1;
    for (; place > 0 && is_ahead(new, nearest[place - 1]); place--)
        nearest[place] = nearest[place - 1];
    nearest[place] = new;
}

static void note_found(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                       size_t count)
{
    (void)worker;
    const Condensing *job = context;
    size_t row = job->open_rows[query];
    for (size_t i = 0; i < MIN(count, job->k); i++)
        if (job->known + neighbors[i].row >= job->seen[row])
            note_distance(job, row, job->known + neighbors[i].row, neighbors[i].distance);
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

static void measure(const Condensing *job, size_t row, size_t prototype)
{
    const TrainingSet *set = job->set;
    note_distance(job, row, prototype,
                  metric_distance(set->metric, matrix_row(&set->matrix, row),
                                  matrix_row(&set->matrix, job->rows[prototype])));
}

// The row has seen all prototypes.
static void judge(Condensing *job, size_t row)
{
    job->seen[row] = (uint32_t)job->count;
    if (!own_class_wins(job, row))
        add_prototype(job, row);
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
            measure(job, row, late);
        judge(job, row);
    }
    return progress_check(set->training->progress, error);
}

static bool condense_by_blocks(Condensing *job, Arena *arena, Error *error)
{
    size_t count = job->set->rows.count;
    size_t size = MIN(MAX(count / LEAST_BLOCKS, LEAST_BLOCK), LARGEST_BLOCK);
    size_t blocks = howmany(count, size), *known = ARENA_NEW(arena, size_t, blocks);
    // Round and round, until a block has no new prototype to be measured against.
    for (size_t block = 0; known[block] < job->count; block = block + 1 < blocks ? block + 1 : 0) {
        job->known = known[block];
        known[block] = job->count;
        if (!condense_block(job, block * size, MIN((block + 1) * size, count), error))
            return false;
    }
    return true;
}

typedef struct {
    const DistanceFloors *floors;
    Stretch least;
    uint32_t *places;  // of each row of the set, among the floors' rows
    uint32_t *taken;   // for each of those places: 1 + its number as a prototype, or 0
    uint32_t *last_by; // for each prototype: 1 + the last row that was measured against it
} FloorWalk;

// A prototype with a higher floor is not among the row's k nearest.
static double highest_floor(const Condensing *job, size_t row, Stretch least)
{
    if (job->found[row] < job->k)
        return INFINITY;
    double kth = job->nearest[(row + 1) * job->k - 1].distance;
    return (kth / least.stretch + least.moved) * (1 + TIE_TOLERANCE);
}

static void measure_unseen(const Condensing *job, const FloorWalk *walk, size_t row)
{
    size_t width = walk->floors->width, seen = job->seen[row];
    const Neighbor *nearest = walk->floors->nearest + walk->places[row] * width;
    double highest = highest_floor(job, row, walk->least);
    for (size_t i = 0; i < width && i < STEPS_PER_DISTANCE * (job->count - seen); i++) {
        if (nearest[i].distance > highest)
            return;
        size_t taken = walk->taken[nearest[i].row];
        if (taken <= seen)
            continue;
        measure(job, row, taken - 1);
        walk->last_by[taken - 1] = (uint32_t)row + 1;
        highest = highest_floor(job, row, walk->least);
    }
    for (size_t prototype = seen; prototype < job->count; prototype++)
        if (walk->last_by[prototype] != row + 1)
            measure(job, row, prototype);
}

static bool condense_by_floors(Condensing *job, Arena *arena, Error *error)
{
    const TrainingSet *set = job->set;
    const DistanceFloors *floors = set->training->floors;
    size_t count = set->rows.count;
    FloorWalk walk = {
        .floors = floors,
        .least = stretch_between(&floors->preparation, set->preparation->features, set->metric),
        .places = ARENA_NEW(arena, uint32_t, count),
        .taken = ARENA_NEW(arena, uint32_t, floors->rows.count),
        .last_by = ARENA_NEW(arena, uint32_t, count)};
    walk.least.moved += floors->rounding;
    for (uint32_t row = 0, place = 0; row < count; place++)
        if (floors->rows.items[place] == set->rows.items[row])
            walk.places[row++] = place;
    walk.taken[walk.places[0]] = 1;
    for (size_t before = 0; before < job->count;) {
        before = job->count;
        for (size_t row = 0; row < count && !progress_is_cancelled(set->training->progress);
             row++) {
            if (job->kept[row] || job->seen[row] == job->count)
                continue;
            measure_unseen(job, &walk, row);
            judge(job, row);
            if (job->kept[row])
                walk.taken[walk.places[row]] = (uint32_t)job->count;
        }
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
                      .found = ARENA_TRY(arena, uint32_t, count, error),
                      .seen = ARENA_TRY(arena, uint32_t, count, error)};
    if (!job.rows || !job.picks || !job.nearest || !job.found || !job.seen)
        return false;
    add_prototype(&job, 0);
    if (set->training->floors)
        return condense_by_floors(&job, arena, error);
    return condense_by_blocks(&job, arena, error);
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
    .reads_floors = true,
};

const Step edit_step = {
    .name = "reduce",
    .settings = {&reduce_setting},
    .in_use = edits,
    .resample = reduce_rows,
    .drops_rows = true,
    .outvoting_rows = EDIT_NEIGHBORS,
};
