// Dates as text, and as days since the start of 1970. A time of day is the fraction.
#ifndef KNNLAB_DATA_TABLE_DATE_H
#define KNNLAB_DATA_TABLE_DATE_H

#include "knnlab/base/number.h"
#include "knnlab/base/span.h"

#define DATE_ISO "%Y-%m-%d"
#define DATE_DIGITS "%Y%m%d"

// `format` is one of strptime's, for the date alone: a time may follow it. DATE_ISO is always read.
bool date_parse(const char *text, const char *format, double *days);
// Reads only 2020-01-31 and 2020-01-31 23:59:59, which may have a T for the space.
bool date_parse_plain(Span span, double *days);
// 2020-01-31, or 2020-01-31 14:05:00.
NumberText date_text(double days);

#endif
