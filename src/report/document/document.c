#include "format.h"

#include <assert.h>
#include <sys/param.h>

void document_begin(Document *document, const char *title)
{
    if (document->format->begin)
        document->format->begin(document, title);
}

void document_end(Document *document)
{
    if (document->format->end)
        document->format->end(document);
}

void document_heading(Document *document, int level, const char *text)
{
    assert(level >= 1 && level <= 6);
    document->format->heading(document, level, text);
}

void document_text(Document *document, Tone tone, const char *text)
{
    document->format->text(document, tone, text);
}

void document_prose(Document *document, const char *markdown)
{
    cmark_node *prose = prose_parse(markdown);
    document->format->prose(document, prose);
    cmark_node_free(prose);
}

void document_question(Document *document, const char *markdown)
{
    cmark_node *prose = prose_parse(markdown), *quote = cmark_node_new(CMARK_NODE_BLOCK_QUOTE);
    while (cmark_node_first_child(prose))
        cmark_node_append_child(quote, cmark_node_first_child(prose));
    cmark_node_append_child(prose, quote);
    document->format->prose(document, prose);
    cmark_node_free(prose);
}

void document_answer_space(Document *document, int lines)
{
    document->format->answer_space(document, lines);
}

void document_command(Document *document, const char *line)
{
    document->format->command(document, line);
}

void document_result(Document *document, const Result *result)
{
    if (result->block_count || result->notes.count)
        document->format->result(document, result);
}

size_t document_rows(const Listing *listing)
{
    size_t rows = MIN(listing_rows(listing), DOCUMENT_ROWS);
    return listing->screen_rows ? MIN(rows, listing->screen_rows) : rows;
}

size_t document_first_block(const Result *result)
{
    const Plot *plot = result_find_plot(result);
    if (!plot || result->blocks[0].kind != BLOCK_HEADING)
        return 0;
    const Block *next = &result->blocks[1];
    if (next->kind == BLOCK_TEXT && plot->title && text_same(next->text, plot->title))
        next++;
    return next->kind == BLOCK_PLOT ? (size_t)(next - result->blocks) : 0;
}
