// A whole result as Markdown.
#include "markdown.h"

#include "knnlab/report/formats.h"
#include "report/text/chart.h"
#include "report/text/page.h"

#include <string.h>

void markdown_text(const char *before, const char *text, const char *after, FILE *stream)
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

void markdown_listing(const Listing *listing, size_t rows, Arena *arena, FILE *stream,
                      const Progress *progress)
{
    size_t columns = listing->headings.count;
    ColumnFormat *formats = ARENA_NEW(arena, ColumnFormat, columns);
    for (size_t i = 0; i < columns; i++) {
        formats[i] = column_format(listing, i, rows, progress);
        markdown_text("| ", listing->headings.items[i], " ", stream);
    }
    fputs("|\n", stream);
    for (size_t i = 0; i < columns; i++)
        fputs(formats[i].numeric ? "| ---: " : "| --- ", stream);
    fputs("|\n", stream);
    for (size_t row = 0; row < rows && !progress_is_cancelled(progress); row++) {
        for (size_t i = 0; i < columns; i++) {
            NumberText buffer;
            markdown_text("| ", column_text(&formats[i], listing_value(listing, row, i), &buffer),
                          " ", stream);
        }
        fputs("|\n", stream);
    }
    fputc('\n', stream);
}

// Indented, since no label can end such a block as it could a fenced one.
static void write_markdown_plot(const Plot *plot, Arena *arena, FILE *stream,
                                const Progress *progress)
{
    enum { WIDTH = 80, HEIGHT = 20 };
    Canvas canvas = canvas_new(&(Screen){.progress = progress}, WIDTH,
                               chart_height(plot, WIDTH, HEIGHT), arena);
    render_plot(plot, &canvas);
    for (int y = 0; y < canvas.height; y++) {
        Canvas line = canvas_part(&canvas, 0, y, WIDTH, 1);
        fputs("    ", stream);
        stream_line(&line, false, stream);
    }
    fputc('\n', stream);
}

static void write_block(const Block *block, Arena *arena, FILE *stream, const Progress *progress)
{
    switch (block->kind) {
    case BLOCK_HEADING:
    case BLOCK_TEXT:
        if (block->text[0])
            markdown_text(block->kind == BLOCK_HEADING ? "### " : "", block->text, "\n\n", stream);
        break;
    case BLOCK_LISTING:
        if (block->listing->headings.count)
            markdown_listing(block->listing, listing_rows(block->listing), arena, stream, progress);
        break;
    case BLOCK_PLOT:
        write_markdown_plot(block->plot, arena, stream, progress);
        break;
    }
}

static void write_markdown(const Result *result, FILE *stream, const Progress *progress)
{
    Arena arena = {0};
    if (result->title)
        markdown_text("## ", result->title, "\n\n", stream);
    for (size_t i = 0; i < result->block_count; i++)
        write_block(&result->blocks[i], &arena, stream, progress);
    for (size_t i = 0; i < result->notes.count; i++)
        markdown_text("> Note: ", result->notes.items[i], "\n\n", stream);
    arena_free(&arena);
}

const ExportFormat export_markdown = {
    .extension = "md", .shows_title = true, .write = write_markdown};
