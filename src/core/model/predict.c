// One search at the widest rule, and a vote under every rule as each query's neighbors arrive.
// Equal queries are searched once: data that is full of ties is full of equal queries too.
#include "knnlab/core/model/model.h"

#include "core/prepare/picks.h"
#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"
#include "vote.h"

#include <string.h>
#include <sys/param.h>

typedef struct {
    const Model *model;
    Batch *batch;
    const VoteRule *rules;
    Ballot **ballots;   // one for each worker
    uint32_t *searched; // the queries that have no equal before them
    size_t searched_count;
    uint32_t *twins; // for each query, the first that equals it
} Election;

static size_t place_of(const Batch *batch, size_t query)
{
    return batch->places ? batch->places[query] : query;
}

static void count_votes(void *context, size_t worker, size_t searched, const Neighbor *neighbors,
                        size_t count)
{
    const Election *election = context;
    const Batch *batch = election->batch;
    size_t query = election->searched[searched];
    Ballot *ballot = election->ballots[worker];
    ballot_open(ballot, neighbors, count, batch->left_out ? batch->left_out[query] : NONE_LEFT_OUT);
    ballot_answer(ballot, election->rules, batch, place_of(batch, query));
}

// Two equal rows that each leave themselves out see the same neighbors if their targets agree,
// unless the order of the rows matters.
static bool twins_vote_alike(const Batch *batch)
{
    for (size_t rule = 0; rule < batch->rule_count && batch->left_out; rule++)
        if (batch->rules[rule].ties == TIES_FIRST)
            return false;
    return !batch->left_out || batch->left_out_is_query;
}

static double own_truth(const Election *election, size_t query)
{
    const uint32_t *left_out = election->batch->left_out;
    return left_out ? election->model->truth[left_out[query]] : 0;
}

static uint32_t find_twin(const Election *election, uint32_t query, uint32_t *slots, size_t mask)
{
    const Matrix *queries = &election->batch->queries;
    const double *row = matrix_row(queries, query);
    uint64_t hash = random_hash(0, own_truth(election, query));
    for (size_t column = 0; column < queries->columns; column++)
        hash = random_hash(hash, row[column]);
    size_t slot = random_mix(hash) & mask;
    for (; slots[slot]; slot = (slot + 1) & mask) {
        uint32_t other = slots[slot] - 1;
        if (own_truth(election, other) == own_truth(election, query) &&
            memcmp((const void *)matrix_row(queries, other), (const void *)row,
                   queries->columns * sizeof *row) == 0)
            return other;
    }
    slots[slot] = query + 1;
    return query;
}

static bool find_twins(Election *election, Arena *arena, Error *error)
{
    size_t count = election->batch->queries.rows, slot_count = 1;
    while (slot_count < 2 * count)
        slot_count *= 2;
    uint32_t *slots = ARENA_TRY(arena, uint32_t, slot_count, error);
    election->twins = ARENA_TRY(arena, uint32_t, count, error);
    election->searched = ARENA_TRY(arena, uint32_t, count, error);
    if (!slots || !election->twins || !election->searched)
        return false;
    bool alike = twins_vote_alike(election->batch);
    for (uint32_t query = 0; query < count; query++) {
        election->twins[query] = alike ? find_twin(election, query, slots, slot_count - 1) : query;
        if (election->twins[query] == query)
            election->searched[election->searched_count++] = query;
    }
    return true;
}

static void copy_to_twins(const Election *election)
{
    const Batch *batch = election->batch;
    size_t rules = batch->rule_count, classes = election->model->problem->labels.count;
    for (size_t query = 0; query < batch->queries.rows; query++) {
        if (election->twins[query] == query)
            continue;
        size_t from = place_of(batch, election->twins[query]) * rules;
        size_t to = place_of(batch, query) * rules;
        memcpy(batch->predictions + to, batch->predictions + from, rules * sizeof(double));
        if (batch->decisions)
            memcpy(batch->decisions + to, batch->decisions + from, rules);
        if (batch->shares)
            memcpy(batch->shares + to * classes, batch->shares + from * classes,
                   rules * classes * sizeof(double));
    }
}

// Cuts each k to the rows that `reduce` has left, and widens the search to serve the rule.
static VoteRule admit_rule(VoteRule rule, Search *search)
{
    rule.k = MIN(rule.k, search->train->rows - (search->left_out != NULL));
    vote_widen_search(&rule, search);
    return rule;
}

static bool hold_election(const Model *model, Batch *batch, Arena *arena, Error *error)
{
    Election election = {.model = model, .batch = batch};
    if (!find_twins(&election, arena, error))
        return false;
    size_t count = election.searched_count;
    uint32_t *picks = ARENA_TRY(arena, uint32_t, 2 * count, error);
    if (!picks)
        return false;
    uint32_t *left_out = batch->left_out ? picks + count : NULL;
    for (size_t i = 0; i < count; i++) {
        picks[i] = matrix_pick(&batch->queries, election.searched[i]);
        if (left_out)
            left_out[i] = batch->left_out[election.searched[i]];
    }
    Matrix queries = matrix_view(batch->queries, picks, count);
    Search search = {.train = &model->matrix,
                     .queries = &queries,
                     .metric = model->metric,
                     .left_out = left_out,
                     .sink = count_votes,
                     .context = &election,
                     .progress = model->progress};

    VoteRule *rules = ARENA_NEW(arena, VoteRule, batch->rule_count);
    for (size_t rule = 0; rule < batch->rule_count; rule++)
        rules[rule] = admit_rule(batch->rules[rule], &search);
    election.rules = rules;
    election.ballots = ARENA_NEW(arena, Ballot *, parallel_workers());
    for (size_t worker = 0; worker < parallel_workers(); worker++)
        election.ballots[worker] = ballot_new(model, arena);

    if (!search_run(&search, &batch->route, error))
        return false;
    copy_to_twins(&election);
    progress_advance(model->progress, batch->queries.rows - count);
    return true;
}

bool model_predict(const Model *model, Batch *batch, Error *error)
{
    Arena arena = {0};
    bool ok = hold_election(model, batch, &arena, error);
    arena_free(&arena);
    return ok;
}

typedef struct {
    Ballot *ballot;
    VoteRule rule;
    Explanation *explanation;
    Arena *arena;
    Error *error;
} Hearing;

static void record_votes(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                         size_t count)
{
    (void)worker, (void)query;
    const Hearing *hearing = context;
    Ballot *ballot = hearing->ballot;
    Explanation *explanation = hearing->explanation;
    ballot_open(ballot, neighbors, count, NONE_LEFT_OUT);
    explanation->prediction =
        ballot_count(ballot, &hearing->rule, &explanation->decision, explanation->shares);
    explanation->nearer = ballot->nearer;
    explanation->tied = ballot->end - ballot->nearer;
    explanation->voters = ARENA_TRY(hearing->arena, Voter, ballot->end, hearing->error);
    for (size_t place = 0; place < ballot->end && explanation->voters; place++) {
        Voter voter = ballot_voter(ballot, place);
        if (voter.share > 0)
            explanation->voters[explanation->voter_count++] = voter;
    }
}

bool model_explain(const Model *model, const VoteRule *rule, const Matrix *query,
                   Explanation *explanation, Arena *arena, Error *error)
{
    *explanation = (Explanation){.shares = ARENA_NEW(arena, double, model->problem->labels.count)};
    Hearing hearing = {.ballot = ballot_new(model, arena),
                       .rule = *rule,
                       .explanation = explanation,
                       .arena = arena,
                       .error = error};
    Search search = {.train = &model->matrix,
                     .queries = query,
                     .metric = model->metric,
                     .sink = record_votes,
                     .context = &hearing,
                     .progress = model->progress};
    hearing.rule = admit_rule(*rule, &search);
    const char *path;
    return search_run(&search, &path, error) && explanation->voters;
}
