// The k-d tree: the rows in k-d order, with a tight box around every FAN of them, around every FAN
// boxes, and so on up. The queries are put in k-d order too, so each finds the last one's rows in
// the cache. If they visit so much of the tree that a scan would be faster, the rest are left to
// it.
#include "core/metric/loops.h"
#include "core/search/screen/shortlist.h"
#include "order.h"

#include "knnlab/base/parallel.h"

#include <string.h>

enum { PART_ROWS = 2048, BLOCK_QUERIES = 32, TRIAL_QUERIES = 32, ROOM = MOST_ORDERED_COLUMNS };

typedef struct {
    _Alignas(64) Nearest nearest;
    Shortlist list;
    const Screen *screen;
    double row_slack;
} Worker;

typedef struct {
    Screen screen;
    Tree tree;
    Worker *workers;
    double affordable_visits; // by one query
    atomic_size_t visits;     // by the trial queries

    // What is being turned into points.
    const Matrix *matrix;
    const uint32_t *picks;
    float *points;
    size_t count;
} Index;

static double visit_cycles(const Space *space)
{
    return 40 + 2.5 * FAN * scan_cycles(space, 1);
}

// Boxes prune well where near rows are much nearer than most, as in few dimensions or in clusters.
// A tree that may not prune is tried only if it costs a small part of the scan that it may save.
bool tree_may_pay(const Space *space, size_t rows, size_t queries)
{
    double columns = (double)(space->numbers + space->codes), levels = log2((double)rows / FAN);
    double building = (double)rows * (levels * (12 + columns / 3) + 8 * columns);
    double saving = (double)queries * (scan_cycles(space, rows) - 20 * visit_cycles(space));
    bool prunes = columns < levels / 1.5 || space->near < space->far / 4;
    bool hopeless = space->near > space->far / 2 && space->codes == 0;
    return columns <= MOST_ORDERED_COLUMNS && saving > building * (prunes ? 1 : hopeless ? 30 : 6);
}

// A category is spread over the grid, so that it weighs in the choice of splits as in a distance.
static void unpack(const Sieve *sieve, const uint32_t *words, float *point)
{
    const Space *space = sieve->space;
    for (size_t i = 0; i < space->numbers; i++)
        memcpy(point + i, words + i, sizeof *point);
    const uint8_t *codes = (const uint8_t *)(words + space->numbers);
    for (size_t i = 0; i < space->codes; i++)
        point[space->numbers + i] = (float)(codes[i] * sieve->grid.scale);
}

static void make_points(void *context, size_t part, size_t worker)
{
    Index *index = context;
    const Sieve *sieve = index->screen.sieve;
    if (!progress_advance(index->screen.job->search->progress, 0))
        return;
    double room[ROOM], slack = index->workers[worker].row_slack;
    uint32_t words[ROOM + MAX_LANES];
    for (size_t i = part * PART_ROWS; i < least((part + 1) * PART_ROWS, index->count); i++) {
        const double *row = matrix_row(index->matrix, index->picks ? index->picks[i] : i);
        slack =
            larger(slack, sieve_encode(sieve, space_point(sieve->space, row, false, room), words));
        unpack(sieve, words, index->points + i * index->tree.columns);
    }
    index->workers[worker].row_slack = slack;
}

// The k-d order of some rows of a matrix, whose points stay in the index.
static uint32_t *order_rows(Index *index, const Matrix *matrix, const uint32_t *picks, size_t count,
                            size_t leaf, Arena *arena, Error *error)
{
    index->matrix = matrix;
    index->picks = picks;
    index->count = count;
    parallel_for(divide_up(count, PART_ROWS), make_points, index);
    uint32_t *order = ARENA_TRY(arena, uint32_t, count, error);
    Cloud cloud = {index->points, count, index->tree.columns};
    Progress *progress = index->screen.job->search->progress;
    return order && order_points(cloud, leaf, order, progress, error) ? order : NULL;
}

static float *item_at(const Tree *tree, float *level, size_t item)
{
    return level + item / FAN * FAN * tree->columns + item % FAN;
}

// Makes the box around one group of the level below.
static void enclose(const Tree *tree, size_t level, size_t group)
{
    size_t count = least(tree->counts[level - 1] - group * FAN, FAN);
    const float *lows = item_at(tree, tree->lows[level - 1], group * FAN);
    const float *highs = item_at(tree, tree->highs[level - 1], group * FAN);
    for (size_t at = 0; at < tree->columns * FAN; at += FAN) {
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
    const Index *index = context;
    const Tree *tree = &index->tree;
    size_t first = part * PART_ROWS, end = least(first + PART_ROWS, tree->counts[0]);
    if (!progress_advance(index->screen.job->search->progress, 0))
        return;
    for (size_t slot = first; slot < end; slot++) {
        const float *point = index->points + index->screen.rows[slot] * tree->columns;
        float *item = item_at(tree, tree->lows[0], slot);
        for (size_t column = 0; column < tree->columns; column++)
            item[column * FAN] = point[column];
    }
    for (size_t group = first / FAN; group * FAN < end; group++)
        enclose(tree, 1, group);
}

static bool build(Index *index, Arena *arena, Error *error)
{
    Tree *tree = &index->tree;
    const Matrix *train = index->screen.job->search->train;
    index->screen.rows = order_rows(index, train, NULL, train->rows, FAN, arena, error);
    if (!index->screen.rows)
        return false;
    for (size_t count = train->rows; tree->levels < 2 || count > 1; count = divide_up(count, FAN)) {
        size_t level = tree->levels++, bytes = tree->columns * sizeof(float);
        tree->counts[level] = count;
        tree->lows[level] = arena_try(arena, count + FAN, bytes, error);
        tree->highs[level] = level ? arena_try(arena, count + FAN, bytes, error) : tree->lows[0];
        if (!tree->lows[level] || !tree->highs[level])
            return false;
    }
    parallel_for(divide_up(train->rows, PART_ROWS), fill_leaves, index);
    for (size_t level = 2; level < tree->levels; level++)
        for (size_t group = 0; group < tree->counts[level]; group++)
            enclose(tree, level, group);
    return true;
}

static bool order_queries(Index *index, Arena *arena, Error *error)
{
    Job *job = index->screen.job;
    uint32_t *order = order_rows(index, job->search->queries, job->pending, job->pending_count,
                                 BLOCK_QUERIES / 2, arena, error);
    if (!order)
        return false;
    for (size_t i = 0; i < job->pending_count; i++)
        order[i] = job->pending[order[i]];
    memcpy(job->pending, order, job->pending_count * sizeof *order);
    return true;
}

static void review(void *context)
{
    Worker *own = context;
    shortlist_review(&own->list, own->screen, FAN);
}

// Returns the visits that it took; a query that is given up counts as two scans.
static size_t answer(Index *index, size_t query, size_t worker)
{
    Worker *own = &index->workers[worker];
    double room[ROOM];
    uint32_t words[ROOM + MAX_LANES];
    float point[ROOM];
    const Sieve *sieve = index->screen.sieve;
    const double *row = matrix_row(index->screen.job->search->queries, query);
    double slack = sieve_encode(sieve, space_point(sieve->space, row, true, room), words);
    shortlist_start(&own->list, &index->screen, query, slack);
    unpack(sieve, words, point);
    Walk walk = {.tree = &index->tree,
                 .query = point,
                 .hits = &own->list.hits,
                 .due = &own->list.due,
                 .review = review,
                 .context = own,
                 .visits = 0};
    Verdict verdict;
    do {
        review(own);
        sieve->kernels->walk(&walk);
        verdict = shortlist_finish(&own->list, &index->screen, worker, &own->nearest);
    } while (verdict == VERDICT_AGAIN);
    return verdict == VERDICT_ANSWERED ? walk.visits : 2 * (size_t)index->affordable_visits;
}

static void answer_trial(void *context, size_t trial, size_t worker)
{
    Index *index = context;
    const Job *job = index->screen.job;
    size_t query =
        job->pending[trial * job->pending_count / least(TRIAL_QUERIES, job->pending_count)];
    if (!job_cancelled(job))
        index->visits += answer(index, query, worker);
    progress_advance(job->search->progress, job->answered[query]);
}

static void answer_block(void *context, size_t block, size_t worker)
{
    Index *index = context;
    const Job *job = index->screen.job;
    size_t first = block * BLOCK_QUERIES, end = least(first + BLOCK_QUERIES, job->pending_count);
    size_t answered = 0;
    for (size_t i = first; i < end && !job_cancelled(job); i++) {
        size_t query = job->pending[i];
        if (job->answered[query])
            continue;
        answer(index, query, worker);
        answered += job->answered[query];
    }
    progress_advance(job->search->progress, answered);
}

static bool answer_all(Index *index, Arena *arena, Error *error)
{
    Job *job = index->screen.job;
    parallel_for(least(TRIAL_QUERIES, job->pending_count), answer_trial, index);
    if (job_cancelled(job))
        return true;
    if (!job->stubborn && (double)index->visits > TRIAL_QUERIES * index->affordable_visits)
        return true;
    if (!order_queries(index, arena, error))
        return false;
    parallel_for(divide_up(job->pending_count, BLOCK_QUERIES), answer_block, index);
    return true;
}

bool tree_answer(Job *job, Sieve *sieve, Arena *arena, Error *error)
{
    const Space *space = sieve->space;
    size_t rows = job->search->train->rows, columns = space->numbers + space->codes;
    if (columns > MOST_ORDERED_COLUMNS)
        return true;
    Index index = {
        .screen = {job, sieve, NULL, shortlist_crowd(job, 1)},
        .tree = {.recipe = sieve->recipe, .columns = columns},
        .workers = ARENA_TRY(arena, Worker, job->workers, error),
        .affordable_visits =
            scan_cycles(space, rows) / visit_cycles(space) + (double)job->search->k,
        .points = arena_try(arena, most(rows, job->pending_count), columns * sizeof(float), error)};
    if (!index.workers || !index.points || !build(&index, arena, error))
        return false;
    for (Worker *own = index.workers; own < index.workers + job->workers; own++) {
        own->screen = &index.screen;
        sieve->row_slack = larger(sieve->row_slack, own->row_slack);
    }
    bool done = answer_all(&index, arena, error);
    for (Worker *own = index.workers; own < index.workers + job->workers; own++) {
        shortlist_free(&own->list);
        nearest_free(&own->nearest);
    }
    return done;
}
