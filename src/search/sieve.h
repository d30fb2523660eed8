// A sieve stands narrow numbers in for the rows, and knows how far that can mislead: a row within
// some distance of a query never scores above sieve_limit of that distance.
#ifndef KNNLAB_SEARCH_SIEVE_H
#define KNNLAB_SEARCH_SIEVE_H

#include "space.h"

typedef struct {
    const Space *space;
    const Kernels *kernels;
    Recipe recipe;
    size_t words; // of one row
    Grid grid;
    double stretch;   // 1 + the relative error of a score
    double optimism;  // the part of the slack by which a guess is widened
    double row_slack; // the largest of any training row; whoever encodes them sets it
} Sieve;

// These return false if they cannot serve the space. `origin` is zeroed, with room for its numbers
// and MAX_LANES more.
bool sieve_of_integers(Sieve *sieve, const Space *space, const Kernels *kernels, double *origin);
bool sieve_of_floats(Sieve *sieve, const Space *space, const Kernels *kernels, double *origin);

// Writes a row's words, and may write MAX_LANES more. Returns its slack: how much that can add to a
// distance on the grid. `room` is as for space_point.
double sieve_encode(const Sieve *sieve, const double *row, bool is_query, double *room,
                    uint32_t *words);
int32_t sieve_limit(const Sieve *sieve, double query_slack, double distance);
// Likely to be no less than sieve_limit for the distance of a row with this score. Unproven.
int32_t sieve_guess(const Sieve *sieve, double query_slack, int32_t score);

#endif
