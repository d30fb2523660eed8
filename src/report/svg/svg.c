// Lays out a slide: the title, the axes, and the room for the legend.
#include "svg.h"

#include "report/panels.h"

#include <math.h>
#include <sys/param.h>

enum { TITLE = 34, SUBTITLE = 20, LABEL = 24, TICK = 21 }; // sizes of type

enum { NAME_PITCH = 19, MOST_NAMES = 100, LONGEST_UPRIGHT = 150 };

// An estimate: the viewer chooses the font.
double svg_text_width(const char *text, double size)
{
    return glyphs_width(text) * size * 0.58;
}

void svg_escape(const char *text, Arena *arena, FILE *stream)
{
    for (text = glyphs_clean(text, arena); *text; text++) {
        if (*text == '<')
            fputs("&lt;", stream);
        else if (*text == '>')
            fputs("&gt;", stream);
        else if (*text == '&')
            fputs("&amp;", stream);
        else
            fputc(*text, stream);
    }
}

void svg_text(Slide *slide, double x, double y, double size, double room, const char *attributes,
              const char *text)
{
    // Long text shrinks by up to a third before any of it is cut.
    size *= fmax(0.67, fmin(1, room / fmax(1, svg_text_width(text, size))));
    double columns = room / svg_text_width("x", size) + 0.01;
    if (glyphs_width(text) > columns) {
        const char *end = text;
        for (int used = 2; *end && used < columns;)
            used += glyph_width(glyph_next(&end));
        text = arena_format(&slide->arena, "%.*s…", (int)(end - text), text);
    }
    fprintf(slide->stream, "<text x='%.1f' y='%.1f' font-size='%.1f' %s>", x, y + size * 0.35, size,
            attributes);
    svg_escape(text, &slide->arena, slide->stream);
    fputs("</text>\n", slide->stream);
}

static double within_reach(double place)
{
    return fmin(100, fmax(-100, place));
}

double svg_across(const Slide *slide, double x)
{
    return slide->field.left + within_reach(axis_range_place(&slide->x, x)) * slide->field.width;
}

double svg_down(const Slide *slide, double y)
{
    return slide->field.top +
           within_reach(1 - axis_range_place(&slide->y, y)) * slide->field.height;
}

static void choose_ranges(Slide *slide)
{
    const Plot *plot = slide->plot;
    bool bars = plot_has_bars(plot);
    slide->x = axis_range_of_plot(plot, ALONG_X);
    slide->y = axis_range_of_plot(plot, ALONG_Y);
    if (axis_follows_data(&plot->x))
        axis_range_widen(&slide->x, 0.03);
    if (axis_follows_data(&plot->y)) {
        double low = slide->y.low;
        axis_range_widen(&slide->y, 0.06);
        slide->y.low = bars ? low : slide->y.low;
    }
    axis_range_keep_aspect(plot, &slide->x, &slide->y, slide->field.width / slide->field.height);
    axis_range_divide(&slide->y, &plot->y,
                      plot->y.names.count ? fmax(26, slide->field.height / NAME_PITCH + 0.5)
                                          : fmin(8, slide->field.height / 45));
    axis_range_divide(&slide->x, &plot->x, plot->x.names.count || plot->x.whole ? 24 : 11);
    if (slide->upright_room > 0)
        axis_range_divide(&slide->x, &plot->x, MOST_NAMES);
    if (!plot->x.names.count) {
        double label = axis_range_ticks(&slide->x, &plot->x, &slide->arena).width + 1.5;
        double fitting = slide->field.width / (label * svg_text_width("0", TICK));
        axis_range_divide(&slide->x, &plot->x, fmin(fitting, plot->x.whole ? 24 : 11));
    }
}

static void draw_rule(Slide *slide, const char *color, double x, double y, double run, double fall)
{
    fprintf(slide->stream, "<path d='M%.1f %.1fl%.1f %.1f' stroke='%s' stroke-width='1.5'/>\n", x,
            y, run, fall, color);
}

static double label_room(const Plot *plot)
{
    return plot->is_panel && !plot->y.label ? 0 : LABEL;
}

// `left` is where the label of y and its ticks begin.
static void draw_axes(Slide *slide, double left)
{
    const Plot *plot = slide->plot;
    const Box *field = &slide->field;
    double bottom = field->top + field->height;
    const char *listing = plot->shading.kind == SHADING_NONE ? "#e6e9ec" : "none";
    Ticks ticks = axis_range_ticks(&slide->y, &plot->y, &slide->arena);
    for (size_t i = 0; i < ticks.count; i++) {
        double y = svg_down(slide, ticks.items[i].value);
        draw_rule(slide, listing, field->left, y, field->width, 0);
        draw_rule(slide, SVG_GREY, field->left, y, -7, 0);
        svg_text(slide, field->left - 14, y, fmin(TICK, field->height / (double)ticks.count - 2),
                 field->left - left - label_room(plot) - 14, "text-anchor='end'",
                 ticks.items[i].label);
    }
    ticks = axis_range_ticks(&slide->x, &plot->x, &slide->arena);
    for (size_t i = 0; i < ticks.count; i++) {
        double x = svg_across(slide, ticks.items[i].value);
        draw_rule(slide, listing, x, field->top, 0, field->height);
        draw_rule(slide, SVG_GREY, x, bottom, 0, 7);
        double pitch = field->width / (double)ticks.count;
        if (slide->upright_room > 0)
            svg_text(slide, -(bottom + 12), x, fmin(TICK, pitch - 1), slide->upright_room,
                     "text-anchor='end' transform='rotate(-90)'", ticks.items[i].label);
        else
            svg_text(slide, x, bottom + 25, TICK, pitch - 4, "text-anchor='middle'",
                     ticks.items[i].label);
    }
    draw_rule(slide, SVG_GREY, field->left, field->top, 0, field->height);
    draw_rule(slide, SVG_GREY, field->left, bottom, field->width, 0);
    if (plot->x.label)
        svg_text(slide, field->left + field->width / 2, bottom + fmax(66, slide->upright_room + 36),
                 LABEL, field->width, "text-anchor='middle'", plot->x.label);
    if (plot->y.label)
        svg_text(slide, -(field->top + field->height / 2), left + 4, LABEL, field->height,
                 "text-anchor='middle' transform='rotate(-90)'", plot->y.label);
}

// The box holds the field and, at its left, the labels of y.
static void draw_field(Slide *slide, Box box)
{
    const Plot *plot = slide->plot;
    slide->field = box;
    choose_ranges(slide);
    double labels = (axis_range_ticks(&slide->y, &plot->y, &slide->arena).width + 1) *
                    svg_text_width("0", TICK);
    labels = fmin(labels, fmin(WIDEST_NAME, box.width / 3));
    slide->field.left = round(box.left + label_room(plot) + 14 + labels);
    slide->field.width =
        round(fmin(box.left + box.width - slide->field.left, plot_widest_shape(plot) * box.height));
    choose_ranges(slide);

    svg_shading(slide);
    draw_axes(slide, box.left);
    const char *id = arena_format(&slide->arena, "field%zu", slide->figure);
    if (plot->is_panel)
        id = arena_format(&slide->arena, "%s-%zu", id, slide->panel);
    fprintf(slide->stream,
            "<clipPath id='%s'><rect x='%.1f' y='%.0f' width='%.1f' height='%.1f'/></clipPath>\n"
            "<g clip-path='url(#%s)'>\n",
            id, slide->field.left, box.top, slide->field.width, box.height, id);
    svg_series(slide);
    fputs("</g>\n", slide->stream);
}

// Names of x stand upright where, side by side, they would be cut.
static double upright_room(const Plot *plot)
{
    double widest = 0;
    for (size_t i = 0; i < plot->x.names.count; i++)
        widest = fmax(widest, svg_text_width(plot->x.names.items[i], TICK));
    bool is_crowded = widest * (double)plot->x.names.count > WIDTH;
    return is_crowded && !plot->panel_count ? round(fmin(widest, LONGEST_UPRIGHT)) : 0;
}

// How far below its usual place the field's foot must be, to name every row.
static double added_height(const Plot *plot)
{
    if (plot->panel_count || plot->y.names.count > MOST_NAMES)
        return 0;
    double needed = (double)plot->y.names.count * NAME_PITCH + fmax(0, upright_room(plot) - 40);
    return fmax(0, needed - (FIELD_BOTTOM - FIELD_TOP));
}

static void draw_plot(Slide *slide)
{
    size_t entries;
    double width = WIDTH - 2 * MARGIN - svg_legend_width(slide->plot, &entries);
    slide->upright_room = upright_room(slide->plot);
    double bottom = FIELD_BOTTOM + added_height(slide->plot) - fmax(0, slide->upright_room - 40);
    draw_field(slide, (Box){MARGIN, FIELD_TOP, width, bottom - FIELD_TOP});
    svg_legend(slide, entries);
}

// The legend goes below the panels if it fits one line, which leaves them the whole width.
static void draw_panels(Slide *slide)
{
    enum { HEAD = 34, TICKS = 44, FOOT = 66, GAP = 14 };
    const Plot *whole = slide->plot;
    Plot first = panels_get(whole, 0);
    size_t entries, across = panels_across(whole, whole->panel_count);
    size_t down = howmany(whole->panel_count, across);
    bool is_below = svg_legend_fits_row(&first);
    double beside = svg_legend_width(&first, &entries);
    double room = WIDTH - 2 * MARGIN - LABEL - (is_below ? 0 : beside);
    double width = (room + GAP) / (double)across - GAP;
    double pitch = (HEIGHT - FIELD_TOP - FOOT - GAP) / (double)down;
    double height = round(fmin(pitch - HEAD - TICKS, 1.1 * width));
    for (size_t i = 0; i < whole->panel_count; i++) {
        Plot panel = panels_get(whole, i);
        size_t column = i % across, line = i / across;
        Box box = {MARGIN + LABEL + (double)column * (width + GAP),
                   round(FIELD_TOP + HEAD + (double)line * pitch), width, height};
        if (column == 0)
            box = (Box){MARGIN, box.top, width + LABEL, height};
        else
            panel.y.label = NULL;
        if (line + 1 < down)
            panel.x.label = NULL;
        slide->plot = &panel;
        slide->panel = i + 1;
        draw_field(slide, box);
        svg_text(slide, slide->field.left + slide->field.width / 2, box.top - 20, LABEL,
                 slide->field.width, "text-anchor='middle' font-weight='bold'", panel.title);
    }
    slide->plot = &first;
    slide->field = (Box){MARGIN + LABEL, FIELD_TOP, room, height};
    if (is_below)
        svg_legend_row(slide, HEIGHT - 28);
    else
        svg_legend(slide, entries);
    slide->plot = whole;
}

static const char *slide_title(const Plot *plot, const char *subtitle, Arena *arena)
{
    if (!plot->title)
        return subtitle ? subtitle : "";
    if (!plot->data_name)
        return plot->title;
    return arena_format(arena, "%s: %s", plot->data_name, plot->title);
}

void svg_write_figure(const Result *result, const Plot *plot, size_t figure, FILE *stream)
{
    Slide slide = {.plot = plot, .stream = stream, .figure = figure};
    const char *subtitle = result->blocks[0].kind == BLOCK_HEADING ? result->blocks[0].text : NULL;
    const char *title = result->title ? result->title : slide_title(plot, subtitle, &slide.arena);
    int height = HEIGHT + (int)added_height(plot);
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'"
            " font-family='Helvetica, Arial, sans-serif' fill='" SVG_INK "'>\n<title>",
            WIDTH, height, WIDTH, height);
    svg_escape(title, &slide.arena, stream);
    fputs("</title>\n<rect width='100%' height='100%' fill='#fff'/>\n", stream);
    svg_text(&slide, MARGIN, 46, TITLE, WIDTH - 2 * MARGIN, "font-weight='bold'", title);
    if (subtitle && title != subtitle)
        svg_text(&slide, MARGIN, 86, SUBTITLE, WIDTH - 2 * MARGIN, "fill='" SVG_GREY "'", subtitle);
    slide.field = (Box){MARGIN, FIELD_TOP, WIDTH - 2 * MARGIN, HEIGHT - FIELD_TOP - MARGIN};
    if (plot->picture_count)
        svg_pictures(&slide);
    else if (plot->rank_count)
        svg_ranks(&slide);
    else if (plot->panel_count)
        draw_panels(&slide);
    else
        draw_plot(&slide);
    fputs("</svg>\n", stream);
    arena_free(&slide.arena);
}

void svg_write(const Result *result, const Plot *plot, FILE *stream)
{
    fputs("<?xml version='1.0' encoding='UTF-8'?>\n", stream);
    svg_write_figure(result, plot, 1, stream);
}
