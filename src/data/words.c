// Open addressing with linear probing, at most half full.
#include "words.h"

#include "knnlab/random.h"

#include <stdlib.h>

struct WordSlot {
    uint32_t hash;
    uint32_t place; // in `items`, from 1; 0 is a free slot
};

static uint32_t hash_of(size_t group, Span text)
{
    uint64_t hash = group, piece;
    for (; span_length(text) >= sizeof piece; text.start += sizeof piece) {
        memcpy(&piece, text.start, sizeof piece);
        hash = random_mix(hash) ^ piece;
    }
    for (piece = 1; text.start < text.end; text.start++)
        piece = piece << 8 | (unsigned char)*text.start;
    return (uint32_t)random_mix(hash * 0x9E3779B97F4A7C15U + piece);
}

// The slot that holds the word, or the free one where it belongs.
static struct WordSlot *probe(const Words *words, size_t group, Span text, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct WordSlot *slot = &words->slots[at & (words->slot_count - 1)];
        if (!slot->place)
            return slot;
        const Word *word = &words->items[slot->place - 1];
        if (slot->hash == hash && word->group == group && span_equal(word->text, text))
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
