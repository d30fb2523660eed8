// The points, lines, bars and marks of a slide.
#include "svg.h"

#include "report/shapes.h"

#include <math.h>

// A slide with more points than this is a blot, and too large a file for a slide program.
enum { MOST_POINTS = 20000 };

static const char *outline_of(const Slide *slide, size_t style)
{
    const Shape *named = shape_of_class(slide->plot, style);
    return (named ? named : shape_of_style(style))->outline;
}

void svg_marker(Slide *slide, size_t style, double x, double y, double radius)
{
    fprintf(slide->stream,
            "<path d='%s' transform='translate(%.1f %.1f)scale(%.1f)' fill='%s' stroke='#fff'"
            " stroke-width='.15'/>\n",
            outline_of(slide, style), x, y, radius, palette_style(style)->rgb);
}

void svg_hollow_marker(Slide *slide, size_t style, double x, double y, double radius)
{
    fprintf(slide->stream,
            "<path d='%s' transform='translate(%.1f %.1f)scale(%.1f)' fill='#fff' stroke='%s'"
            " stroke-width='.3'/>\n",
            outline_of(slide, style), x, y, radius * 0.8, palette_style(style)->rgb);
}

void svg_mark(Slide *slide, const Mark *mark, double x, double y)
{
    bool query = mark->kind == MARK_QUERY;
    fprintf(slide->stream,
            "<circle cx='%.1f' cy='%.1f' r='%d' fill='%s' stroke='" SVG_INK "' stroke-width='%g'"
            "%s/>\n",
            x, y, mark->kind == MARK_BEST ? 15 : 12, query ? SVG_INK : "none",
            mark->kind == MARK_BEST ? 3 : 2.0,
            mark->kind == MARK_CURRENT ? " stroke-dasharray='4 3'" : "");
    if (query)
        svg_text(slide, x, y, 19, 24, "text-anchor='middle' fill='#fff' font-weight='bold'", "?");
}

static const char *stroke_color(const Series *series)
{
    if (series->kind == SERIES_GUIDE)
        return SVG_GREY;
    if (series->kind == SERIES_OUTLINE)
        return SVG_INK;
    return palette_style(series->style)->rgb;
}

void svg_stroke(Slide *slide, const Series *series)
{
    bool guide = series->kind == SERIES_GUIDE;
    fprintf(slide->stream,
            "fill='none' stroke='%s' stroke-width='%g' stroke-linejoin='round'%s/>\n",
            stroke_color(series), series->kind == SERIES_CURVE ? 3.5 : 2.5,
            guide ? " stroke-dasharray='8 5'" : "");
}

static bool is_drawn(const Series *series, size_t i)
{
    return isfinite(series->x[i]) && isfinite(series->y[i]);
}

// Of a very long line, only the points that lie a tenth of a pixel from the one before.
static bool adds_to_line(const Slide *slide, const Series *series, size_t i, size_t last)
{
    if (series->count <= MOST_POINTS || i == 0 || !is_drawn(series, i - 1))
        return true;
    return fabs(svg_across(slide, series->x[i]) - svg_across(slide, series->x[last])) >= 0.1 ||
           fabs(svg_down(slide, series->y[i]) - svg_down(slide, series->y[last])) >= 0.1;
}

static void draw_line(Slide *slide, const Series *series)
{
    fputs("<path d='", slide->stream);
    for (size_t i = 0, last = 0; i < series->count; i++) {
        if (!is_drawn(series, i) || !adds_to_line(slide, series, i, last))
            continue;
        fprintf(slide->stream, "%c%.1f %.1f", i && is_drawn(series, i - 1) ? 'L' : 'M',
                svg_across(slide, series->x[i]), svg_down(slide, series->y[i]));
        last = i;
    }
    fputs("' ", slide->stream);
    svg_stroke(slide, series);
}

static bool has_interval(const Series *series, size_t i)
{
    return series->low && series->high && is_drawn(series, i) &&
           isfinite(series->low[i] + series->high[i]);
}

static void draw_whiskers(Slide *slide, const Series *series)
{
    for (size_t i = 0; i < series->count; i++)
        if (has_interval(series, i))
            fprintf(slide->stream,
                    "<path d='M%.1f %.1fm0-7v14m0-7H%.1fm0-7v14' stroke='%s' stroke-width='3'/>\n",
                    svg_across(slide, series->low[i]), svg_down(slide, series->y[i]),
                    svg_across(slide, series->high[i]), palette_style(series->style)->rgb);
}

// Out along the low ends, and back along the high ones.
static void draw_band(Slide *slide, const Series *series)
{
    fputs("<polygon points='", slide->stream);
    for (size_t step = 0; step < 2 * series->count; step++) {
        bool back = step >= series->count;
        size_t i = back ? 2 * series->count - 1 - step : step;
        if (has_interval(series, i))
            fprintf(slide->stream, "%.1f,%.1f ", svg_across(slide, series->x[i]),
                    svg_down(slide, back ? series->high[i] : series->low[i]));
    }
    fprintf(slide->stream, "' fill='%s' opacity='.15'/>\n", palette_style(series->style)->rgb);
}

static void draw_bars(Slide *slide, const Series *series)
{
    bool flat = plot_lies_flat(slide->plot);
    double half = plot_spacing(slide->plot) * (flat ? 0.35 : 0.47);
    fputs("<path d='", slide->stream);
    for (size_t i = 0; i < series->count; i++) {
        if (!is_drawn(series, i))
            continue;
        double x = series->x[i], y = series->y[i], left = svg_across(slide, flat ? 0 : x - half);
        fprintf(slide->stream, "M%.1f %.1fH%.1fV%.1fH%.1fz", left,
                svg_down(slide, flat ? y - half : 0), svg_across(slide, flat ? x : x + half),
                svg_down(slide, flat ? y + half : y), left);
    }
    fprintf(slide->stream, "' fill='%s' opacity='.6'/>\n", palette_style(series->style)->rgb);
}

// The series take turns, so that none ends up on top of all the others.
static void draw_rows(Slide *slide)
{
    enum { TURNS = 50 };
    const Plot *plot = slide->plot;
    size_t total = 0;
    for (size_t s = 0; s < plot->series_count; s++)
        total += plot->series[s].count;
    size_t every = total / MOST_POINTS + 1;
    double radius = fmax(2, fmin(9, 34 / pow((double)total + 1, 0.29)));
    if (plot->is_panel)
        radius = fmin(radius, fmax(2, radius * sqrt(slide->field.width / 900)));
    for (size_t turn = 0; turn < TURNS; turn++) {
        for (size_t s = 0; s < plot->series_count; s++) {
            const Series *series = &plot->series[s];
            for (size_t i = turn * every; i < series->count; i += TURNS * every)
                if (series->kind == SERIES_POINTS && is_drawn(series, i))
                    svg_marker(slide, series->style, svg_across(slide, series->x[i]),
                               svg_down(slide, series->y[i]), radius);
        }
    }
}

static double marker_radius(size_t points)
{
    if (points > 60)
        return 5;
    return points > 30 ? 7 : 9;
}

// Each series is smaller than the one before, so that points that coincide all show.
static void draw_scores(Slide *slide)
{
    const Plot *plot = slide->plot;
    for (size_t s = 0; s < plot->series_count; s++) {
        const Series *series = &plot->series[s];
        double radius = marker_radius(series->count);
        if (!plot_lies_flat(plot))
            radius *= 1 - 0.45 * (double)s / (double)plot->series_count;
        for (size_t i = 0; i < series->count && series_has_markers(series); i++) {
            if (!is_drawn(series, i))
                continue;
            double x = svg_across(slide, series->x[i]), y = svg_down(slide, series->y[i]);
            if (series->faded && series->faded[i])
                svg_hollow_marker(slide, series->style, x, y, radius);
            else
                svg_marker(slide, series->style, x, y, radius);
        }
    }
}

void svg_series(Slide *slide)
{
    const Plot *plot = slide->plot;
    if (plot->points_are_rows)
        draw_rows(slide);
    for (size_t i = 0; i < plot->series_count; i++) {
        const Series *series = &plot->series[i];
        if (series->kind == SERIES_BARS)
            draw_bars(slide, series);
        else if (series->kind != SERIES_POINTS)
            draw_line(slide, series);
        if (!series->low || !series->high)
            continue;
        if (plot_lies_flat(plot))
            draw_whiskers(slide, series);
        else
            draw_band(slide, series);
    }
    if (!plot->points_are_rows)
        draw_scores(slide);
    size_t every = plot->mark_count / MOST_POINTS + 1;
    for (size_t i = 0; i < plot->mark_count; i++) {
        const Mark *mark = &plot->marks[i];
        if (mark->kind == MARK_RING && i % every != 0)
            continue;
        if (!isfinite(mark->x + mark->y) || plot->shading.kind == SHADING_TILES)
            continue;
        double x = svg_across(slide, mark->x), y = svg_down(slide, mark->y);
        if (mark->kind == MARK_RING)
            svg_marker(slide, mark->style, x, y, 7);
        svg_mark(slide, mark, x, y);
    }
}
