// A whole result as plain text, with no row or column left out.
#include "knnlab/report/formats.h"
#include "report/text/page.h"

static void write_text(const Result *result, FILE *stream, const Progress *progress)
{
    stream_page((Page){.screen = {.width = 100, .height = 40, .progress = progress}, .whole = true},
                result, stream);
}

const ExportFormat export_text = {.extension = "txt", .shows_title = true, .write = write_text};
