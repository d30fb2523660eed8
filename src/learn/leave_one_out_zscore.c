// Leaving a row out of a z-score stretches each column by a factor that follows from the row's own
// z-score, and that is never below sqrt((n - 1) / n). So one search on the scaling of all rows
// finds some spare candidates, and only those are measured again. Where the spare ones are too near
// to prove that no other row could come in, the row is left for a fit of its own.
#include "leave_one_out.h"

#include "coding.h"
#include "knnlab/parallel.h"
#include "vote.h"

#include <stdlib.h>
#include <sys/param.h>

enum { SPARE_NEIGHBORS = 10 };

typedef struct {
    Ballot *ballot;
    Neighbor *neighbors;
    double *stretch, *gaps, *origin; // for each column
} Desk;

typedef struct {
    const Model *model;
    Batch *answers;
    bool *answered;
    size_t k;
    double least_stretch;
    Desk *desks; // one for each worker
} Remeasure;

// False for a row so far out that most of a column's spread goes with it.
static bool find_stretch(const Model *model, const double *row, double *stretch)
{
    double count = (double)model->rows.count;
    for (size_t f = 0; f < model->preparation.feature_count; f++) {
        const Feature *feature = &model->preparation.features[f];
        double z = row[feature->column], variance = (1 - z * z / (count - 1)) * count / (count - 1);
        if (feature->coding == CODING_NUMBER && variance < 0.5)
            return false;
        stretch[feature->column] = feature->coding == CODING_NUMBER ? 1 / sqrt(variance) : 1;
    }
    return true;
}

static int by_distance(const void *a, const void *b)
{
    const Neighbor *x = a, *y = b;
    if (x->distance != y->distance)
        return x->distance < y->distance ? -1 : 1;
    return x->row < y->row ? -1 : 1;
}

static void remeasure(void *context, size_t worker, size_t query, const Neighbor *found,
                      size_t count)
{
    const Remeasure *job = context;
    const Matrix *matrix = &job->model->matrix;
    const Desk *desk = &job->desks[worker];
    const double *own = matrix_row(matrix, query);
    if (!find_stretch(job->model, own, desk->stretch))
        return;
    for (size_t i = 0; i < count; i++) {
        const double *other = matrix_row(matrix, found[i].row);
        for (size_t column = 0; column < matrix->columns; column++)
            desk->gaps[column] = fabs(own[column] - other[column]) * desk->stretch[column];
        desk->neighbors[i] =
            (Neighbor){metric_distance(job->model->metric, desk->gaps, desk->origin), found[i].row};
    }
    qsort(desk->neighbors, count, sizeof *desk->neighbors, by_distance);
    bool may_miss_a_row = job->k > 0 && count < matrix->rows - 1 &&
                          found[count - 1].distance * job->least_stretch <
                              desk->neighbors[job->k - 1].distance * (1 + 2 * TIE_TOLERANCE);
    if (may_miss_a_row)
        return;
    ballot_open(desk->ballot, desk->neighbors, count, (uint32_t)query);
    ballot_answer(desk->ballot, job->answers->rules, job->answers, query);
    job->answered[query] = true;
}

static bool only_stretches(const Training *training)
{
    const Method *method = training->method;
    for (size_t f = 0; f < training->problem->features.count; f++) {
        const Column *column =
            &training->problem->table->columns[training->problem->features.items[f]];
        if (coding_of(method, column) == CODING_ONEHOT ||
            (column->kind == COLUMN_NUMBER && column->has_missing &&
             method->missing == MISSING_IMPUTE))
            return false;
    }
    return method->normalize == NORMALIZE_ZSCORE && method->metric <= METRIC_MINKOWSKI &&
           !scales_on_all(method) && method->reduce == REDUCE_NONE;
}

bool leave_one_out_zscore(const Training *training, Batch *answers, bool *answered, Arena *arena,
                          Error *error)
{
    size_t rows = training->rows.count;
    if (!only_stretches(training))
        return true;
    Model model;
    uint32_t *selves = ARENA_TRY(arena, uint32_t, rows, error);
    if (!selves || !model_fit(&model, training, arena, error))
        return false;
    for (uint32_t row = 0; row < rows; row++)
        selves[row] = row;

    Remeasure job = {.model = &model,
                     .answers = answers,
                     .answered = answered,
                     .k = 0,
                     .least_stretch = sqrt((double)(rows - 1) / (double)rows),
                     .desks = ARENA_NEW(arena, Desk, parallel_workers())};
    size_t columns = model.matrix.columns;
    for (size_t worker = 0; worker < parallel_workers(); worker++) {
        Neighbor *neighbors = ARENA_TRY(arena, Neighbor, rows, error);
        double *room = ARENA_TRY(arena, double, 3 * columns, error);
        if (!neighbors || !room)
            return false;
        job.desks[worker] = (Desk){.ballot = ballot_new(&model, arena),
                                   .neighbors = neighbors,
                                   .stretch = room,
                                   .gaps = room + columns,
                                   .origin = room + 2 * columns};
    }
    Search search = {.train = &model.matrix,
                     .queries = &model.matrix,
                     .metric = model.metric,
                     .left_out = selves,
                     .sink = remeasure,
                     .context = &job,
                     .progress = training->progress};
    for (size_t rule = 0; rule < answers->rule_count; rule++)
        vote_widen_search(&answers->rules[rule], &search);
    if ((job.k = search.k) >= rows || rows < 2)
        return true; // `missing drop` has left too few
    search.k = job.k ? MIN(job.k + job.k / 2 + SPARE_NEIGHBORS, rows - 1) : 0;
    search.radius *= (1 + TIE_TOLERANCE) / job.least_stretch;
    return search_run(&search, &answers->path, error);
}
