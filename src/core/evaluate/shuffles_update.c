// A shuffled feature changes only its own terms of a distance. So one search sorts all training
// rows for a query, and each shuffle updates their distances. Where distance^p is the sum of gap^p,
// it stops once no change could bring a row in; other metrics update every row by `change_column`.
#include "shuffles.h"

#include "core/metric/gaps.h"
#include "core/model/vote.h"
#include "core/search/nearest.h"
#include "knnlab/base/parallel.h"

// Below these, searching anew is quicker. A search's fixed costs equal those of so many rows.
enum { FEWEST_SHUFFLES = 64, FEWEST_COLUMNS = 24, COLUMNS_FOR_SUMS = 100, COLUMNS_FOR_MEMOS = 300 };
enum { SEARCH_OVERHEAD = 2000 };

// Within these limits no sum can overflow.
static const double LARGEST_POWER = 16, LARGEST_VALUE = 1e15;
// Far more than the rounding of a sum, or than the tolerance of a tie, relative to the sum.
static const double SLACK = 1e-7;
// A sum that has fallen by this factor has lost too many digits, and is measured again.
static const double LARGEST_FALL = 1e3;
// Likewise for a memo, whose error is also relative to 1.
static const double MEMO_SLACK = 1e-10, LEAST_MEMO_DISTANCE = 1e-2;

typedef struct {
    _Alignas(64) Ballot *ballot;
    double *sums;    // of the sorted rows, before any shuffle
    PairMemo *memos; // in their place, under `change_column`
    double *query;   // as it is shuffled
    ColumnChange *changes;
    size_t change_count;
    Neighbor *found, *spare;
} UpdateWorker;

typedef struct {
    const ShuffledBatch *shuffled;
    const Metric *metric;
    const Matrix *train;
    VoteRule rule;
    double p;
    double *least, *greatest; // of each column
    UpdateWorker *workers;
} UpdateJob;

// 0 unless the metric is such a sum.
static double power_of(const Metric *metric)
{
    const FastRoute *fast = &metric->type->fast;
    if (!metric->type->scales_with_gaps || fast->shape || fast->to_point || fast->point_distance)
        return 0;
    if (fast->formula == FAST_POWERS)
        return metric->values[0].number;
    if (fast->formula == FAST_SQUARES)
        return 2;
    return fast->formula == FAST_GAPS;
}

static bool has_large_value(const Matrix *matrix)
{
    for (size_t row = 0; row < matrix->rows; row++)
        for (size_t column = 0; column < matrix->columns; column++)
            if (!(fabs(matrix_row(matrix, row)[column]) <= LARGEST_VALUE))
                return true;
    return false;
}

bool shuffles_can_update(const ShuffledBatch *shuffled)
{
    const Model *model = shuffled->model;
    double p = power_of(model->metric);
    bool has_memos = model->metric->type->change_column != NULL;
    if (!has_memos && (p < 1 || p > LARGEST_POWER))
        return false;
    if (model->rival || model->preparation.transform_count > 0)
        return false;
    size_t rows = model->matrix.rows, columns = model->matrix.columns;
    if (columns < FEWEST_COLUMNS || shuffled->batch->rule_count < FEWEST_SHUFFLES)
        return false;
    if (columns * (rows + SEARCH_OVERHEAD) <
        rows * (has_memos ? COLUMNS_FOR_MEMOS : COLUMNS_FOR_SUMS))
        return false;
    for (size_t round = 0; round < shuffled->shuffles->rounds; round++)
        if (has_large_value(&shuffled->lent[round]))
            return false;
    return !has_large_value(&model->matrix) && !has_large_value(&shuffled->batch->queries);
}

static inline double raised(double value, double p)
{
    if (p == 2)
        return value * value;
    return p == 1 ? value : pow(value, p);
}

static inline double root(double sum, double p)
{
    if (p == 2)
        return sqrt(sum);
    return p == 1 ? sum : pow(sum, 1 / p);
}

static inline double change_of_term(const UpdateJob *job, ColumnChange change, double value)
{
    if (change.column >= job->metric->numbers)
        return (change.after != value) - (change.before != value);
    return raised(fabs(change.after - value), job->p) - raised(fabs(change.before - value), job->p);
}

static inline double change_of_sum(const UpdateJob *job, const UpdateWorker *worker, uint32_t row)
{
    const double *values = matrix_row(job->train, row);
    double sum = 0;
    for (size_t i = 0; i < worker->change_count; i++)
        sum += change_of_term(job, worker->changes[i], values[worker->changes[i].column]);
    return sum;
}

// With p at least 1, a term falls most for the value that lies farthest on the lent value's side.
static double least_change(const UpdateJob *job, const UpdateWorker *worker)
{
    double sum = 0;
    for (size_t i = 0; i < worker->change_count; i++) {
        ColumnChange change = worker->changes[i];
        if (change.column >= job->metric->numbers) {
            sum -= 1;
            continue;
        }
        double extreme = (change.after > change.before ? job->greatest : job->least)[change.column];
        sum += change_of_term(job, change, extreme) -
               SLACK * raised(fabs(change.before - extreme), job->p);
    }
    return sum;
}

static Neighbor updated(const UpdateJob *job, const UpdateWorker *worker, Neighbor row, double sum,
                        double change)
{
    if (sum + change < sum / LARGEST_FALL + SAFE_SQUARES)
        row.distance = metric_distance(job->metric, worker->query, matrix_row(job->train, row.row));
    else if (change != 0)
        row.distance = root(sum + change, job->p);
    return row;
}

// Both ways find the shuffled query's neighbors, and perhaps a few rows more.
static size_t find_by_sums(const UpdateJob *job, const UpdateWorker *worker, const Neighbor *sorted,
                           size_t count)
{
    bool by_radius = vote_by_radius(&job->rule);
    size_t found = 0;
    double limit = by_radius ? raised(job->rule.radius, job->p) : 0;
    for (; !by_radius && found < job->rule.k; found++) {
        double sum = worker->sums[found], change = change_of_sum(job, worker, sorted[found].row);
        worker->found[found] = updated(job, worker, sorted[found], sum, change);
        limit = larger(limit, sum * (1 + SLACK) + change);
    }
    limit = limit * (1 + SLACK) + SAFE_SQUARES;
    double last_sum = limit - least_change(job, worker);
    for (size_t i = found; i < count && worker->sums[i] * (1 - SLACK) <= last_sum; i++) {
        double sum = worker->sums[i], change = change_of_sum(job, worker, sorted[i].row);
        if (sum * (1 - SLACK) + change <= limit)
            worker->found[found++] = updated(job, worker, sorted[i], sum, change);
    }
    return found;
}

static size_t find_by_memos(const UpdateJob *job, const UpdateWorker *worker,
                            const Neighbor *sorted, size_t count)
{
    const Metric *metric = job->metric;
    size_t found = 0, k = vote_by_radius(&job->rule) ? 0 : job->rule.k;
    double limit = k ? 0 : job->rule.radius;
    for (size_t i = 0; i < count; i++) {
        const double *values = matrix_row(job->train, sorted[i].row);
        PairMemo memo = worker->memos[i];
        for (size_t c = 0; c < worker->change_count && !isnan(memo.distance); c++)
            metric->type->change_column(metric, worker->changes[c],
                                        values[worker->changes[c].column], &memo);
        double before = sorted[i].distance, after = memo.distance;
        if (i >= k && after - SLACK * (after + before) - MEMO_SLACK > limit)
            continue;
        if (!(after >= before / 10 && after >= LEAST_MEMO_DISTANCE && isfinite(after)))
            after = metric_distance(metric, worker->query, values);
        if (i < k)
            limit = larger(limit, after);
        worker->found[found++] = (Neighbor){after, sorted[i].row};
    }
    return found;
}

static void remember_rows(const UpdateJob *job, const UpdateWorker *worker, const Neighbor *sorted,
                          size_t count)
{
    const MetricType *type = job->metric->type;
    for (size_t i = 0; i < count; i++) {
        if (!worker->memos) {
            worker->sums[i] = raised(sorted[i].distance, job->p);
            continue;
        }
        worker->memos[i].distance = sorted[i].distance;
        if (type->start_memo)
            type->start_memo(job->metric, worker->query, matrix_row(job->train, sorted[i].row),
                             &worker->memos[i]);
    }
}

static void lend_feature(UpdateWorker *worker, const Feature *feature, const double *donor)
{
    for (size_t i = 0; i < worker->change_count; i++)
        worker->query[worker->changes[i].column] = worker->changes[i].before;
    worker->change_count = 0;
    for (size_t column = feature->column; column < feature->column + feature->width; column++) {
        if (donor[column] == worker->query[column])
            continue;
        worker->changes[worker->change_count++] =
            (ColumnChange){column, worker->query[column], donor[column]};
        worker->query[column] = donor[column];
    }
}

static void answer_shuffles(void *context, size_t worker_index, size_t query,
                            const Neighbor *sorted, size_t count)
{
    const UpdateJob *job = context;
    const ShuffledBatch *shuffled = job->shuffled;
    const Batch *all = shuffled->batch;
    UpdateWorker *worker = &job->workers[worker_index];
    for (size_t column = 0; column < job->train->columns; column++)
        worker->query[column] = matrix_row(&all->queries, query)[column];
    remember_rows(job, worker, sorted, count);
    worker->change_count = 0;
    Batch one = *all;
    one.rule_count = 1;
    Progress *progress = shuffled->model->progress;
    for (size_t rule = 0; rule < all->rule_count && !progress_is_cancelled(progress); rule++) {
        lend_feature(worker, shuffled_feature(shuffled, rule),
                     shuffled_donor(shuffled, rule, query));
        size_t found = worker->memos ? find_by_memos(job, worker, sorted, count)
                                     : find_by_sums(job, worker, sorted, count);
        neighbors_sort(worker->found, worker->spare, found);
        ballot_open(worker->ballot, worker->found, found,
                    all->left_out ? all->left_out[query] : NONE_LEFT_OUT);
        ballot_answer(worker->ballot, &job->rule, &one,
                      all->places[query] * all->rule_count + rule);
    }
    progress_advance(progress, all->rule_count - 1); // the search adds the last one
}

static void find_extremes(UpdateJob *job, Arena *arena)
{
    const Matrix *train = job->train;
    job->least = ARENA_NEW(arena, double, train->columns);
    job->greatest = ARENA_NEW(arena, double, train->columns);
    for (size_t column = 0; column < train->columns; column++)
        job->least[column] = job->greatest[column] = matrix_row(train, 0)[column];
    for (size_t row = 1; row < train->rows; row++) {
        const double *values = matrix_row(train, row);
        for (size_t column = 0; column < train->columns; column++) {
            job->least[column] = smaller(job->least[column], values[column]);
            job->greatest[column] = larger(job->greatest[column], values[column]);
        }
    }
}

static bool start_worker(UpdateWorker *worker, const Model *model, Arena *arena, Error *error)
{
    size_t rows = model->matrix.rows, columns = model->matrix.columns;
    *worker = (UpdateWorker){.ballot = ballot_new(model, arena),
                             .sums = ARENA_TRY(arena, double, rows, error),
                             .query = ARENA_TRY(arena, double, columns, error),
                             .changes = ARENA_TRY(arena, ColumnChange, columns, error),
                             .found = ARENA_TRY(arena, Neighbor, rows, error),
                             .spare = ARENA_TRY(arena, Neighbor, rows, error)};
    if (model->metric->type->change_column &&
        !(worker->memos = ARENA_TRY(arena, PairMemo, rows, error)))
        return false;
    return worker->sums && worker->query && worker->changes && worker->found && worker->spare;
}

bool shuffles_update(const ShuffledBatch *shuffled, Arena *arena, Error *error)
{
    const Model *model = shuffled->model;
    Batch *batch = shuffled->batch;
    UpdateJob job = {.shuffled = shuffled,
                     .metric = model->metric,
                     .train = &model->matrix,
                     .rule = batch->rules[0],
                     .p = power_of(model->metric),
                     .workers = ARENA_TRY(arena, UpdateWorker, parallel_workers(), error)};
    if (!job.workers)
        return false;
    for (size_t worker = 0; worker < parallel_workers(); worker++)
        if (!start_worker(&job.workers[worker], model, arena, error))
            return false;
    find_extremes(&job, arena);
    Search search = {.train = &model->matrix,
                     .queries = &batch->queries,
                     .metric = model->metric,
                     .k = model->matrix.rows - (batch->left_out != NULL),
                     .left_out = batch->left_out,
                     .sink = answer_shuffles,
                     .context = &job,
                     .progress = model->progress};
    job.rule.k = least(job.rule.k, search.k);
    return search_run(&search, &batch->route, error);
}
