// The score of each metric.
#include "ui/workbench/draw.h"

enum { MAX_CELLS_FOR_ALL_METRICS = 2 * 1000 * 1000 };

static const char *commands(Workbench *bench, Pane *pane)
{
    (void)pane;
    const Snapshot *now = &bench->snapshot;
    if (now->table->rows * now->features.count <= MAX_CELLS_FOR_ALL_METRICS)
        return "compare metric all";
    return "compare metric euclidean,manhattan,chebyshev,cosine";
}

const View view_metrics = {
    .name = "metrics",
    .key = '4',
    .commands = commands,
    .draw = draw_output,
    .keys = {&key_scroll},
};
