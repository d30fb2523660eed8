#include "words.h"

#include "bytes.h"
#include "data/table/label.h"
#include "knnlab/base/parallel.h"

#include <stdlib.h>
#include <sys/param.h>

enum { FEWEST_RECENT = 256, MOST_RECENT = 65536, CELLS_FOR_A_RECENT = 16, LOOK_AHEAD = 16 };
enum { MOST_NEW_WORDS = 1 << 20 }; // that a list makes room for at once
// A column of ids or sentences repeats nothing, so after a long run of new words only the first few
// of each such run are looked up in the whole table.
enum { LONG_RUN = 4096, LOOKED_UP = 256 };
enum { FEWEST_MERGED = 8192 }; // words that are worth a thread

// The first bytes of a text, padded with zeros. Most words have no more.
typedef uint64_t WordHead __attribute__((vector_size(16)));

// They come in pairs, the newer first, and a word's hash chooses its pair.
typedef struct RecentWord {
    WordHead head;
    uint64_t shape; // its length, column and quoting; 0 if the place is free
    uint32_t hash, word;
} RecentWord;

static WordHead copy_head(Span text)
{
    WordHead head = {0};
    memcpy(&head, text.start, MIN(span_length(text), sizeof head));
    return head;
}

// Inside the file it may read past the text and mask that off, which needs no branch on the length.
static inline WordHead head_of(Span text, Span file)
{
    static const uint64_t ones_then_zeros[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    if (!has_bytes_at(file, text.start, sizeof(WordHead)))
        return copy_head(text);
    size_t unused = sizeof(WordHead) - MIN(span_length(text), sizeof(WordHead));
    const char *mask = (const char *)ones_then_zeros + unused;
    return (WordHead)(*(const ByteVector *)text.start & *(const ByteVector *)mask);
}

static inline uint64_t mix(uint64_t hash, WordHead bytes)
{
    hash = (hash ^ bytes[0]) * 0x9E3779B97F4A7C15U + bytes[1];
    return (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9U;
}

static inline uint32_t hash_of(size_t column, Span text, WordHead head)
{
    uint64_t hash = mix(column * 0xD6E8FEB86659FD93U, head);
    for (size_t done = sizeof head; done < span_length(text); done += sizeof head) {
        size_t offset = MIN(done, span_length(text) - sizeof head); // the last two may overlap
        hash = mix(hash, (WordHead)(*(const ByteVector *)(text.start + offset)));
    }
    return (uint32_t)(hash >> 32);
}

// A page that is read before it is written takes two faults, and the second stops every core.
static void *new_hash_table(Arena *arena, size_t count, size_t size, Error *error)
{
    void *slots = arena_try(arena, count, size, error);
    return slots ? memset(slots, 0, count * size) : NULL;
}

bool words_begin(WordList *list, size_t columns, size_t cells, Error *error)
{
    size_t count = FEWEST_RECENT;
    while (count < MIN(cells / CELLS_FOR_A_RECENT, MOST_RECENT))
        count *= 2;
    list->recent = new_hash_table(&list->arena, count, sizeof *list->recent, error);
    list->recent_mask = count - 2;
    list->new_in_a_row = ARENA_TRY(&list->arena, size_t, columns, error);
    return list->recent && list->new_in_a_row;
}

// The training file may have been read with `na none`.
static bool is_training_label(const Reader *reader, size_t column, Span label)
{
    if (!reader->training || reader->columns[column].match == NO_COLUMN)
        return false;
    const Column *known = &reader->training->columns[reader->columns[column].match];
    for (size_t level = 0; level < known->level_count; level++)
        if (span_equal(span_of(known->levels[level]), label))
            return true;
    return false;
}

static bool means_missing(const Reader *reader, size_t column, Span label, Quoting quoting)
{
    if (quoting == QUOTES_BACKSLASHED && span_is(label, "?"))
        return false;
    if (reader->format->literal_labels && reader->columns[column].expected == EXPECT_TEXT &&
        label_is_missing(label))
        return !span_length(label) || span_is(label, "?");
    return reader_is_usual_missing(reader, label) && !is_training_label(reader, column, label);
}

static bool make_room(WordList *list, Error *error)
{
    if (list->count < list->capacity)
        return true;
    size_t capacity = list->capacity + MIN(7 * list->capacity, MOST_NEW_WORDS) + FEWEST_RECENT;
    ListedWord *items = memory_resize(list->items, capacity * sizeof *items, error);
    if (!items)
        return false;
    list->items = items;
    list->capacity = capacity;
    return true;
}

static __attribute__((noinline)) bool append_word(WordList *list, const Reader *reader,
                                                  size_t column, const TextField *field,
                                                  uint32_t hash, Error *error)
{
    Span label;
    if (!make_room(list, error) || !reader_label(*field, &label, &list->scratch, error))
        return false;
    if (label.start != field->text.start || label.end != field->text.end)
        hash = hash_of(column, label, copy_head(label));
    ListedWord *word = &list->items[list->count++];
    *word = (ListedWord){.start = field->text.start, .column = (uint32_t)column, .hash = hash};
    if (means_missing(reader, column, label, field->quoting))
        return true;
    word->label = text_pool_store(&list->labels, label, error);
    return word->label != NULL;
}

static inline bool is_same_word(const WordList *list, const RecentWord *known,
                                const RecentWord *word, const TextField *field)
{
    WordHead differences = known->head ^ word->head;
    if (differences[0] | differences[1] | (known->shape ^ word->shape))
        return false;
    size_t length = word->shape >> 32;
    return length <= sizeof(WordHead) ||
           memcmp(list->items[known->word].start, field->text.start, length) == 0;
}

bool words_add(WordList *list, const Reader *reader, const FieldBatch *batch, size_t column,
               const char **fault, Error *error)
{
    Span file = reader->input.bytes;
    FieldBatch own = *batch;
    size_t rows = batch->rows;
    RecentWord *recent = list->recent, words[MOST_BATCH_ROWS];
    size_t *run = &list->new_in_a_row[column], listed = list->count;
    bool looks_up = *run < LONG_RUN || *run % LONG_RUN < LOOKED_UP;
    size_t mask = looks_up ? list->recent_mask : 0; // the first pair is always in the cache
    for (size_t row = 0; row < rows; row++) {
        const TextField *field = &own.fields[row * own.width + column];
        Span text = field->text;
        RecentWord *word = &words[row];
        word->head = head_of(text, file);
        word->shape = (uint64_t)span_length(text) << 32 | (1 + column * QUOTINGS + field->quoting);
        word->hash = hash_of(column, text, word->head);
        __builtin_prefetch(&recent[word->hash & mask]);
    }
    for (size_t row = 0, at = column; row < rows; row++, at += own.width) {
        RecentWord *word = &words[row], *pair = &recent[word->hash & mask];
        const RecentWord *known = &pair[pair[0].hash != word->hash];
        if (__builtin_expect(!is_same_word(list, known, word, &own.fields[at]), false)) {
            word->word = (uint32_t)list->count;
            pair[1] = pair[0];
            pair[0] = *word;
            known = word;
            if (!append_word(list, reader, column, &own.fields[at], word->hash, error)) {
                const char *start = own.fields[at].text.start;
                *fault = has_bytes_at(file, start, 0) ? start : *fault;
                return false;
            }
        }
        own.cells[at] = known->word;
    }
    *run = list->count - listed == rows ? *run + rows : 0;
    return true;
}

// One job of the merge, for the columns from `first` to `last`. Its hash table of their levels has
// room for every word, so it never grows, and the slots of the next words can be fetched ahead.
typedef struct {
    const Reader *reader;
    const WordRange *ranges;
    size_t first, last;
    struct LevelSlot {
        uint32_t hash, level; // from 1; 0 is a free slot
    } * slots;
    size_t slot_count;
    bool ok;
    Error error;
} WordMerge;

static bool is_merged_here(const WordMerge *merge, const ListedWord *word)
{
    return word->column >= merge->first && word->column <= merge->last;
}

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
    for (size_t at = first_slot(merge, word);; at = at + 1 < merge->slot_count ? at + 1 : 0) {
        struct LevelSlot *slot = &merge->slots[at];
        if (!slot->level) {
            if (!builder_add_level(table, word->column, word->label, &merge->error))
                return false;
            *slot = (struct LevelSlot){word->hash, (uint32_t)own->level_count};
        } else if (slot->hash != word->hash || slot->level > own->level_count ||
                   strcmp(own->levels[slot->level - 1], word->label) != 0) {
            continue;
        }
        *level = slot->level;
        return true;
    }
}

static bool merge_range(WordMerge *merge, WordRange range)
{
    for (size_t i = range.first; i < range.end; i++) {
        const ListedWord *word = &range.list->items[i];
        if (!is_merged_here(merge, word))
            continue;
        if (i + LOOK_AHEAD < range.end)
            __builtin_prefetch(&merge->slots[first_slot(merge, word + LOOK_AHEAD)]);
        if (!find_level(merge, word, &range.list->levels[i]))
            return false;
    }
    progress_advance(merge->reader->report->progress, 1);
    return progress_check(merge->reader->report->progress, &merge->error);
}

static void merge_columns(void *context, size_t job, size_t worker)
{
    (void)worker;
    WordMerge *merge = (WordMerge *)context + job;
    const WordRange *end = merge->ranges + merge->reader->block_count;
    size_t words = 0;
    for (const WordRange *range = merge->ranges; range < end; range++)
        for (size_t i = range->first; i < range->end; i++)
            words += is_merged_here(merge, &range->list->items[i]);
    Arena arena = {0};
    merge->slot_count = 2 * words + 1;
    merge->slots = new_hash_table(&arena, merge->slot_count, sizeof *merge->slots, &merge->error);
    merge->ok = merge->slots != NULL;
    for (const WordRange *range = merge->ranges; range < end && merge->ok; range++)
        merge->ok = merge_range(merge, *range);
    arena_free(&arena);
}

bool words_merge(Reader *reader, const WordRange *ranges, Columns texts)
{
    size_t words = 0;
    for (size_t block = 0; block < reader->block_count; block++) {
        WordList *list = ranges[block].list;
        if (!list || list->levels)
            continue;
        builder_adopt_texts(reader->table, &list->labels);
        list->levels = ARENA_TRY(&list->arena, uint32_t, list->count, reader->error);
        if (!list->levels)
            return false;
        words += list->count;
    }
    size_t jobs = MIN(MIN(parallel_workers(), texts.count), 1 + words / FEWEST_MERGED);
    WordMerge *merges = ARENA_NEW(&reader->arena, WordMerge, jobs);
    for (size_t job = 0; job < jobs; job++)
        merges[job] = (WordMerge){.reader = reader,
                                  .ranges = ranges,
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

void words_free(WordList *list)
{
    free(list->items);
    arena_free(&list->labels.arena);
    arena_free(&list->arena);
    buffer_free(&list->scratch);
    *list = (WordList){0};
}
