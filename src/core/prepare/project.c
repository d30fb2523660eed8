// `project`: a linear map of the scaled rows, to principal components or learned by NCA.
#include "knnlab/core/prepare/project.h"

#include "knnlab/base/statistics.h"
#include "knnlab/core/prepare/components.h"
#include "nca.h"

#include <assert.h>
#include <sys/param.h>

enum { NCA_MOST_ROWS = 10 * 1000, NCA_MOST_COLUMNS = 1000, NCA_PLOTTED_ROWS = 2000 };

static const double least_share = 1e-14; // a component with less holds only rounding errors

const ProjectionType *projection_type(Project project)
{
    static const ProjectionType types[] = {
        [PROJECT_PCA] = {.prefix = "pc", .plotted_rows = SIZE_MAX},
        [PROJECT_NCA] = {.prefix = "nca", .reads_labels = true, .plotted_rows = NCA_PLOTTED_ROWS},
    };
    return project != PROJECT_NONE && project < COUNT_OF(types) ? &types[project] : NULL;
}

static bool projects(const Method *method)
{
    return method->project != PROJECT_NONE;
}

static const Setting project_setting = {
    .name = "project",
    .help = "Measure distance after a linear map, fitted on the scaled training rows. `pca` keeps "
            "the directions in which the rows vary most. `nca` learns from the labels a map that "
            "brings each class together; it takes at most 10000 rows of 1000 columns.",
    .stage = STAGE_PREPARATION,
    .field = SETTING_FIELD(Method, project),
    .type = &type_choice,
    .choices = "none pca nca",
};

static const Setting components_setting = {
    .name = "components",
    .help = "How many numbers `project` makes of each row.",
    .values = "all, or 1 up to the number of columns",
    .stage = STAGE_PREPARATION,
    .field = SETTING_FIELD(Method, components),
    .type = &type_count,
    .least = 1,
    .most = MOST_COMPONENTS,
    .none = "all",
    .resets_on_load = true,
    .used_by_method = projects,
    .unused_note = "`components` changes nothing without `project pca` or `project nca`",
};

static bool fit_pca(Projection *projection, const Matrix *rows, Progress *progress, Arena *arena,
                    Error *error)
{
    Components components;
    Dense weights = projection->map.weights;
    if (!components_fit(rows, weights.columns, &components, progress, arena, error))
        return false;
    for (size_t which = 0; which < weights.columns; which++)
        if (components.shares[which] < least_share)
            dense_clear(dense_rows(components.directions, which, which + 1));
    dense_transpose(weights, components.directions);
    projection->map.mean = components.mean;
    projection->shares = components.shares;
    return true;
}

// Fisher's discriminants: the principal components of the class means, once the classes are round.
static bool start_from_discriminants(LinearMap *map, const TrainingSet *set, Arena *arena,
                                     Error *error)
{
    const Matrix *rows = &set->matrix;
    size_t classes = set->training->problem->labels.count;
    Progress *progress = set->training->progress;
    LinearMap sphere;
    Dense means, turn;
    if (!linear_map_sphere(rows, set->truth, classes, &sphere, progress, arena, error))
        return false;
    if (!class_means(rows, set->truth, classes, &means, arena, error))
        return false;
    size_t width = sphere.weights.columns;
    double *sphered = ARENA_TRY(arena, double, classes *width, error);
    if (!sphered || !dense_new(&turn, width, map->weights.columns, arena, error))
        return false;
    Matrix centers = dense_matrix(means);
    linear_map_apply(&sphere, &centers, sphered);

    uint32_t *labels = ARENA_NEW(arena, uint32_t, rows->rows);
    for (size_t row = 0; row < rows->rows; row++)
        labels[row] = (uint32_t)set->truth[row];
    Matrix own_centers = {sphered, rows->rows, width, .stride = width, .picks = labels};
    Projection between = {.map.weights = turn};
    if (!fit_pca(&between, &own_centers, progress, arena, error))
        return false;
    map->mean = sphere.mean;
    return dense_product(map->weights, dense_plain(sphere.weights), turn, progress, error);
}

static bool is_zero(Dense dense)
{
    return vector_dot(dense.values, dense.values, dense.rows * dense.stride) == 0;
}

// As in scikit-learn: the discriminants if there are enough of them, else the principal
// components, or with all columns kept the rows as they are.
static bool start_nca(Projection *projection, const TrainingSet *set, Arena *arena, Error *error)
{
    LinearMap *map = &projection->map;
    size_t count = map->weights.columns;
    if (count < set->training->problem->labels.count) {
        if (!start_from_discriminants(map, set, arena, error))
            return false;
        if (!is_zero(map->weights))
            return true;
    }
    if (count < set->matrix.columns)
        return fit_pca(projection, &set->matrix, set->training->progress, arena, error);
    Dense mean;
    if (!class_means(&set->matrix, set->truth, 0, &mean, arena, error))
        return false;
    map->mean = mean.values;
    for (size_t i = 0; i < count; i++)
        dense_row(map->weights, i)[i] = 1;
    return true;
}

static bool fit_nca(Projection *projection, const TrainingSet *set, Arena *arena, Error *error)
{
    if (set->training->problem->task == TASK_REGRESSION) {
        error_set(error, "`project nca` needs classes, and this is regression");
        error_hint(error, "`project pca` needs none");
        return false;
    }
    const Matrix *rows = &set->matrix;
    if (rows->rows > NCA_MOST_ROWS || rows->columns > NCA_MOST_COLUMNS) {
        error_set(error,
                  "`project nca` takes at most %d training rows of %d columns, not %zu of %zu",
                  NCA_MOST_ROWS, NCA_MOST_COLUMNS, rows->rows, rows->columns);
        error_hint(error, "train on fewer with `train-size` or `features`, or use `project pca`");
        return false;
    }
    if (!start_nca(projection, set, arena, error))
        return false;
    projection->shares = NULL;
    return nca_improve(&projection->map, rows, set->truth, set->training->progress, error);
}

static bool count_components(const TrainingSet *set, size_t *count, Error *error)
{
    size_t most = MIN(set->matrix.rows, set->matrix.columns);
    size_t asked = set->training->method->components;
    *count = asked ? asked : most;
    if (*count <= MIN(most, MOST_COMPONENTS))
        return true;
    if (asked)
        error_set(error, "components is %zu, but %zu training rows of %zu columns have only %zu",
                  asked, set->matrix.rows, set->matrix.columns, most);
    else
        error_set(error, "`project` makes at most %d components, and here are %zu", MOST_COMPONENTS,
                  most);
    error_hint(error, "choose `components` from 1 to %zu", MIN(most, MOST_COMPONENTS));
    return false;
}

static bool fit_projection(Transform *transform, const TrainingSet *set, Arena *arena, Error *error)
{
    Projection *projection = ARENA_NEW(arena, Projection, 1);
    projection->type = projection_type(set->training->method->project);
    transform->state = projection;
    if (!count_components(set, &transform->columns, error))
        return false;
    if (!dense_new(&projection->map.weights, set->matrix.columns, transform->columns, arena, error))
        return false;
    if (projection->type->reads_labels)
        return fit_nca(projection, set, arena, error);
    return fit_pca(projection, &set->matrix, set->training->progress, arena, error);
}

static void project_rows(const Transform *transform, const Matrix *rows, double *out)
{
    const Projection *projection = transform->state;
    linear_map_apply(&projection->map, rows, out);
}

const Step project_step = {
    .name = "project",
    .settings = {&project_setting, &components_setting},
    .in_use = projects,
    .fit = fit_projection,
    .apply = project_rows,
};

// It is the last step that maps rows.
const Projection *preparation_projection(const Preparation *preparation)
{
    if (preparation->transform_count == 0)
        return NULL;
    const Transform *last = &preparation->transforms[preparation->transform_count - 1];
    return last->step == &project_step ? last->state : NULL;
}

static double mapped_deviation(const Matrix *rows, Dense weights, size_t column)
{
    Moments moments = {0};
    for (size_t row = 0; row < rows->rows; row++)
        moments_add(&moments, matrix_row(rows, row)[column]);
    const double *own = dense_row(weights, column);
    if (moments.squares == 0)
        return 0;
    return sqrt(moments.squares * vector_dot(own, own, weights.columns)) / moments.scale;
}

bool projection_loadings(const Preparation *preparation, const Table *table, Rows rows,
                         double *loadings, Progress *progress, Arena *arena, Error *error)
{
    const Projection *projection = preparation_projection(preparation);
    assert(projection);
    Preparation before = *preparation;
    before.transform_count--;
    Matrix matrix;
    if (!prepare_apply(&before, table, rows, &matrix, progress, arena, error))
        return false;
    double total = 0;
    for (size_t f = 0; f < preparation->feature_count; f++) {
        if (!progress_check(progress, error))
            return false;
        const Feature *feature = &preparation->features[f];
        for (size_t i = feature->column; i < feature->column + feature->width; i++)
            loadings[f] = hypot(loadings[f], mapped_deviation(&matrix, projection->map.weights, i));
        total = hypot(total, loadings[f]);
    }
    for (size_t f = 0; f < preparation->feature_count && total > 0; f++)
        loadings[f] = pow(loadings[f] / total, 2);
    return true;
}
