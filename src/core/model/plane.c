#include "knnlab/core/model/plane.h"

#include "knnlab/core/prepare/components.h"

#include <float.h>
#include <sys/param.h>

enum {
    COMPONENT_CELLS = 1 << 22, // of the sample that principal components are fitted on
    CHUNK_CELLS = 1 << 18,
};

static bool sample_evenly(Rows *rows, size_t most, Arena *arena, Error *error)
{
    if (rows->count <= most)
        return true;
    uint32_t *items = ARENA_TRY(arena, uint32_t, most, error);
    if (!items)
        return false;
    for (size_t i = 0; i < most; i++)
        items[i] = rows->items[i * rows->count / most];
    *rows = (Rows){items, most};
    return true;
}

typedef struct {
    Plane *plane;
    const Training *training;
    Preparation preparation;
    Components components;
} Projection;

static bool project_chunk(const Projection *projection, Rows rows, Arena *arena, Error *error)
{
    Plane *plane = projection->plane;
    const Training *training = projection->training;
    Matrix matrix;
    if (!prepare_apply_features(&projection->preparation, training->problem->table, rows, &matrix,
                                training->progress, arena, error))
        return false;
    for (size_t i = 0; i < rows.count; i++) {
        for (size_t axis = 0; axis < 2; axis++) {
            if (plane->axes[axis].kind != PLANE_COMPONENT)
                continue;
            double value = components_project(&projection->components, plane->axes[axis].index,
                                              matrix_row(&matrix, i));
            plane->table.cells[2 * (size_t)rows.items[i] + axis] =
                fmax(-DBL_MAX, fmin(DBL_MAX, value));
        }
    }
    progress_advance(training->progress, rows.count);
    return true;
}

static bool project_rows(const Projection *projection, Rows rows, Error *error)
{
    size_t chunk = CHUNK_CELLS / projection->preparation.columns + 1;
    for (size_t start = 0; start < rows.count; start += chunk) {
        Arena arena = {0};
        bool ok = project_chunk(
            projection, (Rows){rows.items + start, MIN(chunk, rows.count - start)}, &arena, error);
        arena_free(&arena);
        if (!ok)
            return false;
    }
    return true;
}

// The components are those of the scaled rows. Codes that differ by 0 or 1 have no direction, so
// they are spread into one column for each category.
static bool project(Plane *plane, const Training *training, Arena *scratch, Error *error)
{
    const Problem *problem = training->problem;
    Method method = *training->method;
    method.encode = method.encode == ENCODE_OVERLAP ? ENCODE_ONEHOT : method.encode;
    method.metric = metric_default();
    Training spread = *training;
    spread.method = &method;
    Projection projection = {.plane = plane, .training = training};
    progress_plan(training->progress, "projecting", problem->rows.count + problem->file_rows.count);
    if (!prepare_fit_features(&projection.preparation, &spread, scratch, error))
        return false;

    Rows sample = training->rows;
    Matrix matrix;
    if (!sample_evenly(&sample, COMPONENT_CELLS / projection.preparation.columns + 3, scratch,
                       error))
        return false;
    if (!prepare_apply_features(&projection.preparation, problem->table, sample, &matrix,
                                training->progress, scratch, error))
        return false;
    if (!components_fit(&matrix, &projection.components, scratch, error))
        return false;
    for (size_t axis = 0; axis < 2; axis++)
        if (plane->axes[axis].kind == PLANE_COMPONENT)
            plane->shares[axis] = projection.components.shares[plane->axes[axis].index];
    if (!project_rows(&projection, problem->rows, error))
        return false;
    return project_rows(&projection, problem->file_rows, error);
}

static void copy_axis(Plane *plane, const Problem *problem, size_t axis)
{
    const Table *source = problem->table;
    PlaneAxis from = plane->axes[axis];
    Column *column = &plane->table.columns[axis];
    if (from.kind == PLANE_COMPONENT) {
        *column = (Column){.name = from.index ? "pc2" : "pc1"};
        return;
    }
    *column = source->columns[from.index];
    if (from.kind == PLANE_TARGET)
        *column = (Column){.name = column->name,
                           .levels = problem->labels.items,
                           .level_count = problem->labels.count};
    for (size_t row = 0; row < source->rows + source->test_rows; row++)
        plane->table.cells[2 * row + axis] =
            from.kind == PLANE_TARGET ? problem->truth[row] : table_row(source, row)[from.index];
}

bool plane_build(Plane *plane, const Training *training, const PlaneAxis axes[2], Arena *arena,
                 Error *error)
{
    static const size_t BOTH[] = {0, 1};
    const Problem *problem = training->problem;
    if (training->rows.count == 0)
        return FAIL(error, "there are no rows to plot");
    *plane = (Plane){.axes = {axes[0], axes[1]},
                     .table = *problem->table,
                     .problem = *problem,
                     .method = *training->method,
                     .seed = training->seed};
    if (plane->method.vote.positive) // the plane may outlive the settings
        plane->method.vote.positive = arena_format(arena, "%s", plane->method.vote.positive);
    Table *table = &plane->table;
    table->column_count = 2;
    table->columns = ARENA_NEW(arena, Column, 2);
    table->cells = ARENA_TRY(arena, double, 2 * (table->rows + table->test_rows), error);
    if (!table->cells)
        return false;
    plane->problem.table = table;
    plane->problem.features = (Columns){BOTH, axes[1].kind == PLANE_TARGET ? 1 : 2};
    copy_axis(plane, problem, 0);
    copy_axis(plane, problem, 1);

    size_t components =
        (size_t)(axes[0].kind == PLANE_COMPONENT) + (axes[1].kind == PLANE_COMPONENT);
    if (components == 2) // they are made of scaled features already
        plane->method.normalize = NORMALIZE_NONE;
    if (components > 0 && plane->method.metric->data == DATA_NONNEGATIVE) // but they have signs
        plane->method.normalize = NORMALIZE_MINMAX;
    if (components == 0)
        return true;
    Arena scratch = {0};
    bool ok = project(plane, training, &scratch, error);
    arena_free(&scratch);
    return ok;
}

bool plane_fit(Plane *plane, Progress *progress, Arena *arena, Error *error)
{
    Training training = {.problem = &plane->problem,
                         .method = &plane->method,
                         .rows = plane->problem.rows,
                         .seed = plane->seed,
                         .progress = progress};
    if (!model_check_k(&plane->method.vote, training.rows.count, error))
        return false;
    return model_fit(&plane->model, &training, arena, error);
}

Strings plane_levels(const Plane *plane, size_t axis, Arena *arena)
{
    const Column *column = &plane->table.columns[axis];
    Strings levels = {0};
    for (size_t i = 0; i < column->level_count; i++)
        strings_add(&levels, arena, column->levels[i]);
    if (column->kind == COLUMN_TEXT && column->has_missing)
        strings_add(&levels, arena, "?");
    return levels;
}

double plane_coordinate(const Plane *plane, size_t row, size_t axis)
{
    const Column *column = &plane->table.columns[axis];
    double cell = table_row(&plane->table, row)[axis];
    if (!isnan(cell))
        return cell;
    if (column->kind == COLUMN_TEXT)
        return (double)column->level_count;
    const Preparation *preparation = &plane->model.preparation;
    return axis < preparation->feature_count ? preparation->features[axis].fill : NAN;
}

double plane_model_coordinate(const Plane *plane, const Model *model, size_t row, size_t axis)
{
    double source = plane_coordinate(plane, model->rows.items[row], axis);
    Origin origin = model_origin(model, row);
    if (origin.kind != ORIGIN_BLEND)
        return source;
    double partner = plane_coordinate(plane, origin.partner, axis);
    if (method_coding(&plane->method, &plane->table.columns[axis]) == CODING_NUMBER)
        return origin_between(origin, source, partner);
    return origin_is_nearer_partner(origin) ? partner : source;
}

bool plane_prepare(const Plane *plane, double *points, size_t count, Matrix *queries, Arena *arena,
                   Error *error)
{
    uint32_t *items = ARENA_TRY(arena, uint32_t, count, error);
    if (!items)
        return false;
    // The margin of a plot may reach below 0, though no row does.
    bool stops_at_zero = plane->method.metric->data == DATA_NONNEGATIVE &&
                         plane->model.preparation.normalize != NORMALIZE_MINMAX;
    for (size_t i = 0; i < 2 * count; i++) {
        const Column *column = &plane->table.columns[i % 2];
        if (stops_at_zero && points[i] < 0)
            points[i] = 0;
        if (column->level_count) {
            points[i] = fmax(0, round(points[i]));
            points[i] = points[i] < (double)column->level_count ? points[i] : NAN;
        }
        items[i / 2] = (uint32_t)(i / 2);
    }
    Table table = plane->table;
    table.cells = points;
    return model_prepare(&plane->model, &table, (Rows){items, count}, queries, arena, error);
}
