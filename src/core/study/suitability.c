#include "knnlab/core/study/suitability.h"

#include "core/prepare/domain.h"

#include <sys/param.h>

enum { TRIED_QUERIES = 1000 };

static bool check_binary(const Problem *problem, const Method *method, Error *why)
{
    const Table *table = problem->table;
    for (size_t f = 0; f < problem->features.count; f++) {
        size_t column = problem->features.items[f];
        if (method_coding(method, &table->columns[column]) != CODING_NUMBER)
            continue;
        for (size_t row = 0; row < table->rows + table->test_rows; row++) {
            double value = table_row(table, row)[column];
            if (value != 0 && value != 1 && !isnan(value))
                return FAIL(why, "%s is for features of 0 and 1, and %s has other values",
                            method->metric->name, table->columns[column].name);
        }
    }
    Normalize scaling = method_scaling(method);
    bool keeps_zero = scaling != NORMALIZE_ZSCORE && scaling != NORMALIZE_ROBUST;
    if (!keeps_zero || method_transforming_step(method))
        return FAIL(why, "%s is for features of 0 and 1, which this preparation changes",
                    method->metric->name);
    return true;
}

// Any two small numbers could be degrees, so the name must say so.
static bool check_latitude(const Problem *problem, const Method *method, Error *why)
{
    if (!name_is_latitude(problem->table->columns[problem->features.items[0]].name))
        return FAIL(why,
                    "%s is for a latitude and a longitude, and the first feature is not named so",
                    method->metric->name);
    return true;
}

static void ignore_neighbors(void *context, size_t worker, size_t query, const Neighbor *neighbors,
                             size_t count)
{
    (void)context, (void)worker, (void)query, (void)neighbors, (void)count;
}

static bool try_search(const Model *model, Matrix queries, bool are_training_rows, Error *why)
{
    uint32_t selves[TRIED_QUERIES];
    queries.rows = MIN(queries.rows, TRIED_QUERIES);
    for (uint32_t row = 0; row < queries.rows; row++)
        selves[row] = row;
    Search search = {.train = &model->matrix,
                     .queries = &queries,
                     .metric = model->metric,
                     .k = 1,
                     .left_out = are_training_rows ? selves : NULL,
                     .sink = ignore_neighbors,
                     .progress = model->progress};
    return search_run(&search, &(const char *){NULL}, why);
}

// Fits a model on all rows, which is thrown away: only whether it can be done is learned.
static bool try_model(const Problem *problem, const Settings *settings, Progress *progress,
                      Arena *arena, Error *why)
{
    Method method = settings->method;
    method.reduce = REDUCE_NONE;
    if (method.project == PROJECT_NCA) // as good a trial of numbers with signs, and far quicker
        method.project = PROJECT_PCA;
    Training training = {.problem = problem,
                         .method = &method,
                         .rows = problem->rows,
                         .seed = settings->split.seed,
                         .progress = progress};
    Model model;
    Matrix tests;
    progress_plan(progress, "trying a metric", 2 * (size_t)TRIED_QUERIES);
    if (!model_fit(&model, &training, arena, why))
        return false;
    if (!model_prepare(&model, problem->table, problem->file_rows, &tests, arena, why))
        return false;
    if (!method.metric->is_unproven || model.matrix.rows < 2)
        return true;
    return try_search(&model, model.matrix, true, why) && try_search(&model, tests, false, why);
}

static Suitability judge(const Problem *problem, const Settings *settings, Progress *progress,
                         Arena *arena, Error *why)
{
    const Method *method = &settings->method;
    switch (method->metric->data) {
    case DATA_BINARY:
        return check_binary(problem, method, why) ? SUITS : MISFIT_NOT_BINARY;
    case DATA_SERIES:
        if (problem->table->is_series)
            return try_model(problem, settings, progress, arena, why) ? SUITS : MISFIT_REFUSED;
        error_set(why, "%s is for time series", method->metric->name);
        return MISFIT_NOT_SERIES;
    case DATA_COORDINATES:
        if (!check_latitude(problem, method, why))
            return MISFIT_NOT_PLACES;
        return try_model(problem, settings, progress, arena, why) ? SUITS : MISFIT_NOT_PLACES;
    case DATA_NONNEGATIVE:
        if (method_scaling(method) == NORMALIZE_MINMAX && !method_transforming_step(method))
            return SUITS;
        return try_model(problem, settings, progress, arena, why) ? SUITS : MISFIT_NEGATIVE;
    default:
        if (!method->metric->fit && !method->metric->is_unproven)
            return SUITS;
        return try_model(problem, settings, progress, arena, why) ? SUITS : MISFIT_REFUSED;
    }
}

Suitability metric_suitability(const Settings *settings, const Table *table, Progress *progress,
                               Error *why)
{
    Arena arena = {0};
    Problem problem;
    Suitability suitability = SUITS;
    if (settings_problem(settings, table, &problem, &arena, why) &&
        experiment_check_problem(&problem, why))
        suitability = judge(&problem, settings, progress, &arena, why);
    arena_free(&arena);
    return suitability;
}
