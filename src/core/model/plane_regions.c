// A prediction for each pixel. Classes fill large regions, so the corners of square blocks are
// predicted first. Pixels are looked at only near a block whose corners differ or that holds a row
// of another class, around which a small k draws an island; and there, every second one only if its
// neighbors differ. A speck or a sliver narrower than a pixel can be missed.
#include "knnlab/core/model/plane.h"

#include <stdlib.h>
#include <sys/param.h>

enum { SMALL_RASTER = 100 * 1000, SMALL_SIDE = 3, LARGE_SIDE = 6, ISLAND_K = 10, SMOOTH_K = 25 };

typedef struct {
    const Plane *plane;
    const Range *window;
    size_t columns, rows;
    double *values;
    size_t side;         // of a block, in pixels
    size_t across, down; // the number of blocks
    bool *is_mixed;      // for each block: whether it may hold more than one class
    uint32_t *pixels;    // those to predict next
    size_t count;
    const char *route;
} PixelMap;

// On two plain numbers, some metrics see only a few kinds of point, and thousands of rows tie for
// each. Writing all points of a kind alike lets one search serve them.
static void merge_equivalents(const Plane *plane, Matrix *queries, double *points)
{
    const MetricType *metric = plane->method.metric;
    const Column *columns = plane->table.columns;
    if (!metric->merge_pixel || queries->columns != 2 || columns[0].level_count ||
        columns[1].level_count)
        return;
    for (size_t i = 0; i < queries->rows; i++) {
        points[2 * i] = matrix_row(queries, i)[0];
        points[2 * i + 1] = matrix_row(queries, i)[1];
        metric->merge_pixel(points + 2 * i);
    }
    *queries = (Matrix){.values = points, .rows = queries->rows, .columns = 2, .stride = 2};
}

static bool predict_pixels(PixelMap *map, Arena *arena, Error *error)
{
    if (map->count == 0)
        return true;
    double *points = ARENA_TRY(arena, double, 2 * map->count, error);
    if (!points)
        return false;
    for (size_t i = 0; i < map->count; i++) {
        div_t place = div((int)map->pixels[i], (int)map->columns);
        points[2 * i] = range_value(map->window[0], (place.rem + 0.5) / (double)map->columns);
        points[2 * i + 1] = range_value(map->window[1], 1 - (place.quot + 0.5) / (double)map->rows);
    }
    const Plane *plane = map->plane;
    Batch batch = {.rules = &plane->method.vote,
                   .rule_count = 1,
                   .places = map->pixels,
                   .predictions = map->values};
    progress_plan(plane->model.progress, "drawing", map->count);
    if (!plane_prepare(plane, points, map->count, &batch.queries, arena, error))
        return false;
    merge_equivalents(plane, &batch.queries, points);
    if (!model_predict(&plane->model, &batch, error))
        return false;
    map->route = batch.route;
    return true;
}

// The pixel at the top left of a block; the blocks past the edge have theirs on it.
static size_t corner(const PixelMap *map, size_t x, size_t y)
{
    return MIN(y * map->side, map->rows - 1) * map->columns + MIN(x * map->side, map->columns - 1);
}

static void mark_mixed_around(const PixelMap *map, size_t x, size_t y)
{
    // A large k is slow, but its borders are smooth enough to stay within their blocks.
    size_t reach = map->plane->method.vote.k <= SMOOTH_K || map->side > SMALL_SIDE;
    for (size_t down = y - MIN(y, reach); down < MIN(y + 1 + reach, map->down); down++)
        for (size_t across = x - MIN(x, reach); across < MIN(x + 1 + reach, map->across); across++)
            map->is_mixed[down * map->across + across] = true;
}

static void mark_borders(const PixelMap *map)
{
    const double *values = map->values;
    for (size_t y = 0; y < map->down; y++) {
        for (size_t x = 0; x < map->across; x++) {
            double value = values[corner(map, x, y)];
            if (value != values[corner(map, x + 1, y)] || value != values[corner(map, x, y + 1)] ||
                value != values[corner(map, x + 1, y + 1)])
                mark_mixed_around(map, x, y);
        }
    }
}

static void mark_islands(const PixelMap *map)
{
    const Plane *plane = map->plane;
    const VoteRule *rule = &plane->method.vote;
    if (rule->k > ISLAND_K && rule->weights == WEIGHTS_UNIFORM && !vote_by_radius(rule) &&
        !rule->threshold.is_on && !plane->model.even_size)
        return;
    for (size_t i = 0; i < plane->model.rows.count; i++) {
        double across =
            range_fraction(map->window[0], plane_model_coordinate(plane, &plane->model, i, 0));
        double down =
            1 - range_fraction(map->window[1], plane_model_coordinate(plane, &plane->model, i, 1));
        if (!(across >= 0 && across < 1 && down >= 0 && down < 1))
            continue;
        size_t x = (size_t)(across * (double)map->columns) / map->side;
        size_t y = (size_t)(down * (double)map->rows) / map->side;
        if (map->values[corner(map, x, y)] != plane->model.truth[i])
            mark_mixed_around(map, x, y);
    }
}

static bool find_mixed_blocks(PixelMap *map, Arena *arena, Error *error)
{
    for (size_t y = 0; y <= map->down; y++)
        for (size_t x = 0; x <= map->across; x++)
            map->pixels[map->count++] = (uint32_t)corner(map, x, y);
    if (!predict_pixels(map, arena, error))
        return false;
    mark_borders(map);
    mark_islands(map);
    return true;
}

// NaN unless the pixels above, below and beside it agree.
static double surrounding_value(const PixelMap *map, size_t column, size_t row)
{
    if (column == 0 || row == 0 || column + 1 == map->columns || row + 1 == map->rows)
        return NAN;
    const double *at = map->values + row * map->columns + column;
    bool agree = at[-1] == at[1] && at[1] == *(at - map->columns) && at[1] == at[map->columns];
    return agree ? at[1] : NAN;
}

// The pixels of one colour of a chessboard; those of the second lie between those of the first.
static bool fill_pixels(PixelMap *map, size_t color, Arena *arena, Error *error)
{
    map->count = 0;
    for (size_t row = 0; row < map->rows; row++) {
        for (size_t column = (row + color) % 2; column < map->columns; column += 2) {
            size_t x = column / map->side, y = row / map->side;
            double known = NAN;
            if (!map->is_mixed[y * map->across + x])
                known = map->values[corner(map, x, y)];
            else if (color == 1)
                known = surrounding_value(map, column, row);
            if (isnan(known))
                map->pixels[map->count++] = (uint32_t)(row * map->columns + column);
            else
                map->values[row * map->columns + column] = known;
        }
    }
    return predict_pixels(map, arena, error);
}

static bool fill_map(PixelMap *map, Arena *arena, Error *error)
{
    size_t pixels = map->columns * map->rows;
    map->side = pixels < SMALL_RASTER ? SMALL_SIDE : LARGE_SIDE;
    map->across = howmany(map->columns, map->side);
    map->down = howmany(map->rows, map->side);
    map->pixels = ARENA_TRY(arena, uint32_t, (map->columns + 1) * (map->rows + 1), error);
    map->is_mixed = ARENA_TRY(arena, bool, map->across * map->down, error);
    if (!map->pixels || !map->is_mixed)
        return false;
    if (map->plane->problem.labels.count && map->rows > 1) {
        if (!find_mixed_blocks(map, arena, error))
            return false;
        if (!fill_pixels(map, 0, arena, error))
            return false;
        return fill_pixels(map, 1, arena, error);
    }
    for (; map->count < pixels; map->count++)
        map->pixels[map->count] = (uint32_t)map->count;
    return predict_pixels(map, arena, error);
}

bool plane_predict(const Plane *plane, Regions *regions, Arena *arena, Error *error)
{
    regions->predictions = ARENA_TRY(arena, double, regions->columns * regions->rows, error);
    if (!regions->predictions)
        return false;
    PixelMap map = {.plane = plane,
                    .window = regions->window,
                    .columns = regions->columns,
                    .rows = regions->rows,
                    .values = regions->predictions};
    Arena scratch = {0};
    bool ok = fill_map(&map, &scratch, error);
    arena_free(&scratch);
    regions->route = map.route;
    return ok;
}
