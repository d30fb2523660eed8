// The numbers of a column share one count of decimals, so that their points line up.
#include "page.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_DECIMALS = 6 };

// The fewest decimals that write the number exactly, up to the most that are ever shown.
static int decimals_needed(double number)
{
    int decimals = 0;
    while (decimals < MOST_DECIMALS && fabs(number - round(number)) > 1e-9 * fabs(number)) {
        number *= 10;
        decimals++;
    }
    return decimals;
}

// Such as "0.250" or "<0.001". A whole number as text is a label.
static bool is_written_number(const char *text)
{
    double number;
    return strchr(text, '.') && number_parse(text + (*text == '<'), &number);
}

ColumnFormat column_format(const Listing *listing, size_t column, size_t rows,
                           const Progress *progress)
{
    ColumnFormat format = {0};
    double largest = 0, smallest = INFINITY;
    for (size_t row = 0; row < rows && !progress_is_cancelled(progress); row++) {
        Value value = listing_value(listing, row, column);
        format.numeric |= value.kind != VALUE_TEXT || is_written_number(value.text);
        if (value.kind != VALUE_NUMBER || !isfinite(value.number) || value.number == 0)
            continue;
        format.decimals = MAX(format.decimals, decimals_needed(value.number));
        largest = fmax(largest, fabs(value.number));
        smallest = fmin(smallest, fabs(value.number));
    }
    if (largest > 0) {
        // Four digits of the largest, and two of the smallest if that takes no long tail.
        double for_largest = fmax(3 - floor(log10(largest)), largest < 1e4 ? 2 : 0);
        double for_smallest = fmin(4, 1 - floor(log10(smallest)));
        format.decimals = (int)fmin(format.decimals, fmax(for_largest, for_smallest));
    }
    return format;
}

const char *column_text(const ColumnFormat *format, Value value, NumberText *buffer)
{
    if (value.kind == VALUE_TEXT)
        return value.text;
    if (isnan(value.number))
        return "-";
    double size = fabs(value.number);
    if (size >= 1e15 ||
        (value.kind == VALUE_NUMBER && size > 0 && size < 0.5 * pow(10, -format->decimals)))
        snprintf(buffer->text, sizeof buffer->text, "%.*g", size < 1 ? 2 : 4, value.number);
    else if (value.kind == VALUE_PERCENT)
        snprintf(buffer->text, sizeof buffer->text, "%.1f%%", text_percent(value.number));
    else
        snprintf(buffer->text, sizeof buffer->text, "%.*f", format->decimals, value.number + 0.0);
    return buffer->text;
}
