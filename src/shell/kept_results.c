// The results that `report` shows. They are kept within a limit; past it, `report` runs the
// journal again.
#include "state.h"

enum { KEPT_BYTES = 64 << 20, JSON_VALUE_BYTES = 100 };

static size_t count_values(json_t *value)
{
    size_t count = 1;
    for (size_t i = 0; i < json_array_size(value); i++)
        count += count_values(json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        count += count_values(json_object_iter_value(at));
    return count;
}

static void drop_oldest(KeptResults *kept)
{
    JournalEntry *entry = kept->oldest;
    kept->oldest = entry->next_kept;
    kept->bytes -= entry->kept_bytes;
    result_release(entry->result);
    entry->result = NULL;
    entry->lacks_result = true;
}

// A table costs the results nothing until the session has left it.
static void count_table_if_left(KeptResults *kept, const Table *current)
{
    if (!kept->table || kept->table == current)
        return;
    if (kept->oldest) {
        kept->newest->kept_bytes += kept->table_bytes;
        kept->bytes += kept->table_bytes;
    }
    kept->table = NULL;
}

void kept_results_add(Session *session, JournalEntry *entry, Result *result, const Table *table)
{
    // What these show is taken back afterwards, and must not push the user's own results out.
    if (session_in_lesson(session) || session_in_rehearsal(session)) {
        entry->lacks_result = true;
        return;
    }
    KeptResults *kept = &session->kept;
    count_table_if_left(kept, table);
    entry->result = result_retain(result);
    entry->kept_bytes = result->arena.bytes + result->source_bytes +
                        count_values(result->fields) * JSON_VALUE_BYTES;
    kept->bytes += entry->kept_bytes;
    if (kept->oldest)
        kept->newest->next_kept = entry;
    else
        kept->oldest = entry;
    kept->newest = entry;
    if (result->release_source) {
        kept->table = table;
        kept->table_bytes = table_bytes(table);
    }
    count_table_if_left(kept, session_table(session));
    while (kept->bytes > KEPT_BYTES)
        drop_oldest(kept);
}

void kept_results_free(KeptResults *kept)
{
    while (kept->oldest)
        drop_oldest(kept);
}
