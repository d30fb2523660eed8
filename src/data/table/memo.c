#include "knnlab/data/table/memo.h"

#include "builder.h"

typedef struct Memo {
    const struct Memo *next;
    MemoKey key;
    const void *answer;
} Memo;

static bool keys_equal(const MemoKey *a, const MemoKey *b)
{
    if (strcmp(a->question, b->question) != 0 || a->columns.count != b->columns.count)
        return false;
    for (size_t i = 0; i < a->columns.count; i++)
        if (a->columns.items[i] != b->columns.items[i])
            return false;
    return memcmp(a->numbers, b->numbers, sizeof a->numbers) == 0;
}

const void *memo_find(const Table *table, const MemoKey *key)
{
    TableCache *cache = table_cache(table);
    pthread_mutex_lock(&cache->lock);
    const Memo *memo = cache->memos;
    pthread_mutex_unlock(&cache->lock);
    while (memo && !keys_equal(&memo->key, key))
        memo = memo->next;
    return memo ? memo->answer : NULL;
}

const void *memo_store(const Table *table, const MemoKey *key, const void *answer, size_t size,
                       Error *error)
{
    TableCache *cache = table_cache(table);
    pthread_mutex_lock(&cache->lock);
    void *copy = arena_try(&cache->memo_arena, size, 1, error);
    if (copy) {
        size_t *columns = ARENA_NEW(&cache->memo_arena, size_t, key->columns.count);
        for (size_t i = 0; i < key->columns.count; i++)
            columns[i] = key->columns.items[i];
        Memo *memo = ARENA_NEW(&cache->memo_arena, Memo, 1);
        *memo = (Memo){cache->memos, *key, memcpy(copy, answer, size)};
        memo->key.columns.items = columns;
        cache->memos = memo;
    }
    pthread_mutex_unlock(&cache->lock);
    return copy;
}
