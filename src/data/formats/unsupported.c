#include "unsupported.h"

#include "knnlab/base/arena.h"

#define SIGNATURE(bytes) bytes, sizeof(bytes) - 1

static const char export[] = "open it in the program that made it, and save the table as CSV";
static const char unpack[] = "unpack it, and load the data file that is inside";
static const char pictures[] = "name the folder that holds the pictures";
static const char download[] = "download the data itself: look for a Raw or Download button";

// Each is known by the bytes that it begins with.
static const struct {
    const char *signature;
    size_t length;
    const char *name, *hint;
} kinds[] = {
    {SIGNATURE("\x09\x00\x04\x00"), "an .xls file from before Excel 5", export},
    {SIGNATURE("\x09\x02\x06\x00"), "an .xls file from before Excel 5", export},
    {SIGNATURE("\x09\x04\x06\x00"), "an .xls file from before Excel 5", export},
    {SIGNATURE("PAR1\x15"), "a Parquet file", export},
    {SIGNATURE("ARROW1\0"), "an Arrow or Feather file", export},
    {SIGNATURE("\x80\x02"), "a Python pickle", export},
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
    {SIGNATURE("\x89PNG"), "a single PNG picture", pictures},
    {SIGNATURE("\xFF\xD8\xFF"), "a single JPEG picture", pictures},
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

static bool is_tar(Span bytes)
{
    enum { MARK_OFFSET = 257 };
    if (span_length(bytes) <= MARK_OFFSET + 8)
        return false;
    Span before_mark = {bytes.start, bytes.start + MARK_OFFSET};
    return memcmp(before_mark.end, "ustar", 5) == 0 && span_has(before_mark, '\0');
}

static bool refuse(const char *name, const char *hint, Error *error)
{
    error_set(error, "it is %s, which knnlab does not read", name);
    error_hint(error, "%s", hint);
    return false;
}

bool format_check_supported(Span bytes, Error *error)
{
    if (is_tar(bytes))
        return refuse("a tar archive", unpack, error);
    span_take(&bytes, "\uFEFF");
    for (int blanks = 0; blanks < 100 && span_length(bytes) && is_line_end(*bytes.start); blanks++)
        bytes.start++;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_length(bytes) >= kinds[i].length &&
            memcmp(bytes.start, kinds[i].signature, kinds[i].length) == 0)
            return refuse(kinds[i].name, kinds[i].hint, error);
    return true;
}
