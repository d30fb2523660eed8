// Open addressing with linear probing, at most half full.
#include "knnlab/base/dictionary.h"

#include <stdlib.h>

struct DictionarySlot {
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
    if (length == 0)
        return 0;
    return load(text.start, 1) ^ load(text.start + length / 2, 1) << 8 ^
           load(text.end - 1, 1) << 16;
}

static inline uint64_t mix(uint64_t hash, uint64_t piece)
{
    hash = (hash ^ piece) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static inline uint32_t hash_of(size_t group, Span text)
{
    uint64_t hash = mix((uint64_t)group << 32, span_length(text));
    for (const char *at = text.start; text.end - at > 8; at += 8)
        hash = mix(hash, load(at, 8));
    return (uint32_t)mix(mix(hash, tail_of(text)), 0);
}

// Most words are too short to be worth a call of memcmp.
static inline bool same_text(Span a, Span b)
{
    return span_length(a) == span_length(b) && tail_of(a) == tail_of(b) &&
           (span_length(a) <= 8 || span_equal(a, b));
}

// The slot that holds the entry, or the free one where it belongs.
static inline struct DictionarySlot *probe(const Dictionary *dictionary, size_t group, Span text,
                                           uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct DictionarySlot *slot = &dictionary->slots[at & (dictionary->slot_count - 1)];
        if (!slot->place)
            return slot;
        if (slot->hash != hash)
            continue;
        const DictionaryEntry *entry = &dictionary->items[slot->place - 1];
        if (entry->group == group && same_text(entry->text, text))
            return slot;
    }
}

static bool grow(Dictionary *dictionary, Error *error)
{
    size_t slot_count = dictionary->slot_count ? 2 * dictionary->slot_count : 32;
    DictionaryEntry *items =
        memory_resize(dictionary->items, slot_count / 2 * sizeof *items, error);
    if (!items)
        return false;
    dictionary->items = items;
    struct DictionarySlot *slots = memory_resize(NULL, slot_count * sizeof *slots, error);
    if (!slots)
        return false;
    memset(slots, 0, slot_count * sizeof *slots);
    for (size_t old = 0; old < dictionary->slot_count; old++) {
        if (!dictionary->slots[old].place)
            continue;
        size_t at = dictionary->slots[old].hash & (slot_count - 1);
        while (slots[at].place)
            at = (at + 1) & (slot_count - 1);
        slots[at] = dictionary->slots[old];
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    return true;
}

DictionaryEntry *dictionary_add(Dictionary *dictionary, size_t group, Span text, Error *error)
{
    if (dictionary->count == dictionary->slot_count / 2 && !grow(dictionary, error))
        return NULL;
    uint32_t hash = hash_of(group, text);
    struct DictionarySlot *slot = probe(dictionary, group, text, hash);
    if (!slot->place) {
        dictionary->items[dictionary->count++] = (DictionaryEntry){text, (uint32_t)group, 0};
        *slot = (struct DictionarySlot){hash, (uint32_t)dictionary->count};
    }
    return &dictionary->items[slot->place - 1];
}

DictionaryEntry *dictionary_find(const Dictionary *dictionary, size_t group, Span text)
{
    uint32_t place =
        dictionary->slots ? probe(dictionary, group, text, hash_of(group, text))->place : 0;
    return place ? &dictionary->items[place - 1] : NULL;
}

void dictionary_free(Dictionary *dictionary)
{
    free(dictionary->slots);
    free(dictionary->items);
    *dictionary = (Dictionary){0};
}
