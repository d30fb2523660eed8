// The kinds of file that a result can be exported as.
#ifndef KNNLAB_REPORT_FORMATS_H
#define KNNLAB_REPORT_FORMATS_H

#include "knnlab/base/progress.h"
#include "knnlab/report/result.h"

#include <stdio.h>

typedef struct {
    const char *extension; // without the dot
    bool is_table;         // it holds the result's listing and nothing else
    bool shows_title;
    // Fails if the result lacks what the format holds, such as a plot. Unset if any result will do.
    bool (*check)(const Result *result, Error *error);
    // It does not check the stream: the caller asks ferror once, at the end. It may stop short
    // once the work is cancelled.
    void (*write)(const Result *result, FILE *stream, const Progress *progress);
    // In place of `write`: rsvg-convert makes it from the SVG, and the stream must be a file.
    bool is_converted;
} ExportFormat;

const ExportFormat *export_format_at(size_t index); // NULL past the last
// By the extension of the file's name, in either case; NULL if no format has it.
const ExportFormat *export_format_of(const char *path);
// Writes nothing if the format's check fails.
bool export_format_write(const ExportFormat *format, const Result *result, FILE *stream,
                         Progress *progress, Error *error);

// As the CSV format writes it.
void csv_write_listing(const Listing *listing, FILE *stream, const Progress *progress);

#endif
