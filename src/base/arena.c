#include "knnlab/base/arena.h"

#include "knnlab/base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { VECTOR_ALIGNMENT = 64, HUGE_PAGE = 2 << 20 };

// Each piece is an allocation of its own, so that the sanitizers see its bounds.
struct ArenaBlock {
    struct ArenaBlock *older;
};

static void *allocate(Arena *arena, size_t count, size_t size, size_t alignment)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return NULL;
    bool huge = bytes >= (size_t)2 * HUGE_PAGE;
    if (huge)
        alignment = HUGE_PAGE;
    struct ArenaBlock *block = calloc(1, alignment + bytes);
    if (!block)
        return NULL;
    block->older = arena->newest;
    arena->newest = block;
    arena->bytes += alignment + bytes;

    char *memory = (char *)block + alignment - (uintptr_t)block % alignment;
#ifdef MADV_HUGEPAGE
    // Touching a large matrix 4 KB at a time costs more than filling it.
    if (huge)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void *arena_try(Arena *arena, size_t count, size_t size, Error *error)
{
    void *memory = allocate(arena, count, size, VECTOR_ALIGNMENT);
    if (!memory)
        error_set(error, "out of memory: this needs %.0f MB more",
                  (double)count * (double)size / 1e6);
    return memory;
}

void *arena_get(Arena *arena, size_t count, size_t size)
{
    void *memory;
    while (!(memory = allocate(arena, count, size, _Alignof(max_align_t))))
        memory_ran_out();
    return memory;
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
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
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
