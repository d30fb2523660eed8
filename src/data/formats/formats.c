#include "formats.h"

#include "unsupported.h"

#include <assert.h>

// One line for each format. The first that recognises a file reads it; delimited takes any text.
#define FORMATS(X)                                                                                 \
    X(format_picture)                                                                              \
    X(format_npy)                                                                                  \
    X(format_npz)                                                                                  \
    X(format_xlsx)                                                                                 \
    X(format_xls)                                                                                  \
    X(format_idx)                                                                                  \
    X(format_ts)                                                                                   \
    X(format_ucr)                                                                                  \
    X(format_arff)                                                                                 \
    X(format_libsvm)                                                                               \
    X(format_orange)                                                                               \
    X(format_delimited)

#define DECLARE(format) extern const FileFormat format;
#define ADDRESS(format) &(format),
FORMATS(DECLARE)
DECLARE(format_folder)
static const FileFormat *const formats[] = {FORMATS(ADDRESS)};

static const FileFormat *find_format(const Reader *reader, bool binary)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const FileFormat *format = formats[i];
        if (format->recognise_name && !format->recognise_name(reader))
            continue;
        if (format->is_binary == binary && format->recognise(reader->input.bytes, &reader->options))
            return format;
    }
    return NULL;
}

bool format_detect(Reader *reader)
{
    Progress *progress = reader->report->progress;
    if (!input_unpack(&reader->input, progress, reader->error))
        return false;
    reader->format = reader->is_folder ? &format_folder : find_format(reader, true);
    bool has_sheets = reader->format && reader->format->has_sheets;
    if (reader->options.sheet && !has_sheets && !reader->training)
        return FAIL(reader->error, "it is not an Excel workbook, so it has no sheets");
    if (reader->format)
        return true;
    if (!format_check_supported(reader->input.bytes, reader->error))
        return false;
    if (!input_decode(&reader->input, reader->options.encoding, progress, reader->error))
        return false;
    reader->format = find_format(reader, false);
    assert(reader->format);
    return true;
}
