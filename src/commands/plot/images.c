// A query and its neighbors as images.
#include "plots.h"

#include "commands/common/values.h"

#include <sys/param.h>

enum { MOST_NEIGHBORS = 11 };

static double *copy_pixels(Call *call, const Table *table, size_t row, AxisRange *range)
{
    double *pixels = ARENA_NEW(&call->result->arena, double, table->column_count), *next = pixels;
    for (size_t column = 0; column < call->table->column_count; column++) {
        if (column == call->table->target)
            continue;
        *next = table_row(table, row)[column];
        range->low = fmin(range->low, *next);
        range->high = fmax(range->high, *next++);
    }
    return pixels;
}

void plot_images(Call *call, const Model *model, const Query *query)
{
    const Table *table = call->table;
    size_t width = table->image_width,
           count = 1 + MIN(query->explanation.voter_count, MOST_NEIGHBORS);
    if (!width)
        return;
    Arena *arena = &call->result->arena;
    Plot *plot = plot_begin(call, "a query and its nearest neighbors");
    plot->pictures = ARENA_NEW(arena, Picture, count);
    plot->picture_count = count;
    AxisRange range = {INFINITY, -INFINITY, 0};
    double *pixels[1 + MOST_NEIGHBORS] = {copy_pixels(call, query->table, query->row, &range)};
    plot->pictures[0].name = "query";
    plot->pictures[0].caption =
        arena_format(arena, "row %u", query->table->row_numbers[query->row]);
    for (size_t i = 1; i < count; i++) {
        Voter voter = query->explanation.voters[i - 1];
        pixels[i] = copy_pixels(call, table, model->rows.items[voter.row], &range);
        plot->pictures[i].name = arena_format(
            arena, "%s", target_text(model->problem, model->truth[voter.row], call->arena));
        plot->pictures[i].caption =
            arena_format(arena, "%s away", number_brief(voter.distance).text);
        Origin origin = model_origin(model, voter.row);
        if (origin.kind == ORIGIN_TABLE)
            continue;
        const double *partner = copy_pixels(call, table, origin.partner, &range);
        for (size_t pixel = 0; pixel + 1 < table->column_count; pixel++)
            pixels[i][pixel] = origin_between(origin, pixels[i][pixel], partner[pixel]);
        plot->pictures[i].caption =
            arena_format(arena, "%s, %s", origin_value(table, 0, origin).text,
                         number_brief(voter.distance).text);
    }
    size_t height = (table->column_count - 1) / width;
    for (size_t i = 0; i < count; i++) {
        for (size_t pixel = 0; pixel < width * height; pixel++)
            pixels[i][pixel] = axis_range_place(&range, pixels[i][pixel]);
        plot->pictures[i].raster = (Raster){width, height, pixels[i]};
    }
}
