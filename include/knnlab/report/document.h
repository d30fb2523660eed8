// A page to read or print, written from top to bottom: headings, prose, commands and results.
// Every text may come from a user, and stays text. Nothing here checks the stream: the caller asks
// ferror once, at the end.
#ifndef KNNLAB_REPORT_DOCUMENT_H
#define KNNLAB_REPORT_DOCUMENT_H

#include "knnlab/report/result.h"

#include <stdio.h>

typedef struct DocumentFormat DocumentFormat;

// One file that needs no other, with its figures inside.
extern const DocumentFormat document_html;
// Its figures are SVG files beside it.
extern const DocumentFormat document_markdown;

// The caller fills in all but the count. HTML needs only the first two.
typedef struct {
    const DocumentFormat *format;
    FILE *stream;
    // Gives the stream for the figure with this number, and the name of its file.
    FILE *(*open_figure)(void *context, size_t number, const char **name);
    void *context;

    size_t figure_count;
} Document;

// The title names the browser's tab; it is not on the page.
void document_begin(Document *document, const char *title);
void document_end(Document *document);

void document_heading(Document *document, int level, const char *text); // level 1 to 6
// One paragraph, in which no sign has a meaning.
void document_text(Document *document, Tone tone, const char *text);
// Markdown. HTML in it is shown as it was typed, a picture becomes a link, and a link that leads
// to neither a web page, a mail address nor a relative path becomes text.
void document_prose(Document *document, const char *markdown);
void document_question(Document *document, const char *markdown); // prose that stands out
void document_answer_space(Document *document, int lines);        // to write on
void document_command(Document *document, const char *line);      // as typed at the prompt
// Its blocks and notes. A listing has the rows that a screen shows, up to DOCUMENT_ROWS.
void document_result(Document *document, const Result *result);

enum { DOCUMENT_ROWS = 1000 };

#endif
