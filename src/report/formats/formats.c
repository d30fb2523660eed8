#include "knnlab/report/formats.h"

#include "report/svg/convert.h"

#include <string.h>

// One line for each format; its descriptor is in a file of this folder.
#define EXPORT_FORMATS(X)                                                                          \
    X(export_csv)                                                                                  \
    X(export_json)                                                                                 \
    X(export_markdown)                                                                             \
    X(export_latex)                                                                                \
    X(export_text)                                                                                 \
    X(export_svg)                                                                                  \
    X(export_png)                                                                                  \
    X(export_pdf)

#define DECLARE(format) extern const ExportFormat format;
#define ADDRESS(format) &(format),
EXPORT_FORMATS(DECLARE)
static const ExportFormat *const FORMATS[] = {EXPORT_FORMATS(ADDRESS)};

const ExportFormat *export_format_at(size_t index)
{
    return index < COUNT_OF(FORMATS) ? FORMATS[index] : NULL;
}

const ExportFormat *export_format_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    if (!dot)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (text_same(dot + 1, FORMATS[i]->extension))
            return FORMATS[i];
    return NULL;
}

bool export_format_write(const ExportFormat *format, const Result *result, FILE *stream,
                         Progress *progress, Error *error)
{
    if (format->check && !format->check(result, error))
        return false;
    if (format->is_converted)
        return svg_convert(result, format->extension, stream, progress, error);
    format->write(result, stream, progress);
    return progress_check(progress, error);
}
