// The listing of a result as CSV, with numbers in full.
#include "knnlab/base/number.h"
#include "knnlab/base/spreadsheet.h"
#include "knnlab/report/formats.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static void write_csv_text(const char *text, FILE *stream)
{
    // Outside quotes, # may begin a comment, and single quotes would be taken off.
    bool quoted = strpbrk(text, ",;\"\t\r\n") || *text == '#' || *text == '\'';
    if (quoted)
        fputc('"', stream);
    if (spreadsheet_needs_apostrophe(span_of(text)))
        fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

static bool has_listing(const Result *result, Error *error)
{
    if (result->data && result->data->headings.count)
        return true;
    error_set(error, "the result of %s has no table", result->command);
    error_hint(error, "a .txt, .md or .json file can hold it");
    return false;
}

// Line 0 holds the headings.
static Value value_on_line(const Listing *listing, size_t line, size_t column)
{
    return line ? listing_value(listing, line - 1, column) : TEXT(listing->headings.items[column]);
}

static bool is_all_ascii(const Listing *listing, const Progress *progress)
{
    for (size_t line = 0; line <= listing_rows(listing) && !progress_is_cancelled(progress);
         line++) {
        for (size_t column = 0; column < listing->headings.count; column++) {
            Value value = value_on_line(listing, line, column);
            for (const char *at = value.kind == VALUE_TEXT ? value.text : ""; *at; at++)
                if (!isascii(*at))
                    return false;
        }
    }
    return true;
}

void csv_write_listing(const Listing *listing, FILE *stream, const Progress *progress)
{
    // Without a byte order mark, Excel reads the file in the computer's own encoding.
    if (!is_all_ascii(listing, progress))
        fputs("\uFEFF", stream);
    size_t columns = listing->headings.count, rows = listing_rows(listing);
    for (size_t line = 0; line <= rows && !progress_is_cancelled(progress); line++) {
        for (size_t i = 0; i < columns; i++) {
            Value value = value_on_line(listing, line, i);
            if (value.kind == VALUE_TEXT)
                write_csv_text(value.text, stream);
            else if (!isnan(value.number))
                fputs(number_exact(value.number).text, stream);
            fputc(i + 1 < columns ? ',' : '\n', stream);
        }
    }
}

static void write_csv(const Result *result, FILE *stream, const Progress *progress)
{
    csv_write_listing(result->data, stream, progress);
}

const ExportFormat export_csv = {
    .extension = "csv", .is_table = true, .check = has_listing, .write = write_csv};
