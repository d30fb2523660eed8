// A lower bound in plain gaps for Canberra's and Bray-Curtis's ratios. The kernels add gaps in
// bytes many times faster than they divide, and the bound is tight where most columns are 0 or 1,
// as one-hot categories are.
#ifndef KNNLAB_CORE_SEARCH_GAP_BOUND_H
#define KNNLAB_CORE_SEARCH_GAP_BOUND_H

#include "embedding.h"

// `bound` serves this search alone. Its metric is left NULL if `ratio` has no such bound.
bool gap_bound_fit(Embedding *bound, const Embedding *ratio, const Search *search, Arena *arena,
                   Error *error);

// Whether it lets few rows through in vain, on a sample.
bool gap_bound_is_tight(const Embedding *bound, const Search *search, Arena *arena);

#endif
