// Open addressing with linear probing, at most half full.
#include "words.h"

#include <stdlib.h>

struct WordSlot {
    uint32_t hash;
    uint32_t place; // in `items`, from 1; 0 is a free slot
};

static inline uint64_t load(const char *at, size_t size)
{
    uint64_t bytes = 0;
    memcpy(&bytes, at, size);
    return bytes;
}

// The last eight bytes; all of a shorter text, by loads that may overlap.
static inline uint64_t tail_of(Span text)
{
    size_t length = span_length(text);
    if (length >= 8)
        return load(text.end - 8, 8);
    if (length >= 4)
        return load(text.start, 4) ^ load(text.end - 4, 4) << 32 ^ load(text.end - 4, 4) >> 32;
    return length ? load(text.start, 1) ^ load(text.start + length / 2, 1) << 8 ^
                        load(text.end - 1, 1) << 16
                  : 0;
}

static inline uint64_t stir(uint64_t hash, uint64_t piece)
{
    hash = (hash ^ piece) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static inline uint32_t hash_of(size_t group, Span text)
{
    uint64_t hash = stir((uint64_t)group << 32, span_length(text));
    for (const char *at = text.start; text.end - at > 8; at += 8)
        hash = stir(hash, load(at, 8));
    return (uint32_t)stir(stir(hash, tail_of(text)), 0);
}

// Most words are too short to be worth a call of memcmp.
static inline bool same_text(Span a, Span b)
{
    return span_length(a) == span_length(b) && tail_of(a) == tail_of(b) &&
           (span_length(a) <= 8 || span_equal(a, b));
}

// The slot that holds the word, or the free one where it belongs.
static inline struct WordSlot *probe(const Words *words, size_t group, Span text, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct WordSlot *slot = &words->slots[at & (words->slot_count - 1)];
        if (!slot->place)
            return slot;
        if (slot->hash != hash)
            continue;
        const Word *word = &words->items[slot->place - 1];
        if (word->group == group && same_text(word->text, text))
            return slot;
    }
}

static bool grow(Words *words, Error *error)
{
    size_t slot_count = words->slot_count ? 2 * words->slot_count : 32;
    Word *items = memory_resize(words->items, slot_count / 2 * sizeof *items, error);
    if (!items)
        return false;
    words->items = items;
    struct WordSlot *slots = memory_resize(NULL, slot_count * sizeof *slots, error);
    if (!slots)
        return false;
    memset(slots, 0, slot_count * sizeof *slots);
    for (size_t old = 0; old < words->slot_count; old++) {
        if (!words->slots[old].place)
            continue;
        size_t at = words->slots[old].hash & (slot_count - 1);
        while (slots[at].place)
            at = (at + 1) & (slot_count - 1);
        slots[at] = words->slots[old];
    }
    free(words->slots);
    words->slots = slots;
    words->slot_count = slot_count;
    return true;
}

Word *words_add(Words *words, size_t group, Span text, Error *error)
{
    if (words->count == words->slot_count / 2 && !grow(words, error))
        return NULL;
    uint32_t hash = hash_of(group, text);
    struct WordSlot *slot = probe(words, group, text, hash);
    if (!slot->place) {
        words->items[words->count++] = (Word){text, (uint32_t)group, 0};
        *slot = (struct WordSlot){hash, (uint32_t)words->count};
    }
    return &words->items[slot->place - 1];
}

Word *words_find(const Words *words, size_t group, Span text)
{
    uint32_t place = words->slots ? probe(words, group, text, hash_of(group, text))->place : 0;
    return place ? &words->items[place - 1] : NULL;
}

void words_close(Words *words)
{
    free(words->slots);
    words->slots = NULL;
}

void words_free(Words *words)
{
    words_close(words);
    free(words->items);
    *words = (Words){0};
}
