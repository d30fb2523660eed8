// A fit that rests on each feature's extremes and categories is the same without any group that is
// not alone in having one of them. All such groups share one model and one wider search.
#include "leave_group_out.h"

#include "core/model/vote.h"
#include "knnlab/base/parallel.h"

#include <string.h>

#define NO_GROUP UINT32_MAX
#define SEVERAL_GROUPS (UINT32_MAX - 1)

static void add_owner(uint32_t *owner, uint32_t group)
{
    *owner = *owner == NO_GROUP || *owner == group ? group : SEVERAL_GROUPS;
}

static bool mark_sole_owners(const Training *training, size_t column, const uint32_t *groups,
                             bool *changes_fit, Arena *arena, Error *error)
{
    const Table *table = training->problem->table;
    const Column *own = &table->columns[column];
    size_t count = own->kind == COLUMN_TEXT ? own->level_count + 1 : 2;
    uint32_t *owners = ARENA_TRY(arena, uint32_t, count, error);
    if (!owners)
        return false;
    memset(owners, 0xFF, count * sizeof *owners);
    double extremes[2] = {-INFINITY, -INFINITY}; // the greatest, and the least with its sign turned
    for (size_t i = 0; i < training->rows.count; i++) {
        uint32_t row = training->rows.items[i];
        double cell = table_row(table, row)[column];
        if (own->kind == COLUMN_TEXT) {
            add_owner(&owners[isnan(cell) ? own->level_count : (size_t)cell], groups[row]);
            continue;
        }
        for (size_t end = 0; end < 2; end++) {
            double value = end ? -cell : cell;
            if (value > extremes[end])
                owners[end] = NO_GROUP;
            if (value >= extremes[end])
                add_owner(&owners[end], groups[row]);
            extremes[end] = fmax(extremes[end], value);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (owners[i] < SEVERAL_GROUPS)
            changes_fit[owners[i]] = true;
    return true;
}

static bool rests_on_extremes(const Training *training)
{
    const Problem *problem = training->problem;
    Normalize scaling = method_scaling(training->method);
    if (scaling != NORMALIZE_MINMAX && scaling != NORMALIZE_DECIMAL && scaling != NORMALIZE_NONE)
        return false;
    for (size_t f = 0; f < problem->features.count; f++) {
        const Column *column = &problem->table->columns[problem->features.items[f]];
        bool is_filled = column->has_missing && training->method->missing != MISSING_DROP;
        if (is_filled && method_coding(training->method, column) == CODING_NUMBER)
            return false;
    }
    return !training->method->rival && method_can_share_fits(training->method);
}

bool leave_group_out_find_changes(const Training *training, const uint32_t *groups,
                                  bool *changes_fit, Arena *arena, Error *error)
{
    const Problem *problem = training->problem;
    if (!rests_on_extremes(training)) {
        memset(changes_fit, true, problem->table->rows);
        return true;
    }
    for (size_t f = 0; f < problem->features.count; f++) {
        if (!mark_sole_owners(training, problem->features.items[f], groups, changes_fit, arena,
                              error))
            return false;
        if (!progress_check(training->progress, error))
            return false;
    }
    return true;
}

typedef struct {
    const Model *model;
    const Batch *batch;
    Rows queries;
    const uint32_t *groups;
    Ballot **ballots;    // one for each worker
    Neighbor *outsiders; // room for all the model's rows, for each worker
} GroupVoteJob;

static void vote_outside_group(void *context, size_t worker, size_t query,
                               const Neighbor *neighbors, size_t count)
{
    const GroupVoteJob *job = context;
    Rows rows = job->model->rows;
    Neighbor *outsiders = job->outsiders + worker * rows.count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (job->groups[rows.items[neighbors[i].row]] != job->groups[job->queries.items[query]])
            outsiders[kept++] = neighbors[i];
    ballot_open(job->ballots[worker], outsiders, kept, NONE_LEFT_OUT);
    ballot_answer(job->ballots[worker], job->batch->rules, job->batch, job->batch->places[query]);
}

bool leave_group_out_predict(const Model *model, Batch *batch, Rows queries, const uint32_t *groups,
                             size_t largest, Arena *arena, Error *error)
{
    size_t workers = parallel_workers();
    GroupVoteJob job = {.model = model,
                        .batch = batch,
                        .queries = queries,
                        .groups = groups,
                        .ballots = ARENA_NEW(arena, Ballot *, workers)};
    job.outsiders = arena_try(arena, model->rows.count, workers * sizeof(Neighbor), error);
    if (!job.outsiders)
        return false;
    for (size_t worker = 0; worker < workers; worker++)
        job.ballots[worker] = ballot_new(model, arena);
    Search search = {.train = &model->matrix,
                     .queries = &batch->queries,
                     .metric = model->metric,
                     .sink = vote_outside_group,
                     .context = &job,
                     .progress = model->progress};
    for (size_t rule = 0; rule < batch->rule_count; rule++) {
        if (!model_check_positive(&batch->rules[rule], model->problem, error))
            return false;
        vote_widen_search(&batch->rules[rule], &search);
    }
    if (search.k > 0)
        search.k += largest;
    return search_run(&search, &batch->route, error);
}
