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
    const Ruler *window;
    size_t columns, rows;
    double *values;
    size_t side, across, down; // of a block; the blocks of the raster
    bool *doubtful;            // for each block
    uint32_t *pixels;          // those to predict next
    size_t count;
    const char *route;
} Survey;

// On two plain numbers, some metrics see only a few kinds of point, and thousands of rows tie for
// each. Writing all points of a kind alike lets one search serve them.
static void merge_equivalents(const Plane *plane, Matrix *queries, double *points)
{
    MetricKind metric = plane->method.metric;
    const Column *columns = plane->table.columns;
    if ((metric != METRIC_CORRELATION && metric != METRIC_HAMMING && metric != METRIC_JACCARD) ||
        queries->columns != 2 || columns[0].level_count || columns[1].level_count)
        return;
    for (size_t i = 0; i < queries->rows; i++) {
        double x = matrix_row(queries, i)[0], y = matrix_row(queries, i)[1];
        bool by_order = metric == METRIC_CORRELATION;
        // For the other two, a pixel's middle is neither 0 nor the value of any row.
        points[2 * i] = by_order ? x > y : M_PI;
        points[2 * i + 1] = by_order ? x < y : M_PI;
    }
    *queries = (Matrix){.values = points, .rows = queries->rows, .columns = 2, .stride = 2};
}

static bool predict_pixels(Survey *survey, Arena *arena, Error *error)
{
    if (survey->count == 0)
        return true;
    double *points = ARENA_TRY(arena, double, 2 * survey->count, error);
    if (!points)
        return false;
    for (size_t i = 0; i < survey->count; i++) {
        div_t place = div((int)survey->pixels[i], (int)survey->columns);
        points[2 * i] =
            ruler_value(&survey->window[0], (place.rem + 0.5) / (double)survey->columns);
        points[2 * i + 1] =
            ruler_value(&survey->window[1], 1 - (place.quot + 0.5) / (double)survey->rows);
    }
    const Plane *plane = survey->plane;
    Batch batch = {.rules = &plane->method.vote,
                   .rule_count = 1,
                   .places = survey->pixels,
                   .predictions = survey->values};
    progress_plan(plane->model.progress, "drawing", survey->count);
    if (!plane_prepare(plane, points, survey->count, &batch.queries, arena, error))
        return false;
    merge_equivalents(plane, &batch.queries, points);
    if (!model_predict(&plane->model, &batch, error))
        return false;
    survey->route = batch.route;
    return true;
}

// The pixel at the top left of a block; the blocks past the edge have theirs on it.
static size_t corner(const Survey *survey, size_t x, size_t y)
{
    return MIN(y * survey->side, survey->rows - 1) * survey->columns +
           MIN(x * survey->side, survey->columns - 1);
}

static void doubt_around(const Survey *survey, size_t x, size_t y)
{
    // A large k is slow, but its borders are smooth enough to stay within their blocks.
    size_t reach = survey->plane->method.vote.k <= SMOOTH_K || survey->side > SMALL_SIDE;
    for (size_t down = y - MIN(y, reach); down < MIN(y + 1 + reach, survey->down); down++)
        for (size_t across = x - MIN(x, reach); across < MIN(x + 1 + reach, survey->across);
             across++)
            survey->doubtful[down * survey->across + across] = true;
}

static void doubt_borders(const Survey *survey)
{
    const double *values = survey->values;
    for (size_t y = 0; y < survey->down; y++) {
        for (size_t x = 0; x < survey->across; x++) {
            double value = values[corner(survey, x, y)];
            if (value != values[corner(survey, x + 1, y)] ||
                value != values[corner(survey, x, y + 1)] ||
                value != values[corner(survey, x + 1, y + 1)])
                doubt_around(survey, x, y);
        }
    }
}

static void doubt_islands(const Survey *survey)
{
    const Plane *plane = survey->plane;
    const VoteRule *rule = &plane->method.vote;
    if (rule->k > ISLAND_K && rule->weights == WEIGHTS_UNIFORM && !vote_by_radius(rule))
        return;
    for (size_t i = 0; i < plane->model.rows.count; i++) {
        size_t row = plane->model.rows.items[i];
        double across = ruler_place(&survey->window[0], plane_coordinate(plane, row, 0));
        double down = 1 - ruler_place(&survey->window[1], plane_coordinate(plane, row, 1));
        if (!(across >= 0 && across < 1 && down >= 0 && down < 1))
            continue;
        size_t x = (size_t)(across * (double)survey->columns) / survey->side;
        size_t y = (size_t)(down * (double)survey->rows) / survey->side;
        if (survey->values[corner(survey, x, y)] != plane->model.truth[i])
            doubt_around(survey, x, y);
    }
}

static bool find_doubtful_blocks(Survey *survey, Arena *arena, Error *error)
{
    for (size_t y = 0; y <= survey->down; y++)
        for (size_t x = 0; x <= survey->across; x++)
            survey->pixels[survey->count++] = (uint32_t)corner(survey, x, y);
    if (!predict_pixels(survey, arena, error))
        return false;
    doubt_borders(survey);
    doubt_islands(survey);
    return true;
}

// NaN unless the pixels above, below and beside it agree.
static double surrounding_value(const Survey *survey, size_t column, size_t row)
{
    if (column == 0 || row == 0 || column + 1 == survey->columns || row + 1 == survey->rows)
        return NAN;
    const double *at = survey->values + row * survey->columns + column;
    bool agree =
        at[-1] == at[1] && at[1] == *(at - survey->columns) && at[1] == at[survey->columns];
    return agree ? at[1] : NAN;
}

// The pixels of one colour of a chessboard; those of the second lie between those of the first.
static bool settle_pixels(Survey *survey, size_t color, Arena *arena, Error *error)
{
    survey->count = 0;
    for (size_t row = 0; row < survey->rows; row++) {
        for (size_t column = (row + color) % 2; column < survey->columns; column += 2) {
            size_t x = column / survey->side, y = row / survey->side;
            double known = !survey->doubtful[y * survey->across + x]
                               ? survey->values[corner(survey, x, y)]
                           : color ? surrounding_value(survey, column, row)
                                   : NAN;
            if (isnan(known))
                survey->pixels[survey->count++] = (uint32_t)(row * survey->columns + column);
            else
                survey->values[row * survey->columns + column] = known;
        }
    }
    return predict_pixels(survey, arena, error);
}

static bool run_survey(Survey *survey, Arena *arena, Error *error)
{
    size_t pixels = survey->columns * survey->rows;
    survey->side = pixels < SMALL_RASTER ? SMALL_SIDE : LARGE_SIDE;
    survey->across = howmany(survey->columns, survey->side);
    survey->down = howmany(survey->rows, survey->side);
    survey->pixels = ARENA_TRY(arena, uint32_t, (survey->columns + 1) * (survey->rows + 1), error);
    survey->doubtful = ARENA_TRY(arena, bool, survey->across * survey->down, error);
    if (!survey->pixels || !survey->doubtful)
        return false;
    if (survey->plane->problem.labels.count && survey->rows > 1)
        return find_doubtful_blocks(survey, arena, error) &&
               settle_pixels(survey, 0, arena, error) && settle_pixels(survey, 1, arena, error);
    for (; survey->count < pixels; survey->count++)
        survey->pixels[survey->count] = (uint32_t)survey->count;
    return predict_pixels(survey, arena, error);
}

bool plane_predict(const Plane *plane, const Ruler window[2], Raster *raster, const char **path,
                   Arena *arena, Error *error)
{
    Survey survey = {.plane = plane,
                     .window = window,
                     .columns = raster->columns,
                     .rows = raster->rows,
                     .values = ARENA_TRY(arena, double, raster->columns * raster->rows, error)};
    Arena scratch = {0};
    bool ok = survey.values && run_survey(&survey, &scratch, error);
    arena_free(&scratch);
    raster->values = survey.values;
    *path = survey.route;
    return ok;
}
