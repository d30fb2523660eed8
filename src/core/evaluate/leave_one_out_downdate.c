// A metric that learns from the rows is fitted once, on all of them. It then takes each row out of
// that fit again, which is far less work than a new fit. A row that it cannot take out is left for
// a fit of its own.
#include "leave_one_out.h"

#include "core/model/vote.h"
#include "knnlab/base/parallel.h"

static const double LARGEST_POINT_ERROR = 1e-9; // more means that columns nearly repeat each other

typedef struct {
    Ballot *ballot;
    QuadraticForm form;
} DowndateWorker;

typedef struct {
    Model model;
    Matrix points; // of the model's rows
    Search widest; // the k or radius that serves all the rules
    Batch *answers;
    bool *answered;
    DowndateWorker *workers;
} DowndateJob;

typedef struct {
    const DowndateJob *job;
    Ballot *ballot;
    uint32_t row;
} LeftOutRow;

static void count_votes(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                        size_t count)
{
    (void)worker, (void)query;
    const LeftOutRow *own = context;
    Batch *answers = own->job->answers;
    ballot_open(own->ballot, neighbors, count, own->row);
    ballot_answer(own->ballot, answers->rules, answers, own->row);
    own->job->answered[own->row] = true;
}

// If its search fails, so will that of the row's own fit, which reports it.
static void answer_row(void *context, size_t row, size_t worker)
{
    const DowndateJob *job = context;
    const Metric *fitted = job->model.metric;
    const DowndateWorker *own = &job->workers[worker];
    if (!progress_advance(job->model.progress, 0))
        return;
    Matrix query = job->points;
    query.values = matrix_row(&job->points, row);
    query.rows = 1;
    if (!fitted->type->without_row(fitted, query.values, job->points.rows, own->form))
        return;
    Metric metric = metric_of_form(&own->form, query.columns);
    LeftOutRow left_out = {job, own->ballot, (uint32_t)row};
    Search search = {.train = &job->points,
                     .queries = &query,
                     .metric = &metric,
                     .k = job->widest.k,
                     .radius = job->widest.radius,
                     .left_out = &left_out.row,
                     .sink = count_votes,
                     .context = &left_out,
                     .progress = job->model.progress};
    search_run(&search, &(const char *){NULL}, &(Error){0});
}

// Whether leaving out a row does no more to the other rows than shift and scale the columns.
static bool only_changes_units(const Training *training)
{
    const Problem *problem = training->problem;
    const Method *method = training->method;
    if (method->rival || method_resampling_step(method) || method_transforming_step(method))
        return false;
    for (size_t f = 0; f < problem->features.count; f++) {
        const Column *column = &problem->table->columns[problem->features.items[f]];
        if (column->kind != COLUMN_NUMBER || column->has_missing)
            return false;
    }
    return true;
}

// False if rounding has moved one too far.
static bool find_points(const Model *model, double *points)
{
    const Metric *metric = model->metric;
    for (size_t row = 0; row < model->matrix.rows && progress_advance(model->progress, 0); row++) {
        double moved = metric->type->fast.to_point(metric, matrix_row(&model->matrix, row), false,
                                                   points + row * metric->columns);
        if (isnan(moved) || moved > LARGEST_POINT_ERROR)
            return false;
    }
    return true;
}

bool leave_one_out_downdate(const Training *training, Batch *answers, bool *answered, Arena *arena,
                            Error *error)
{
    DowndateJob job = {.answers = answers, .answered = answered};
    for (size_t rule = 0; rule < answers->rule_count; rule++)
        vote_widen_search(&answers->rules[rule], &job.widest);
    size_t rows = training->rows.count;
    if (!training->method->metric->without_row || !only_changes_units(training) ||
        job.widest.k >= rows)
        return true;
    if (!model_fit(&job.model, training, arena, error))
        return false;
    size_t columns = job.model.matrix.columns;
    double *points = arena_try(arena, rows, columns * sizeof *points, error);
    if (!points)
        return false;
    if (!find_points(&job.model, points))
        return true;
    job.points = (Matrix){.values = points, .rows = rows, .columns = columns, .stride = columns};
    job.workers = ARENA_NEW(arena, DowndateWorker, parallel_workers());
    for (size_t worker = 0; worker < parallel_workers(); worker++)
        job.workers[worker] = (DowndateWorker){
            ballot_new(&job.model, arena),
            {ARENA_NEW(arena, double, columns), ARENA_NEW(arena, double, columns)}};
    answers->route = "plain";
    parallel_for(rows, answer_row, &job);
    return progress_check(training->progress, error);
}
