// Unpacks a gzipped file in memory. ISA-L is about twice as fast as zlib at this, and like zlib it
// can stop after each chunk, for Ctrl-C.
#include "input.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <stdint.h>
#include <sys/param.h>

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

// False if the data is damaged, or ends too soon.
static bool inflate_chunk(struct inflate_state *stream, Span *packed, Buffer *out)
{
    stream->next_in = (uint8_t *)packed->start;
    stream->avail_in = (uint32_t)MIN(span_length(*packed), UINT32_MAX);
    stream->next_out = (uint8_t *)out->bytes + out->size;
    stream->avail_out = INPUT_CHUNK;
    int status = isal_inflate(stream);
    packed->start = (const char *)stream->next_in;
    out->size += INPUT_CHUNK - stream->avail_out;
    bool is_starved = !span_length(*packed) && stream->avail_out > 0;
    return status == ISAL_DECOMP_OK && (stream->block_state == ISAL_BLOCK_FINISH || !is_starved);
}

// A file has one member, or several if it was joined with cat. `packed` moves on past it.
static bool inflate_member(Span whole, Span *packed, Buffer *out, Progress *progress, Error *error)
{
    struct inflate_state stream;
    isal_inflate_init(&stream);
    stream.crc_flag = ISAL_GZIP;
    while (stream.block_state != ISAL_BLOCK_FINISH) {
        const char *start = packed->start;
        size_t size = estimate_size(out->size, (size_t)(start - whole.start), span_length(*packed));
        if (!progress_check(progress, error) || !input_check_size(size, error) ||
            !input_reserve_chunk(out, error))
            return false;
        if (!inflate_chunk(&stream, packed, out))
            return FAIL(error, "the gzip data is damaged or cut short");
        progress_advance(progress, (size_t)(packed->start - start));
    }
    return true;
}

static bool inflate_all(Span whole, Buffer *out, Progress *progress, Error *error)
{
    progress_plan(progress, "unpacking", span_length(whole));
    for (Span packed = whole; span_length(packed); skip_padding(&packed)) {
        if (!is_gzip(packed))
            return FAIL(error, "the gzip data is followed by %zu bytes that are not gzipped",
                        span_length(packed));
        if (!inflate_member(whole, &packed, out, progress, error))
            return false;
    }
    return true;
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
    if (!is_gzip(input->bytes))
        return true;
    if (declares_too_much(input->bytes))
        return FAIL(error, "it is cut short, or unpacks to more than the limit of %d MB",
                    MOST_UNPACKED / 1000000);
    Buffer out = {0};
    bool ok = inflate_all(input->bytes, &out, progress, error);
    input_replace(input, out);
    return ok;
}
