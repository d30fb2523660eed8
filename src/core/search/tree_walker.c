// A walk finds every row that scores within a limit. The first limit is a guess: a little beyond
// where the last queries found their k-th neighbor. A query that then has fewer than k hits walks
// again with a wider one. As in shortlist.c, the exact distances must prove the limit wide enough,
// so a guess bears on speed alone.
#include "tree_walker.h"
#include "core/metric/loops.h"

static const double NEWEST_WEIGHT = 0.15; // in the usual score
static const double FIRST_MARGIN = 0.5, LEAST_MARGIN = 0.02, MOST_MARGIN = 4, MARGIN_STEP = 0.01;
static const double GOOD_GUESSES = 10; // for each that falls short, once the margin has settled

size_t tree_walker_packet(const SearchState *state)
{
    return shortlist_share(state, PACKET_QUERIES) >= 8 * state->search->k ? PACKET_QUERIES : 1;
}

static void review(Walk *walk, size_t place)
{
    TreeWalker *walker = walk->context;
    Shortlist *list = &walker->lists[place];
    shortlist_review(list, walker->screening, LEAF_ROWS);
    walk->dues[place] = list->due;
}

void tree_walker_start(TreeWalker *walker, const Screening *screening, const KdTree *tree,
                       size_t worker)
{
    walker->screening = screening;
    walker->root = tree->root;
    walker->worker = worker;
    walker->margin = FIRST_MARGIN;
    walker->walk.review = review;
    walker->walk.context = walker;
    walker->walk.format = &screening->quantizer->format;
    walker->walk.points = &tree->points;
    for (size_t place = 0; place < PACKET_QUERIES; place++)
        walker->walk.hits[place] = &walker->lists[place].hits;
}

void tree_walker_free(TreeWalker *walker)
{
    for (size_t place = 0; place < PACKET_QUERIES; place++)
        shortlist_free(&walker->lists[place]);
    nearest_free(&walker->nearest);
}

// A score is the bits of a float, so adding 2^23 doubles it, and a mean of scores is geometric.
static int32_t widen(const TreeWalker *walker, double score)
{
    double power = walker->screening->quantizer->embedding->power;
    return (int32_t)smaller(score + walker->margin * power * 0x1p23, NO_LIMIT);
}

static void set_limit(const TreeWalker *walker, Shortlist *list, int32_t limit)
{
    size_t wanted = shortlist_wanted(walker->screening->state->search);
    list->hits.count = 0;
    list->hits.limit = limit;
    list->due = (uint32_t)(limit == NO_LIMIT ? wanted : 3 * wanted + FANOUT);
}

// Returns a bit for each of the queries that is not answered yet.
static uint32_t start_packet(TreeWalker *walker, const uint32_t *queries, size_t count)
{
    const SearchState *state = walker->screening->state;
    const Search *search = state->search;
    for (size_t place = 0; place < count; place++) {
        fetch(matrix_row(search->queries, queries[place]),
              search->queries->columns * sizeof(double));
        __builtin_prefetch(&state->answered[queries[place]], 1);
    }
    int32_t guess = walker->usual_score > 0 ? widen(walker, walker->usual_score) : NO_LIMIT;
    uint32_t open = 0;
    for (size_t place = 0; place < count; place++) {
        uint32_t query = queries[place];
        PointColumns point = {.count = 1,
                              .stride = PACKET_QUERIES,
                              .values = walker->walk.queries + place,
                              .rows = &query};
        double slack =
            quantizer_encode_columns(walker->screening->quantizer, search->queries, true, point);
        shortlist_start(&walker->lists[place], walker->screening, query, slack);
        if (search->k > 0)
            set_limit(walker, &walker->lists[place], guess);
        open |= (uint32_t)!state->answered[query] << place;
    }
    return open;
}

static bool is_sortable(const Hits *hits, const Search *search)
{
    return search->k > 0 && hits->count >= shortlist_wanted(search) &&
           hits->count <= MOST_SORTED_HITS;
}

// The likely neighbors are fetched for the whole packet before any is measured.
static void sort_and_fetch(const TreeWalker *walker, Shortlist *list)
{
    const Search *search = walker->screening->state->search;
    if (!is_sortable(&list->hits, search))
        return;
    walker->screening->quantizer->kernels->tree.sort(&list->hits);
    const Matrix train = *search->train;
    size_t wanted = shortlist_wanted(search);
    for (size_t i = 0; i < wanted; i++) {
        const double *row = matrix_row(&train, list->hits.slots[i]);
        __builtin_prefetch(row);
        __builtin_prefetch(row + train.columns - 1);
    }
    if (search->hint)
        search->hint(search->context, list->query, list->hits.slots, wanted);
}

static void measure_hits(TreeWalker *walker, const Shortlist *list, size_t first, size_t end)
{
    const Search *search = walker->screening->state->search;
    uint32_t left_out = search->left_out ? search->left_out[list->query] : UINT32_MAX;
    Neighbor *chosen = walker->nearest.items + walker->nearest.count;
    const uint32_t *rows = list->hits.slots;
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        if (rows[i] != left_out)
            chosen[count++].row = rows[i];
    metric_measure(search->metric, matrix_row(search->queries, list->query), search->train, chosen,
                   count);
    walker->nearest.count += count;
    nearest_trim_nearly_sorted(&walker->nearest);
}

// A short way for sorted hits. False if their limit is not proven, or memory is short.
static bool finish_sorted(TreeWalker *walker, const Shortlist *list)
{
    const Screening *screening = walker->screening;
    const Hits *hits = &list->hits;
    nearest_start(&walker->nearest, screening->state->search);
    if (!nearest_reserve(&walker->nearest, hits->count))
        return false;
    size_t wanted = shortlist_wanted(screening->state->search), end = wanted;
    measure_hits(walker, list, 0, wanted);
    int32_t needed = quantizer_limit(screening->quantizer, list->slack, walker->nearest.reach);
    if (needed > hits->limit)
        return false;
    while (end < hits->count && hits->scores[end] <= needed)
        end++;
    if (end > wanted)
        measure_hits(walker, list, wanted, end);
    search_deliver(screening->state, walker->worker, list->query, &walker->nearest);
    return true;
}

static void note_score(TreeWalker *walker, int32_t score)
{
    if (score < 1 << 23 || score == NO_LIMIT) // 0 has no logarithm to average
        return;
    walker->usual_score +=
        (score - walker->usual_score) * (walker->usual_score > 0 ? NEWEST_WEIGHT : 1);
}

static void adjust_margin(TreeWalker *walker, bool fell_short)
{
    double step = fell_short ? MARGIN_STEP : -MARGIN_STEP / GOOD_GUESSES;
    walker->margin = smaller(larger(walker->margin + step, LEAST_MARGIN), MOST_MARGIN);
}

static ShortlistStatus finish(TreeWalker *walker, Shortlist *list, bool is_first_walk)
{
    const Search *search = walker->screening->state->search;
    const Hits *hits = &list->hits;
    size_t wanted = shortlist_wanted(search);
    if (search->k > 0 && !shortlist_given_up(list) && hits->limit != NO_LIMIT) {
        if (is_first_walk)
            adjust_margin(walker, hits->count < wanted);
        if (hits->count < wanted && list->guessing) {
            set_limit(walker, list, is_first_walk ? widen(walker, hits->limit) : NO_LIMIT);
            return SHORTLIST_AGAIN;
        }
    }
    if (is_sortable(hits, search) && finish_sorted(walker, list)) {
        note_score(walker, hits->scores[wanted - 1]);
        return SHORTLIST_ANSWERED;
    }
    ShortlistStatus status =
        shortlist_finish(list, walker->screening, walker->worker, &walker->nearest);
    if (status == SHORTLIST_ANSWERED)
        note_score(walker, hits->limit);
    return status;
}

static size_t answer_packet(TreeWalker *walker, const uint32_t *queries, size_t count)
{
    size_t answered = 0;
    uint32_t open = start_packet(walker, queries, count);
    for (bool is_first_walk = true; open; is_first_walk = false) {
        for (uint32_t left = open; left; left &= left - 1)
            review(&walker->walk, (size_t)__builtin_ctz(left));
        walker->screening->quantizer->kernels->tree.walk(&walker->walk, walker->root, open);
        for (uint32_t left = open; left; left &= left - 1)
            sort_and_fetch(walker, &walker->lists[__builtin_ctz(left)]);
        for (uint32_t left = open; left; left &= left - 1) {
            int place = __builtin_ctz(left);
            ShortlistStatus status = finish(walker, &walker->lists[place], is_first_walk);
            answered += status == SHORTLIST_ANSWERED;
            open ^= (uint32_t)(status != SHORTLIST_AGAIN) << place;
        }
    }
    return answered;
}

size_t tree_walker_answer(TreeWalker *walker, const uint32_t *queries, size_t count)
{
    const SearchState *state = walker->screening->state;
    size_t answered = 0, packet = tree_walker_packet(state);
    walker->usual_score = 0;
    for (size_t done = 0; done < count && !search_cancelled(state);) {
        size_t size = done == 0 ? 1 : least(packet, count - done); // the first has no guess
        answered += answer_packet(walker, queries + done, size);
        done += size;
    }
    return answered;
}
