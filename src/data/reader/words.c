#include "words.h"

#include "bytes.h"
#include "data/table/label.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { FEWEST_RECENT = 256, MOST_RECENT = 65536, CELLS_FOR_A_RECENT = 16, LOOK_AHEAD = 16 };
enum { MOST_NEW_WORDS = 1 << 20 }; // that a list makes room for at once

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
    uint64_t first = (hash ^ bytes[0]) * 0x9E3779B97F4A7C15U;
    uint64_t second = bytes[1] * 0xBF58476D1CE4E5B9U;
    return (first ^ first >> 32) + (second ^ second >> 29);
}

static inline uint32_t hash_of(size_t column, Span text, WordHead head)
{
    uint64_t hash = mix(column * 0xD6E8FEB86659FD93U, head);
    for (size_t done = sizeof head; done < span_length(text); done += sizeof head) {
        size_t offset = MIN(done, span_length(text) - sizeof head); // the last two may overlap
        hash = mix(hash, (WordHead)(*(const ByteVector *)(text.start + offset)));
    }
    return (uint32_t)(hash * 0x94D049BB133111EBU >> 32);
}

// A page that is read before it is written takes two faults, and the second stops every core.
static void *new_hash_table(Arena *arena, size_t count, size_t size, Error *error)
{
    void *slots = arena_try(arena, count, size, error);
    return slots ? memset(slots, 0, count * size) : NULL;
}

bool words_begin(WordList *list, size_t cells, Error *error)
{
    size_t count = FEWEST_RECENT;
    while (count < MIN(cells / CELLS_FOR_A_RECENT, MOST_RECENT))
        count *= 2;
    list->recent = new_hash_table(&list->arena, count, sizeof *list->recent, error);
    list->recent_mask = count - 2;
    return list->recent != NULL;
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

static inline bool is_same_word(const WordList *list, const RecentWord *known, WordHead head,
                                uint64_t shape, Span text)
{
    WordHead differences = known->head ^ head;
    if (differences[0] | differences[1] | (known->shape ^ shape))
        return false;
    return span_length(text) <= sizeof head ||
           memcmp(list->items[known->word].start, text.start, span_length(text)) == 0;
}

bool words_add(WordList *list, const Reader *reader, const FieldBatch *batch, size_t column,
               const char **fault, Error *error)
{
    Span file = reader->input.bytes;
    FieldBatch own = *batch;
    RecentWord *recent = list->recent;
    size_t mask = list->recent_mask;
    uint32_t hashes[MOST_BATCH_ROWS];
    for (size_t row = 0; row < own.rows; row++) {
        Span text = own.fields[row * own.width + column].text;
        hashes[row] = hash_of(column, text, head_of(text, file));
        __builtin_prefetch(&recent[hashes[row] & mask]);
    }
    for (size_t row = 0; row < own.rows; row++) {
        const TextField *field = &own.fields[row * own.width + column];
        Span text = field->text;
        WordHead head = head_of(text, file);
        uint64_t shape =
            (uint64_t)span_length(text) << 32 | (1 + column * QUOTINGS + field->quoting);
        uint32_t hash = hashes[row];
        RecentWord *pair = &recent[hash & mask];
        const RecentWord *known = &pair[pair[0].hash != hash];
        if (!is_same_word(list, known, head, shape, text)) {
            pair[1] = pair[0];
            pair[0] = (RecentWord){head, shape, hash, (uint32_t)list->count};
            known = pair;
            if (!append_word(list, reader, column, field, hash, error)) {
                *fault = has_bytes_at(file, text.start, 0) ? text.start : *fault;
                return false;
            }
        }
        own.cells[row * own.width + column] = known->word;
    }
    return true;
}

// A hash table of the levels of all columns, with linear probing. It has room for every word, so
// it never grows, and the slots of the next words can be fetched ahead.
typedef struct {
    struct LevelSlot {
        uint32_t hash, level; // from 1; 0 is a free slot
    } * slots;
    size_t count;
} LevelIndex;

static size_t first_slot(LevelIndex index, const ListedWord *word)
{
    return (size_t)((uint64_t)word->hash * index.count >> 32);
}

static bool find_level(Reader *reader, LevelIndex index, ListedWord *word)
{
    Column *own = &reader->table->columns[word->column];
    if (!word->label) {
        own->has_missing = true;
        word->cell = NAN;
        return true;
    }
    for (size_t at = first_slot(index, word);; at = at + 1 < index.count ? at + 1 : 0) {
        struct LevelSlot *slot = &index.slots[at];
        if (!slot->level) {
            if (!builder_add_level(reader->table, word->column, word->label, reader->error))
                return false;
            *slot = (struct LevelSlot){word->hash, (uint32_t)own->level_count};
        } else if (slot->hash != word->hash || slot->level > own->level_count ||
                   strcmp(own->levels[slot->level - 1], word->label) != 0) {
            continue;
        }
        word->cell = slot->level - 1;
        return true;
    }
}

static bool merge_range(Reader *reader, LevelIndex index, WordRange range)
{
    if (range.first < range.end)
        builder_adopt_texts(reader->table, &range.list->labels);
    for (size_t i = range.first; i < range.end; i++) {
        ListedWord *words = range.list->items;
        if (i + LOOK_AHEAD < range.end)
            __builtin_prefetch(&index.slots[first_slot(index, &words[i + LOOK_AHEAD])]);
        if (!find_level(reader, index, &words[i]))
            return false;
    }
    progress_advance(reader->report->progress, 1);
    return reader_check_cancel(reader);
}

bool words_merge(Reader *reader, const WordRange *ranges)
{
    LevelIndex index = {.count = 1};
    for (size_t block = 0; block < reader->block_count; block++)
        index.count += 2 * (ranges[block].end - ranges[block].first);
    Arena arena = {0};
    index.slots = new_hash_table(&arena, index.count, sizeof *index.slots, reader->error);
    if (!index.slots)
        return false;
    progress_plan(reader->report->progress, "sorting out text", reader->block_count);
    size_t block = 0;
    while (block < reader->block_count && merge_range(reader, index, ranges[block]))
        block++;
    arena_free(&arena);
    return block == reader->block_count;
}

void words_free(WordList *list)
{
    free(list->items);
    arena_free(&list->labels.arena);
    arena_free(&list->arena);
    buffer_free(&list->scratch);
    *list = (WordList){0};
}
