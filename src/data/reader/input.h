// The bytes of a file, all in memory.
#ifndef KNNLAB_DATA_READER_INPUT_H
#define KNNLAB_DATA_READER_INPUT_H

#include "knnlab/base/buffer.h"
#include "knnlab/base/progress.h"
#include "knnlab/base/span.h"

enum { MOST_UNPACKED = 2000 * 1000 * 1000, INPUT_CHUNK = 1 << 20 };

typedef struct {
    Span bytes;
    Buffer buffer; // owns the bytes if they were read or converted
    Span mapping;  // owns them if the file is mapped into memory
} InputFile;

// "-" is standard input.
bool input_open(InputFile *input, const char *path, Progress *progress, Error *error);
// Does nothing unless the bytes are gzipped.
bool input_unpack(InputFile *input, Progress *progress, Error *error);
// Leaves the bytes valid UTF-8 with no byte order mark. A NULL encoding is UTF-8.
bool input_decode(InputFile *input, const char *encoding, Progress *progress, Error *error);
// The bytes are now those of the buffer, which the input owns from here on.
void input_replace(InputFile *input, Buffer buffer);
// Lets the system take back the memory behind this part. It can still be read.
void input_release_pages(const InputFile *input, Span part);
// The line, from 1, that holds this byte.
size_t input_line(const InputFile *input, const char *at);
// False, with an error that states the limit, if the size is above MOST_UNPACKED.
bool input_check_size(size_t unpacked, Error *error);
// Makes room for INPUT_CHUNK more bytes of unpacked or converted text, within that limit.
bool input_reserve_chunk(Buffer *buffer, Error *error);
void input_close(InputFile *input);

#endif
