#include "knnlab/base/buffer.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { LARGE = 4 << 20, HUGE_PAGE = 2 << 20, MALLOC_OVERHEAD = 64 };

// The kernel may promise more than it has, and kill the program when it is touched.
static bool machine_can_hold(size_t size)
{
    return size < LARGE || size / (size_t)getpagesize() < (size_t)sysconf(_SC_PHYS_PAGES);
}

void *memory_resize(void *memory, size_t size, Error *error)
{
    // Linux aligns a mapping of whole huge pages. If realloc moves any other, they are broken up.
    if (size >= LARGE && machine_can_hold(size))
        size = roundup(size + MALLOC_OVERHEAD, (size_t)HUGE_PAGE) - MALLOC_OVERHEAD;
    char *resized = machine_can_hold(size) ? realloc(memory, MAX(size, 1)) : NULL;
    if (!resized) {
        error_set(error, "out of memory: this needs %zu MB more", size / 1000000 + 1);
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    if (size >= LARGE) {
        size_t into_page = (uintptr_t)resized % (size_t)getpagesize();
        madvise(resized - into_page, into_page + size, MADV_HUGEPAGE);
    }
#endif
    return resized;
}

bool buffer_reserve(Buffer *buffer, size_t extra, Error *error)
{
    if (buffer->bytes && extra <= buffer->capacity - buffer->size)
        return true;
    size_t capacity = MAX(buffer->size + extra, buffer->capacity + buffer->capacity / 2 + 64);
    char *bytes = memory_resize(buffer->bytes, capacity, error);
    if (!bytes)
        return false;
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

bool buffer_append(Buffer *buffer, const void *bytes, size_t count, Error *error)
{
    if (!buffer_reserve(buffer, count, error))
        return false;
    memcpy(buffer->bytes + buffer->size, bytes, count);
    buffer->size += count;
    return true;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
