// Keeps the prepared rows of one split's parts, so that methods which differ only in their metric
// need not prepare them again. It bears on speed alone.
#ifndef KNNLAB_CORE_EVALUATE_PART_CACHE_H
#define KNNLAB_CORE_EVALUATE_PART_CACHE_H

#include "knnlab/core/model/model.h"

#include <stdatomic.h>

enum { MOST_CACHED_PREPARATIONS = 8 };

// Test rows, and the model that answers them.
typedef struct {
    Arena arena; // holds all the rest
    Rows tested;
    Model model;
    Matrix queries;
    const uint32_t *left_out; // as in Batch
} PreparedPart;

// What leave_one_out_groups finds.
typedef struct {
    uint32_t *members;
    size_t *starts;
    size_t count; // 0 until it has run
} LeftOutGroups;

// For all methods that prepare as this one does.
typedef struct {
    const Method *method;
    LeftOutGroups groups;
    PreparedPart *parts; // each at the place of its first test row
} CachedPreparation;

// It starts as zeros but for `places`.
typedef struct {
    size_t places; // the split's test rows
    CachedPreparation preparations[MOST_CACHED_PREPARATIONS];
    size_t count;
    atomic_size_t bytes;
    Arena arena;
} PartCache;

// NULL if the method's parts are not to be kept. The method must outlive the cache.
CachedPreparation *part_cache_find(PartCache *cache, const Method *method);
// If the slot is empty and there is room, moves the part there and leaves its arena empty. Threads
// may do this at once, for different slots.
void part_cache_keep(PartCache *cache, PreparedPart *slot, PreparedPart *part);
void part_cache_free(PartCache *cache);

#endif
