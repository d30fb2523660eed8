// PNG and PDF are the SVG slide as librsvg's rsvg-convert draws it, so there is one drawing path.
#ifndef KNNLAB_REPORT_SVG_CONVERT_H
#define KNNLAB_REPORT_SVG_CONVERT_H

#include "knnlab/base/progress.h"
#include "knnlab/report/result.h"

#include <stdio.h>

// Writes the result's plot in a format that rsvg-convert knows by this name. The stream must be an
// empty file.
bool svg_convert(const Result *result, const char *format, FILE *stream, Progress *progress,
                 Error *error);

#endif
