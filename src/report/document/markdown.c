// A document as Markdown, with a file for each figure.
#include "report/formats/markdown.h"

#include "format.h"
#include "report/svg/svg.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void write_prose(Document *document, cmark_node *prose)
{
    char *markdown = cmark_render_commonmark(prose, CMARK_OPT_DEFAULT, 0);
    fprintf(document->stream, "%s\n", markdown);
    free(markdown);
}

static void write_heading(Document *document, int level, const char *text)
{
    fprintf(document->stream, "%.*s", level, "######");
    markdown_text(" ", text, "\n\n", document->stream);
}

static void write_text(Document *document, Tone tone, const char *text)
{
    (void)tone;
    markdown_text("", text, "\n\n", document->stream);
}

static void write_answer_space(Document *document, int lines)
{
    for (int i = 0; i < lines; i++)
        fputs("&nbsp;\n\n", document->stream);
}

// The prompt before it keeps the line from closing the fence.
static void write_command(Document *document, const char *line)
{
    Arena arena = {0};
    fprintf(document->stream, "```\nknnlab> %s\n```\n\n", glyphs_clean(line, &arena));
    arena_free(&arena);
}

static void write_figure(Document *document, const Result *result, const Plot *plot)
{
    const char *name, *title = result->title ? result->title : plot->title;
    svg_write(result, plot,
              document->open_figure(document->context, ++document->figure_count, &name));
    markdown_text("![", title ? title : "figure", "](", document->stream);
    for (; *name; name++) {
        bool is_plain = isascii(*name) && (isalnum(*name) || strchr("-_.", *name));
        fprintf(document->stream, is_plain ? "%c" : "%%%02X", (unsigned char)*name);
    }
    fputs(")\n\n", document->stream);
}

static void write_listing(Document *document, const Listing *listing)
{
    if (listing->headings.count == 0)
        return;
    Arena arena = {0};
    size_t rows = document_rows(listing), more = listing_rows(listing) - rows;
    markdown_listing(listing, rows, &arena, document->stream, NULL);
    if (more)
        fprintf(document->stream, "(%zu more row%s)\n\n", more, text_plural(more));
    arena_free(&arena);
}

static void write_result(Document *document, const Result *result)
{
    for (size_t i = document_first_block(result); i < result->block_count; i++) {
        const Block *block = &result->blocks[i];
        if (block->kind == BLOCK_PLOT)
            write_figure(document, result, block->plot);
        else if (block->kind == BLOCK_LISTING)
            write_listing(document, block->listing);
        else if (*block->text)
            write_text(document, block->tone, block->text);
    }
    for (size_t i = 0; i < result->notes.count; i++)
        markdown_text("> Note: ", result->notes.items[i], "\n\n", document->stream);
}

const DocumentFormat document_markdown = {
    .heading = write_heading,
    .text = write_text,
    .prose = write_prose,
    .answer_space = write_answer_space,
    .command = write_command,
    .result = write_result,
};
