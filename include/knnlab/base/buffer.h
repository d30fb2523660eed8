// Memory that grows, for data whose size is known only once it has been read.
#ifndef KNNLAB_BASE_BUFFER_H
#define KNNLAB_BASE_BUFFER_H

#include "knnlab/base/error.h"

typedef struct {
    char *bytes;
    size_t size, capacity;
} Buffer; // {0} is an empty one

// Makes room for `extra` bytes after the present ones, which may move.
bool buffer_reserve(Buffer *buffer, size_t extra, Error *error);
bool buffer_append(Buffer *buffer, const void *bytes, size_t count, Error *error);
void buffer_free(Buffer *buffer);

// realloc, with an error for the user. On failure the old memory is still the caller's.
void *memory_resize(void *memory, size_t size, Error *error);

#endif
