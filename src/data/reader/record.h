// Cuts delimited text into records and fields.
#ifndef KNNLAB_DATA_READER_RECORD_H
#define KNNLAB_DATA_READER_RECORD_H

#include "knnlab/base/span.h"

enum { LONGEST_LINE = 16 * 1000 * 1000 };

typedef enum { UNQUOTED, QUOTES_DOUBLED, QUOTES_BACKSLASHED, QUOTINGS } Quoting;

typedef struct {
    Span text; // without its padding and quotes, but with its escapes
    Quoting quoting;
} TextField;

typedef struct {
    Span text;     // without the line end
    size_t count;  // of fields
    size_t filled; // of fields, without the empty ones at the end
    bool unclosed; // a quote was opened and never properly closed
} TextRecord;

// The record that the text begins with. Its first `room` fields are stored. A separator of ' ' is
// any run of blanks.
TextRecord record_read(Span text, char separator, TextField *fields, size_t room);
// Where that record ends, found without cutting it; NULL if a quote is not closed.
const char *record_end(Span text, char separator);
// The first line end or `byte` in the text, or its end.
const char *record_find(Span text, char byte);
// Removes the first line from the text and returns it, without its line end.
Span record_take_line(Span *text);
// The same for the next line that is not blank and begins with none of the marks; it is trimmed.
// Empty at the end.
Span record_take_statement(Span *text, const char *comment_marks);
// A comment such as "# made on Monday", a rule of dashes, or the fence of Markdown.
bool record_is_comment(Span line);

// The text of a field that is not in double quotes. Weka and SQL tools put single ones around it.
static inline Span record_bare_text(Span field)
{
    Span text = span_trim(field);
    if (span_length(text) >= 2 && *text.start == '\'' && text.end[-1] == '\'')
        return span_trim((Span){text.start + 1, text.end - 1});
    return text;
}

#endif
