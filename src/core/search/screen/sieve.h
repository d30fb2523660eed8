// A sieve stands narrow numbers in for the rows, and knows how far that can mislead: a row within
// some distance of a query never scores above sieve_limit of that distance.
#ifndef KNNLAB_CORE_SEARCH_SCREEN_SIEVE_H
#define KNNLAB_CORE_SEARCH_SCREEN_SIEVE_H

#include "core/search/space.h"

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

// False if the formula cannot serve the space. `origin` is zeroed, with room for the space's
// numbers and MAX_LANES more.
bool sieve_make(Sieve *sieve, Formula formula, const Space *space, const Kernels *kernels,
                double *origin);
// About how many rows will pass for each that would with no rounding; 1 if the space is unprobed.
double sieve_blur(const Sieve *sieve);

// Writes a point's words, and but for SHORT_ROWS may write MAX_LANES more. Returns its slack: how
// much rounding can add to a distance on the grid.
double sieve_encode(const Sieve *sieve, Point point, uint32_t *words);
int32_t sieve_limit(const Sieve *sieve, double query_slack, double distance);
// The limit in a sieve of BYTE_SQUARES that loses no distance which `limit` in `fine` is proven
// for.
int32_t sieve_coarse_limit(const Sieve *coarse, double query_slack, const Sieve *fine,
                           int32_t limit);
// Likely to be no less than sieve_limit for the distance of a row with this score. Unproven.
int32_t sieve_guess(const Sieve *sieve, double query_slack, int32_t score);

#endif
