// Open addressing with linear probing, at most half full.
#include "knnlab/base/dictionary.h"

#include <stdlib.h>

struct DictionarySlot {
    uint32_t hash;
    uint32_t place; // in `items`, from 1; 0 is a free slot
};

// FNV-1a, which starts here from the group.
static uint32_t hash_of(size_t group, Span text)
{
    uint64_t hash = 0xCBF29CE484222325U + (group << 8);
    for (; text.start < text.end; text.start++)
        hash = (hash ^ (unsigned char)*text.start) * 0x100000001B3U;
    return (uint32_t)(hash ^ hash >> 32);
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
        if (entry->group == group && span_equal(entry->text, text))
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
