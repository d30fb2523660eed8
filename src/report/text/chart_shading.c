// Regions, surfaces and tiles. With colour, a half block makes each cell two square pixels;
// without, a texture stands for the shade.
#include "chart.h"

#include <math.h>
#include <sys/param.h>

void chart_put_pixels(const Canvas *canvas, int x, int y, uint8_t upper, uint8_t lower)
{
    bool split = upper != lower && upper && canvas->unicode;
    canvas_put(canvas, x, y, split ? u'▀' : ' ', (Attributes){.color = upper, .background = lower});
}

static uint8_t shade_color(ShadingKind kind, double value)
{
    if (isnan(value))
        return 0;
    return kind == SHADING_REGIONS ? palette_style((size_t)value)->tint : palette_heat(value);
}

void chart_shade_cell(const Canvas *canvas, ShadingKind kind, int x, int y, double amount)
{
    if (isnan(amount))
        return;
    if (canvas->shades)
        canvas_put(canvas, x, y, ' ', (Attributes){.background = shade_color(kind, amount)});
    else if (kind == SHADING_REGIONS)
        canvas_put(canvas, x, y, palette_style((size_t)amount)->texture,
                   (Attributes){.color = palette_style((size_t)amount)->color});
    else
        canvas_put(canvas, x, y, palette_density(amount), (Attributes){0});
}

static double sample(const Chart *chart, const AxisRange *range, double across, double down)
{
    const Shading *shading = &chart->plot->shading;
    double value =
        raster_at(&shading->raster, across / chart->field.width, down / chart->field.height);
    return shading->kind == SHADING_REGIONS ? value : axis_range_place(range, value);
}

static bool is_best(const Plot *plot, size_t column, size_t row)
{
    for (size_t i = 0; i < plot->mark_count; i++)
        if (plot->marks[i].x == (double)column && plot->marks[i].y == (double)row)
            return true;
    return false;
}

static void label_tiles(const Chart *chart, const AxisRange *range)
{
    const Shading *shading = &chart->plot->shading;
    const Raster *raster = &shading->raster;
    const Canvas *field = &chart->field;
    int room = field->width / (int)raster->columns;
    int widest = MAX(glyphs_width(axis_amount(&shading->amount, range->low).text),
                     glyphs_width(axis_amount(&shading->amount, range->high).text));
    bool fits = widest < room && (int)raster->rows <= field->height;
    if (fits && !field->shades)
        canvas_clear(field, (Attributes){0}); // numbers read better than textures, and say more
    for (size_t i = 0; i < raster->rows * raster->columns; i++) {
        size_t column = i % raster->columns, row = i / raster->columns;
        bool best = is_best(chart->plot, column, row);
        bool faded = shading->faded && shading->faded[i];
        if (isnan(raster->values[i]) || !(fits || best || faded))
            continue;
        NumberText amount = axis_amount(&shading->amount, raster->values[i]);
        const char *text = fits ? amount.text : "*";
        if (faded)
            text = arena_format(chart->arena, "%s%c", fits ? text : "", FADED_MARKER);
        else if (best && glyphs_width(text) + 2 <= MAX(room, 3))
            text = arena_format(chart->arena, "[%s]", text);
        else if (best)
            text = arena_format(chart->arena, "*%s", text);
        Attributes attributes = {.bold = raster->values[i] != 0};
        if (field->shades)
            attributes.color = palette_heat_is_dark(axis_range_place(range, raster->values[i]))
                                   ? XTERM_WHITE
                                   : XTERM_BLACK;
        if (raster->values[i] == 0)
            attributes = attributes_of_tone(TONE_FAINT);
        canvas_text(field, (int)chart_across(chart, (double)column) - glyphs_width(text) / 2,
                    (int)chart_down(chart, (double)row), text, attributes);
    }
}

// A texture everywhere would drown the markers, so it is thin but along the borders of regions.
static bool wants_texture(const Chart *chart, const AxisRange *range, int x, int y)
{
    if (chart->plot->shading.kind != SHADING_REGIONS)
        return chart->plot->shading.kind == SHADING_TILES || (x + y) % 2 == 0;
    double here = sample(chart, range, x + 0.5, y + 0.5);
    return (x + 2 * y) % 4 == 0 || here != sample(chart, range, x + 1.5, y + 0.5) ||
           here != sample(chart, range, fmax(0.5, x - 0.5), y + 0.5) ||
           here != sample(chart, range, x + 0.5, y + 1.5) ||
           here != sample(chart, range, x + 0.5, fmax(0.5, y - 0.5));
}

void chart_shade(const Chart *chart)
{
    const Shading *shading = &chart->plot->shading;
    if (shading->kind == SHADING_NONE)
        return;
    const Canvas *field = &chart->field;
    AxisRange range =
        shading->kind == SHADING_REGIONS ? (AxisRange){0} : axis_range_of_shading(shading);
    for (int y = 0; y < field->height; y++) {
        for (int x = 0; x < field->width; x++) {
            if (field->shades && field->unicode && shading->kind != SHADING_TILES)
                chart_put_pixels(
                    field, x, y,
                    shade_color(shading->kind, sample(chart, &range, x + 0.5, y + 0.25)),
                    shade_color(shading->kind, sample(chart, &range, x + 0.5, y + 0.75)));
            else if (field->shades || wants_texture(chart, &range, x, y))
                chart_shade_cell(field, shading->kind, x, y,
                                 sample(chart, &range, x + 0.5, y + 0.5));
        }
    }
    if (shading->kind == SHADING_TILES)
        label_tiles(chart, &range);
}
