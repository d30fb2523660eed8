// The plot of a result as a slide: SVG, or PNG and PDF made from that.
#include "report/svg/svg.h"

#include "knnlab/report/formats.h"

static bool has_plot(const Result *result, Error *error)
{
    if (result_find_plot(result))
        return true;
    error_set(error, "the result of %s has no plot", result->command);
    error_hint(error, "draw one first, with sweep, compare or plot");
    return false;
}

static void write_svg(const Result *result, FILE *stream, const Progress *progress)
{
    (void)progress; // a slide has only so many points
    svg_write(result, result_find_plot(result), stream);
}

const ExportFormat export_svg = {
    .extension = "svg", .shows_title = true, .check = has_plot, .write = write_svg};
const ExportFormat export_png = {
    .extension = "png", .shows_title = true, .check = has_plot, .is_converted = true};
const ExportFormat export_pdf = {
    .extension = "pdf", .shows_title = true, .check = has_plot, .is_converted = true};
