// The bytes of a file, all in memory.
#ifndef KNNLAB_DATA_READER_INPUT_H
#define KNNLAB_DATA_READER_INPUT_H

#include "knnlab/base/buffer.h"
#include "knnlab/base/progress.h"
#include "knnlab/base/span.h"

enum { MOST_UNPACKED = 2000 * 1000 * 1000, INPUT_CHUNK = 1 << 20 };

typedef struct {
    Span bytes;
    Buffer buffer; // holds them, or
    Span mapping;  // this does, or neither
} InputFile;

// "-" is standard input.
bool input_open(InputFile *input, const char *path, Progress *progress, Error *error);
// Does nothing unless the bytes are gzipped.
bool input_unpack(InputFile *input, Progress *progress, Error *error);
// Leaves the bytes valid UTF-8 with no byte order mark. A NULL encoding is UTF-8.
bool input_decode(InputFile *input, const char *encoding, Progress *progress, Error *error);
// False, with an error that names it, for a well-known format that holds no readable table.
bool input_check_supported(const InputFile *input, Error *error);
// The bytes are now those of the buffer, which the source takes over.
void input_replace(InputFile *input, Buffer buffer);
// Lets the system take back the memory behind this part. It can still be read.
void input_release_pages(const InputFile *input, Span part);
// The line, from 1, that holds this byte.
size_t input_line(const InputFile *input, const char *at);
bool input_check_size(size_t unpacked, Error *error);
void input_close(InputFile *input);

#endif
