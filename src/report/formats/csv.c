// The listing of a result as CSV, with numbers in full.
#include "knnlab/base/number.h"
#include "knnlab/report/formats.h"

#include <math.h>
#include <string.h>

// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
static bool looks_like_formula(const char *text)
{
    double number;
    const char *start = text + strspn(text, " \t\r\n");
    return *start && strchr("=+-@", *start) && !number_parse(text, &number);
}

static void write_csv_text(const char *text, FILE *stream)
{
    bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL;
    fprintf(stream, "%s%s", quoted ? "\"" : "", looks_like_formula(text) ? "'" : "");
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

static void write_csv(const Result *result, FILE *stream)
{
    const Listing *listing = result->data;
    size_t columns = listing->headings.count, rows = listing_rows(listing);
    for (size_t line = 0; line <= rows; line++) {
        for (size_t i = 0; i < columns; i++) {
            Value value =
                line ? listing_value(listing, line - 1, i) : TEXT(listing->headings.items[i]);
            if (value.kind == VALUE_TEXT)
                write_csv_text(value.text, stream);
            else if (!isnan(value.number))
                fputs(number_exact(value.number).text, stream);
            fputc(i + 1 < columns ? ',' : '\n', stream);
        }
    }
}

const ExportFormat export_csv = {.extension = "csv", .check = has_listing, .write = write_csv};
