#include "input.h"

#include "knnlab/base/mapping.h"
#include "record.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

void input_close(InputFile *input)
{
    if (input->mapping.start)
        mapping_close(input->mapping.start, span_length(input->mapping));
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
    if (unpacked > MOST_UNPACKED)
        return FAIL(error, "it unpacks to more than the limit of %d MB", MOST_UNPACKED / 1000000);
    return true;
}

bool input_reserve_chunk(Buffer *buffer, Error *error)
{
    return input_check_size(buffer->size, error) && buffer_reserve(buffer, INPUT_CHUNK, error);
}

// Waits 50 ms at a time, so that an idle pipe cannot delay Ctrl-C.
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
        const char *start = mapping_open(file, (size_t)status.st_size);
        if (start) {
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
    if (file < 0 && errno == ENOENT)
        return FAIL(error, "no such file");
    if (file < 0)
        return FAIL(error, "cannot open it: %s", strerror(errno));
    bool ok = read_file(input, file, progress, error);
    close(file);
    return ok;
}
