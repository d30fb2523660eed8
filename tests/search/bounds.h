#ifndef KNNLAB_TESTS_BOUNDS_H
#define KNNLAB_TESTS_BOUNDS_H

#include "core/search/routes.h"

// Whether, in every quantizer, each training row scores within the limit of its own distance from
// the first query. A bound that is a little too tight seldom loses a neighbor, but fails this at
// once.
bool bounds_hold(const Search *search, const Kernels *kernels);

#endif
