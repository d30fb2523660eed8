// A document as one HTML page.
#include "format.h"
#include "knnlab/base/embed.h"
#include "report/svg/svg.h"

#include <stdlib.h>

EMBED(document_style, "src/report/document/style.css");

void html_escape(const char *text, FILE *stream)
{
    Arena arena = {0};
    svg_escape(text, &arena, stream);
    arena_free(&arena);
}

const char *html_class(Tone tone)
{
    static const char *const classes[] = {[TONE_PLAIN] = "",
                                          [TONE_STRONG] = " class='strong'",
                                          [TONE_FAINT] = " class='faint'",
                                          [TONE_GOOD] = " class='good'",
                                          [TONE_BAD] = " class='bad'"};
    return classes[tone];
}

static void write_between(const char *before, const char *text, const char *after, FILE *stream)
{
    fputs(before, stream);
    html_escape(text, stream);
    fputs(after, stream);
}

static void begin(Document *document, const char *title)
{
    write_between("<!DOCTYPE html>\n<html>\n<head>\n<meta charset='utf-8'>\n"
                  "<meta http-equiv='Content-Security-Policy'"
                  " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                  "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<title>",
                  title, "</title>\n", document->stream);
    fprintf(document->stream, "<style>\n%s</style>\n</head>\n<body>\n", document_style);
}

static void end(Document *document)
{
    fputs("</body>\n</html>\n", document->stream);
}

static void write_heading(Document *document, int level, const char *text)
{
    fprintf(document->stream, "<h%d>", level);
    html_escape(text, document->stream);
    fprintf(document->stream, "</h%d>\n", level);
}

static void write_text(Document *document, Tone tone, const char *text)
{
    fprintf(document->stream, "<p%s", html_class(tone));
    write_between(">", text, "</p>\n", document->stream);
}

static void write_prose(Document *document, cmark_node *prose)
{
    char *html = cmark_render_html(prose, CMARK_OPT_DEFAULT);
    fputs(html, document->stream);
    free(html);
}

static void write_answer_space(Document *document, int lines)
{
    fputs("<div class='answer'>", document->stream);
    for (int i = 0; i < lines; i++)
        fputs("<div></div>", document->stream);
    fputs("</div>\n", document->stream);
}

static void write_command(Document *document, const char *line)
{
    write_between("<pre class='command'>", line, "</pre>\n", document->stream);
}

static void write_block(Document *document, const Result *result, const Block *block)
{
    switch (block->kind) {
    case BLOCK_HEADING:
    case BLOCK_TEXT:
        write_text(document, block->tone, block->text);
        break;
    case BLOCK_LISTING:
        html_listing(block->listing, document->stream);
        break;
    case BLOCK_PLOT:
        fputs("<figure>", document->stream);
        svg_write_figure(result, block->plot, ++document->figure_count, document->stream);
        fputs("</figure>\n", document->stream);
        break;
    }
}

static void write_result(Document *document, const Result *result)
{
    fputs("<div class='result'>\n", document->stream);
    for (size_t i = document_first_block(result); i < result->block_count; i++)
        write_block(document, result, &result->blocks[i]);
    for (size_t i = 0; i < result->notes.count; i++)
        write_between("<p class='faint'>note: ", result->notes.items[i], "</p>\n",
                      document->stream);
    fputs("</div>\n", document->stream);
}

const DocumentFormat document_html = {
    .begin = begin,
    .end = end,
    .heading = write_heading,
    .text = write_text,
    .prose = write_prose,
    .answer_space = write_answer_space,
    .command = write_command,
    .result = write_result,
};
