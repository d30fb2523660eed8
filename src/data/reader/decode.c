// Converts a file's bytes to UTF-8, and checks that they are valid.
#include "data/table/label.h"
#include "input.h"
#include "knnlab/base/arena.h"
#include "knnlab/base/parallel.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <sys/param.h>

// Stops at the first byte that is not in the encoding, and leaves it and the rest in `in`.
static bool convert_chunks(iconv_t converter, Span *in, Buffer *out, Progress *progress,
                           Error *error)
{
    while (span_length(*in)) {
        if (!progress_check(progress, error) || !input_reserve_chunk(out, error))
            return false;
        char *from = (char *)in->start, *to = out->bytes + out->size;
        size_t left = span_length(*in), room = INPUT_CHUNK;
        size_t status = iconv(converter, &from, &left, &to, &room);
        in->start = from;
        out->size += INPUT_CHUNK - room;
        if (status == (size_t)-1 && errno != E2BIG)
            break;
    }
    // A converter may hold the last letter back, in case an accent follows.
    if (!input_reserve_chunk(out, error))
        return false;
    char *to = out->bytes + out->size;
    size_t room = INPUT_CHUNK;
    iconv(converter, NULL, NULL, &to, &room);
    out->size += INPUT_CHUNK - room;
    return true;
}

static bool convert(InputFile *input, const char *encoding, Progress *progress, Error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        error_set(error, "no encoding is called '%s'", encoding);
        error_hint(error, "common ones are gb18030, cp932, windows-1252 and utf-16");
        return false;
    }
    Buffer out = {0};
    Span rest = input->bytes;
    bool ok = convert_chunks(converter, &rest, &out, progress, error);
    size_t unconverted = span_length(rest);
    iconv_close(converter);
    input_replace(input, out);
    if (ok && unconverted)
        return FAIL(error, "line %zu is not text in the encoding %s",
                    input_line(input, input->bytes.end), encoding);
    return ok;
}

typedef struct {
    Span text;
    Progress *progress;
    _Atomic(const char *) first_invalid;
} Utf8Check;

// Where the character that holds this byte begins.
static const char *character_start(Span text, size_t offset)
{
    if (offset >= span_length(text))
        return text.end;
    const char *at = text.start + offset;
    for (int back = 0; back < 3 && at > text.start && (*at & 0xC0) == 0x80; back++)
        at--;
    return at;
}

static void validate_step(void *context, size_t step, size_t worker)
{
    (void)worker;
    Utf8Check *job = context;
    Span part = {character_start(job->text, step * INPUT_CHUNK),
                 character_start(job->text, (step + 1) * INPUT_CHUNK)};
    const char *known = job->first_invalid;
    if (known < part.start || !progress_advance(job->progress, 0))
        return;
    const char *invalid = label_first_invalid(part);
    while (invalid < part.end && invalid < known &&
           !atomic_compare_exchange_weak(&job->first_invalid, &known, invalid))
        continue;
}

bool input_decode(InputFile *input, const char *encoding, Progress *progress, Error *error)
{
    if (encoding && !convert(input, encoding, progress, error))
        return false;
    Span *text = &input->bytes;
    span_take(text, "\uFEFF");
    if (span_length(*text) && text->end[-1] == '\x1A') // the end mark of DOS
        text->end--;
    Utf8Check job = {*text, progress, text->end};
    parallel_for(howmany(span_length(*text), INPUT_CHUNK), validate_step, &job);
    const char *invalid = job.first_invalid;
    if (!progress_check(progress, error))
        return false;
    if (invalid == text->end)
        return true;

    size_t line = input_line(input, invalid);
    if (span_begins(*text, "\xFF\xFE") || span_begins(*text, "\xFE\xFF"))
        return FAIL(error, "line 1 is not UTF-8 text; add `encoding utf-16`");
    error_set(error, "line %zu %s: the file is binary, or needs `encoding NAME`", line,
              *invalid ? "is not UTF-8 text" : "holds a NUL byte");
    error_hint(
        error,
        *invalid
            ? "save it as CSV UTF-8, or add `encoding windows-1252` (Western European), cp1250 "
              "(Central European), cp1251 (Cyrillic), cp1253 (Greek), cp1254 (Turkish), cp1256 "
              "(Arabic), gb18030 or big5 (Chinese), cp932 (Japanese) or cp949 (Korean)"
            : "if it is text, try `encoding utf-16le`");
    return false;
}
