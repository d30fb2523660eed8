// The rows that passed a quantizer for one query, and how they become its exact neighbors.
#ifndef KNNLAB_CORE_SEARCH_SCREEN_SHORTLIST_H
#define KNNLAB_CORE_SEARCH_SCREEN_SHORTLIST_H

#include "core/search/routes.h"

// What the shortlists of one route share.
typedef struct {
    SearchState *state;
    const Quantizer *quantizer;
    size_t step;      // that of the packed rows; 0 if a slot is its row
    size_t most_hits; // a list that cannot be kept shorter than this is given up
    // If set, the hits that are left at the end are scored again by it, before any is measured.
    const Quantizer *fine;
    const uint32_t *fine_rows; // its words, slot after slot
} Screening;

// {0} is ready to start, and keeps its memory from one query to the next.
typedef struct {
    Hits hits;
    uint32_t due; // the count at which it is worth tightening
    size_t capacity;
    size_t query;
    double slack;
    uint32_t *fine_words; // the query in Screening.fine, if there is one
    double fine_slack;
    bool guessing; // the limit follows the k-th best score, so it has yet to be proven
    // A scan keeps this at the fraction of the rows, drawn at random, that it has scored; else it
    // is 1.
    double seen;
    bool second_round;
} Shortlist;

typedef enum { SHORTLIST_ANSWERED, SHORTLIST_AGAIN, SHORTLIST_GIVEN_UP } ShortlistStatus;

// How many of the best hits hold the k nearest. A row that is left out may be among them.
static inline size_t shortlist_wanted(const Search *search)
{
    return search->k + (search->left_out != NULL);
}

// With so many lists at once in each thread: the hits that each has memory for, and a
// Screening.most_hits.
size_t shortlist_share(const SearchState *state, size_t lists);
size_t shortlist_most_hits(const SearchState *state, size_t lists);

void shortlist_start(Shortlist *list, const Screening *screening, size_t query, double slack);
void shortlist_make_room(Shortlist *list, const Screening *screening, size_t more); // see below
// Once every row has been scored. After SHORTLIST_AGAIN the list is empty and has a safer limit:
// score the rows once more.
ShortlistStatus shortlist_finish(Shortlist *list, const Screening *screening, size_t worker,
                                 Nearest *nearest);
void shortlist_free(Shortlist *list);

// Tightens the limit if that is due, and makes room for `more` hits beyond the next time it is.
static inline void shortlist_review(Shortlist *list, const Screening *screening, size_t more)
{
    if (list->hits.count >= list->due || list->due + more + MAX_LANES > list->capacity)
        shortlist_make_room(list, screening, more);
}

// No score is below 0, so such a list gets no more hits.
static inline bool shortlist_given_up(const Shortlist *list)
{
    return list->hits.limit < 0;
}

#endif
