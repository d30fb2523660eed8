// The route through a k-d tree. The queries are put in k-d order too, so each finds the last one's
// rows in the cache, and can guess from the last ones how far it must look. If they visit so much
// of the tree that a scan would be faster, the rest are left to it.
#include "core/metric/loops.h"
#include "core/search/screen/shortlist.h"
#include "kd_tree.h"

#include "knnlab/base/parallel.h"

#include <string.h>

enum { PART_ROWS = 2048, BLOCK_QUERIES = 128, TRIAL_QUERIES = 32, MOST_COLUMNS = 64 };

typedef struct {
    _Alignas(64) Nearest nearest;
    Shortlist list;
    const Screening *screening;
    double row_slack;
    double level, margin;
} TreeWorker;

typedef struct {
    Screening screening;
    KdTree rows, queries;
    TreeWorker *workers;
    double affordable_visits; // by one query
    atomic_size_t visits;     // by the trial queries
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
    if (columns > MOST_COLUMNS)
        return false;
    if (prunes)
        return saving > building;
    return saving > building * (rarely_prunes ? 30 : 6);
}

// A category is spread over the grid, so that it weighs in the choice of cuts as in a distance.
static double make_point(const Quantizer *quantizer, const double *row, bool is_query, float *point,
                         size_t stride)
{
    const Embedding *embedding = quantizer->embedding;
    double scratch[MOST_COLUMNS];
    uint32_t words[MOST_COLUMNS + MAX_LANES];
    double slack =
        quantizer_encode(quantizer, embedding_point(embedding, row, is_query, scratch), words);
    for (size_t i = 0; i < embedding->numbers; i++)
        memcpy(point + i * stride, words + i, sizeof *point);
    const uint8_t *codes = (const uint8_t *)(words + embedding->numbers);
    for (size_t i = 0; i < embedding->codes; i++)
        point[(embedding->numbers + i) * stride] = (float)(codes[i] * quantizer->grid.scale);
    return slack;
}

typedef struct {
    TreeSearch *index;
    const Matrix *matrix;
    const uint32_t *picks; // NULL for all its rows
    PointColumns *points;
} PointJob;

static void make_points(void *context, size_t part, size_t worker)
{
    const PointJob *job = context;
    const Screening *screening = &job->index->screening;
    const PointColumns *points = job->points;
    if (!progress_advance(screening->state->search->progress, 0))
        return;
    double slack = job->index->workers[worker].row_slack;
    for (size_t i = part * PART_ROWS; i < least((part + 1) * PART_ROWS, points->count); i++) {
        points->rows[i] = job->picks ? job->picks[i] : (uint32_t)i;
        slack =
            larger(slack, make_point(screening->quantizer, matrix_row(job->matrix, points->rows[i]),
                                     false, points->values + i, points->stride));
    }
    job->index->workers[worker].row_slack = slack;
}

static bool build(TreeSearch *index, KdTree *tree, const Matrix *matrix, const uint32_t *picks,
                  size_t count, Arena *arena, Error *error)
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

static void review(void *context)
{
    TreeWorker *own = context;
    shortlist_review(&own->list, own->screening, LEAF_ROWS);
}

static void measure_hits(TreeWorker *own, size_t first, size_t end)
{
    const Search *search = own->screening->state->search;
    Nearest *nearest = &own->nearest;
    uint32_t left_out = search->left_out ? search->left_out[own->list.query] : UINT32_MAX;
    Neighbor *chosen = nearest->items + nearest->count;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        chosen[count].row = own->list.hits.slots[i];
        count += chosen[count].row != left_out;
    }
    metric_measure(search->metric, matrix_row(search->queries, own->list.query), search->train,
                   chosen, count);
    nearest->count += count;
}

static ShortlistStatus finish(TreeWorker *own, size_t worker)
{
    const Screening *screening = own->screening;
    const Search *search = screening->state->search;
    Shortlist *list = &own->list;
    Hits *hits = &list->hits;
    Nearest *nearest = &own->nearest;
    size_t wanted = search->k + (search->left_out != NULL);
    if (hits->count > MOST_SORTED_HITS || hits->count < wanted || search->k == 0)
        return shortlist_finish(list, screening, worker, nearest);
    nearest_start(nearest, search);
    if (!nearest_reserve(nearest, hits->count))
        return SHORTLIST_GIVEN_UP;
    screening->quantizer->kernels->tree.sort(hits);
    measure_hits(own, 0, wanted);
    nearest_bound(nearest);
    int32_t needed = quantizer_limit(screening->quantizer, list->slack, nearest->reach);
    if (needed > hits->limit)
        return shortlist_finish(list, screening, worker, nearest);
    size_t end = wanted;
    while (end < hits->count && hits->scores[end] <= needed)
        end++;
    if (end > wanted)
        measure_hits(own, wanted, end);
    Neighbor *items = nearest->items;
    bool sorted = true;
    for (size_t i = 1; i < nearest->count; i++)
        sorted &=
            (items[i - 1].distance < items[i].distance) |
            ((items[i - 1].distance == items[i].distance) & (items[i - 1].row < items[i].row));
    if (!sorted ||
        items[nearest->count - 1].distance > items[search->k - 1].distance * (1 + TIE_TOLERANCE))
        nearest_trim(nearest);
    search_deliver(screening->state, worker, list->query, nearest);
    return SHORTLIST_ANSWERED;
}

// Returns the visits that it took; a query that is given up counts as two scans.
static size_t answer(TreeSearch *index, size_t query, size_t worker)
{
    TreeWorker *own = &index->workers[worker];
    const Search *search = index->screening.state->search;
    const Quantizer *quantizer = index->screening.quantizer;
    float point[MOST_COLUMNS];
    double slack = make_point(quantizer, matrix_row(search->queries, query), true, point, 1);
    shortlist_start(&own->list, &index->screening, query, slack);
    Hits *hits = &own->list.hits;
    size_t wanted = search->k + (search->left_out != NULL);
    bool guessed = search->k && own->level > 0;
    own->list.due = (uint32_t)wanted;
    if (guessed) {
        hits->limit = (int32_t)smaller(own->level + own->margin * 0x1p23, 0x7f000000);
        own->list.due = (uint32_t)((double)wanted * 3 + 16);
    }
    Walk walk = {.format = &quantizer->format,
                 .points = &index->rows.points,
                 .root = index->rows.root,
                 .query = point,
                 .hits = hits,
                 .due = &own->list.due,
                 .review = review,
                 .context = own,
                 .visits = 0};
    ShortlistStatus status;
    size_t walks = 0;
    do {
        shortlist_review(&own->list, own->screening, LEAF_ROWS);
        quantizer->kernels->tree.walk(&walk);
        walks++;
        if (walks == 1 && guessed && hits->count < wanted && hits->limit >= 0) {
            hits->count = 0;
            hits->limit = NO_LIMIT;
            own->list.due = (uint32_t)wanted;
            status = SHORTLIST_AGAIN;
            continue;
        }
        status = finish(own, worker);
    } while (status == SHORTLIST_AGAIN);
    if (status == SHORTLIST_ANSWERED && search->k) {
        double score = hits->count <= MOST_SORTED_HITS && hits->count >= wanted
                           ? hits->scores[wanted - 1]
                           : hits->limit;
        own->level += (score - own->level) * (guessed ? 0.3 : 1);
        own->margin = larger(0.05, own->margin + (walks > 1 ? 0.02 : -0.02 / 20));
    }
    return status == SHORTLIST_ANSWERED ? walk.visits : 2 * (size_t)index->affordable_visits;
}

static void answer_trial(void *context, size_t trial, size_t worker)
{
    TreeSearch *index = context;
    const SearchState *state = index->screening.state;
    size_t query =
        state->pending[trial * state->pending_count / least(TRIAL_QUERIES, state->pending_count)];
    index->workers[worker].level = 0;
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
    index->workers[worker].level = 0;
    for (size_t i = first; i < end; i++)
        fetch(matrix_row(state->search->queries, index->queries.points.rows[i]),
              8 * state->search->queries->columns);
    for (size_t i = first; i < end && !search_cancelled(state); i++) {
        size_t query = index->queries.points.rows[i];
        if (state->answered[query])
            continue;
        answer(index, query, worker);
        answered += state->answered[query];
    }
    progress_advance(state->search->progress, answered);
}

static bool answer_all(TreeSearch *index, Quantizer *quantizer, Arena *arena, Error *error)
{
    SearchState *state = index->screening.state;
    const Search *search = state->search;
    if (!build(index, &index->rows, search->train, NULL, search->train->rows, arena, error))
        return false;
    for (size_t worker = 0; worker < state->workers; worker++) {
        index->workers[worker].screening = &index->screening;
        index->workers[worker].margin = 0.5;
        quantizer->row_slack = larger(quantizer->row_slack, index->workers[worker].row_slack);
    }
    parallel_for(least(TRIAL_QUERIES, state->pending_count), answer_trial, index);
    if (!state->forced && (double)index->visits > TRIAL_QUERIES * index->affordable_visits)
        return true;
    if (!build(index, &index->queries, search->queries, state->pending, state->pending_count, arena,
               error))
        return false;
    parallel_for(divide_up(state->pending_count, BLOCK_QUERIES), answer_block, index);
    return true;
}

bool tree_answer(SearchState *state, Quantizer *quantizer, Arena *arena, Error *error)
{
    const Embedding *embedding = quantizer->embedding;
    if (embedding->numbers + embedding->codes > MOST_COLUMNS)
        return true;
    double scan_visits =
        scan_cycles(embedding, state->search->train->rows) / visit_cycles(embedding);
    TreeSearch index = {.screening = {state, quantizer, NULL, shortlist_most_hits(state, 1)},
                        .workers = ARENA_TRY(arena, TreeWorker, state->workers, error),
                        .affordable_visits = scan_visits + (double)state->search->k};
    if (!index.workers)
        return false;
    bool done = answer_all(&index, quantizer, arena, error);
    for (size_t worker = 0; worker < state->workers; worker++) {
        shortlist_free(&index.workers[worker].list);
        nearest_free(&index.workers[worker].nearest);
    }
    kd_tree_free(&index.rows);
    kd_tree_free(&index.queries);
    return done;
}
