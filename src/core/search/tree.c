// The k-d tree: the rows in k-d order, with a tight box around every FANOUT of them, around every
// FANOUT boxes, and so on up. The queries are put in k-d order too, so each finds the last one's
// rows in the cache. If they visit so much of the tree that a scan would be faster, the rest are
// left to it.
#include "core/metric/loops.h"
#include "core/search/screen/shortlist.h"
#include "kd_order.h"

#include "knnlab/base/parallel.h"

#include <string.h>

enum {
    PART_ROWS = 2048,
    BLOCK_QUERIES = 32,
    TRIAL_QUERIES = 32,
    MOST_COLUMNS = MOST_ORDERED_COLUMNS
};

typedef struct {
    _Alignas(64) Nearest nearest;
    Shortlist list;
    const Screening *screening;
    double row_slack;
} TreeWorker;

typedef struct {
    Screening screening;
    Tree tree;
    TreeWorker *workers;
    double affordable_visits; // by one query
    atomic_size_t visits;     // by the trial queries

    // What is being turned into points.
    const Matrix *matrix;
    const uint32_t *picks;
    float *points;
    size_t count;
} TreeSearch;

static double visit_cycles(const Embedding *embedding)
{
    return 40 + 2.5 * FANOUT * scan_cycles(embedding, 1);
}

// Boxes prune well where near rows are much nearer than most, as in few dimensions or in clusters.
// A tree that may not prune is tried only if it costs a small part of the scan that it may save.
bool tree_may_pay(const Embedding *embedding, size_t rows, size_t queries)
{
    double columns = (double)(embedding->numbers + embedding->codes),
           levels = log2((double)rows / FANOUT);
    double building = (double)rows * (levels * (12 + columns / 3) + 8 * columns);
    double saving = (double)queries * (scan_cycles(embedding, rows) - 20 * visit_cycles(embedding));
    bool prunes = columns < levels / 1.5 || embedding->near < embedding->far / 4;
    bool rarely_prunes = embedding->near > embedding->far / 2 && embedding->codes == 0;
    if (columns > MOST_ORDERED_COLUMNS)
        return false;
    if (prunes)
        return saving > building;
    return saving > building * (rarely_prunes ? 30 : 6);
}

// A category is spread over the grid, so that it weighs in the choice of splits as in a distance.
static void unpack(const Quantizer *quantizer, const uint32_t *words, float *point)
{
    const Embedding *embedding = quantizer->embedding;
    for (size_t i = 0; i < embedding->numbers; i++)
        memcpy(point + i, words + i, sizeof *point);
    const uint8_t *codes = (const uint8_t *)(words + embedding->numbers);
    for (size_t i = 0; i < embedding->codes; i++)
        point[embedding->numbers + i] = (float)(codes[i] * quantizer->grid.scale);
}

static void make_points(void *context, size_t part, size_t worker)
{
    TreeSearch *index = context;
    const Quantizer *quantizer = index->screening.quantizer;
    if (!progress_advance(index->screening.state->search->progress, 0))
        return;
    double scratch[MOST_COLUMNS], slack = index->workers[worker].row_slack;
    uint32_t words[MOST_COLUMNS + MAX_LANES];
    for (size_t i = part * PART_ROWS; i < least((part + 1) * PART_ROWS, index->count); i++) {
        const double *row = matrix_row(index->matrix, index->picks ? index->picks[i] : i);
        slack = larger(slack,
                       quantizer_encode(quantizer,
                                        embedding_point(quantizer->embedding, row, false, scratch),
                                        words));
        unpack(quantizer, words, index->points + i * index->tree.columns);
    }
    index->workers[worker].row_slack = slack;
}

// The k-d order of some rows of a matrix, whose points stay in the index.
static uint32_t *order_rows(TreeSearch *index, const Matrix *matrix, const uint32_t *picks,
                            size_t count, size_t leaf, Arena *arena, Error *error)
{
    index->matrix = matrix;
    index->picks = picks;
    index->count = count;
    parallel_for(divide_up(count, PART_ROWS), make_points, index);
    uint32_t *order = ARENA_TRY(arena, uint32_t, count, error);
    PointArray points = {index->points, count, index->tree.columns};
    Progress *progress = index->screening.state->search->progress;
    if (!order || !order_points(points, leaf, order, progress, error))
        return NULL;
    return order;
}

static float *item_at(const Tree *tree, float *level, size_t item)
{
    return level + item / FANOUT * FANOUT * tree->columns + item % FANOUT;
}

// Makes the box around one group of the level below.
static void enclose(const Tree *tree, size_t level, size_t group)
{
    size_t count = least(tree->counts[level - 1] - group * FANOUT, FANOUT);
    const float *lows = item_at(tree, tree->lows[level - 1], group * FANOUT);
    const float *highs = item_at(tree, tree->highs[level - 1], group * FANOUT);
    for (size_t at = 0; at < tree->columns * FANOUT; at += FANOUT) {
        float low = lows[at], high = highs[at];
        for (size_t i = at + 1; i < at + count; i++) {
            low = lows[i] < low ? lows[i] : low;
            high = highs[i] > high ? highs[i] : high;
        }
        item_at(tree, tree->lows[level], group)[at] = low;
        item_at(tree, tree->highs[level], group)[at] = high;
    }
}

static void fill_leaves(void *context, size_t part, size_t worker)
{
    (void)worker;
    const TreeSearch *index = context;
    const Tree *tree = &index->tree;
    size_t first = part * PART_ROWS, end = least(first + PART_ROWS, tree->counts[0]);
    if (!progress_advance(index->screening.state->search->progress, 0))
        return;
    for (size_t slot = first; slot < end; slot++) {
        const float *point = index->points + index->screening.rows[slot] * tree->columns;
        float *item = item_at(tree, tree->lows[0], slot);
        for (size_t column = 0; column < tree->columns; column++)
            item[column * FANOUT] = point[column];
    }
    for (size_t group = first / FANOUT; group * FANOUT < end; group++)
        enclose(tree, 1, group);
}

static bool build(TreeSearch *index, Arena *arena, Error *error)
{
    Tree *tree = &index->tree;
    const Matrix *train = index->screening.state->search->train;
    index->screening.rows = order_rows(index, train, NULL, train->rows, FANOUT, arena, error);
    if (!index->screening.rows)
        return false;
    for (size_t count = train->rows; tree->levels < 2 || count > 1;
         count = divide_up(count, FANOUT)) {
        size_t level = tree->levels++, bytes = tree->columns * sizeof(float);
        tree->counts[level] = count;
        tree->lows[level] = arena_try(arena, count + FANOUT, bytes, error);
        tree->highs[level] = level ? arena_try(arena, count + FANOUT, bytes, error) : tree->lows[0];
        if (!tree->lows[level] || !tree->highs[level])
            return false;
    }
    parallel_for(divide_up(train->rows, PART_ROWS), fill_leaves, index);
    for (size_t level = 2; level < tree->levels; level++)
        for (size_t group = 0; group < tree->counts[level]; group++)
            enclose(tree, level, group);
    return true;
}

static bool order_queries(TreeSearch *index, Arena *arena, Error *error)
{
    SearchState *state = index->screening.state;
    uint32_t *order = order_rows(index, state->search->queries, state->pending,
                                 state->pending_count, BLOCK_QUERIES / 2, arena, error);
    if (!order)
        return false;
    for (size_t i = 0; i < state->pending_count; i++)
        order[i] = state->pending[order[i]];
    memcpy(state->pending, order, state->pending_count * sizeof *order);
    return true;
}

static void review(void *context)
{
    TreeWorker *own = context;
    shortlist_review(&own->list, own->screening, FANOUT);
}

// Returns the visits that it took; a query that is given up counts as two scans.
static size_t answer(TreeSearch *index, size_t query, size_t worker)
{
    TreeWorker *own = &index->workers[worker];
    double scratch[MOST_COLUMNS];
    uint32_t words[MOST_COLUMNS + MAX_LANES];
    float point[MOST_COLUMNS];
    const Quantizer *quantizer = index->screening.quantizer;
    const double *row = matrix_row(index->screening.state->search->queries, query);
    double slack = quantizer_encode(
        quantizer, embedding_point(quantizer->embedding, row, true, scratch), words);
    shortlist_start(&own->list, &index->screening, query, slack);
    unpack(quantizer, words, point);
    Walk walk = {.tree = &index->tree,
                 .query = point,
                 .hits = &own->list.hits,
                 .due = &own->list.due,
                 .review = review,
                 .context = own,
                 .visits = 0};
    ShortlistStatus status;
    do {
        review(own);
        quantizer->kernels->walk(&walk);
        status = shortlist_finish(&own->list, &index->screening, worker, &own->nearest);
    } while (status == SHORTLIST_AGAIN);
    return status == SHORTLIST_ANSWERED ? walk.visits : 2 * (size_t)index->affordable_visits;
}

static void answer_trial(void *context, size_t trial, size_t worker)
{
    TreeSearch *index = context;
    const SearchState *state = index->screening.state;
    size_t query =
        state->pending[trial * state->pending_count / least(TRIAL_QUERIES, state->pending_count)];
    if (!search_cancelled(state))
        index->visits += answer(index, query, worker);
    progress_advance(state->search->progress, state->answered[query]);
}

static void answer_block(void *context, size_t block, size_t worker)
{
    TreeSearch *index = context;
    const SearchState *state = index->screening.state;
    size_t first = block * BLOCK_QUERIES, end = least(first + BLOCK_QUERIES, state->pending_count);
    size_t answered = 0;
    for (size_t i = first; i < end && !search_cancelled(state); i++) {
        size_t query = state->pending[i];
        if (state->answered[query])
            continue;
        answer(index, query, worker);
        answered += state->answered[query];
    }
    progress_advance(state->search->progress, answered);
}

static bool answer_all(TreeSearch *index, Arena *arena, Error *error)
{
    SearchState *state = index->screening.state;
    parallel_for(least(TRIAL_QUERIES, state->pending_count), answer_trial, index);
    if (search_cancelled(state))
        return true;
    if (!state->forced && (double)index->visits > TRIAL_QUERIES * index->affordable_visits)
        return true;
    if (!order_queries(index, arena, error))
        return false;
    parallel_for(divide_up(state->pending_count, BLOCK_QUERIES), answer_block, index);
    return true;
}

bool tree_answer(SearchState *state, Quantizer *quantizer, Arena *arena, Error *error)
{
    const Embedding *embedding = quantizer->embedding;
    size_t rows = state->search->train->rows, columns = embedding->numbers + embedding->codes;
    if (columns > MOST_ORDERED_COLUMNS)
        return true;
    TreeSearch index = {
        .screening = {state, quantizer, NULL, shortlist_most_hits(state, 1)},
        .tree = {.format = quantizer->format, .columns = columns},
        .workers = ARENA_TRY(arena, TreeWorker, state->workers, error),
        .affordable_visits =
            scan_cycles(embedding, rows) / visit_cycles(embedding) + (double)state->search->k,
        .points =
            arena_try(arena, most(rows, state->pending_count), columns * sizeof(float), error)};
    if (!index.workers || !index.points || !build(&index, arena, error))
        return false;
    for (TreeWorker *own = index.workers; own < index.workers + state->workers; own++) {
        own->screening = &index.screening;
        quantizer->row_slack = larger(quantizer->row_slack, own->row_slack);
    }
    bool done = answer_all(&index, arena, error);
    for (TreeWorker *own = index.workers; own < index.workers + state->workers; own++) {
        shortlist_free(&own->list);
        nearest_free(&own->nearest);
    }
    return done;
}
