#include "panels.h"

#include "axis.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

enum { MOST_ACROSS = 3 };

static const double margin = 0.04;

size_t panels_across(const Plot *plot, size_t fitting)
{
    size_t down = howmany(plot->panel_count, MIN(fitting, MOST_ACROSS));
    return howmany(plot->panel_count, down);
}

static AxisRange join(AxisRange a, AxisRange b)
{
    return (AxisRange){fmin(a.low, b.low), fmax(a.high, b.high), 1};
}

static void share_axis(const Plot *plot, AxisDirection direction, Axis *axis)
{
    if (!axis_follows_data(axis))
        return;
    AxisRange range = axis_range_of_plot(plot->panels, direction);
    for (size_t i = 1; i < plot->panel_count; i++)
        range = join(range, axis_range_of_plot(&plot->panels[i], direction));
    axis_range_widen(&range, margin);
    axis->low = range.low;
    axis->high = range.high;
}

Plot panels_get(const Plot *plot, size_t index)
{
    assert(index < plot->panel_count);
    Plot panel = plot->panels[index];
    panel.is_panel = true;
    share_axis(plot, ALONG_X, &panel.x);
    share_axis(plot, ALONG_Y, &panel.y);
    if (panel.shading.kind != SHADING_SURFACE)
        return panel;
    AxisRange range = axis_range_of_shading(&panel.shading);
    for (size_t i = 0; i < plot->panel_count; i++)
        range = join(range, axis_range_of_shading(&plot->panels[i].shading));
    panel.shading.amount.low = range.low;
    panel.shading.amount.high = range.high;
    return panel;
}
