// The legend of a slide: right of the axes, or in one row below panels.
#include "svg.h"

#include <math.h>
#include <sys/param.h>

enum { LEGEND = 21 }; // the size of its type
enum { SIGN = 44, RAMP_HEIGHT = 200 };

static bool has_ramp(const Plot *plot)
{
    return plot->shading.kind == SHADING_SURFACE || plot->shading.kind == SHADING_TILES;
}

// The legend lists the series and then the marks. NULL for one that it leaves out.
static const char *entry_name(const Plot *plot, size_t index)
{
    if (index < plot->series_count)
        return plot->series[index].name;
    return plot->marks[index - plot->series_count].name;
}

double svg_legend_width(const Plot *plot, size_t *entries)
{
    double widest = has_ramp(plot) ? 100 : 0;
    *entries = plot->faded_name != NULL;
    if (plot->faded_name)
        widest = fmax(widest, svg_text_width(plot->faded_name, LEGEND));
    for (size_t i = 0; i < plot->series_count + plot->mark_count; i++) {
        const char *name = entry_name(plot, i);
        if (name) {
            widest = fmax(widest, svg_text_width(name, LEGEND));
            ++*entries;
        }
    }
    return widest > 0 ? MARGIN / 2.0 + SIGN + fmin(widest, WIDEST_NAME) : 0;
}

static double draw_ramp(Slide *slide, double x, double y)
{
    const Shading *shading = &slide->plot->shading;
    AxisRange range = axis_range_of_shading(shading);
    double room = WIDTH - x - MARGIN / 2.0;
    svg_text(slide, x, y, LEGEND, room, "", shading->amount.label ? shading->amount.label : "");
    y += LEGEND + 4;
    fprintf(slide->stream, "<linearGradient id='ramp%zu' x1='0' y1='1' x2='0' y2='0'>",
            slide->figure);
    for (int i = 0; i <= 2; i++)
        fprintf(slide->stream, "<stop offset='%g' stop-color='#%06x'/>", i / 2.0,
                palette_heat_rgb(i / 2.0));
    fprintf(slide->stream,
            "</linearGradient>\n<rect x='%.1f' y='%.1f' width='26' height='%d' fill='url(#ramp%zu)'"
            " stroke='" SVG_GREY "'/>\n",
            x, y, RAMP_HEIGHT, slide->figure);
    svg_text(slide, x + 36, y + 8, LEGEND, room - 36, "",
             axis_amount(&shading->amount, range.high).text);
    svg_text(slide, x + 36, y + RAMP_HEIGHT - 8, LEGEND, room - 36, "",
             axis_amount(&shading->amount, range.low).text);
    return y + RAMP_HEIGHT + 2 * LEGEND;
}

static void draw_sign(Slide *slide, const Series *series, double x, double y)
{
    bool bars = series->kind == SERIES_BARS;
    if (bars || (slide->plot->shading.kind == SHADING_REGIONS && series_has_markers(series)))
        fprintf(slide->stream,
                "<rect x='%.1f' y='%.1f' width='32' height='24' fill='%s' opacity='%g'/>\n", x,
                y - 12, palette_style(series->style)->rgb, bars ? 0.6 : 0.2);
    if (!bars && series->kind != SERIES_POINTS) {
        fprintf(slide->stream, "<path d='M%.1f %.1fh32' ", x, y);
        svg_stroke(slide, series);
    }
    if (series_has_markers(series))
        svg_marker(slide, series->style, x + 16, y, 7);
}

static void draw_entry(Slide *slide, size_t index, double x, double y)
{
    const Plot *plot = slide->plot;
    if (index < plot->series_count)
        draw_sign(slide, &plot->series[index], x, y);
    else
        svg_mark(slide, &plot->marks[index - plot->series_count], x + 16, y);
    svg_text(slide, x + SIGN, y, LEGEND, WIDTH - x - SIGN - MARGIN / 2.0, "",
             entry_name(plot, index));
}

void svg_legend(Slide *slide, size_t entries)
{
    const Plot *plot = slide->plot;
    double x = slide->field.left + slide->field.width + MARGIN * 0.6, y = FIELD_TOP + 14;
    if (has_ramp(plot))
        y = draw_ramp(slide, x, y);
    double pitch = fmax(26, fmin(38, (HEIGHT - MARGIN - y) / (double)MAX(entries, 1)));
    for (size_t i = 0; i < plot->series_count + plot->mark_count; i++) {
        if (!entry_name(plot, i))
            continue;
        if (y + pitch > HEIGHT - MARGIN / 2.0 && entries > 1) {
            svg_text(slide, x, y, LEGEND, WIDEST_NAME, "",
                     arena_format(&slide->arena, "%zu more", entries));
            return;
        }
        draw_entry(slide, i, x, y);
        y += pitch;
        entries--;
    }
    if (!plot->faded_name)
        return;
    if (has_ramp(plot))
        svg_text(slide, x + 16, y, LEGEND, SIGN, "text-anchor='middle'", FADED_SIGN);
    else
        svg_hollow_marker(slide, 0, x + 16, y, 9);
    svg_text(slide, x + SIGN, y, LEGEND, WIDTH - x - SIGN - MARGIN / 2.0, "", plot->faded_name);
}

static double legend_row_width(const Plot *plot)
{
    double width = 0;
    for (size_t i = 0; i < plot->series_count + plot->mark_count; i++)
        if (entry_name(plot, i))
            width += SIGN + svg_text_width(entry_name(plot, i), LEGEND) + MARGIN / 2.0;
    return width;
}

bool svg_legend_fits_row(const Plot *plot)
{
    return !has_ramp(plot) && legend_row_width(plot) < WIDTH - 2 * MARGIN;
}

void svg_legend_row(Slide *slide, double y)
{
    const Plot *plot = slide->plot;
    double x = (WIDTH - legend_row_width(plot)) / 2;
    for (size_t i = 0; i < plot->series_count + plot->mark_count; i++) {
        if (!entry_name(plot, i))
            continue;
        draw_entry(slide, i, x, y);
        x += SIGN + svg_text_width(entry_name(plot, i), LEGEND) + MARGIN / 2.0;
    }
}
