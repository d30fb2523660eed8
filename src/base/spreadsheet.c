#include "knnlab/base/spreadsheet.h"

#include "knnlab/base/number.h"

static Span skip(Span text, const char *bytes)
{
    while (span_length(text) && *text.start && strchr(bytes, *text.start))
        text.start++;
    return text;
}

bool spreadsheet_needs_apostrophe(Span text)
{
    text = skip(text, "' \t\r\n");
    if (!span_length(skip(text, "+-")) || !strchr("=+-@", *text.start))
        return false;
    double number;
    return number_scan(text.start, text.end, '.', &number) != text.end;
}

Span spreadsheet_drop_apostrophe(Span text)
{
    if (span_length(text) && *text.start == '\'' && spreadsheet_needs_apostrophe(text))
        text.start++;
    return text;
}
