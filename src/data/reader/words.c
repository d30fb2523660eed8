#include "words.h"

#include "bytes.h"
#include "data/table/label.h"

#include <stdlib.h>
#include <sys/param.h>

enum { FEWEST_RECENT = 256, MOST_FIRST_RECENT = 4096, MOST_RECENT = 65536 };
enum { CELLS_FOR_A_RECENT = 16 };
enum { MOST_NEW_WORDS = 1 << 20 }; // that a list makes room for at once
// A column of ids or sentences repeats nothing, so after a long run of new words only the first few
// of each such run are looked up.
enum { LONG_RUN = 4096, LOOKED_UP = 256 };

// The first bytes of a text, padded with zeros. Most words have no more.
typedef uint64_t WordHead __attribute__((vector_size(16)));

// They come in pairs, the newer first, and a word's hash chooses its pair.
typedef struct RecentWord {
    union {
        WordHead head;     // if that is all of it
        const char *start; // otherwise
    };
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
void *words_new_hash_table(Arena *arena, size_t count, size_t size, Error *error)
{
    void *slots = arena_try(arena, count, size, error);
    return slots ? memset(slots, 0, count * size) : NULL;
}

static bool renew_recent(WordList *list, size_t count, Error *error)
{
    list->recent = words_new_hash_table(&list->arena, count, sizeof *list->recent, error);
    list->recent_count = count;
    list->misses = 0;
    return list->recent != NULL;
}

bool words_begin(WordList *list, size_t columns, size_t cells, Error *error)
{
    size_t count = FEWEST_RECENT;
    while (count < MIN(cells / CELLS_FOR_A_RECENT, MOST_FIRST_RECENT))
        count *= 2;
    list->columns = ARENA_TRY(&list->arena, struct ColumnWords, columns, error);
    return list->columns && renew_recent(list, count, error);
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

static inline ByteVector unusual_bytes(ByteVector bytes)
{
    return (ByteVector)((bytes >= 0x80) | (bytes == '"') | (bytes == '\\'));
}

// A quick test that passes most texts that are their own label and mean no missing value.
static inline bool is_plain(Span text, Span file)
{
    if (span_length(text) <= LONGEST_MISSING_MARK || *text.start == '\'' || is_blank(*text.start) ||
        is_blank(text.end[-1]))
        return false;
    ByteVector unusual = unusual_bytes((ByteVector)head_of(text, file));
    for (const char *end = text.end; end - text.start > (ptrdiff_t)sizeof unusual;
         end -= sizeof unusual)
        unusual |= unusual_bytes(*(const ByteVector *)(end - sizeof unusual));
    return !pack_bits(unusual);
}

static bool store_any_label(WordList *list, const Reader *reader, const TextField *field,
                            ListedWord *word, Error *error)
{
    Span label;
    if (!reader_label(*field, &label, &list->scratch, error))
        return false;
    if (label.start != field->text.start || label.end != field->text.end)
        word->hash = hash_of(word->column, label, copy_head(label));
    if (means_missing(reader, word->column, label, field->quoting))
        return true;
    word->label = text_pool_store(&list->labels, label, error);
    return word->label != NULL;
}

static __attribute__((noinline)) bool append_word(WordList *list, const Reader *reader,
                                                  size_t column, const TextField *field,
                                                  uint32_t hash, Error *error)
{
    if (!make_room(list, error))
        return false;
    ListedWord *word = &list->items[list->count++];
    *word = (ListedWord){.hash = hash, .column = (uint32_t)column};
    if (!is_plain(field->text, reader->input.bytes))
        return store_any_label(list, reader, field, word, error);
    word->label = text_pool_store(&list->labels, field->text, error);
    return word->label != NULL;
}

static inline bool is_same_word(const RecentWord *known, const RecentWord *word)
{
    size_t length = word->shape >> 32;
    if (length > sizeof(WordHead))
        return known->hash == word->hash && known->shape == word->shape &&
               memcmp(known->start, word->start, length) == 0;
    WordHead differences = known->head ^ word->head;
    return !(differences[0] | differences[1] | (known->shape ^ word->shape));
}

// These two return the first field that is refused, or NULL.
static const TextField *add_all(WordList *list, const Reader *reader, FieldBatch batch,
                                size_t column, Error *error)
{
    for (size_t at = column; at < batch.rows * batch.width; at += batch.width) {
        Span text = batch.fields[at].text;
        uint32_t hash = hash_of(column, text, head_of(text, reader->input.bytes));
        batch.cells[at] = (uint32_t)list->count;
        if (!append_word(list, reader, column, &batch.fields[at], hash, error))
            return &batch.fields[at];
    }
    return NULL;
}

static const TextField *add_unless_recent(WordList *list, const Reader *reader, FieldBatch batch,
                                          size_t column, Error *error)
{
    Span file = reader->input.bytes;
    RecentWord *recent = list->recent, words[MOST_BATCH_ROWS];
    size_t mask = list->recent_count - 2;
    for (size_t row = 0; row < batch.rows; row++) {
        const TextField *field = &batch.fields[row * batch.width + column];
        Span text = field->text;
        RecentWord *word = &words[row];
        word->head = head_of(text, file);
        word->shape = (uint64_t)span_length(text) << 32 | (1 + column * QUOTINGS + field->quoting);
        word->hash = hash_of(column, text, word->head);
        if (span_length(text) > sizeof(WordHead))
            word->start = text.start;
        __builtin_prefetch(&recent[word->hash & mask]);
    }
    for (size_t row = 0, at = column; row < batch.rows; row++, at += batch.width) {
        RecentWord *word = &words[row], *pair = &recent[word->hash & mask];
        const RecentWord *known = &pair[pair[0].hash != word->hash];
        if (__builtin_expect(!is_same_word(known, word), false)) {
            pair[1] = pair[0];
            pair[0] = *word;
            pair[0].word = (uint32_t)list->count;
            known = pair;
            if (!append_word(list, reader, column, &batch.fields[at], word->hash, error))
                return &batch.fields[at];
        }
        batch.cells[at] = known->word;
    }
    return NULL;
}

bool words_add(WordList *list, const Reader *reader, const FieldBatch *batch, size_t column,
               const char **fault, Error *error)
{
    size_t *run = &list->columns[column].new_in_a_row, listed = list->count;
    const TextField *refused = *run < LONG_RUN || *run % LONG_RUN < LOOKED_UP
                                   ? add_unless_recent(list, reader, *batch, column, error)
                                   : add_all(list, reader, *batch, column, error);
    if (refused) {
        if (has_bytes_at(reader->input.bytes, refused->text.start, 0))
            *fault = refused->text.start;
        return false;
    }
    size_t added = list->count - listed;
    list->columns[column].count += added;
    *run = added == batch->rows ? *run + added : 0;
    // A larger table helps only a column that repeats its words.
    list->misses += *run ? 0 : added;
    if (list->misses < list->recent_count / 2 || list->recent_count == MOST_RECENT)
        return true;
    return renew_recent(list, MIN(4 * list->recent_count, MOST_RECENT), error);
}

void words_free(WordList *list)
{
    free(list->items);
    arena_free(&list->labels.arena);
    arena_free(&list->arena);
    buffer_free(&list->scratch);
    *list = (WordList){0};
}
