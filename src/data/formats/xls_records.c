#include "xls_records.h"

#include "data/reader/bytes.h"
#include "data/reader/compound.h"

#include <utf8proc.h>

enum { HEAD_BYTES = 4 };
enum { STRING_IS_WIDE = 1, STRING_HAS_PHONETICS = 4, STRING_HAS_FONTS = 8 };

bool xls_next_record(XlsRecords *records)
{
    Span *rest = &records->rest;
    records->is_damaged |= span_length(*rest) < HEAD_BYTES ||
                           span_length(*rest) - HEAD_BYTES < little_endian(rest->start + 2, 2);
    if (records->is_damaged)
        return false;
    const char *body = rest->start + HEAD_BYTES;
    records->type = (XlsRecordType)little_endian(rest->start, 2);
    records->body = (Span){body, body + little_endian(rest->start + 2, 2)};
    rest->start = records->body.end;
    return true;
}

bool xls_has_more(XlsRecords *records)
{
    while (!span_length(records->body)) {
        if (span_length(records->rest) < HEAD_BYTES ||
            little_endian(records->rest.start, 2) != XLS_CONTINUE)
            return false;
        if (!xls_next_record(records))
            return false;
    }
    return true;
}

uint64_t xls_take(XlsRecords *records, size_t bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++) {
        records->is_damaged |= !xls_has_more(records);
        if (records->is_damaged)
            return 0;
        value |= little_endian(records->body.start++, 1) << 8 * i;
    }
    return value;
}

// One unit of UTF-16. Each CONTINUE record says anew whether the units have one byte or two.
static int32_t take_unit(XlsRecords *records, bool *is_wide)
{
    if (!span_length(records->body))
        *is_wide = xls_take(records, 1) & STRING_IS_WIDE;
    return (int32_t)xls_take(records, *is_wide ? 2 : 1);
}

bool xls_take_string(XlsRecords *records, size_t length_bytes, Buffer *out, Error *error)
{
    enum { FONT_BYTES = 4, MOST_BYTES_OF_UNIT = 3, REPLACEMENT = 0xFFFD };
    size_t units = (size_t)xls_take(records, length_bytes);
    uint64_t flags = xls_take(records, 1), unused = 0;
    if (flags & STRING_HAS_FONTS)
        unused += FONT_BYTES * xls_take(records, 2);
    if (flags & STRING_HAS_PHONETICS)
        unused += xls_take(records, 4);
    if (!buffer_reserve(out, MOST_BYTES_OF_UNIT * units + 1, error))
        return false;
    bool is_wide = flags & STRING_IS_WIDE;
    for (size_t i = 0; i < units && !records->is_damaged; i++) {
        int32_t code = take_unit(records, &is_wide);
        if (code >> 10 == 0xD800 >> 10 && ++i < units)
            code = 0x10000 + ((code & 0x3FF) << 10) + (take_unit(records, &is_wide) & 0x3FF);
        if (!utf8proc_codepoint_valid(code))
            code = REPLACEMENT;
        out->size += (size_t)utf8proc_encode_char(code ? code : ' ',
                                                  (utf8proc_uint8_t *)out->bytes + out->size);
    }
    out->bytes[out->size++] = '\0';
    while (unused-- && !records->is_damaged)
        xls_take(records, 1);
    return true;
}
