#include "knnlab/report/canvas.h"

#include <string.h>
#include <sys/param.h>
#include <utf8proc.h>

Canvas canvas_new(const Screen *screen, int width, int height, Arena *arena)
{
    width = MAX(width, 0);
    height = MAX(height, 0);
    return (Canvas){.cells = ARENA_NEW(arena, Cell, (size_t)width * (size_t)height),
                    .width = width,
                    .height = height,
                    .stride = width,
                    .unicode = screen->unicode,
                    .shades = screen->color && !screen->few_colors,
                    .progress = screen->progress};
}

Canvas canvas_part(const Canvas *canvas, int x, int y, int width, int height)
{
    Canvas part = *canvas;
    Cell *corner = canvas_cell(canvas, x, y);
    part.cells = corner ? corner : canvas->cells;
    part.width = corner ? MAX(0, MIN(width, canvas->width - x)) : 0;
    part.height = corner ? MAX(0, MIN(height, canvas->height - y)) : 0;
    return part;
}

Cell *canvas_cell(const Canvas *canvas, int x, int y)
{
    if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return NULL;
    return canvas->cells + (ptrdiff_t)y * canvas->stride + x;
}

void canvas_clear(const Canvas *canvas, Attributes attributes)
{
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++)
            canvas->cells[y * canvas->stride + x] = (Cell){.attributes = attributes};
}

// Half of a wide character cannot stay behind.
static void erase_cell(const Canvas *canvas, int x, int y, Attributes attributes)
{
    Cell *cell = canvas->cells + (ptrdiff_t)y * canvas->stride + x;
    if (cell->covered && x > 0)
        cell[-1].text[0] = '\0';
    if (x + 1 < canvas->width)
        cell[1].covered = false;
    if (!attributes.background)
        attributes.background = cell->attributes.background;
    *cell = (Cell){.attributes = attributes};
}

static void append(Cell *cell, int32_t code)
{
    utf8proc_uint8_t bytes[4];
    size_t used = strlen(cell->text), length = (size_t)utf8proc_encode_char(code, bytes);
    if (used + length >= sizeof cell->text)
        return;
    memcpy(cell->text + used, bytes, length);
    cell->text[used + length] = '\0';
}

void canvas_put(const Canvas *canvas, int x, int y, int32_t code, Attributes attributes)
{
    int width = glyph_width(code);
    Cell *cell = canvas_cell(canvas, x, y);
    if (!cell || width == 0 || x + width > canvas->width)
        return;
    for (int i = 0; i < width; i++)
        erase_cell(canvas, x + i, y, attributes);
    if (code != ' ')
        append(cell, code);
    if (width == 2)
        cell[1].covered = true;
}

int canvas_text(const Canvas *canvas, int x, int y, const char *text, Attributes attributes)
{
    Cell *base = NULL;
    while (*text) {
        int32_t code = glyph_next(&text);
        int width = glyph_width(code);
        if (width > 0) {
            canvas_put(canvas, x, y, code, attributes);
            base = x + width <= canvas->width ? canvas_cell(canvas, x, y) : NULL;
            x += width;
        } else if (code && base && base->text[0]) {
            append(base, code);
        }
    }
    return x;
}

void canvas_fit(const Canvas *canvas, int x, int y, int width, Alignment alignment,
                const char *text, Attributes attributes)
{
    int spare = width - glyphs_width(text);
    if (spare >= 0) {
        int indents[] = {[ALIGN_LEFT] = 0, [ALIGN_CENTER] = spare / 2, [ALIGN_RIGHT] = spare};
        canvas_text(canvas, x + indents[alignment], y, text, attributes);
    } else if (width > 0) {
        Canvas room = canvas_part(canvas, x, y, width - 1, 1);
        canvas_text(&room, 0, 0, text, attributes);
        canvas_put(canvas, x + width - 1, y, canvas_glyph(canvas, u'…', '~'), attributes);
    }
}

int32_t canvas_glyph(const Canvas *canvas, int32_t fine, char plain)
{
    return canvas->unicode ? fine : plain;
}
