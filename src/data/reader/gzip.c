// Unpacks a gzipped file in memory.
#include "input.h"

#include <endian.h>
#include <stdint.h>
#include <sys/param.h>
#define ZLIB_CONST
#include <zlib.h>

static bool is_gzip(Span bytes)
{
    return span_begins(bytes, "\x1F\x8B");
}

// Estimates the whole size from the ratio so far, so that a huge file is refused early.
static size_t estimate_size(size_t out, size_t in, size_t left)
{
    double likely = (double)out * (double)(in + left) / (double)MAX(in, 1);
    return out > MOST_UNPACKED / 16 && likely > 1.5 * MOST_UNPACKED ? SIZE_MAX : out;
}

// Tapes and some uploads fill a file up with zeros or a line end.
static void skip_padding(Span *packed)
{
    while (span_length(*packed) && (!*packed->start || is_line_end(*packed->start)))
        packed->start++;
}

static bool inflate_all(z_stream *stream, Span packed, Buffer *out, Progress *progress,
                        Error *error)
{
    const char *start = packed.start;
    progress_plan(progress, "unpacking", span_length(packed));
    while (progress_check(progress, error)) {
        size_t size = estimate_size(out->size, (size_t)(packed.start - start), span_length(packed));
        if (!input_check_size(size, error) || !input_reserve_chunk(out, error))
            return false;
        stream->next_in = (const Bytef *)packed.start;
        stream->avail_in = (uInt)MIN(span_length(packed), INPUT_CHUNK);
        stream->next_out = (Bytef *)out->bytes + out->size;
        stream->avail_out = INPUT_CHUNK;
        int status = inflate(stream, Z_NO_FLUSH);
        progress_advance(progress, (size_t)((const char *)stream->next_in - packed.start));
        packed.start = (const char *)stream->next_in;
        out->size += INPUT_CHUNK - stream->avail_out;
        if (status == Z_STREAM_END)
            skip_padding(&packed);
        if (status == Z_STREAM_END && !span_length(packed))
            return true;
        if (status == Z_STREAM_END && !is_gzip(packed))
            return FAIL(error, "the gzip data is followed by %zu bytes that are not gzipped",
                        span_length(packed));
        if (status == Z_STREAM_END)
            inflateReset(stream); // files joined with cat
        else if (status == Z_MEM_ERROR)
            return FAIL(error, "out of memory");
        else if (status != Z_OK)
            return FAIL(error, "the gzip data is damaged or cut short");
    }
    return false;
}

// The last four bytes give the unpacked size, unless the file is cut short.
static bool declares_too_much(Span packed)
{
    enum { BEST_RATIO = 1032 };
    uint32_t size = 0;
    if (span_length(packed) < MOST_UNPACKED / BEST_RATIO)
        return false;
    memcpy(&size, packed.end - sizeof size, sizeof size);
    return le32toh(size) > MOST_UNPACKED;
}

bool input_unpack(InputFile *input, Progress *progress, Error *error)
{
    enum { GZIP_WINDOW = 16 + MAX_WBITS };
    if (!is_gzip(input->bytes))
        return true;
    if (declares_too_much(input->bytes))
        return FAIL(error, "it is cut short, or unpacks to more than the limit of %d MB",
                    MOST_UNPACKED / 1000000);
    z_stream stream = {0};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        return FAIL(error, "out of memory");
    Buffer out = {0};
    bool ok = inflate_all(&stream, input->bytes, &out, progress, error);
    inflateEnd(&stream);
    input_replace(input, out);
    return ok;
}
