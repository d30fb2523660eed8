// The bytes of a file, all in memory.
#ifndef KNNLAB_DATA_FORMATS_SOURCE_H
#define KNNLAB_DATA_FORMATS_SOURCE_H

#include "data/table/buffer.h"
#include "data/table/span.h"
#include "knnlab/base/progress.h"

enum { MOST_UNPACKED = 2000 * 1000 * 1000, SOURCE_STEP = 1 << 20 };

typedef struct {
    Span bytes;
    Buffer buffer; // holds them, or
    Span mapping;  // this does, or neither
} Source;

// "-" is standard input.
bool source_open(Source *source, const char *path, Progress *progress, Error *error);
// Does nothing unless the bytes are gzipped.
bool source_unpack(Source *source, Progress *progress, Error *error);
// Leaves the bytes valid UTF-8 with no byte order mark. A NULL encoding is UTF-8.
bool source_decode(Source *source, const char *encoding, Progress *progress, Error *error);
// False, with an error that names it, for a well-known format that holds no readable table.
bool source_is_readable(const Source *source, Error *error);
// The bytes are now those of the buffer, which the source takes over.
void source_replace(Source *source, Buffer buffer);
// Lets the system take back the memory behind this part. It can still be read.
void source_set_aside(const Source *source, Span part);
// The line, from 1, that holds this byte.
size_t source_line(const Source *source, const char *at);
bool source_size_fits(size_t unpacked, Error *error);
void source_close(Source *source);

#endif
