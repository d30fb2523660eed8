#include "part_cache.h"

#include "knnlab/core/evaluate/settings.h"

#include <string.h>

enum { CACHE_BYTES = 32 << 20, MOST_PLACES = 4096 };

// Whether preparing does no more than code, fill and scale, and the metric learns nothing.
static bool is_cacheable(const Method *method)
{
    return !method->rival && !method->metric->fit && !method_resampling_step(method) &&
           !method_transforming_step(method);
}

static bool has_only_numbers(const Problem *problem)
{
    for (size_t f = 0; f < problem->features.count; f++)
        if (problem->table->columns[problem->features.items[f]].kind != COLUMN_NUMBER)
            return false;
    return true;
}

// Under min-max scaling only a test row can be negative, so no training row is raised to 0.
static bool is_never_negative(const Problem *problem, const Method *method)
{
    for (size_t f = 0; f < problem->features.count; f++)
        if (problem->table->columns[problem->features.items[f]].has_missing)
            return false;
    return method_scaling(method) == NORMALIZE_MINMAX;
}

static bool takes_any_positive_value(const MetricType *metric)
{
    return metric->data == DATA_ANY || metric->data == DATA_NONNEGATIVE;
}

static bool prepare_alike(const Problem *problem, const Method *a, const Method *b)
{
    MetricType other = *b->metric;
    if (has_only_numbers(problem))
        other.categories = a->metric->categories;
    if (takes_any_positive_value(a->metric) && takes_any_positive_value(b->metric) &&
        is_never_negative(problem, a))
        other.data = a->metric->data;
    Method with_same_metric = *b;
    with_same_metric.metric = a->metric;
    return metrics_want_same_rows(a->metric, &other) && methods_share_search(a, &with_same_metric);
}

static CachedPreparation *find_or_add(PartCache *cache, const Problem *problem,
                                      const Method *method)
{
    for (size_t i = 0; i < cache->count; i++)
        if (prepare_alike(problem, cache->preparations[i].method, method))
            return &cache->preparations[i];
    if (cache->count == MOST_CACHED_PREPARATIONS)
        return NULL;
    cache->preparations[cache->count] = (CachedPreparation){
        .method = method, .parts = ARENA_NEW(&cache->arena, PreparedPart, cache->places)};
    return &cache->preparations[cache->count++];
}

CachedPreparation *part_cache_find(PartCache *cache, const Problem *problem, const Method *method)
{
    if (!is_cacheable(method) || cache->places > MOST_PLACES)
        return NULL;
    pthread_mutex_lock(&cache->lock);
    CachedPreparation *found = find_or_add(cache, problem, method);
    pthread_mutex_unlock(&cache->lock);
    return found;
}

bool part_cache_holds(PartCache *cache, const PreparedPart *slot, Rows tested)
{
    pthread_mutex_lock(&cache->lock);
    Rows held = slot->tested;
    pthread_mutex_unlock(&cache->lock);
    return held.count == tested.count &&
           memcmp(held.items, tested.items, held.count * sizeof *held.items) == 0;
}

bool part_cache_keep(PartCache *cache, PreparedPart *slot, PreparedPart *part)
{
    const Matrix *matrix = &part->model.matrix;
    // Beside its numbers, a row has a label and a place in the table.
    size_t bytes = (matrix->rows + part->queries.rows) * (matrix->columns + 2) * sizeof(double);
    pthread_mutex_lock(&cache->lock);
    bool keeps = slot->tested.count == 0 && cache->bytes + bytes <= CACHE_BYTES;
    if (keeps) {
        cache->bytes += bytes;
        *slot = *part;
        part->arena = (Arena){0};
    }
    pthread_mutex_unlock(&cache->lock);
    return keeps;
}

void part_cache_free(PartCache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        for (size_t place = 0; place < cache->places; place++)
            arena_free(&cache->preparations[i].parts[place].arena);
    arena_free(&cache->arena);
}
