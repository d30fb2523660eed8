#include "rank_diagram.h"

#include <math.h>
#include <sys/param.h>

// A bar within an earlier one is left out. Two bars share a lane if a line stands between them.
RankDiagram rank_diagram(const Plot *plot, Arena *arena)
{
    RankDiagram diagram = {.rows = (int)(plot->rank_count + 1) / 2};
    size_t *free_from = ARENA_NEW(arena, size_t, plot->rank_count), reached = 0;
    for (size_t first = 0; first < plot->rank_count; first++) {
        RankBar bar = {.first = first, .last = plot->ranks[first].last_joined};
        if (bar.last <= MAX(first, reached))
            continue;
        while (free_from[bar.lane] > first)
            bar.lane++;
        reached = bar.last;
        free_from[bar.lane] = bar.last + 2;
        diagram.lanes = MAX(diagram.lanes, bar.lane + 1);
        ARENA_PUSH(arena, diagram.bars, diagram.bar_count, bar);
    }
    return diagram;
}

bool rank_hangs_left(const Plot *plot, size_t index)
{
    return index < (plot->rank_count + 1) / 2;
}

int rank_row(const Plot *plot, size_t index)
{
    return (int)(rank_hangs_left(plot, index) ? index : plot->rank_count - 1 - index);
}

const char *rank_label(const Plot *plot, size_t index, Arena *arena)
{
    const RankMark *mark = &plot->ranks[index];
    return arena_format(arena, "%s (%.2f)", mark->name, round(100 * mark->rank) / 100);
}

int *rank_places(const Plot *plot, int length, int gap, Arena *arena)
{
    AxisRange range = {.low = plot->x.low, .high = plot->x.high};
    int *places = ARENA_NEW(arena, int, plot->rank_count), limit = length;
    for (size_t i = 0; i < plot->rank_count; i++) {
        places[i] = (int)lround(axis_range_place(&range, plot->ranks[i].rank) * length);
        if (i > 0)
            places[i] = MAX(places[i], places[i - 1] + gap);
    }
    for (size_t i = plot->rank_count; i-- > 0;) {
        places[i] = MIN(places[i], limit);
        limit = places[i] - gap;
    }
    return places;
}
