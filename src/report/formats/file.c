// A result as a file: CSV for its table, Markdown or text for all of it, SVG for its plot.
#include "report/svg/svg.h"
#include "report/text/chart.h"
#include "report/text/page.h"

#include <math.h>
#include <string.h>

static const Screen PAPER = {.width = 100, .height = 40};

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

static bool write_csv(const Result *result, FILE *stream, Error *error)
{
    const Listing *listing = result->data;
    if (!listing || !listing->headings.count) {
        error_set(error, "the result of %s has no table", result->command);
        error_hint(error, "a .txt, .md or .json file can hold it");
        return false;
    }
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
    return true;
}

static void write_markdown_text(const char *before, const char *text, const char *after,
                                FILE *stream)
{
    Arena arena = {0};
    fputs(before, stream);
    for (text = glyphs_clean(text + strspn(text, " "), &arena); *text; text++) {
        if (strchr("\\`*_[]<>|&#~$", *text))
            fputc('\\', stream);
        fputc(*text, stream);
    }
    fputs(after, stream);
    arena_free(&arena);
}

static void write_markdown_listing(const Listing *listing, Arena *arena, FILE *stream)
{
    size_t columns = listing->headings.count, rows = listing_rows(listing);
    ColumnFormat *formats = ARENA_NEW(arena, ColumnFormat, columns);
    for (size_t i = 0; i < columns; i++) {
        formats[i] = column_format(listing, i, rows);
        write_markdown_text("| ", listing->headings.items[i], " ", stream);
    }
    fputs("|\n", stream);
    for (size_t i = 0; i < columns; i++)
        fputs(formats[i].numeric ? "| ---: " : "| --- ", stream);
    fputs("|\n", stream);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < columns; i++) {
            NumberText buffer;
            write_markdown_text("| ",
                                column_text(&formats[i], listing_value(listing, row, i), &buffer),
                                " ", stream);
        }
        fputs("|\n", stream);
    }
    fputc('\n', stream);
}

// Indented, since no label can end such a block as it could a fenced one.
static void write_markdown_plot(const Plot *plot, Arena *arena, FILE *stream)
{
    enum { WIDTH = 80, HEIGHT = 20 };
    Canvas canvas = canvas_new(&PAPER, WIDTH, chart_height(plot, WIDTH, HEIGHT), arena);
    render_plot(plot, &canvas);
    for (int y = 0; y < canvas.height; y++) {
        Canvas line = canvas_part(&canvas, 0, y, WIDTH, 1);
        fputs("    ", stream);
        stream_line(&line, false, stream);
    }
    fputc('\n', stream);
}

static bool write_markdown(const Result *result, FILE *stream, Error *error)
{
    (void)error;
    Arena arena = {0};
    for (size_t i = 0; i < result->block_count; i++) {
        const Block *block = &result->blocks[i];
        if (block->kind == BLOCK_PLOT)
            write_markdown_plot(block->plot, &arena, stream);
        else if (block->kind == BLOCK_LISTING && block->listing->headings.count)
            write_markdown_listing(block->listing, &arena, stream);
        else if (block->kind != BLOCK_LISTING && block->text[0])
            write_markdown_text(block->kind == BLOCK_HEADING ? "### " : "", block->text, "\n\n",
                                stream);
    }
    for (size_t i = 0; i < result->notes.count; i++)
        write_markdown_text("> Note: ", result->notes.items[i], "\n\n", stream);
    arena_free(&arena);
    return true;
}

static bool write_json(const Result *result, FILE *stream, Error *error)
{
    (void)error;
    render_json(result, stream);
    return true;
}

static bool write_text(const Result *result, FILE *stream, Error *error)
{
    (void)error;
    stream_page((Page){.screen = PAPER, .whole = true}, result, stream);
    return true;
}

static bool write_svg(const Result *result, FILE *stream, Error *error)
{
    const Plot *plot = result_find_plot(result);
    if (!plot) {
        error_set(error, "the result of %s has no plot", result->command);
        error_hint(error, "draw one first, with sweep, compare or plot");
        return false;
    }
    const Block *first = &result->blocks[0];
    svg_write(plot, first->kind == BLOCK_HEADING ? first->text : NULL, stream);
    return true;
}

static const struct {
    const char *name;
    bool (*write)(const Result *result, FILE *stream, Error *error);
} FORMATS[] = {
    {"csv", write_csv},  {"json", write_json}, {"md", write_markdown},
    {"txt", write_text}, {"svg", write_svg},
};

const char *render_format_name(size_t format)
{
    return format < COUNT_OF(FORMATS) ? FORMATS[format].name : NULL;
}

bool render_file(const Result *result, size_t format, FILE *stream, Error *error)
{
    return FORMATS[format].write(result, stream, error);
}
