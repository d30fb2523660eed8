// A workbook stores a date or a duration as a count of days. Only the number format of the cell's
// style says that it is one.
#ifndef KNNLAB_DATA_FORMATS_SHEET_STYLES_H
#define KNNLAB_DATA_FORMATS_SHEET_STYLES_H

#include "knnlab/base/buffer.h"
#include "knnlab/base/number.h"

enum { MOST_NUMBER_FORMATS = 4096 };

typedef enum { MEANS_UNDEFINED, MEANS_AMOUNT, MEANS_DATE, MEANS_DURATION } NumberMeaning;

typedef struct {
    NumberMeaning defined[MOST_NUMBER_FORMATS]; // by the workbook, in place of the built-in format
    Buffer formats;                             // a size_t for each style
    bool from_1904;
} SheetStyles;

// `code` is such as "d/m/yy".
void styles_define_format(SheetStyles *styles, size_t format, const char *code);
// Styles are numbered from 0, in the order of these calls.
bool styles_add(SheetStyles *styles, size_t format, Error *error);
NumberMeaning styles_meaning(const SheetStyles *styles, size_t style);
// As 2024-02-29, 13:30:00 or both; empty if it is beyond the calendar.
NumberText styles_date(const SheetStyles *styles, double days);

#endif
