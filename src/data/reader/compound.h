// Microsoft's compound file, [MS-CFB]: named streams in chains of sectors, as on a FAT disk.
#ifndef KNNLAB_DATA_READER_COMPOUND_H
#define KNNLAB_DATA_READER_COMPOUND_H

#include "knnlab/base/buffer.h"
#include "knnlab/base/span.h"

#include <stdint.h>

#define COMPOUND_SIGNATURE "\xD0\xCF\x11\xE0"

// Copies the stream of this name in the top folder to `stream`, which begins empty and stays so if
// there is none. It is the caller's to free. False if the file is damaged.
bool compound_read_stream(Span file, const char *name, Buffer *stream, Error *error);

#endif
