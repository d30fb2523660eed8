// The records of an .xls workbook, [MS-XLS]: each has a type, a length and a body. A long body
// goes on in CONTINUE records, which these functions follow.
#ifndef KNNLAB_DATA_FORMATS_XLS_RECORDS_H
#define KNNLAB_DATA_FORMATS_XLS_RECORDS_H

#include "knnlab/base/buffer.h"
#include "knnlab/base/span.h"

#include <stdint.h>

typedef enum {
    XLS_FORMULA = 0x06,
    XLS_END = 0x0A,
    XLS_DATE_1904 = 0x22,
    XLS_PASSWORD = 0x2F,
    XLS_CONTINUE = 0x3C,
    XLS_CODE_PAGE = 0x42,
    XLS_SHEET = 0x85,
    XLS_SHORT_NUMBERS = 0xBD,
    XLS_RICH_TEXT = 0xD6,
    XLS_STYLE = 0xE0,
    XLS_MERGED_CELLS = 0xE5,
    XLS_SHARED_STRINGS = 0xFC,
    XLS_SHARED_TEXT = 0xFD,
    XLS_CALCULATED_BY = 0x1C1,
    XLS_NUMBER = 0x203,
    XLS_TEXT = 0x204,
    XLS_BOOLEAN_OR_ERROR = 0x205,
    XLS_FORMULA_TEXT = 0x207,
    XLS_SHORT_NUMBER = 0x27E,
    XLS_NUMBER_FORMAT = 0x41E,
    XLS_BEGIN = 0x809,
} XlsRecordType;

// Begin with `rest` set and all else zero.
typedef struct {
    Span rest; // the records after this one
    XlsRecordType type;
    Span body;       // what has not been taken yet
    bool is_damaged; // something was asked for that is not there; it was given as zeros
} XlsRecords;

// False if the records are damaged or at their end, which counts as damage.
bool xls_next_record(XlsRecords *records);
// Whether the record has anything left to take.
bool xls_has_more(XlsRecords *records);
// Takes a whole number of up to 8 bytes.
uint64_t xls_take(XlsRecords *records, size_t bytes);
// Takes a string whose length stands in so many bytes, and appends it as UTF-8 with a NUL.
bool xls_take_string(XlsRecords *records, size_t length_bytes, Buffer *out, Error *error);

#endif
