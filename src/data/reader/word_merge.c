// Merges the workers' lists of words into levels. Each core takes some of the columns.
#include "knnlab/base/parallel.h"
#include "words.h"

#include <sys/param.h>

enum { FEWEST_MERGED = 8192 }; // words that are worth a thread
enum { SLOTS_FOR_A_WORD = 3, LOOK_AHEAD = 16 };

// One job of the merge, for the columns from `first` to `last`. Its hash table of their levels has
// room for every word, so it never grows, and the slots of the next words can be fetched ahead.
typedef struct {
    const Reader *reader;
    const WordRange *ranges;
    size_t first, last;
    const size_t *counts; // of the listed words, for each column
    // A slot is 0 if free. Otherwise it has a level, from 1, and a tag in the bits that no level
    // needs.
    uint32_t *slots;
    size_t slot_count;
    unsigned level_bits;
    bool ok;
    Error error;
} WordMerge;

static size_t first_slot(const WordMerge *merge, const ListedWord *word)
{
    return (size_t)((uint64_t)word->hash * merge->slot_count >> 32);
}

static bool find_level(WordMerge *merge, const ListedWord *word, uint32_t *level)
{
    Table *table = merge->reader->table;
    Column *own = &table->columns[word->column];
    if (!word->label) {
        own->has_missing = true;
        return true;
    }
    uint32_t tag = word->hash << merge->level_bits;
    size_t at = first_slot(merge, word);
    for (; merge->slots[at]; at = at + 1 < merge->slot_count ? at + 1 : 0) {
        *level = merge->slots[at] ^ tag; // too large if the tags differ
        if (*level <= own->level_count && strcmp(own->levels[*level - 1], word->label) == 0)
            return true;
    }
    *level = (uint32_t)own->level_count + 1;
    merge->slots[at] = *level | tag;
    return builder_add_level(table, word->column, word->label, &merge->error);
}

static bool merge_range(WordMerge *merge, WordRange range)
{
    for (size_t i = range.first; i < range.end; i++) {
        const ListedWord *word = &range.list->items[i];
        if (i + LOOK_AHEAD < range.end)
            __builtin_prefetch(&merge->slots[first_slot(merge, word + LOOK_AHEAD)]);
        if (word->column < merge->first || word->column > merge->last)
            continue;
        if (!find_level(merge, word, &range.list->levels[i]))
            return false;
    }
    progress_advance(merge->reader->report->progress, 1);
    return progress_check(merge->reader->report->progress, &merge->error);
}

static bool make_slots(WordMerge *merge, Arena *arena)
{
    while (merge->reader->table->rows >> merge->level_bits)
        merge->level_bits++;
    merge->slot_count = 1;
    for (size_t column = merge->first; column <= merge->last; column++)
        merge->slot_count += SLOTS_FOR_A_WORD * merge->counts[column];
    merge->slots =
        words_new_hash_table(arena, merge->slot_count, sizeof *merge->slots, &merge->error);
    return merge->slots != NULL;
}

static void merge_columns(void *context, size_t job, size_t worker)
{
    (void)worker;
    WordMerge *merge = (WordMerge *)context + job;
    const WordRange *end = merge->ranges + merge->reader->block_count;
    Arena arena = {0};
    merge->ok = make_slots(merge, &arena);
    for (const WordRange *range = merge->ranges; range < end && merge->ok; range++)
        merge->ok = merge_range(merge, *range);
    arena_free(&arena);
}

bool words_merge(Reader *reader, const WordRange *ranges, Columns texts)
{
    size_t words = 0, width = reader->table->column_count;
    size_t *counts = ARENA_NEW(&reader->arena, size_t, width);
    for (size_t block = 0; block < reader->block_count; block++) {
        WordList *list = ranges[block].list;
        if (!list || list->levels)
            continue;
        builder_adopt_texts(reader->table, &list->labels);
        list->levels = ARENA_TRY(&list->arena, uint32_t, list->count, reader->error);
        if (!list->levels)
            return false;
        words += list->count;
        for (size_t column = 0; column < width && list->count; column++)
            counts[column] += list->columns[column].count;
    }
    size_t jobs = MIN(MIN(parallel_workers(), texts.count), 1 + words / FEWEST_MERGED);
    WordMerge *merges = ARENA_NEW(&reader->arena, WordMerge, jobs);
    for (size_t job = 0; job < jobs; job++)
        merges[job] = (WordMerge){.reader = reader,
                                  .ranges = ranges,
                                  .counts = counts,
                                  .first = texts.items[job * texts.count / jobs],
                                  .last = texts.items[(job + 1) * texts.count / jobs - 1]};
    progress_plan(reader->report->progress, "sorting out text", jobs * reader->block_count);
    parallel_for(jobs, merge_columns, merges);
    for (size_t job = 0; job < jobs; job++) {
        if (!merges[job].ok) {
            *reader->error = merges[job].error;
            return false;
        }
    }
    return true;
}
