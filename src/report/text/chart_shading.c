// Regions, surfaces, tiles and pictures. With colour, a half block makes each cell two square
// pixels; without, a texture stands for the shade.
#include "chart.h"

#include <math.h>
#include <sys/param.h>

enum { PICTURE_GAP = 2, CAPTION_LINES = 2, SMALL_PICTURE = 16, WIDEST_PICTURE = 32 };
enum { NARROWEST_PICTURE = 11, LOWEST_PICTURE = 4 };

static void put_pixels(const Canvas *canvas, int x, int y, uint8_t upper, uint8_t lower)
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
                put_pixels(field, x, y,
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

typedef struct {
    int width, height; // of one picture
    int across;        // pictures side by side
    int down;
} PictureLayout;

// One line of smaller pictures, with as many of the first as fit.
static PictureLayout shrink(const Plot *plot, PictureLayout full, int width, int room)
{
    const Raster *raster = &plot->pictures[0].raster;
    int count = (int)plot->picture_count, lines = MAX(LOWEST_PICTURE, room - CAPTION_LINES);
    int for_all = (width + PICTURE_GAP) / count - PICTURE_GAP;
    int wanted = MIN(MAX(for_all, (int)raster->columns), full.width * lines / full.height);
    PictureLayout layout = {.width = MIN(full.width, MAX(NARROWEST_PICTURE, wanted)),
                            .height = MIN(lines, full.height),
                            .down = 1};
    layout.across = MAX(1, MIN(count, (width + PICTURE_GAP) / (layout.width + PICTURE_GAP)));
    return layout;
}

static PictureLayout arrange(const Plot *plot, int width, int room)
{
    const Raster *raster = &plot->pictures[0].raster;
    int count = (int)plot->picture_count, pixels = (int)MIN(raster->columns, WIDEST_PICTURE);
    PictureLayout layout = {.width =
                                MAX(1, MIN(width, pixels <= SMALL_PICTURE ? 2 * pixels : pixels))};
    double shape = (double)raster->rows / (double)raster->columns;
    layout.height = (int)fmin(WIDEST_PICTURE, ceil(layout.width * shape / CELL_SHAPE));
    int most = MAX(1, (width + PICTURE_GAP) / (layout.width + PICTURE_GAP));
    layout.down = (count + most - 1) / most;
    layout.across = (count + layout.down - 1) / layout.down;
    if (layout.down * (layout.height + CAPTION_LINES) > room)
        return shrink(plot, layout, width, room);
    return layout;
}

int pictures_height(const Plot *plot, int width, int room)
{
    PictureLayout layout = arrange(plot, width, room);
    return layout.down * (layout.height + CAPTION_LINES);
}

static void draw_picture(const Raster *raster, const Canvas *canvas, const PictureLayout *layout)
{
    for (int y = 0; y < layout->height; y++) {
        for (int x = 0; x < layout->width; x++) {
            double across = (x + 0.5) / layout->width;
            double upper = raster_at(raster, across, (y + 0.25) / layout->height);
            double lower = raster_at(raster, across, (y + 0.75) / layout->height);
            if (canvas->shades)
                put_pixels(canvas, x, y, palette_grey(upper), palette_grey(lower));
            else
                canvas_put(canvas, x, y, palette_density((upper + lower) / 2), (Attributes){0});
        }
    }
}

void pictures_draw(const Plot *plot, const Canvas *canvas)
{
    PictureLayout layout = arrange(plot, canvas->width, canvas->height);
    for (int i = 0; i < MIN((int)plot->picture_count, layout.across * layout.down); i++) {
        const Picture *picture = &plot->pictures[i];
        int x = i % layout.across * (layout.width + PICTURE_GAP);
        int y = i / layout.across * (layout.height + CAPTION_LINES);
        canvas_fit(canvas, x, y, layout.width, ALIGN_LEFT, picture->name,
                   attributes_of_tone(TONE_STRONG));
        canvas_fit(canvas, x, y + 1, layout.width, ALIGN_LEFT, picture->caption, (Attributes){0});
        Canvas frame = canvas_part(canvas, x, y + CAPTION_LINES, layout.width, layout.height);
        draw_picture(&picture->raster, &frame, &layout);
    }
}
