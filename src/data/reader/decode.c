// From bytes to UTF-8 text, or a refusal that says what the bytes are.
#include "data/table/label.h"
#include "input.h"
#include "knnlab/base/arena.h"
#include "knnlab/base/parallel.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <sys/param.h>

#define SIGNATURE(bytes) bytes, sizeof(bytes) - 1

bool input_check_supported(const InputFile *input, Error *error)
{
    static const char export[] = "open it in the program that made it, and save the table as CSV";
    static const char unpack[] = "unpack it, and load the data file that is inside";
    static const char download[] = "download the data itself: look for a Raw or Download button";
    static const struct {
        const char *signature;
        size_t length;
        const char *name, *hint;
    } formats[] = {
        {SIGNATURE("\xD0\xCF\x11\xE0"), "an old Excel .xls file, or a workbook with a password",
         "save it as CSV, or as .xlsx without a password"},
        {SIGNATURE("PAR1\x15"), "a Parquet file", export},
        {SIGNATURE("ARROW1\0"), "an Arrow or Feather file", export},
        {SIGNATURE("\x93NUMPY"), "a NumPy .npy file", export},
        {SIGNATURE("\x80\x03"), "a Python pickle", export},
        {SIGNATURE("\x80\x04"), "a Python pickle", export},
        {SIGNATURE("\x80\x05"), "a Python pickle", export},
        {SIGNATURE("\x89HDF"), "an HDF5 file", export},
        {SIGNATURE("MATLAB 5.0 MAT"), "a MATLAB .mat file", export},
        {SIGNATURE("MATLAB 7.3 MAT"), "a MATLAB .mat file", export},
        {SIGNATURE("X\n\0\0\0"), "an R .rds file", export},
        {SIGNATURE("RDX2\n"), "an R .RData file", export},
        {SIGNATURE("RDX3\n"), "an R .RData file", export},
        {SIGNATURE("$FL2@"), "an SPSS .sav file", export},
        {SIGNATURE("<stata_dta>"), "a Stata .dta file", export},
        {SIGNATURE("SQLite format 3"), "an SQLite database", export},
        {SIGNATURE("%PDF-"), "a PDF document", export},
        {SIGNATURE("{\\rtf"), "an RTF document", "save it as plain text"},
        {SIGNATURE("\x89PNG"), "a PNG image", ""},
        {SIGNATURE("\xFF\xD8\xFF"), "a JPEG image", ""},
        {SIGNATURE("\177ELF"), "a program", ""},
        {SIGNATURE("BZh91AY&SY"), "packed with bzip2", unpack},
        {SIGNATURE("\3757zXZ"), "packed with xz", unpack},
        {SIGNATURE("\x28\xB5\x2F\xFD"), "packed with zstd", unpack},
        {SIGNATURE("\x1F\x9D"), "packed with compress", unpack},
        {SIGNATURE("7z\xBC\xAF"), "a 7-Zip archive", unpack},
        {SIGNATURE("Rar!\x1A"), "a RAR archive", unpack},
        {SIGNATURE("<!DOCTYPE html"), "an HTML page", download},
        {SIGNATURE("<!doctype html"), "an HTML page", download},
        {SIGNATURE("<html"), "an HTML page", download},
        {SIGNATURE("version https://git-lfs"), "a Git LFS pointer", download},
        {SIGNATURE("<?xml"), "XML", export},
        {SIGNATURE("{\""), "JSON", export},
        {SIGNATURE("{\n"), "JSON", export},
        {SIGNATURE("{\r"), "JSON", export},
        {SIGNATURE("[{"), "JSON", export},
        {SIGNATURE("[["), "JSON", export},
        {SIGNATURE("[\n"), "JSON", export},
        {SIGNATURE("[\r"), "JSON", export},
    };
    enum { TAR_MARK = 257 };
    Span bytes = input->bytes;
    if (span_length(bytes) > TAR_MARK + 8 && memcmp(bytes.start + TAR_MARK, "ustar", 5) == 0 &&
        span_has((Span){bytes.start, bytes.start + TAR_MARK}, '\0')) {
        error_set(error, "it is a tar archive, which knnlab does not read");
        error_hint(error, "%s", unpack);
        return false;
    }
    span_take(&bytes, "\uFEFF");
    for (int blanks = 0; blanks < 100 && span_length(bytes) && is_line_end(*bytes.start); blanks++)
        bytes.start++;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (span_length(bytes) < formats[i].length ||
            memcmp(bytes.start, formats[i].signature, formats[i].length) != 0)
            continue;
        error_set(error, "it is %s, which knnlab does not read", formats[i].name);
        error_hint(error, "%s", formats[i].hint);
        return false;
    }
    return true;
}

static bool convert(InputFile *input, const char *encoding, Progress *progress, Error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        error_set(error, "no encoding is called '%s'", encoding);
        error_hint(error, "common ones are windows-1252, latin1, gbk, shift_jis and utf-16");
        return false;
    }
    Buffer out = {0};
    char *in = (char *)input->bytes.start;
    size_t left = span_length(input->bytes);
    bool ok = true, valid = true;
    while (left && valid &&
           (ok = progress_check(progress, error) && input_check_size(out.size, error) &&
                 buffer_reserve(&out, INPUT_CHUNK, error))) {
        char *to = out.bytes + out.size;
        size_t room = INPUT_CHUNK;
        valid = iconv(converter, &in, &left, &to, &room) != (size_t)-1 || errno == E2BIG;
        out.size += INPUT_CHUNK - room;
    }
    iconv_close(converter);
    input_replace(input, out);
    return ok && (valid || FAIL(error, "line %zu is not text in the encoding %s",
                                input_line(input, input->bytes.end), encoding));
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
    if (!progress_check(progress, error) || invalid == text->end)
        return progress_check(progress, error);

    size_t line = input_line(input, invalid);
    if (span_begins(*text, "\xFF\xFE") || span_begins(*text, "\xFE\xFF"))
        return FAIL(error, "line 1 is not UTF-8 text; add `encoding utf-16`");
    error_set(error, "line %zu %s: the file is binary, or needs `encoding NAME`", line,
              *invalid ? "is not UTF-8 text" : "holds a NUL byte");
    error_hint(error, *invalid ? "try `encoding windows-1252` (Western), `encoding gbk` (Chinese) "
                                 "or `encoding shift_jis` (Japanese)"
                               : "if it is text, try `encoding utf-16le`");
    return false;
}
