// While rows are scored, the limit is a guess: a little beyond where the k-th best will be. Exact
// distances then give a true reach, and the quantizer says what limit that needs. If the guess was
// no lower, no neighbor was missed. If it was, the query goes round again with the limit it needs.
#include "shortlist.h"
#include "core/metric/loops.h"
#include "packing.h"

#include <stdlib.h>

enum { FEWEST_NEW_HITS = 16, SPARE_HITS = 64 };

size_t shortlist_share(const SearchState *state, size_t lists)
{
    size_t hit_bytes = 4 * sizeof(int32_t); // a score and a slot, in arrays that may be half empty
    return CANDIDATE_BYTES / state->workers / (lists * hit_bytes + 2 * sizeof(Neighbor));
}

// Where most rows tie, the plain route measures nothing in vain and has nothing to sort.
size_t shortlist_most_hits(const SearchState *state, size_t lists)
{
    size_t worthwhile = state->search->train->rows / (state->forced ? 1 : 2) + 2 * state->search->k;
    return most(least(shortlist_share(state, lists), worthwhile), 2 * state->search->k);
}

static void give_up(Shortlist *list)
{
    list->hits.limit = -1;
    list->hits.count = 0;
}

void shortlist_start(Shortlist *list, const Screening *screening, size_t query, double slack)
{
    const Search *search = screening->state->search;
    list->query = query;
    list->slack = slack;
    list->guessing = search->k > 0;
    list->hits.limit =
        quantizer_limit(screening->quantizer, list->slack, nearest_first_reach(search));
    list->hits.count = 0;
    list->due = FEWEST_NEW_HITS;
    list->seen = 1;
    list->second_round = false;
}

// How many of the final k can be among the rows seen so far, but for a rare chance: the mean of
// that binomial count, and several standard deviations.
static size_t likely_seen(const Shortlist *list, const Search *search)
{
    double mean = (double)shortlist_wanted(search) * list->seen;
    size_t bound = (size_t)(mean + 3.5 * sqrt(mean * (1 - list->seen))) + 4;
    return list->second_round ? shortlist_wanted(search) : least(bound, shortlist_wanted(search));
}

// Returns the score at this rank, or at up to `spare` rows later.
static int32_t tighten(Shortlist *list, const Screening *screening, size_t rank, size_t spare)
{
    if (screening->state->search->k == 0 || list->hits.count < rank)
        return NO_LIMIT;
    int32_t cut = screening->quantizer->kernels->cut(&list->hits, rank, spare);
    int32_t guess =
        list->guessing ? quantizer_guess(screening->quantizer, list->slack, cut) : NO_LIMIT;
    if (guess < list->hits.limit) {
        list->hits.limit = guess;
        screening->quantizer->kernels->drop(&list->hits);
    }
    return cut;
}

static bool grow(Shortlist *list, size_t capacity)
{
    int32_t *scores = realloc(list->hits.scores, capacity * sizeof *scores);
    if (!scores)
        return false;
    list->hits.scores = scores;
    uint32_t *slots = realloc(list->hits.slots, capacity * sizeof *slots);
    if (!slots)
        return false;
    list->hits.slots = slots;
    list->capacity = capacity;
    return true;
}

void shortlist_make_room(Shortlist *list, const Screening *screening, size_t more)
{
    Hits *hits = &list->hits;
    if (hits->count >= list->due) {
        size_t rank = likely_seen(list, screening->state->search);
        if (list->guessing)
            tighten(list, screening, rank, rank / 8);
        if (hits->count > screening->most_hits)
            give_up(list);
        list->due = hits->count + hits->count / 2 + FEWEST_NEW_HITS;
    }
    size_t needed = list->due + more + MAX_LANES;
    if (needed > list->capacity && !grow(list, needed + list->due / 2 + SPARE_HITS))
        give_up(list);
}

// Moves the rows of the hits that score above `low` and up to `high` to the end of `nearest`, with
// their exact distances.
static void measure(const Shortlist *list, const Screening *screening, const Hits *hits,
                    int32_t low, int32_t high, Nearest *nearest)
{
    const Search *search = screening->state->search;
    uint32_t left_out = search->left_out ? search->left_out[list->query] : UINT32_MAX;
    Neighbor *chosen = nearest->spare;
    size_t count = 0;
    for (size_t i = 0; i < hits->count; i++) {
        uint32_t row = hits->slots[i];
        if (screening->step)
            row = row_in_slot(row, screening->step, search->train->rows);
        chosen[count].row = row;
        count += (hits->scores[i] > low) & (hits->scores[i] <= high) & (row != left_out);
    }
    const double *query = matrix_row(search->queries, list->query);
    for (size_t done = 0; done < count; done += screening->state->batch) {
        if (search_cancelled(screening->state))
            return;
        metric_measure(search->metric, query, search->train, chosen + done,
                       least(screening->state->batch, count - done));
    }
    for (size_t i = 0; i < count; i++)
        nearest_offer(nearest, chosen[i]);
}

// Measures the hits above the cut that may still be within reach. A fine quantizer thins them out
// first, and overwrites the list's scores and slots.
static void measure_rest(const Shortlist *list, const Screening *screening, int32_t cut,
                         Nearest *nearest)
{
    const Quantizer *fine = screening->fine;
    nearest_bound(nearest);
    int32_t limit = quantizer_limit(screening->quantizer, list->slack, nearest->reach);
    if (!fine) {
        measure(list, screening, &list->hits, cut, limit, nearest);
        return;
    }
    Hits rest = {.scores = list->hits.scores, .slots = list->hits.slots};
    for (size_t i = 0; i < list->hits.count; i++) {
        rest.slots[rest.count] = rest.slots[i];
        rest.count += (rest.scores[i] > cut) & (rest.scores[i] <= limit);
    }
    fine->kernels->rescore(fine->words, screening->fine_rows, list->fine_words, &rest);
    measure(list, screening, &rest, -1, quantizer_limit(fine, list->fine_slack, nearest->reach),
            nearest);
}

ShortlistStatus shortlist_finish(Shortlist *list, const Screening *screening, size_t worker,
                                 Nearest *nearest)
{
    size_t wanted = shortlist_wanted(screening->state->search);
    int32_t cut = tighten(list, screening, wanted, 0);
    nearest_start(nearest, screening->state->search);
    if (shortlist_given_up(list) || list->hits.count > screening->most_hits ||
        !nearest_reserve(nearest, list->hits.count))
        return SHORTLIST_GIVEN_UP;

    // The best scores first, since their distances rule out most of the others.
    measure(list, screening, &list->hits, -1, cut, nearest);
    if (nearest->count < list->hits.count)
        measure_rest(list, screening, cut, nearest);
    if (search_cancelled(screening->state))
        return SHORTLIST_GIVEN_UP;
    nearest_trim(nearest);

    int32_t needed = quantizer_limit(screening->quantizer, list->slack, nearest->reach);
    if (list->guessing && needed > list->hits.limit) {
        // With fewer than k rows there is no reach yet, so it guesses again, more cautiously.
        list->guessing = needed == NO_LIMIT && !list->second_round;
        list->second_round = true;
        list->due = FEWEST_NEW_HITS;
        list->hits.limit = needed;
        list->hits.count = 0;
        return SHORTLIST_AGAIN;
    }
    search_deliver(screening->state, worker, list->query, nearest);
    return SHORTLIST_ANSWERED;
}

void shortlist_free(Shortlist *list)
{
    free(list->hits.scores);
    free(list->hits.slots);
}
