#include "part_cache.h"

#include "knnlab/core/evaluate/settings.h"

enum { CACHE_BYTES = 32 << 20, MOST_PLACES = 4096 };

// Whether preparing does no more than code, fill and scale, and the metric learns nothing.
static bool is_cacheable(const Method *method)
{
    return !method->rival && !method->metric->fit && !method_resampling_step(method) &&
           !method_transforming_step(method);
}

static bool prepare_alike(const Method *a, const Method *b)
{
    Method with_same_metric = *b;
    with_same_metric.metric = a->metric;
    return metrics_want_same_rows(a->metric, b->metric) &&
           methods_share_search(a, &with_same_metric);
}

CachedPreparation *part_cache_find(PartCache *cache, const Method *method)
{
    if (!is_cacheable(method) || cache->places > MOST_PLACES)
        return NULL;
    for (size_t i = 0; i < cache->count; i++)
        if (prepare_alike(cache->preparations[i].method, method))
            return &cache->preparations[i];
    if (cache->count == MOST_CACHED_PREPARATIONS)
        return NULL;
    cache->preparations[cache->count] = (CachedPreparation){
        .method = method, .parts = ARENA_NEW(&cache->arena, PreparedPart, cache->places)};
    return &cache->preparations[cache->count++];
}

void part_cache_keep(PartCache *cache, PreparedPart *slot, PreparedPart *part)
{
    if (slot->tested.count > 0)
        return;
    const Matrix *matrix = &part->model.matrix;
    // Beside its numbers, a row has a label and a place in the table.
    size_t bytes = (matrix->rows + part->queries.rows) * (matrix->columns + 2) * sizeof(double);
    if (atomic_fetch_add(&cache->bytes, bytes) + bytes > CACHE_BYTES)
        return;
    *slot = *part;
    part->arena = (Arena){0};
}

void part_cache_free(PartCache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        for (size_t place = 0; place < cache->places; place++)
            arena_free(&cache->preparations[i].parts[place].arena);
    arena_free(&cache->arena);
}
