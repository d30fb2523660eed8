#include "source.h"

#include "record.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

void source_close(Source *source)
{
    if (source->mapping.start)
        munmap((void *)source->mapping.start, span_length(source->mapping));
    buffer_free(&source->buffer);
    *source = (Source){.bytes = span_of("")};
}

void source_replace(Source *source, Buffer buffer)
{
    source_close(source);
    source->buffer = buffer;
    if (buffer.bytes)
        source->bytes = (Span){buffer.bytes, buffer.bytes + buffer.size};
}

void source_set_aside(const Source *source, Span part)
{
    size_t into_page = (uintptr_t)part.start % (size_t)getpagesize();
    if (source->mapping.start && span_length(source->mapping) > (size_t)8 * SOURCE_STEP)
        madvise((void *)(part.start - into_page), span_length(part) + into_page, MADV_DONTNEED);
}

size_t source_line(const Source *source, const char *at)
{
    size_t line = 1;
    for (Span before = {source->bytes.start, at}; record_take_line(&before).end < at;)
        line++;
    return line;
}

bool source_size_fits(size_t unpacked, Error *error)
{
    return unpacked <= MOST_UNPACKED ||
           FAIL(error, "it unpacks to more than the limit of %d MB", MOST_UNPACKED / 1000000);
}

// Waits in short spells, so that a pipe with nothing to say cannot hold up Ctrl-C.
static bool read_stream(int file, Buffer *buffer, Progress *progress, Error *error)
{
    while (progress_check(progress, error) && buffer_reserve(buffer, SOURCE_STEP, error)) {
        if (poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, 50) <= 0)
            continue;
        ssize_t got = read(file, buffer->bytes + buffer->size, SOURCE_STEP);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR && errno != EAGAIN)
            return FAIL(error, "cannot read it: %s", strerror(errno));
        buffer->size += (size_t)MAX(got, 0);
        if (buffer->size > MOST_UNPACKED)
            return FAIL(error, "more than the limit of %d MB came in", MOST_UNPACKED / 1000000);
    }
    return false;
}

static bool read_file(Source *source, int file, Progress *progress, Error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return FAIL(error, "cannot read it: %s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return FAIL(error, "it is a folder, not a file");
    if (S_ISREG(status.st_mode) && status.st_size > SOURCE_STEP && lseek(file, 0, SEEK_CUR) == 0) {
        const char *start = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        if (start != MAP_FAILED) {
            source->bytes = source->mapping = (Span){start, start + status.st_size};
            return true;
        }
        if (errno == ENOMEM)
            return FAIL(error, "out of memory: the file is too large to open");
    }
    Buffer buffer = {0};
    bool ok = read_stream(file, &buffer, progress, error);
    source_replace(source, buffer);
    return ok;
}

bool source_open(Source *source, const char *path, Progress *progress, Error *error)
{
    *source = (Source){.bytes = span_of("")};
    if (strcmp(path, "-") == 0)
        return read_file(source, STDIN_FILENO, progress, error);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT ? FAIL(error, "no such file")
                               : FAIL(error, "cannot open it: %s", strerror(errno));
    bool ok = read_file(source, file, progress, error);
    close(file);
    return ok;
}

static bool is_gzip(Span bytes)
{
    return span_begins(bytes, "\x1F\x8B");
}

// Once much has come out, the rest is taken to be like it, so that a huge file is refused early.
static size_t least_unpacked(size_t out, size_t in, size_t left)
{
    double likely = (double)out * (double)(in + left) / (double)MAX(in, 1);
    return out > MOST_UNPACKED / 16 && likely > 1.5 * MOST_UNPACKED ? SIZE_MAX : out;
}

static bool inflate_all(z_stream *stream, Span packed, Buffer *out, Progress *progress,
                        Error *error)
{
    const char *start = packed.start;
    progress_plan(progress, "unpacking", span_length(packed));
    while (progress_check(progress, error) &&
           source_size_fits(
               least_unpacked(out->size, (size_t)(packed.start - start), span_length(packed)),
               error) &&
           buffer_reserve(out, SOURCE_STEP, error)) {
        stream->next_in = (const Bytef *)packed.start;
        stream->avail_in = (uInt)MIN(span_length(packed), SOURCE_STEP);
        stream->next_out = (Bytef *)out->bytes + out->size;
        stream->avail_out = SOURCE_STEP;
        int status = inflate(stream, Z_NO_FLUSH);
        progress_advance(progress, (size_t)((const char *)stream->next_in - packed.start));
        packed.start = (const char *)stream->next_in;
        out->size += SOURCE_STEP - stream->avail_out;
        if (status == Z_STREAM_END && !is_gzip(packed))
            return true;
        if (status == Z_STREAM_END)
            inflateReset(stream); // files joined with cat
        else if (status != Z_OK)
            return FAIL(error, status == Z_MEM_ERROR ? "out of memory"
                                                     : "the gzip data is damaged or cut short");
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

bool source_unpack(Source *source, Progress *progress, Error *error)
{
    enum { GZIP_WINDOW = 16 + MAX_WBITS };
    if (!is_gzip(source->bytes))
        return true;
    if (declares_too_much(source->bytes))
        return FAIL(error, "it is cut short, or unpacks to more than the limit of %d MB",
                    MOST_UNPACKED / 1000000);
    z_stream stream = {0};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        return FAIL(error, "out of memory");
    Buffer out = {0};
    bool ok = inflate_all(&stream, source->bytes, &out, progress, error);
    inflateEnd(&stream);
    source_replace(source, out);
    return ok;
}
