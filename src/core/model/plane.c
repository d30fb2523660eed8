#include "knnlab/core/model/plane.h"

#include "knnlab/core/prepare/project.h"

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
} PlaneMap;

static bool project_chunk(const PlaneMap *map, Rows rows, Arena *arena, Error *error)
{
    Plane *plane = map->plane;
    const Training *training = map->training;
    Matrix matrix;
    if (!prepare_apply(&map->preparation, training->problem->table, rows, &matrix,
                       training->progress, arena, error))
        return false;
    for (size_t i = 0; i < rows.count; i++) {
        for (size_t axis = 0; axis < 2; axis++) {
            PlaneAxis along = plane->axes[axis];
            if (along.kind == PLANE_COMPONENT)
                plane->table.cells[2 * (size_t)rows.items[i] + axis] =
                    along.index < matrix.columns ? matrix_row(&matrix, i)[along.index] : 0;
        }
    }
    progress_advance(training->progress, rows.count);
    return true;
}

static bool project_rows(const PlaneMap *map, Rows rows, Error *error)
{
    size_t chunk = CHUNK_CELLS / map->preparation.columns + 1;
    for (size_t start = 0; start < rows.count; start += chunk) {
        Arena arena = {0};
        bool ok = project_chunk(map, (Rows){rows.items + start, MIN(chunk, rows.count - start)},
                                &arena, error);
        arena_free(&arena);
        if (!ok)
            return false;
    }
    return true;
}

// Fits the `project` step with two components, on a sample of large data.
static bool fit_map(PlaneMap *map, Rows *sample, Arena *scratch, Error *error)
{
    Method method = *map->training->method;
    method.metric = metric_default();
    method.project = map->plane->project;
    Training training = *map->training;
    training.method = &method;
    Preparation *preparation = &map->preparation;
    if (!prepare_fit_features(preparation, &training, scratch, error))
        return false;

    size_t most = MIN(COMPONENT_CELLS / preparation->columns + 3,
                      projection_type(method.project)->plotted_rows);
    if (!sample_evenly(&training.rows, most, scratch, error))
        return false;
    *sample = training.rows;
    method.components = MIN(2, MIN(sample->count, preparation->columns));
    Matrix matrix;
    if (!prepare_apply_features(preparation, training.problem->table, *sample, &matrix,
                                training.progress, scratch, error))
        return false;
    TrainingSet set;
    if (!training_set_start(&set, &training, matrix, scratch, error))
        return false;
    return prepare_fit_transforms(preparation, &set, scratch, error);
}

static bool project(Plane *plane, const Training *training, Arena *scratch, Error *error)
{
    const Problem *problem = training->problem;
    PlaneMap map = {.plane = plane, .training = training};
    progress_plan(training->progress, "projecting", problem->rows.count + problem->file_rows.count);
    Rows sample;
    if (!fit_map(&map, &sample, scratch, error))
        return false;
    const Projection *projection = preparation_projection(&map.preparation);
    for (size_t axis = 0; axis < 2 && projection->shares; axis++) {
        PlaneAxis along = plane->axes[axis];
        if (along.kind == PLANE_COMPONENT && along.index < projection->map.weights.columns)
            plane->shares[axis] = projection->shares[along.index];
    }
    if (plane->loadings &&
        !projection_loadings(&map.preparation, problem->table, sample, plane->loadings,
                             training->progress, scratch, error))
        return false;
    if (!project_rows(&map, problem->rows, error))
        return false;
    return project_rows(&map, problem->file_rows, error);
}

static void copy_axis(Plane *plane, const Training *training, size_t axis, Arena *arena)
{
    const Problem *problem = training->problem;
    const Table *source = problem->table;
    PlaneAxis from = plane->axes[axis];
    Column *column = &plane->table.columns[axis];
    if (from.kind == PLANE_COMPONENT) {
        *column =
            (Column){.name = arena_format(arena, "%s%zu", projection_type(plane->project)->prefix,
                                          from.index + 1)};
        return;
    }
    *column = source->columns[from.index];
    if (from.kind == PLANE_TARGET)
        *column = (Column){.name = column->name,
                           .levels = problem->labels.items,
                           .level_count = problem->labels.count};
    size_t rows = source->rows + source->test_rows;
    for (size_t row = 0; row < rows && !progress_is_cancelled(training->progress); row++)
        plane->table.cells[2 * row + axis] =
            from.kind == PLANE_TARGET ? problem->truth[row] : table_row(source, row)[from.index];
}

// The plane has its own columns, and components have been through `weigh` and `project` already.
static void adapt_steps(Plane *plane, Arena *arena)
{
    Method *method = &plane->method;
    FeatureWeight *weights = ARENA_NEW(arena, FeatureWeight, 2);
    size_t count = 0;
    for (size_t axis = 0; axis < 2; axis++) {
        PlaneAxis along = plane->axes[axis];
        double factor =
            along.kind == PLANE_FEATURE ? feature_weight(method->weigh, along.index) : 1;
        if (factor != 1)
            weights[count++] = (FeatureWeight){axis, factor};
        if (along.kind == PLANE_COMPONENT)
            method->project = PROJECT_NONE;
    }
    method->weigh = (FeatureWeights){weights, count};
    if (method->components >= plane->problem.features.count)
        method->components = 0;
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
    plane->project = plane->method.project == PROJECT_NONE ? PROJECT_PCA : plane->method.project;
    Table *table = &plane->table;
    table->column_count = 2;
    table->columns = ARENA_NEW(arena, Column, 2);
    table->cells = ARENA_TRY(arena, double, 2 * (table->rows + table->test_rows), error);
    if (!table->cells)
        return false;
    plane->problem.table = table;
    plane->problem.features = (Columns){BOTH, axes[1].kind == PLANE_TARGET ? 1 : 2};
    copy_axis(plane, training, 0, arena);
    copy_axis(plane, training, 1, arena);
    if (!progress_check(training->progress, error))
        return false;

    adapt_steps(plane, arena);
    size_t components =
        (size_t)(axes[0].kind == PLANE_COMPONENT) + (axes[1].kind == PLANE_COMPONENT);
    if (components == 2) // they are made of scaled features already
        plane->method.normalize = NORMALIZE_NONE;
    if (components > 0 && plane->method.metric->data == DATA_NONNEGATIVE) // but they have signs
        plane->method.normalize = NORMALIZE_MINMAX;
    if (components == 0)
        return true;
    if (plane->project == training->method->project)
        plane->loadings = ARENA_NEW(arena, double, problem->features.count);
    Arena scratch = {0};
    bool ok = project(plane, training, &scratch, error);
    arena_free(&scratch);
    return ok;
}

void plane_take_cells(Plane *plane, const Table *changed)
{
    for (size_t axis = 0; axis < 2; axis++)
        for (size_t row = 0; row < changed->rows && plane->axes[axis].kind == PLANE_FEATURE; row++)
            plane->table.cells[2 * row + axis] = table_row(changed, row)[plane->axes[axis].index];
}

bool plane_fit(Plane *plane, Progress *progress, Arena *arena, Error *error)
{
    Training training = {.problem = &plane->problem,
                         .method = &plane->method,
                         .rows = plane->problem.rows,
                         .seed = plane->seed,
                         .progress = progress};
    if (!plane->method.rival && !model_check_k(&plane->method.vote, training.rows.count, error))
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

static double coordinate_in(const Plane *plane, const Table *table, size_t row, size_t axis)
{
    const Column *column = &plane->table.columns[axis];
    double cell = table_row(table, row)[axis];
    if (!isnan(cell))
        return cell;
    if (column->kind == COLUMN_TEXT)
        return (double)column->level_count;
    const Preparation *preparation = &plane->model.preparation;
    return axis < preparation->feature_count ? preparation->features[axis].fill : NAN;
}

double plane_coordinate(const Plane *plane, size_t row, size_t axis)
{
    return coordinate_in(plane, &plane->table, row, axis);
}

double plane_model_coordinate(const Plane *plane, const Model *model, size_t row, size_t axis)
{
    const Table *table = model == &plane->model ? model->table : &plane->table;
    double source = coordinate_in(plane, table, model->rows.items[row], axis);
    Origin origin = model_origin(model, row);
    if (origin.kind != ORIGIN_BLEND)
        return source;
    double partner = coordinate_in(plane, table, origin.partner, axis);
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
