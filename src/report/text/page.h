// A result being laid out, one line of cells at a time, so that a long table needs no memory.
#ifndef KNNLAB_REPORT_TEXT_PAGE_H
#define KNNLAB_REPORT_TEXT_PAGE_H

#include "knnlab/base/number.h"
#include "knnlab/report/render.h"

typedef struct {
    Screen screen;
    bool whole; // for a file: no row or column of a listing is left out
    LineSink *sink;
    void *context;

    Arena arena;
    Canvas line;
    size_t lines;
} Page;

// Returns the number of lines.
size_t page_render(Page page, const Result *result);
void page_end_line(Page *page);
// Writes between column `x` and the right edge, and ends its last line. A list breaks between
// items.
void page_wrap(Page *page, int x, const char *text, Tone tone, bool is_list);
void page_listing(Page *page, const Listing *listing);

// How the values of a column are written for the eye.
typedef struct {
    int decimals;
    bool numeric;
} ColumnFormat;

ColumnFormat column_format(const Listing *listing, size_t column, size_t rows,
                           const Progress *progress);
const char *column_text(const ColumnFormat *format, Value value, NumberText *buffer);

// Writes a line with its colours, or without, and with no blanks at its end.
void stream_line(const Canvas *line, bool color, FILE *stream);
void stream_page(Page page, const Result *result, FILE *stream);

#endif
