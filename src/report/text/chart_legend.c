// The legend. It shares the first line with the label of y, and flows onto more if it must.
#include "chart.h"

#include <sys/param.h>

enum { GAP = 3, MOST_LINES = 4, RAMP_CELLS = 9, LONGEST_NAME = 44, MORE_WIDTH = 12 };

typedef struct {
    const Canvas *canvas;
    int x, y;
    size_t left_out;
} LegendLayout;

// Writes the name, and returns the room for its sign: none if the legend is full.
static Canvas add_entry(LegendLayout *legend, int sign_width, const char *name)
{
    int line = legend->canvas->width;
    int name_width = MIN(glyphs_width(name), MIN(LONGEST_NAME, line - sign_width - 1));
    int width = sign_width + 1 + name_width;
    if (legend->x > 0 && legend->x + width > line && legend->y + 1 < MOST_LINES)
        *legend = (LegendLayout){legend->canvas, 0, legend->y + 1, 0};
    if (legend->left_out ||
        (legend->y + 1 == MOST_LINES && legend->x + width > line - MORE_WIDTH)) {
        legend->left_out++;
        return (Canvas){0};
    }
    canvas_fit(legend->canvas, legend->x + sign_width + 1, legend->y, name_width, ALIGN_LEFT, name,
               (Attributes){0});
    Canvas sign = canvas_part(legend->canvas, legend->x, legend->y, sign_width, 1);
    legend->x += width + GAP;
    return sign;
}

static void add_series(LegendLayout *legend, const Chart *chart, const Series *series)
{
    const Plot *plot = chart->plot;
    const Style *style = palette_style(series->style);
    bool region = plot->shading.kind == SHADING_REGIONS;
    bool line = series_is_bare_line(series);
    bool named_by_marker = !line && palette_names_are_markers(plot);
    Canvas sign = add_entry(legend, region || line ? 3 : 1, named_by_marker ? "" : series->name);
    legend->x -= named_by_marker ? GAP - 1 : 0;
    Attributes attributes = series->kind == SERIES_GUIDE ? attributes_of_tone(TONE_FAINT)
                                                         : chart_attributes(chart, series->style);
    if (series->kind == SERIES_OUTLINE)
        attributes.color = 0;
    if (region && sign.shades && !line)
        attributes.background = style->tint;
    for (int x = 0; x < sign.width; x++) {
        int32_t beside = sign.shades ? ' ' : style->texture;
        canvas_put(&sign, x, 0, line ? chart_line_glyph(plot, &sign, u'⠒') : beside, attributes);
    }
    if (series->kind == SERIES_BARS && sign.shades && sign.unicode)
        canvas_put(&sign, 0, 0, u'█', attributes);
    else if (!line || (series->kind == SERIES_CURVE && chart_has_many_curves(plot)))
        canvas_put(&sign, sign.width / 2, 0, palette_marker(plot, series->style, &sign),
                   attributes);
}

static void add_mark(LegendLayout *legend, const Mark *mark)
{
    static const char *const SIGNS[] = {
        [MARK_BEST] = "[*]", [MARK_CURRENT] = "( )", [MARK_RING] = "( )", [MARK_QUERY] = "[?]"};
    Canvas sign = add_entry(legend, 3, mark->name);
    if (mark->kind == MARK_RING && sign.shades)
        canvas_put(&sign, 2, 0, ' ',
                   (Attributes){.reverse = true, .color = attributes_of_tone(TONE_FAINT).color});
    else
        canvas_text(&sign, 0, 0, SIGNS[mark->kind], attributes_of_tone(TONE_STRONG));
}

static void add_ramp(LegendLayout *legend, const Chart *chart)
{
    const Shading *shading = &chart->plot->shading;
    AxisRange range = axis_range_of_shading(shading);
    const char *start =
        arena_format(chart->arena, "%s %s ", shading->amount.label ? shading->amount.label : "",
                     axis_amount(&shading->amount, range.low).text);
    Canvas sign = add_entry(legend, glyphs_width(start) + RAMP_CELLS,
                            axis_amount(&shading->amount, range.high).text);
    int x = canvas_text(&sign, 0, 0, start, (Attributes){0});
    for (int i = 0; i < RAMP_CELLS; i++)
        chart_shade_cell(&sign, shading->kind, x + i, 0, i / (RAMP_CELLS - 1.0));
}

int chart_legend(const Chart *chart, const Canvas *canvas)
{
    const Plot *plot = chart->plot;
    if (plot->is_panel)
        return 0;
    LegendLayout legend = {.canvas = canvas};
    if (plot->y.label) {
        int width = MIN(glyphs_width(plot->y.label), canvas->width);
        canvas_fit(canvas, 0, 0, width, ALIGN_LEFT, plot->y.label, attributes_of_tone(TONE_STRONG));
        legend.x = width + GAP + 1;
    }
    size_t with_markers = 0;
    for (size_t i = 0; i < plot->series_count; i++) {
        const Series *series = &plot->series[i];
        with_markers += !series_is_bare_line(series);
        if (series->name)
            add_series(&legend, chart, series);
    }
    if (plot->faded_name) {
        Canvas sign = add_entry(&legend, 1, plot->faded_name);
        canvas_put(&sign, 0, 0, FADED_MARKER, (Attributes){0});
    }
    if (plot->shading.kind == SHADING_SURFACE || plot->shading.kind == SHADING_TILES)
        add_ramp(&legend, chart);
    for (size_t i = 0; i < plot->mark_count; i++)
        if (plot->marks[i].name)
            add_mark(&legend, &plot->marks[i]);
    // The legend is measured before any overlap is known, so then this entry always counts.
    bool measuring = canvas->height == 0;
    if (chart->overlaps || (measuring && with_markers > 1 && !plot->points_are_rows)) {
        Canvas sign = add_entry(&legend, 1, with_markers == 2 ? "both" : "several");
        if (plot_has_bars(plot) && sign.shades && sign.unicode)
            canvas_put(&sign, 0, 0, u'█', attributes_of_tone(TONE_FAINT));
        else
            canvas_put(&sign, 0, 0, OVERLAP_MARKER, attributes_of_tone(TONE_STRONG));
    }
    if (legend.left_out)
        canvas_text(canvas, legend.x, legend.y,
                    arena_format(chart->arena, "+%zu more", legend.left_out),
                    attributes_of_tone(TONE_FAINT));
    return legend.y + (legend.x > 0);
}
