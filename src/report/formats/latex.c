// The tables and words of a result as LaTeX, to \input into a document. It needs no package.
#include "knnlab/report/formats.h"
#include "report/text/page.h"

#include <string.h>

// Braces keep [ and * from joining the \\ before them, and -- from becoming a dash.
static void write_escaped(const char *text, Arena *arena, FILE *stream)
{
    static const char *const commands[128] = {
        ['\\'] = "textbackslash", ['~'] = "textasciitilde", ['^'] = "textasciicircum",
        ['<'] = "textless",       ['>'] = "textgreater",    ['|'] = "textbar",
        ['`'] = "textasciigrave",
    };
    for (text = glyphs_clean(text, arena); *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < COUNT_OF(commands) && commands[byte])
            fprintf(stream, "\\%s{}", commands[byte]);
        else if (strchr("#$%&_{}", byte))
            fprintf(stream, "\\%c", byte);
        else if (strchr("[*", byte) || (byte == '-' && text[1] == '-'))
            fprintf(stream, "{%c}", byte);
        else
            fputc(byte, stream);
    }
}

static void write_cell(const char *text, bool is_bold, bool is_last, Arena *arena, FILE *stream)
{
    fputs(is_bold ? "\\textbf{" : "", stream);
    write_escaped(text, arena, stream);
    fputs(is_bold ? "}" : "", stream);
    fputs(is_last ? " \\\\\n" : " & ", stream);
}

static void write_listing(const Listing *listing, Arena *arena, FILE *stream,
                          const Progress *progress)
{
    size_t columns = listing->headings.count, rows = listing_rows(listing);
    if (columns == 0)
        return;
    ColumnFormat *formats = ARENA_NEW(arena, ColumnFormat, columns);
    fputs("\\begin{tabular}{", stream);
    for (size_t i = 0; i < columns; i++) {
        formats[i] = column_format(listing, i, rows, progress);
        fputc(formats[i].numeric ? 'r' : 'l', stream);
    }
    fputs("}\n\\hline\n", stream);
    for (size_t i = 0; i < columns; i++)
        write_cell(listing->headings.items[i], false, i + 1 == columns, arena, stream);
    fputs("\\hline\n", stream);
    for (size_t row = 0; row < rows && !progress_is_cancelled(progress); row++) {
        Arena line = {0};
        for (size_t i = 0; i < columns; i++) {
            NumberText buffer;
            Value value = listing_value(listing, row, i);
            write_cell(column_text(&formats[i], value, &buffer), value.tone == TONE_GOOD,
                       i + 1 == columns, &line, stream);
        }
        arena_free(&line);
    }
    fputs("\\hline\n\\end{tabular}\n\n", stream);
}

static void write_paragraph(const char *before, const char *text, Arena *arena, FILE *stream)
{
    if (!*text)
        return;
    fputs(before, stream);
    write_escaped(text + strspn(text, " "), arena, stream);
    fputs("\n\n", stream);
}

// A result that shows only a plot gives its numbers instead.
static void write_latex(const Result *result, FILE *stream, const Progress *progress)
{
    Arena arena = {0};
    bool has_table = false;
    for (size_t i = 0; i < result->block_count; i++) {
        const Block *block = &result->blocks[i];
        has_table |= block->kind == BLOCK_LISTING;
        if (block->kind == BLOCK_LISTING)
            write_listing(block->listing, &arena, stream, progress);
        else if (block->kind != BLOCK_PLOT)
            write_paragraph("", block->text, &arena, stream);
    }
    if (!has_table && result->data)
        write_listing(result->data, &arena, stream, progress);
    for (size_t i = 0; i < result->notes.count; i++)
        write_paragraph("Note: ", result->notes.items[i], &arena, stream);
    arena_free(&arena);
}

const ExportFormat export_latex = {.extension = "tex", .write = write_latex};
