// The score of each metric.
#include "knnlab/core/metric/metric.h"
#include "ui/workbench/draw.h"

enum { MAX_CELLS_FOR_ALL_METRICS = 2 * 1000 * 1000 };

static const char *commands(Workbench *bench, Pane *pane)
{
    (void)pane;
    const SessionSnapshot *now = &bench->snapshot;
    if (now->table->rows * now->features.count <= MAX_CELLS_FOR_ALL_METRICS)
        return "compare metric all";
    return arena_format(&bench->scratch, "compare metric %s", metric_short_list(&bench->scratch));
}

const View view_metrics = {
    .name = "metrics",
    .key = '4',
    .commands = commands,
    .draw = draw_output,
    .keys = {&key_scroll},
};
