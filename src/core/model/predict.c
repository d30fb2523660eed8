// One search at the widest rule, and a vote under every rule as each query's neighbors arrive.
// Equal queries are searched once: data that is full of ties is full of equal queries too.
#include "knnlab/core/model/model.h"

#include "core/metric/loops.h"
#include "core/prepare/matrix_view.h"
#include "core/search/equal_rows.h"
#include "knnlab/base/parallel.h"
#include "knnlab/core/model/rival.h"
#include "vote.h"

#include <assert.h>
#include <string.h>
#include <sys/param.h>

typedef struct {
    const Model *model;
    Batch *batch;
    const VoteRule *rules;
    Ballot **ballots;   // one for each worker
    uint32_t *searched; // the queries that have no equal before them
    size_t searched_count;
    uint32_t *first_equal; // for each query, the first that equals it
} VoteJob;

static size_t place_of(const Batch *batch, size_t query)
{
    return batch->places ? batch->places[query] : query;
}

static size_t query_of(const VoteJob *job, size_t searched)
{
    return job->searched_count == job->batch->queries.rows ? searched : job->searched[searched];
}

static void count_votes(void *context, size_t worker, size_t searched, const Neighbor *neighbors,
                        size_t count)
{
    const VoteJob *job = context;
    const Batch *batch = job->batch;
    size_t query = query_of(job, searched);
    Ballot *ballot = job->ballots[worker];
    ballot_open(ballot, neighbors, count, batch->left_out ? batch->left_out[query] : NONE_LEFT_OUT);
    ballot_answer(ballot, job->rules, batch, place_of(batch, query));
}

static void fetch_for_vote(void *context, size_t searched, const uint32_t *rows, size_t count)
{
    const VoteJob *job = context;
    const Batch *batch = job->batch;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&job->model->truth[rows[i]]);
    size_t at = place_of(batch, query_of(job, searched)) * batch->rule_count;
    fetch(batch->predictions + at, batch->rule_count * sizeof(double));
    if (batch->decisions)
        fetch(batch->decisions + at, batch->rule_count);
}

// Two equal rows that each leave themselves out see the same neighbors if their targets agree,
// unless the order of the rows matters.
static bool equal_queries_vote_alike(const Batch *batch)
{
    for (size_t rule = 0; rule < batch->rule_count && batch->left_out; rule++)
        if (batch->rules[rule].ties == TIES_FIRST)
            return false;
    return !batch->left_out || batch->left_out_is_query;
}

// Replaces the queries by what the metric sees of them, where that makes more of them equal.
static bool reduce_to_points(const Metric *metric, Matrix *queries, Arena *arena, Error *error)
{
    if (!metric->type->fast.points_decide)
        return true;
    size_t columns = queries->columns;
    double *points = ARENA_TRY(arena, double, queries->rows *columns, error);
    for (size_t query = 0; points && query < queries->rows; query++)
        metric->type->fast.to_point(metric, matrix_row(queries, query), true,
                                    points + query * columns);
    *queries =
        (Matrix){.values = points, .rows = queries->rows, .columns = columns, .stride = columns};
    return points != NULL;
}

static uint32_t *first_alike_queries(const VoteJob *job, Arena *arena, Error *error)
{
    const Batch *batch = job->batch;
    double *own_truth = NULL;
    if (batch->left_out && !(own_truth = ARENA_TRY(arena, double, batch->queries.rows, error)))
        return NULL;
    for (size_t query = 0; own_truth && query < batch->queries.rows; query++)
        own_truth[query] = job->model->truth[batch->left_out[query]];
    Matrix queries = batch->queries;
    if (!reduce_to_points(job->model->metric, &queries, arena, error))
        return NULL;
    return first_equal_rows(&queries, own_truth, job->model->progress, arena, error);
}

// Such a query is searched even if it equals another, whose neighbors may not have been kept.
static bool is_sampled(const Batch *batch, size_t query)
{
    return batch->sample && rows_find(batch->sample->places, place_of(batch, query)) != NO_ROW;
}

static bool find_equal_queries(VoteJob *job, Arena *arena, Error *error)
{
    size_t count = job->batch->queries.rows;
    bool alike = equal_queries_vote_alike(job->batch);
    job->first_equal =
        alike ? first_alike_queries(job, arena, error) : ARENA_TRY(arena, uint32_t, count, error);
    if (!job->first_equal || !(job->searched = ARENA_TRY(arena, uint32_t, count, error)))
        return false;
    for (uint32_t query = 0; query < count; query++) {
        if (!alike || is_sampled(job->batch, query))
            job->first_equal[query] = query;
        if (job->first_equal[query] == query)
            job->searched[job->searched_count++] = query;
    }
    return true;
}

static void copy_to_equal_queries(const VoteJob *job)
{
    const Batch *batch = job->batch;
    size_t rules = batch->rule_count, classes = job->model->problem->labels.count;
    for (size_t query = 0; query < batch->queries.rows; query++) {
        if (job->first_equal[query] == query)
            continue;
        size_t from = place_of(batch, job->first_equal[query]) * rules;
        size_t to = place_of(batch, query) * rules;
        memcpy(batch->predictions + to, batch->predictions + from, rules * sizeof(double));
        if (batch->decisions)
            memcpy(batch->decisions + to, batch->decisions + from, rules);
        if (batch->winning_shares)
            memcpy(batch->winning_shares + to, batch->winning_shares + from,
                   rules * sizeof(double));
        if (batch->shares)
            memcpy(batch->shares + to * classes, batch->shares + from * classes,
                   rules * classes * sizeof(double));
    }
}

// Cuts each k to the rows that the steps have left, and widens the search to serve the rule.
static VoteRule fit_rule_to_search(VoteRule rule, Search *search)
{
    rule.k = MIN(rule.k, search->train->rows - (search->left_out != NULL));
    vote_widen_search(&rule, search);
    return rule;
}

static bool predict_batch(const Model *model, Batch *batch, Arena *arena, Error *error)
{
    for (size_t rule = 0; rule < batch->rule_count; rule++)
        if (!model_check_positive(&batch->rules[rule], model->problem, error))
            return false;
    if (model->rival)
        return rival_predict(model, batch, error);
    VoteJob job = {.model = model, .batch = batch};
    if (!find_equal_queries(&job, arena, error))
        return false;
    size_t count = job.searched_count;
    uint32_t *picks = ARENA_TRY(arena, uint32_t, 2 * count, error);
    if (!picks)
        return false;
    uint32_t *left_out = batch->left_out ? picks + count : NULL;
    for (size_t i = 0; i < count; i++) {
        picks[i] = matrix_pick(&batch->queries, job.searched[i]);
        if (left_out)
            left_out[i] = batch->left_out[job.searched[i]];
    }
    Matrix queries =
        count == batch->queries.rows ? batch->queries : matrix_view(batch->queries, picks, count);
    Search search = {.train = &model->matrix,
                     .queries = &queries,
                     .metric = model->metric,
                     .left_out = left_out,
                     .sink = count_votes,
                     .hint = fetch_for_vote,
                     .context = &job,
                     .progress = model->progress};

    VoteRule *rules = ARENA_NEW(arena, VoteRule, batch->rule_count);
    for (size_t rule = 0; rule < batch->rule_count; rule++)
        rules[rule] = fit_rule_to_search(batch->rules[rule], &search);
    job.rules = rules;
    job.ballots = ARENA_NEW(arena, Ballot *, parallel_workers());
    for (size_t worker = 0; worker < parallel_workers(); worker++)
        job.ballots[worker] = ballot_new(model, arena);

    if (!search_run(&search, &batch->route, error))
        return false;
    copy_to_equal_queries(&job);
    progress_advance(model->progress, batch->queries.rows - count);
    return true;
}

bool model_predict(const Model *model, Batch *batch, Error *error)
{
    Arena arena = {0};
    bool ok = predict_batch(model, batch, &arena, error);
    arena_free(&arena);
    return ok;
}

typedef struct {
    Ballot *ballot;
    VoteRule rule;
    Explanation *explanation;
    Arena *arena;
    Error *error;
} ExplainJob;

static void record_votes(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                         size_t count)
{
    (void)worker, (void)query;
    const ExplainJob *job = context;
    Ballot *ballot = job->ballot;
    Explanation *explanation = job->explanation;
    ballot_open(ballot, neighbors, count, NONE_LEFT_OUT);
    explanation->prediction =
        ballot_count(ballot, &job->rule, &explanation->decision, explanation->shares);
    explanation->nearer = ballot->nearer;
    explanation->tied = ballot->end - ballot->nearer;
    explanation->voters = ARENA_TRY(job->arena, Voter, ballot->end, job->error);
    for (size_t place = 0; place < ballot->end && explanation->voters; place++) {
        Voter voter = ballot_voter(ballot, place);
        if (voter.share > 0)
            explanation->voters[explanation->voter_count++] = voter;
    }
}

bool model_explain(const Model *model, const VoteRule *rule, const Matrix *query,
                   Explanation *explanation, Arena *arena, Error *error)
{
    assert(query->rows == 1);
    if (!rival_check_absent(model->rival, error))
        return false;
    if (!model_check_positive(rule, model->problem, error))
        return false;
    *explanation = (Explanation){.shares = ARENA_NEW(arena, double, model->problem->labels.count)};
    ExplainJob job = {.ballot = ballot_new(model, arena),
                      .rule = *rule,
                      .explanation = explanation,
                      .arena = arena,
                      .error = error};
    Search search = {.train = &model->matrix,
                     .queries = query,
                     .metric = model->metric,
                     .sink = record_votes,
                     .context = &job,
                     .progress = model->progress};
    job.rule = fit_rule_to_search(*rule, &search);
    const char *route;
    if (!search_run(&search, &route, error))
        return false;
    return explanation->voters != NULL;
}
