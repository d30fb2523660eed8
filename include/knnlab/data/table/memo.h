// Answers that are worked out once for a table, and kept as long as it lasts. Safe across threads.
#ifndef KNNLAB_DATA_TABLE_MEMO_H
#define KNNLAB_DATA_TABLE_MEMO_H

#include "knnlab/data/table/table.h"

typedef struct {
    const char *question; // a literal
    size_t numbers[5];    // all else that the answer depends on
    Columns columns;
} MemoKey;

// The answer that was stored, or NULL.
const void *memo_find(const Table *table, const MemoKey *key);
// Returns the table's own copy; NULL and an error if there is no memory for it.
const void *memo_store(const Table *table, const MemoKey *key, const void *answer, size_t size,
                       Error *error);

#endif
