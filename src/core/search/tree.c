// The route through a k-d tree. The queries are put in k-d order too, so that each packet of them
// goes to the same few leaves. If some trial queries visit so much of the tree that a scan would be
// faster, the rest are left to it.
#include "core/metric/loops.h"
#include "tree_walker.h"

#include "knnlab/base/parallel.h"

enum { PART_ROWS = 2048, BLOCK_QUERIES = 256, BLOCKS_PER_WORKER = 8, TRIAL_QUERIES = 32 };

static const double PACKING_CYCLES = 60; // for one short row

typedef struct {
    Screening screening;
    KdTree rows, queries;
    TreeWalker *walkers; // one for each worker
    double *row_slacks;  // likewise
    size_t block_queries;
    double affordable_visits; // by one query
    atomic_size_t visits;     // by the trial queries
} TreeSearch;

typedef struct {
    const TreeSearch *index;
    const Matrix *matrix;
    const uint32_t *picks; // NULL for all its rows
    const PointColumns *points;
} PointJob;

static double visit_cycles(const Quantizer *quantizer)
{
    const Embedding *embedding = quantizer->embedding;
    double vectors = (double)FANOUT / (double)quantizer->kernels->float_lanes;
    bool is_dear = embedding->formula == FLOAT_POWERS || embedding->formula == FLOAT_CANBERRA;
    return 25 + (is_dear ? 9 : 2.2) * vectors * (double)(embedding->numbers + embedding->codes);
}

// Boxes prune well where near rows are much nearer than most, as in few dimensions or in clusters.
// A tree that may not prune is tried only if it costs a small part of the scan that it may save.
bool tree_may_pay(const Quantizer *quantizer, size_t rows, size_t queries)
{
    const Embedding *embedding = quantizer->embedding;
    double columns = (double)(embedding->numbers + embedding->codes),
           levels = log2((double)rows / FANOUT);
    double building = (double)rows * (levels * (1 + 0.45 * columns) + 5 * columns + 10);
    double saving = (double)queries * (scan_cycles(quantizer, rows) - 20 * visit_cycles(quantizer));
    bool rarely_prunes = embedding->near > embedding->far / 2 && embedding->codes == 0;
    if (columns > MOST_TREE_COLUMNS)
        return false;
    if (columns < levels / 1.5) // it is sure to prune, so the scan will not pack the rows either
        return saving + PACKING_CYCLES * (double)rows > building;
    if (embedding->near < embedding->far / 4)
        return saving > building;
    return saving > building * (rarely_prunes ? 30 : 6);
}

static void make_points(void *context, size_t part, size_t worker)
{
    const PointJob *job = context;
    const Screening *screening = &job->index->screening;
    PointColumns points = *job->points;
    if (!progress_advance(screening->state->search->progress, 0))
        return;
    size_t first = part * PART_ROWS;
    points.count = least(PART_ROWS, points.count - first);
    points.values += first;
    points.rows += first;
    for (size_t i = 0; i < points.count; i++)
        points.rows[i] = job->picks ? job->picks[first + i] : (uint32_t)(first + i);
    double slack = quantizer_encode_columns(screening->quantizer, job->matrix, false, points);
    job->index->row_slacks[worker] = larger(job->index->row_slacks[worker], slack);
}

static bool build(const TreeSearch *index, KdTree *tree, const Matrix *matrix,
                  const uint32_t *picks, size_t count, Arena *arena, Error *error)
{
    const Quantizer *quantizer = index->screening.quantizer;
    size_t columns = quantizer->embedding->numbers + quantizer->embedding->codes;
    if (!kd_tree_start(tree, count, columns, arena, error))
        return false;
    parallel_for(divide_up(count, PART_ROWS), make_points,
                 &(PointJob){index, matrix, picks, &tree->points});
    return kd_tree_build(tree, &quantizer->kernels->tree, index->screening.state->search->progress,
                         error);
}

// A query that is given up counts as two scans.
static void answer_trial(void *context, size_t trial, size_t worker)
{
    TreeSearch *index = context;
    const SearchState *state = index->screening.state;
    TreeWalker *walker = &index->walkers[worker];
    size_t place = trial * state->pending_count / least(TRIAL_QUERIES, state->pending_count);
    walker->walk.visits = 0;
    size_t answered = tree_walker_answer(walker, state->pending + place, 1);
    index->visits += answered ? walker->walk.visits : 2 * (size_t)index->affordable_visits;
    progress_advance(state->search->progress, answered);
}

static void answer_block(void *context, size_t block, size_t worker)
{
    const TreeSearch *index = context;
    const PointColumns *queries = &index->queries.points;
    size_t first = block * index->block_queries;
    size_t answered = tree_walker_answer(&index->walkers[worker], queries->rows + first,
                                         least(index->block_queries, queries->count - first));
    progress_advance(index->screening.state->search->progress, answered);
}

static bool answer_all(TreeSearch *index, Quantizer *quantizer, Arena *arena, Error *error)
{
    const SearchState *state = index->screening.state;
    const Search *search = state->search;
    size_t queries = state->pending_count;
    if (!build(index, &index->rows, search->train, NULL, search->train->rows, arena, error))
        return false;
    for (size_t worker = 0; worker < state->workers; worker++) {
        quantizer->row_slack = larger(quantizer->row_slack, index->row_slacks[worker]);
        tree_walker_start(&index->walkers[worker], &index->screening, &index->rows, worker);
    }
    parallel_for(least(TRIAL_QUERIES, queries), answer_trial, index);
    if (!state->forced && (double)index->visits > TRIAL_QUERIES * index->affordable_visits)
        return true;
    if (!build(index, &index->queries, search->queries, state->pending, queries, arena, error))
        return false;
    size_t share = queries / (BLOCKS_PER_WORKER * parallel_workers());
    index->block_queries = least(share + PACKET_QUERIES, BLOCK_QUERIES);
    parallel_for(divide_up(queries, index->block_queries), answer_block, index);
    return true;
}

bool tree_answer(SearchState *state, Quantizer *quantizer, Arena *arena, Error *error)
{
    const Embedding *embedding = quantizer->embedding;
    if (embedding->numbers + embedding->codes > MOST_TREE_COLUMNS)
        return true;
    double scan_visits =
        scan_cycles(quantizer, state->search->train->rows) / visit_cycles(quantizer);
    size_t most_hits = shortlist_most_hits(state, tree_walker_packet(state));
    TreeSearch index = {
        .screening = {.state = state, .quantizer = quantizer, .most_hits = most_hits},
        .walkers = ARENA_TRY(arena, TreeWalker, state->workers, error),
        .row_slacks = ARENA_NEW(arena, double, state->workers),
        .affordable_visits = scan_visits + (double)state->search->k};
    if (!index.walkers)
        return false;
    bool done = answer_all(&index, quantizer, arena, error);
    for (size_t worker = 0; worker < state->workers; worker++)
        tree_walker_free(&index.walkers[worker]);
    kd_tree_free(&index.rows);
    kd_tree_free(&index.queries);
    return done;
}
