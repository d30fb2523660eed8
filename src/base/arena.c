#include "knnlab/base/arena.h"

#include "knnlab/base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { VECTOR_ALIGNMENT = 64, HUGE_PAGE = 2 << 20, LARGE_PIECE = 1 << 20 };

enum { SMALL_PIECE = 1024 }; // glibc keeps such blocks at hand for malloc, but not for calloc

// Small pieces share a block, except where a sanitizer should see the bounds of each.
#ifndef __has_feature
#define __has_feature(name) 0 // NOLINT(bugprone-reserved-identifier): gcc 12 lacks it
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { LARGEST_SHARED_PIECE = 0 };
#else
enum { LARGEST_SHARED_PIECE = 256 };
#endif
enum { SMALLEST_SHARED_BLOCK = 512, LARGEST_SHARED_BLOCK = 16384 };

struct ArenaBlock {
    _Alignas(max_align_t) struct ArenaBlock *older;
    char *spare; // in the newest block: the unused room of the last shared one
    size_t spare_bytes;
};

static void *allocate(Arena *arena, size_t count, size_t size, size_t alignment)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return NULL;
    bool huge = bytes >= (size_t)2 * HUGE_PAGE;
    if (huge)
        alignment = HUGE_PAGE;
    size_t overhead = sizeof(struct ArenaBlock) + alignment;
    bool small = bytes < SMALL_PIECE;
    struct ArenaBlock *block = small ? malloc(overhead + bytes) : calloc(1, overhead + bytes);
    if (!block)
        return NULL;
    *block = arena->newest ? *arena->newest : (struct ArenaBlock){0};
    block->older = arena->newest;
    arena->newest = block;
    arena->bytes += overhead + bytes;

    char *memory = (char *)block + overhead;
    memory -= (uintptr_t)memory & (alignment - 1);
    if (small)
        memset(memory, 0, bytes);
#ifdef MADV_HUGEPAGE
    // Touching a large matrix 4 KB at a time costs more than filling it.
    if (huge)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void *arena_try(Arena *arena, size_t count, size_t size, Error *error)
{
    if (count * size >= LARGE_PIECE && !memory_check_cancelled(error))
        return NULL;
    void *memory = allocate(arena, count, size, VECTOR_ALIGNMENT);
    if (!memory)
        error_set(error, "out of memory: this needs %.0f MB more",
                  (double)count * (double)size / 1e6);
    return memory;
}

static void *allocate_surely(Arena *arena, size_t count, size_t size)
{
    void *memory;
    while (!(memory = allocate(arena, count, size, _Alignof(max_align_t))))
        memory_ran_out();
    return memory;
}

void *arena_get(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes == 0 || bytes > LARGEST_SHARED_PIECE)
        return allocate_surely(arena, count, size);
    bytes = roundup(bytes, _Alignof(max_align_t));
    if (!arena->newest || bytes > arena->newest->spare_bytes) {
        size_t room = MIN(SMALLEST_SHARED_BLOCK + arena->bytes / 4, LARGEST_SHARED_BLOCK);
        char *spare = allocate_surely(arena, room, 1);
        arena->newest->spare = spare;
        arena->newest->spare_bytes = room;
    }
    char *piece = arena->newest->spare;
    arena->newest->spare += bytes;
    arena->newest->spare_bytes -= bytes;
    return piece;
}

// The capacity is the count rounded up to a power of two, so it need not be stored.
void *arena_room(Arena *arena, void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *larger = arena_get(arena, count ? 2 * count : 1, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

char *arena_copy(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_get(arena, length + 1, 1), text, length);
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments)
{
    char usual[256];
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(usual, sizeof usual, format, again) + 1;
    va_end(again);
    if (size > 0 && size <= sizeof usual)
        return arena_copy(arena, usual, size - 1);
    char *text = arena_get(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena)
{
    while (arena->newest) {
        struct ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
    arena->bytes = 0;
}
