// Images side by side, each under its name and caption.
#include "chart.h"

#include <math.h>
#include <sys/param.h>

enum { PICTURE_GAP = 2, CAPTION_LINES = 2, SMALL_PICTURE = 16, WIDEST_PICTURE = 32 };
enum { NARROWEST_PICTURE = 11, LOWEST_PICTURE = 4 };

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
                chart_put_pixels(canvas, x, y, palette_grey(upper), palette_grey(lower));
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
