// Editing drops each row that its few nearest neighbors outvote. A row's absence can change that
// only for the rows whose neighbor it is. So one search finds which rows are kept, and whose
// absence would reverse that; a second gives each left-out row its neighbors among those kept.
#include "leave_one_out.h"

#include "core/model/vote.h"
#include "core/prepare/matrix_view.h"
#include "knnlab/base/parallel.h"

#include <string.h>
#include <sys/param.h>

enum { MOST_VOTERS = 256 }; // where more rows tie, a vote without each one costs too much
enum { SPARE_NEIGHBORS = 10, WIDENING = 8 };

// A row that is kept or dropped the other way round while some other row is absent.
typedef struct Reversal {
    uint32_t row;
    const struct Reversal *next;
} Reversal;

typedef struct {
    _Alignas(64) Model model; // a copy, whose class sizes are `sizes`
    size_t *sizes;
    Ballot *ballot;
    Neighbor *neighbors;
} EditWorker;

typedef struct {
    const LeftOutFit *fit;
    VoteRule rule;
    Search widest; // of the answers' rules
    EditWorker *workers;
    size_t absent_class; // that of the rows at hand
    atomic_bool has_used_sizes, has_many_ties;
    bool *is_kept;
    size_t *kept_sizes;
    uint32_t *queries;
    const Reversal **reversals; // for each absent row; written under the lock, as is the arena
    Arena *arena;
} EditJob;

static bool wins_vote(EditJob *job, EditWorker *worker, size_t row, const Neighbor *neighbors,
                      size_t count, size_t absent_class)
{
    Decision decision;
    worker->sizes[absent_class]--;
    ballot_open(worker->ballot, neighbors, count, (uint32_t)row);
    double prediction = ballot_count(worker->ballot, &job->rule, &decision, NULL);
    worker->sizes[absent_class]++;
    if (decision == DECIDED_BY_SIZE || decision == DECIDED_BY_LABEL)
        job->has_used_sizes = true;
    return prediction == worker->model.truth[row];
}

static void judge_row(void *context, size_t worker_index, size_t row, const Neighbor *found,
                      size_t count)
{
    EditJob *job = context;
    EditWorker *worker = &job->workers[worker_index];
    if (count > MOST_VOTERS) {
        job->has_many_ties = true;
        return;
    }
    job->is_kept[row] = wins_vote(job, worker, row, found, count, job->absent_class);
    memcpy(worker->neighbors, found + 1, (count - 1) * sizeof *found);
    for (size_t i = 0; i < count; i++) {
        uint32_t absent = found[i].row;
        size_t label = (size_t)worker->model.truth[absent];
        if (wins_vote(job, worker, row, worker->neighbors, count - 1, label) != job->is_kept[row]) {
            pthread_mutex_lock(job->fit->lock);
            Reversal *reversal = ARENA_NEW(job->arena, Reversal, 1);
            *reversal = (Reversal){(uint32_t)row, job->reversals[absent]};
            job->reversals[absent] = reversal;
            pthread_mutex_unlock(job->fit->lock);
        }
        worker->neighbors[i] = found[i];
    }
}

static bool judge_rows(EditJob *job, Error *error)
{
    const Model *model = &job->fit->model;
    size_t rows = model->rows.count, bytes = model->problem->labels.count * sizeof(size_t);
    for (size_t worker = 0; worker < parallel_workers(); worker++)
        memcpy(job->workers[worker].sizes, model->class_sizes, bytes);
    for (uint32_t row = 0; row < rows; row++) {
        job->queries[row] = row;
        job->reversals[row] = NULL;
    }
    Search search = {.train = &model->matrix,
                     .queries = &model->matrix,
                     .metric = model->metric,
                     .k = job->rule.k + 1,
                     .left_out = job->queries,
                     .sink = judge_row,
                     .context = job,
                     .progress = model->progress};
    if (!search_run(&search, &job->fit->answers->route, error))
        return false;
    memset(job->kept_sizes, 0, bytes);
    for (size_t row = 0; row < rows; row++)
        job->kept_sizes[(size_t)model->truth[row]] += job->is_kept[row];
    return true;
}

static bool is_kept_without(const EditJob *job, uint32_t row, uint32_t absent)
{
    for (const Reversal *reversal = job->reversals[absent]; reversal; reversal = reversal->next)
        if (reversal->row == row)
            return !job->is_kept[row];
    return job->is_kept[row];
}

// Fills in the class sizes, and returns their sum.
static size_t count_kept_without(const EditJob *job, uint32_t absent, size_t *sizes)
{
    const Model *model = &job->fit->model;
    size_t classes = model->problem->labels.count, total = 0;
    memcpy(sizes, job->kept_sizes, classes * sizeof *sizes);
    sizes[(size_t)model->truth[absent]] -= job->is_kept[absent];
    for (const Reversal *reversal = job->reversals[absent]; reversal; reversal = reversal->next) {
        size_t *size = &sizes[(size_t)model->truth[reversal->row]];
        *size = job->is_kept[reversal->row] ? *size - 1 : *size + 1;
    }
    for (size_t label = 0; label < classes; label++)
        total += sizes[label];
    return total;
}

static void answer_row(void *context, size_t worker_index, size_t query, const Neighbor *found,
                       size_t count)
{
    EditJob *job = context;
    const LeftOutFit *fit = job->fit;
    EditWorker *worker = &job->workers[worker_index];
    uint32_t row = job->queries[query];
    size_t kept = 0, k = job->widest.k, total = count_kept_without(job, row, worker->sizes);
    for (size_t i = 0; i < count; i++)
        if (is_kept_without(job, found[i].row, row))
            worker->neighbors[kept++] = found[i];
    if (total == 0 || kept < k)
        return;
    if (k > 0 && kept < total &&
        found[count - 1].distance < worker->neighbors[k - 1].distance * (1 + 2 * TIE_TOLERANCE))
        return;
    ballot_open(worker->ballot, worker->neighbors, kept, NONE_LEFT_OUT);
    ballot_answer(worker->ballot, fit->answers->rules, fit->answers, row);
    fit->answered[row] = true;
    pthread_mutex_lock(job->fit->lock);
    kept_rows_take(fit->kept, worker->sizes, total);
    pthread_mutex_unlock(job->fit->lock);
}

// The search widens for the rows that have too few kept neighbors yet.
static bool answer_rows(EditJob *job, size_t count, uint32_t *picks, Error *error)
{
    const Model *model = &job->fit->model;
    Search search = job->widest;
    search.k = search.k ? 2 * search.k + SPARE_NEIGHBORS : 0;
    for (bool is_last = false; count > 0 && !is_last; search.k *= WIDENING) {
        search.k = MIN(search.k, model->rows.count - 1);
        is_last = search.k == 0 || search.k == model->rows.count - 1;
        for (size_t i = 0; i < count; i++)
            picks[i] = matrix_pick(&model->matrix, job->queries[i]);
        Matrix queries = matrix_view(model->matrix, picks, count);
        search.queries = &queries;
        if (!search_run(&search, &job->fit->answers->route, error))
            return false;
        size_t left = 0;
        for (size_t i = 0; i < count; i++)
            if (!job->fit->answered[job->queries[i]])
                job->queries[left++] = job->queries[i];
        count = left;
    }
    return true;
}

static bool allocate_job(EditJob *job, Arena *arena, Error *error)
{
    const Model *model = &job->fit->model;
    size_t rows = model->rows.count, classes = model->problem->labels.count;
    job->is_kept = ARENA_TRY(arena, bool, rows, error);
    job->kept_sizes = ARENA_NEW(arena, size_t, classes);
    job->queries = ARENA_TRY(arena, uint32_t, rows, error);
    job->reversals = ARENA_TRY(arena, const Reversal *, rows, error);
    job->workers = ARENA_TRY(arena, EditWorker, parallel_workers(), error);
    if (!job->is_kept || !job->queries || !job->reversals || !job->workers)
        return false;
    for (size_t i = 0; i < parallel_workers(); i++) {
        EditWorker *worker = &job->workers[i];
        worker->model = *model;
        worker->model.class_sizes = worker->sizes = ARENA_NEW(arena, size_t, classes);
        worker->ballot = ballot_new(&worker->model, arena);
        worker->neighbors = ARENA_TRY(arena, Neighbor, rows, error);
        if (!worker->neighbors)
            return false;
    }
    return true;
}

bool leave_one_out_outvoted(const LeftOutFit *fit, size_t voters, Arena *arena, Error *error)
{
    const Model *model = &fit->model;
    if (model->rows.count < voters + 2)
        return true;
    EditJob job = {.fit = fit, .rule = {.k = voters, .radius = RADIUS_OFF}, .arena = arena};
    uint32_t *picks = ARENA_TRY(arena, uint32_t, fit->members.count, error);
    if (!picks || !allocate_job(&job, arena, error))
        return false;
    job.widest = (Search){.train = &model->matrix,
                          .metric = model->metric,
                          .left_out = job.queries,
                          .sink = answer_row,
                          .context = &job,
                          .progress = model->progress};
    for (size_t rule = 0; rule < fit->answers->rule_count; rule++)
        vote_widen_search(&fit->answers->rules[rule], &job.widest);

    // Where class sizes settle a tied vote, it matters which class the absent row is of.
    for (size_t label = 0; label < model->problem->labels.count; label++) {
        job.absent_class = label;
        if (model->class_sizes[label] == 0)
            continue;
        if (!judge_rows(&job, error))
            return false;
        if (job.has_many_ties)
            return true;
        size_t count = 0;
        for (size_t i = 0; i < fit->members.count; i++)
            if (!job.has_used_sizes || (size_t)model->truth[fit->members.items[i]] == label)
                job.queries[count++] = fit->members.items[i];
        if (!answer_rows(&job, count, picks, error))
            return false;
        if (!job.has_used_sizes)
            break;
    }
    return true;
}
