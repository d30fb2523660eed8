// The pieces of Markdown that an exported result and a document share.
#ifndef KNNLAB_REPORT_FORMATS_MARKDOWN_H
#define KNNLAB_REPORT_FORMATS_MARKDOWN_H

#include "knnlab/base/progress.h"
#include "knnlab/report/result.h"

#include <stdio.h>

// `before` and `after` are markup; `text` is not.
void markdown_text(const char *before, const char *text, const char *after, FILE *stream);
void markdown_listing(const Listing *listing, size_t rows, Arena *arena, FILE *stream,
                      const Progress *progress);

#endif
