// Tables in HTML. Paper cannot scroll, so a wide one is cut into bands that stand under each other.
#include "format.h"
#include "report/text/page.h"

#include <sys/param.h>

// Widths are in characters. Text that is wider than WRAPPED may take several lines.
enum { BAND_WIDTH = 90, GAP = 2, WRAPPED = 24, MOST_COLUMNS = 100 };

// The listing as it is seen, with its headings as row 0, or as column 0 if it lies sideways.
typedef struct {
    const Listing *listing;
    ColumnFormat *formats;
    size_t rows, columns;
    FILE *stream;
} HtmlTable;

typedef struct {
    const char *text;
    Tone tone;
    bool is_heading, is_number;
} HtmlCell;

static HtmlCell cell_at(const HtmlTable *table, size_t row, size_t column, NumberText *buffer)
{
    const Listing *listing = table->listing;
    size_t line = listing->sideways ? column : row, field = listing->sideways ? row : column;
    const ColumnFormat *format = &table->formats[field];
    HtmlCell cell = {.is_heading = row == 0,
                     .is_number = listing->sideways ? column > 0 : format->numeric};
    if (line == 0) {
        cell.text = listing->headless ? "" : listing->headings.items[field];
        return cell;
    }
    Value value = listing_value(listing, line - 1, field);
    cell.text = column_text(format, value, buffer);
    cell.tone = value.tone;
    return cell;
}

static int column_width(const HtmlTable *table, size_t column)
{
    int width = 0;
    for (size_t row = 0; row < table->rows; row++) {
        NumberText buffer;
        width = MAX(width, glyphs_width(cell_at(table, row, column, &buffer).text));
    }
    return MIN(width, WRAPPED) + GAP;
}

static void write_cell(const HtmlTable *table, size_t row, size_t column)
{
    NumberText buffer;
    HtmlCell cell = cell_at(table, row, column, &buffer);
    const char *tag = cell.is_heading ? "th" : "td";
    fprintf(table->stream, "<%s%s%s>", tag, html_class(cell.tone),
            cell.is_number ? " data-number" : "");
    html_escape(cell.text, table->stream);
    fprintf(table->stream, "</%s>", tag);
}

// Every band begins with column 0, which names the rows.
static void write_band(const HtmlTable *table, size_t first, size_t end)
{
    bool has_headings = !table->listing->headless || table->listing->sideways;
    fputs("<table>\n", table->stream);
    for (size_t row = has_headings ? 0 : 1; row < table->rows; row++) {
        fputs(row == 0 ? "<thead><tr>" : "<tr>", table->stream);
        write_cell(table, row, 0);
        for (size_t column = first; column < end; column++)
            write_cell(table, row, column);
        fputs(row == 0 ? "</tr></thead>\n" : "</tr>\n", table->stream);
    }
    fputs("</table>\n", table->stream);
}

static void write_bands(const HtmlTable *table, size_t first, size_t end)
{
    int names = column_width(table, 0), used = names;
    for (size_t column = first; column < end; column++) {
        int width = column_width(table, column);
        if (used + width > BAND_WIDTH) {
            write_band(table, first, column);
            first = column;
            used = names;
        }
        used += width;
    }
    write_band(table, first, end);
}

static void say_left_out(size_t count, const char *noun, FILE *stream)
{
    if (count)
        fprintf(stream, "<p class='faint'>(%zu more %s%s)</p>\n", count, noun, text_plural(count));
}

void html_listing(const Listing *listing, FILE *stream)
{
    size_t fields = listing->headings.count;
    if (fields == 0)
        return;
    Arena arena = {0};
    size_t rows = document_rows(listing);
    HtmlTable table = {.listing = listing,
                       .formats = ARENA_NEW(&arena, ColumnFormat, fields),
                       .rows = listing->sideways ? fields : rows + 1,
                       .columns = listing->sideways ? rows + 1 : fields,
                       .stream = stream};
    for (size_t i = 0; i < fields; i++)
        table.formats[i] = column_format(listing, i, rows, NULL);
    if (listing->sideways || fields <= MOST_COLUMNS) {
        write_bands(&table, 1, table.columns);
    } else {
        size_t kept = MIN(listing->keep_last, MOST_COLUMNS / 2);
        write_bands(&table, 1, MOST_COLUMNS - kept);
        say_left_out(fields - MOST_COLUMNS, "column", stream);
        if (kept)
            write_bands(&table, fields - kept, fields);
    }
    say_left_out(listing_rows(listing) - rows, "row", stream);
    arena_free(&arena);
}
