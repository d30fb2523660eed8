// A missing number becomes the training median. Under `missing drop` that serves queries alone.
#include "knnlab/core/prepare/prepare.h"

#include "blocks.h"
#include "knnlab/base/parallel.h"
#include "knnlab/base/statistics.h"

const Setting missing_setting = {
    .name = "missing",
    .help =
        "What happens to missing values. `impute` fills in a number with the training median, and "
        "treats a missing category as one more category. `drop` leaves out the rows that have one.",
    .stage = STAGE_PREPARATION,
    .field = SETTING_FIELD(Method, missing),
    .type = &type_choice,
    .choices = "impute drop",
    .drops_rows = true,
};

typedef struct {
    Preparation *preparation;
    const Training *training;
    double *columns; // one for each worker
} MedianJob;

static bool has_missing(const Training *training, size_t column)
{
    return training->problem->table->columns[column].has_missing ||
           (training->queries && training->queries->columns[column].has_missing);
}

bool training_keeps_missing(const Training *training)
{
    const Method *method = training->method;
    if (!method->metric->measures_missing)
        return false;
    if (method->rival || method->rebalance == REBALANCE_SMOTE || method_transforming_step(method))
        return false; // they compute with the values
    Columns features = training->problem->features;
    for (size_t f = 0; f < features.count; f++)
        if (has_missing(training, features.items[f]))
            return true;
    return false;
}

static bool needs_median(const Training *training, size_t column)
{
    return training->problem->table->columns[column].kind == COLUMN_NUMBER &&
           has_missing(training, column);
}

static void find_medians(void *context, size_t start, size_t end, size_t worker)
{
    const MedianJob *job = context;
    const Table *table = job->training->problem->table;
    Rows rows = job->training->rows;
    double *values = job->columns + worker * rows.count;
    for (size_t f = start; f < end; f++) {
        Feature *feature = &job->preparation->features[f];
        if (!needs_median(job->training, feature->source))
            continue;
        size_t count = 0;
        for (size_t place = 0; place < rows.count; place++) {
            values[count] = table_row(table, rows.items[place])[feature->source];
            count += isnan(values[count]) ? 0U : 1U;
        }
        feature->fill = count ? statistics_quantile(values, count, 0.5) : 0;
    }
}

static bool fit_fills(Preparation *preparation, const Training *training, Arena *arena,
                      Error *error)
{
    (void)arena;
    bool needed = false;
    for (size_t f = 0; f < preparation->feature_count; f++)
        needed |= needs_median(training, preparation->features[f].source);
    if (!needed)
        return true;
    Arena scratch = {0};
    size_t rows = training->rows.count;
    MedianJob job = {preparation, training,
                     ARENA_TRY(&scratch, double, parallel_workers() * rows, error)};
    if (!job.columns)
        return false;
    bool ok =
        blocks_run(preparation->feature_count, rows, find_medians, &job, training->progress, error);
    arena_free(&scratch);
    return ok;
}

static bool sign_by_median(const Signatures *signatures, Arena *arena, Error *error)
{
    (void)arena, (void)error;
    size_t count = signatures->training->rows.count;
    if (signatures->value_count == count)
        return true;
    for (size_t i = 0; i < count; i++)
        signatures_mark(signatures, i, isnan(signatures->cells[i]) ? 1U : 0U);
    signatures_mark_quantile(signatures, 0.5, 0);
    return true;
}

const Step impute_step = {
    .name = "impute",
    .settings = {&missing_setting},
    .fit_features = fit_fills,
    .sign_rows = sign_by_median,
};
