// The hues follow Okabe and Ito's set for colour-blind readers, moved to a middle lightness that
// shows on black and on white. No meaning rests on colour alone: each style has its own marker.
#include "palette.h"

#include "shapes.h"

#include <ctype.h>
#include <math.h>
#include <sys/param.h>

static const Style STYLES[] = {
    {'o', '.', 32, 153, 19, "#0072b2"},  {'x', '/', 166, 223, 124, "#d55e00"},
    {'+', '-', 36, 158, 22, "#009e73"},  {'%', '\\', 169, 225, 90, "#c2579a"},
    {'=', ':', 136, 229, 94, "#c79100"}, {'^', '~', 99, 183, 55, "#6f4fc9"},
    {'&', '|', 38, 195, 24, "#3aa6dd"},  {'s', ',', 244, 252, 235, "#555555"},
    {'v', '`', 64, 150, 58, "#7a8f1a"},  {'z', '_', 131, 217, 52, "#8c3b2e"},
    {'c', '"', 67, 146, 17, "#4b6584"},  {'n', ';', 162, 218, 89, "#b0125b"},
};

const Style *palette_style(size_t style)
{
    return &STYLES[style % COUNT_OF(STYLES)];
}

// With few classes, distinct shapes are easier to tell apart than letters.
bool palette_names_are_markers(const Plot *plot)
{
    size_t classes = 0;
    for (size_t i = 0; plot->points_are_rows && i < plot->series_count; i++) {
        const char *name = plot->series[i].name;
        if (plot->series[i].kind != SERIES_POINTS)
            continue;
        if (!name || !isascii(name[0]) || !isalnum(name[0]) || name[1])
            return false;
        classes++;
    }
    return classes > 3;
}

int32_t palette_marker(const Plot *plot, size_t style, const Canvas *canvas)
{
    const Shape *shape = shape_of_class(plot, style);
    if (shape)
        return canvas_glyph(canvas, shape->glyph, shape->plain);
    if (palette_names_are_markers(plot))
        for (size_t i = 0; i < plot->series_count; i++)
            if (plot->series[i].style == style && plot->series[i].kind == SERIES_POINTS)
                return plot->series[i].name[0];
    return palette_style(style)->marker;
}

static size_t level(double amount, size_t levels)
{
    return (size_t)lround(fmin(1, fmax(0, amount)) * (double)(levels - 1));
}

uint8_t palette_heat(double amount)
{
    static const uint8_t BLUES[] = {231, 195, 153, 117, 75, 33, 26, 25, 18};
    return BLUES[level(amount, COUNT_OF(BLUES))];
}

uint32_t palette_heat_rgb(double amount)
{
    static const double STOPS[][3] = {{247, 251, 255}, {100, 170, 220}, {10, 50, 120}};
    double along = 2 * fmin(1, fmax(0, amount));
    size_t stop = along > 1;
    along -= (double)stop;
    uint32_t rgb = 0;
    for (size_t i = 0; i < 3; i++)
        rgb = rgb << 8 | (uint32_t)(STOPS[stop][i] * (1 - along) + STOPS[stop + 1][i] * along);
    return rgb;
}

bool palette_heat_is_dark(double amount)
{
    return amount >= 0.5625; // where the sixth of the nine blues begins
}

uint8_t palette_grey(double amount)
{
    return (uint8_t)(255 - level(amount, 24));
}

char palette_density(double amount)
{
    static const char RAMP[] = " .:-=+*#%@";
    return RAMP[level(amount, sizeof RAMP - 1)];
}

Attributes attributes_of_tone(Tone tone)
{
    static const Attributes INKS[] = {
        [TONE_STRONG] = {.bold = true},
        [TONE_FAINT] = {.color = 244},
        [TONE_GOOD] = {.color = 36, .bold = true},
        [TONE_BAD] = {.color = 166, .bold = true},
    };
    return INKS[tone];
}

Attributes attributes_of_style(size_t style)
{
    return (Attributes){.color = palette_style(style)->color, .bold = true};
}

bool attributes_same(Attributes a, Attributes b)
{
    return a.color == b.color && a.background == b.background && a.bold == b.bold &&
           a.reverse == b.reverse;
}

// Colours 16 to 231 are a cube with six levels each of red, green and blue.
int xterm_basic_color(uint8_t color)
{
    if (color < 16 || color > 231)
        return 0;
    int red = (color - 16) / 36, green = (color - 16) / 6 % 6, blue = (color - 16) % 6;
    int most = MAX(red, MAX(green, blue));
    int basic = (red * 5 > most * 3) | (green * 5 > most * 3) << 1 | (blue * 5 > most * 3) << 2;
    return basic % 7;
}
