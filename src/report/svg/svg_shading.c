// The regions, surfaces, tiles and pictures of a slide, as rectangles.
#include "svg.h"

#include <math.h>
#include <stdlib.h>

#define NO_PAINT UINT32_MAX

enum { SURFACE_GRAIN = 4 }; // pixels of a slide to one of a surface

typedef uint32_t Paint(double value, const AxisRange *range);

static uint32_t paint_region(double style, const AxisRange *range)
{
    (void)range;
    uint32_t rgb = (uint32_t)strtoul(palette_style((size_t)style)->rgb + 1, NULL, 16), pale = 0;
    for (int shift = 0; shift < 24; shift += 8)
        pale |= (204 + (rgb >> shift & 0xFF) / 5) << shift;
    return pale;
}

// In steps, which makes contours of a surface and keeps its file small.
static uint32_t paint_heat(double amount, const AxisRange *range)
{
    return palette_heat_rgb(round(axis_range_place(range, amount) * 24) / 24);
}

static uint32_t paint_grey(double ink, const AxisRange *range)
{
    (void)range;
    return 0x010101 * (uint32_t)(245 * (1 - fmin(1, fmax(0, ink))));
}

// One rectangle for each run of a colour in a row. They overlap the next row, or seams would show.
static void draw_raster(Slide *slide, const Raster *raster, Box box, Paint *paint, AxisRange range)
{
    fprintf(slide->stream,
            "<g transform='translate(%.2f %.2f)scale(%.5f %.5f)' shape-rendering='crispEdges'>\n",
            box.left, box.top, box.width / (double)raster->columns,
            box.height / (double)raster->rows);
    for (size_t row = 0; row < raster->rows; row++) {
        const double *values = raster->values + row * raster->columns;
        uint32_t color = NO_PAINT;
        for (size_t start = 0, at = 0; at <= raster->columns; at++) {
            uint32_t next =
                at < raster->columns && !isnan(values[at]) ? paint(values[at], &range) : NO_PAINT;
            if (next == color)
                continue;
            if (color != NO_PAINT)
                fprintf(slide->stream, "<path d='M%zu %zuH%zuv%sH%zuz' fill='#%06x'/>\n", start,
                        row, at, row + 1 < raster->rows && raster->rows > 100 ? "1.5" : "1", start,
                        color);
            color = next;
            start = at;
        }
    }
    fputs("</g>\n", slide->stream);
}

static void label_tiles(Slide *slide, const AxisRange *range)
{
    const Plot *plot = slide->plot;
    const Raster *raster = &plot->shading.raster;
    double width = slide->field.width / (double)raster->columns;
    double height = slide->field.height / (double)raster->rows;
    double widest = svg_text_width(axis_amount(&plot->shading.amount, range->high).text, 1);
    double size = fmin(34, fmin(height * 0.55, width * 0.72 / widest));
    for (size_t i = 0; i < raster->rows * raster->columns; i++) {
        size_t column = i % raster->columns, row = i / raster->columns;
        double value = raster->values[i];
        const char *attributes = "text-anchor='middle'";
        if (palette_heat_is_dark(axis_range_place(range, value)))
            attributes = "text-anchor='middle' fill='#fff'";
        else if (value == 0)
            attributes = "text-anchor='middle' fill='#a5adb5'";
        bool faded = plot->shading.faded && plot->shading.faded[i], fits = size >= 11;
        if (isnan(value) || !(fits || faded))
            continue;
        NumberText amount = axis_amount(&plot->shading.amount, value);
        svg_text(
            slide, svg_across(slide, (double)column), svg_down(slide, (double)row), fmax(size, 11),
            width, attributes,
            arena_format(&slide->arena, "%s%s", fits ? amount.text : "", faded ? FADED_SIGN : ""));
    }
    for (size_t i = 0; i < plot->mark_count; i++)
        fprintf(slide->stream,
                "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='none' stroke='%s'"
                " stroke-width='4'/>\n",
                svg_across(slide, plot->marks[i].x - 0.5), svg_down(slide, plot->marks[i].y - 0.5),
                width, height, palette_style(1)->rgb);
}

void svg_shading(Slide *slide)
{
    const Shading *shading = &slide->plot->shading;
    if (shading->kind == SHADING_NONE)
        return;
    AxisRange range = axis_range_of_shading(shading);
    size_t grain = shading->kind == SHADING_REGIONS ? 1 : SURFACE_GRAIN;
    Raster raster = {(size_t)slide->field.width / grain, (size_t)slide->field.height / grain, NULL};
    if (!shading->refine || !shading->refine(shading->source, &raster, &slide->arena))
        raster = shading->raster;
    draw_raster(slide, &raster, slide->field,
                shading->kind == SHADING_REGIONS ? paint_region : paint_heat, range);
    if (shading->kind == SHADING_TILES)
        label_tiles(slide, &range);
}

void svg_pictures(Slide *slide)
{
    enum { GAP = 24, CAPTIONS = 58 };
    const Plot *plot = slide->plot;
    const Box *field = &slide->field;
    const Raster *first = &plot->pictures[0].raster;
    double shape = (double)first->rows / (double)first->columns, width = 1;
    size_t across = 1;
    for (size_t trial = 1; trial <= plot->picture_count; trial++) {
        double down = ceil((double)plot->picture_count / (double)trial);
        double fitting = fmin((field->width + GAP) / (double)trial - GAP,
                              ((field->height + GAP) / down - GAP - CAPTIONS) / shape);
        if (fitting > width) {
            width = fitting;
            across = trial;
        }
    }
    double left = field->left + (field->width + GAP - (double)across * (width + GAP)) / 2;
    for (size_t i = 0; i < plot->picture_count; i++) {
        const Picture *picture = &plot->pictures[i];
        size_t shelf = i / across;
        Box box = {left + (double)(i % across) * (width + GAP),
                   field->top + (double)shelf * (width * shape + CAPTIONS + GAP), width,
                   width * shape};
        draw_raster(slide, &picture->raster, box, paint_grey, (AxisRange){0});
        double x = box.left + width / 2, y = box.top + box.height + 20;
        svg_text(slide, x, y, 21, width + GAP / 2.0, "text-anchor='middle' font-weight='bold'",
                 picture->name);
        svg_text(slide, x, y + 26, 19, width + GAP / 2.0, "text-anchor='middle'", picture->caption);
    }
}
