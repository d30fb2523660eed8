#include "input.h"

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

void input_close(InputFile *input)
{
    if (input->mapping.start)
        munmap((void *)input->mapping.start, span_length(input->mapping));
    buffer_free(&input->buffer);
    *input = (InputFile){.bytes = span_of("")};
}

void input_replace(InputFile *input, Buffer buffer)
{
    input_close(input);
    input->buffer = buffer;
    if (buffer.bytes)
        input->bytes = (Span){buffer.bytes, buffer.bytes + buffer.size};
}

void input_release_pages(const InputFile *input, Span part)
{
    size_t into_page = (uintptr_t)part.start % (size_t)getpagesize();
    if (input->mapping.start && span_length(input->mapping) > (size_t)8 * INPUT_CHUNK)
        madvise((void *)(part.start - into_page), span_length(part) + into_page, MADV_DONTNEED);
}

size_t input_line(const InputFile *input, const char *at)
{
    size_t line = 1;
    for (Span before = {input->bytes.start, at}; record_take_line(&before).end < at;)
        line++;
    return line;
}

bool input_check_size(size_t unpacked, Error *error)
{
    return unpacked <= MOST_UNPACKED ||
           FAIL(error, "it unpacks to more than the limit of %d MB", MOST_UNPACKED / 1000000);
}

// Waits in short spells, so that a pipe with nothing to say cannot hold up Ctrl-C.
static bool read_stream(int file, Buffer *buffer, Progress *progress, Error *error)
{
    while (progress_check(progress, error) && buffer_reserve(buffer, INPUT_CHUNK, error)) {
        if (poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, 50) <= 0)
            continue;
        ssize_t got = read(file, buffer->bytes + buffer->size, INPUT_CHUNK);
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

static bool read_file(InputFile *input, int file, Progress *progress, Error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return FAIL(error, "cannot read it: %s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return FAIL(error, "it is a folder, not a file");
    if (S_ISREG(status.st_mode) && status.st_size > INPUT_CHUNK && lseek(file, 0, SEEK_CUR) == 0) {
        const char *start = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        if (start != MAP_FAILED) {
            input->bytes = input->mapping = (Span){start, start + status.st_size};
            return true;
        }
        if (errno == ENOMEM)
            return FAIL(error, "out of memory: the file is too large to open");
    }
    Buffer buffer = {0};
    bool ok = read_stream(file, &buffer, progress, error);
    input_replace(input, buffer);
    return ok;
}

bool input_open(InputFile *input, const char *path, Progress *progress, Error *error)
{
    *input = (InputFile){.bytes = span_of("")};
    if (strcmp(path, "-") == 0)
        return read_file(input, STDIN_FILENO, progress, error);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT ? FAIL(error, "no such file")
                               : FAIL(error, "cannot open it: %s", strerror(errno));
    bool ok = read_file(input, file, progress, error);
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
           input_check_size(
               least_unpacked(out->size, (size_t)(packed.start - start), span_length(packed)),
               error) &&
           buffer_reserve(out, INPUT_CHUNK, error)) {
        stream->next_in = (const Bytef *)packed.start;
        stream->avail_in = (uInt)MIN(span_length(packed), INPUT_CHUNK);
        stream->next_out = (Bytef *)out->bytes + out->size;
        stream->avail_out = INPUT_CHUNK;
        int status = inflate(stream, Z_NO_FLUSH);
        progress_advance(progress, (size_t)((const char *)stream->next_in - packed.start));
        packed.start = (const char *)stream->next_in;
        out->size += INPUT_CHUNK - stream->avail_out;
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
