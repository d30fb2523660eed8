// A workbook stores a date as a count of days, and only the cell's style says that it is one.
#ifndef KNNLAB_DATA_FORMATS_XLSX_DATES_H
#define KNNLAB_DATA_FORMATS_XLSX_DATES_H

#include "data/reader/zip.h"
#include "knnlab/base/buffer.h"
#include "knnlab/base/number.h"

typedef struct {
    Buffer styles; // a byte for each: whether it shows a date or a time
    bool from_1904;
} XlsxDates;

bool dates_read_styles(XlsxDates *dates, Zip *zip, const char *part);
bool dates_has_style(const XlsxDates *dates, size_t style);
// As 2024-02-29, 13:30:00 or both; empty if it is beyond the calendar.
NumberText dates_text(const XlsxDates *dates, double days);

#endif
