// The score of each classic metric, of the user's own, and of the chosen one.
#include "knnlab/core/metric/metric.h"
#include "ui/workbench/draw.h"

enum { MAX_CELLS_FOR_ALL_METRICS = 2 * 1000 * 1000 };

static const char *commands(Workbench *bench, Pane *pane)
{
    (void)pane;
    const SessionSnapshot *now = &bench->snapshot;
    Arena *arena = &bench->scratch;
    if (now->table->rows * now->features.count > MAX_CELLS_FOR_ALL_METRICS)
        return arena_format(arena, "compare metric %s", metric_short_list(arena));
    Strings list = {0};
    strings_add(&list, arena, "classic");
    if (now->defined.count)
        strings_add(&list, arena, DEFINED_FAMILY);
    if (!metric_is_classic(now->metric) && !now->metric->is_unproven)
        strings_add(&list, arena, now->metric->name);
    return arena_format(arena, "compare metric %s", strings_join(list, ",", arena));
}

const View view_metrics = {
    .name = "metrics",
    .key = '4',
    .commands = commands,
    .draw = draw_output,
    .keys = {&key_scroll},
};
