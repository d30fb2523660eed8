// Memory that is given out piece by piece and freed all at once. One thread uses an arena at a
// time.
#ifndef KNNLAB_BASE_ARENA_H
#define KNNLAB_BASE_ARENA_H

#include "knnlab/base/error.h"

#include <stdarg.h>

typedef struct {
    struct ArenaBlock *newest;
    size_t bytes; // that it holds
} Arena;          // {0} is an empty one

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed memory whose size comes from the user's data: NULL and an error if it is not to be had.
// It is aligned for any vector type.
void *arena_try(Arena *arena, size_t count, size_t size, Error *error);
#define ARENA_TRY(arena, Type, count, error) ((Type *)arena_try(arena, count, sizeof(Type), error))

// Zeroed memory for small bookkeeping. It never fails: memory.h says what happens instead.
void *arena_get(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type, count) ((Type *)arena_get(arena, count, sizeof(Type)))

// Appends to an array that began as NULL with a count of 0 and has only grown this way.
void *arena_room(Arena *arena, void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));
#define ARENA_PUSH(arena, items, count, ...)                                                       \
    ((items) = arena_room(arena, (void *)(items), count, sizeof *(items)),                         \
     (items)[count] = (__VA_ARGS__), (void)(count)++)

char *arena_copy(Arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2)
    __attribute__((returns_nonnull));
char *arena_vformat(Arena *arena, const char *format, va_list arguments)
    __attribute__((returns_nonnull));

// Frees everything; the arena is empty and can be used again.
void arena_free(Arena *arena);

#endif
