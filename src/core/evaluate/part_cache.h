// Keeps the prepared rows of one split's parts, so that methods which differ only in their metric
// need not prepare them again. It bears on speed alone.
#ifndef KNNLAB_CORE_EVALUATE_PART_CACHE_H
#define KNNLAB_CORE_EVALUATE_PART_CACHE_H

#include "leave_one_out.h"

#include <pthread.h>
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

// For all methods that prepare as this one does.
typedef struct {
    const Method *method;
    LeftOutGroups groups;  // none until a method has needed them
    PreparedPart *parts;   // each at the place of its first test row
    atomic_size_t kept;    // of the parts
    atomic_size_t running; // methods that are going through the parts
} CachedPreparation;

// It starts as zeros but for `places` and `lock`. Several threads may use it at once.
typedef struct {
    size_t places;        // the split's test rows
    pthread_mutex_t lock; // guards what follows; a filled slot no longer changes
    CachedPreparation preparations[MOST_CACHED_PREPARATIONS];
    size_t count;
    size_t bytes;
    Arena arena;
} PartCache;

// NULL if the method's parts are not to be kept. The method must outlive the cache.
CachedPreparation *part_cache_find(PartCache *cache, const Problem *problem, const Method *method);
// Whether the slot holds the part that tests these rows.
bool part_cache_holds(PartCache *cache, const PreparedPart *slot, Rows tested);
// If the slot is empty and there is room, moves the part there and leaves its arena empty.
// Returns whether it did.
bool part_cache_keep(PartCache *cache, PreparedPart *slot, PreparedPart *part);
void part_cache_free(PartCache *cache);

#endif
