// What a kind of document must be able to write.
#ifndef KNNLAB_REPORT_DOCUMENT_FORMAT_H
#define KNNLAB_REPORT_DOCUMENT_FORMAT_H

#include "knnlab/report/document.h"

#include <cmark.h>

struct DocumentFormat {
    void (*begin)(Document *document, const char *title); // may be unset, like `end`
    void (*end)(Document *document);
    void (*heading)(Document *document, int level, const char *text);
    void (*text)(Document *document, Tone tone, const char *text);
    void (*prose)(Document *document, cmark_node *prose);
    void (*answer_space)(Document *document, int lines);
    void (*command)(Document *document, const char *line);
    void (*result)(Document *document, const Result *result);
};

// Markdown as a tree with no HTML, picture or dangerous link left in it. The caller frees it.
cmark_node *prose_parse(const char *markdown);

// A heading and a title right above a figure are left out, since the figure has them too.
size_t document_first_block(const Result *result);
size_t document_rows(const Listing *listing); // how many of them a document shows
void html_escape(const char *text, FILE *stream);
void html_listing(const Listing *listing, FILE *stream);
const char *html_class(Tone tone); // the attribute with a blank before it, or ""

#endif
