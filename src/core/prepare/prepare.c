#include "knnlab/core/prepare/prepare.h"

#include "blocks.h"
#include "coding.h"
#include "scaling.h"

#include <float.h>
#include <string.h>
#include <sys/param.h>

enum { ONEHOT_CELL_LIMIT = 500 * 1000 * 1000 };

// "Missing" is a category like the others, and gets its code where it first appears.
static double code_for_missing(const Table *table, size_t column)
{
    if (!table->columns[column].has_missing)
        return (double)table->columns[column].level_count;
    double seen = 0;
    for (size_t row = 0; row < table->rows + table->test_rows; row++) {
        double code = table_row(table, row)[column];
        if (isnan(code))
            break;
        seen = MAX(seen, code + 1);
    }
    return seen;
}

static bool assign_slots(Feature *feature, const Training *training, Arena *arena, Error *error)
{
    const Table *table = training->problem->table;
    feature->slot_count = table->columns[feature->source].level_count + 1;
    uint32_t *slots = ARENA_TRY(arena, uint32_t, feature->slot_count, error);
    if (!slots)
        return false;
    for (size_t i = 0; i < training->rows.count; i++)
        slots[(size_t)feature_read(feature, table_row(table, training->rows.items[i]))] = 1;
    feature->width = 0;
    for (size_t code = 0; code < feature->slot_count; code++)
        if (slots[code])
            slots[code] = (uint32_t)++feature->width;
    feature->slots = slots;
    return true;
}

static bool code_feature(Feature *feature, size_t source, const Training *training, Arena *arena,
                         Error *error)
{
    const Table *table = training->problem->table;
    *feature = (Feature){.source = source,
                         .coding = coding_of(training->method, &table->columns[source]),
                         .width = 1,
                         .skipped_code = INFINITY,
                         .scale = {1, 0, 1}};
    if (table->columns[source].kind == COLUMN_TEXT)
        feature->fill = feature->skipped_code = code_for_missing(table, source);
    return feature->coding != CODING_ONEHOT || assign_slots(feature, training, arena, error);
}

// The search wants the overlap columns last.
static void lay_out(Preparation *preparation)
{
    for (int overlap = 0; overlap <= 1; overlap++) {
        for (size_t f = 0; f < preparation->feature_count; f++) {
            Feature *feature = &preparation->features[f];
            if ((feature->coding == CODING_OVERLAP) != overlap)
                continue;
            feature->column = preparation->columns;
            preparation->columns += feature->width;
            preparation->categories += (size_t)overlap;
        }
    }
}

static bool fit_constants(Preparation *preparation, const Training *training, Arena *scratch,
                          Error *error)
{
    if (!scaling_fit_fills(preparation, training, scratch, error))
        return false;
    if (preparation->normalize == NORMALIZE_NONE ||
        preparation->categories == preparation->feature_count)
        return true;
    Rows rows = training->rows;
    if (scales_on_all(training->method)) {
        Rows data = training->problem->rows, file = training->problem->file_rows;
        uint32_t *all = ARENA_TRY(scratch, uint32_t, data.count + file.count, error);
        if (!all)
            return false;
        memcpy(all, data.items, data.count * sizeof *all);
        memcpy(all + data.count, file.items, file.count * sizeof *all);
        rows = (Rows){all, data.count + (training->with_test_file ? file.count : 0)};
    }
    return scaling_fit(preparation, training, rows, scratch, error);
}

bool prepare_fit(Preparation *preparation, const Training *training, Arena *arena, Error *error)
{
    Columns sources = training->problem->features;
    *preparation = (Preparation){.features = ARENA_NEW(arena, Feature, sources.count),
                                 .feature_count = sources.count,
                                 .normalize = normalize_of(training->method)};
    for (size_t f = 0; f < sources.count; f++)
        if (!code_feature(&preparation->features[f], sources.items[f], training, arena, error))
            return false;
    lay_out(preparation);
    if (preparation->columns > sources.count &&
        preparation->columns * training->rows.count > ONEHOT_CELL_LIMIT) {
        error_set(error,
                  "one-hot coding would make %zu columns for %zu rows; the limit is %d cells",
                  preparation->columns, training->rows.count, ONEHOT_CELL_LIMIT);
        error_hint(error, "use `encode overlap` with the euclidean, manhattan or gower metric");
        return false;
    }
    Arena scratch = {0};
    bool ok = fit_constants(preparation, training, &scratch, error);
    arena_free(&scratch);
    return ok;
}

typedef struct {
    const Preparation *preparation;
    const Table *table;
    Rows rows;
    bool lies_ready;
    Scalings scalings;
    double *values;
} Conversion;

static void code_row(const Preparation *preparation, const double *row, double *out)
{
    for (size_t f = 0; f < preparation->feature_count; f++) {
        const Feature *feature = &preparation->features[f];
        double value = feature_read(feature, row);
        if (feature->coding != CODING_ONEHOT)
            out[feature->column] = value;
        else if (value < (double)feature->slot_count && feature->slots[(size_t)value])
            out[feature->column + feature->slots[(size_t)value] - 1] = 1;
    }
}

// A test value far outside a tiny training range must stay finite.
static void scale_row(Scalings scalings, double *restrict values, size_t count)
{
    for (size_t column = 0; column < count; column++) {
        double scaled = scalings_apply(scalings, column, values[column]);
        values[column] = fabs(scaled) > DBL_MAX ? copysign(DBL_MAX, scaled) : scaled;
    }
}

static void convert_rows(void *context, size_t start, size_t end, size_t worker)
{
    (void)worker;
    const Conversion *conversion = context;
    const Preparation *preparation = conversion->preparation;
    for (size_t place = start; place < end; place++) {
        const double *row = table_row(conversion->table, conversion->rows.items[place]);
        double *out = conversion->values + place * preparation->columns;
        if (conversion->lies_ready)
            memcpy(out, row + preparation->features[0].source, preparation->columns * sizeof *out);
        else
            code_row(preparation, row, out);
        if (preparation->normalize != NORMALIZE_NONE)
            scale_row(conversion->scalings, out, preparation->columns - preparation->categories);
    }
}

bool prepare_apply(const Preparation *preparation, const Table *table, Rows rows, Matrix *matrix,
                   Progress *progress, Arena *arena, Error *error)
{
    size_t columns = preparation->columns;
    *matrix = (Matrix){.rows = rows.count,
                       .columns = columns,
                       .stride = columns,
                       .categories = preparation->categories};
    Conversion conversion = {.preparation = preparation,
                             .table = table,
                             .rows = rows,
                             .lies_ready = features_lie_ready(preparation, table)};
    if (conversion.lies_ready && preparation->normalize == NORMALIZE_NONE) {
        matrix->values = table->cells + preparation->features[0].source;
        matrix->stride = table->column_count;
        matrix->picks = rows.items;
        return true;
    }
    conversion.scalings = scalings_new(columns, arena);
    for (size_t f = 0; f < preparation->feature_count; f++) {
        const Feature *feature = &preparation->features[f];
        for (size_t i = 0; i < feature->width; i++)
            scalings_set(conversion.scalings, feature->column + i,
                         feature->coding == CODING_NUMBER ? feature->scale : (Scaling){1, 0, 1});
    }
    matrix->values = conversion.values =
        arena_try(arena, rows.count, columns * sizeof(double), error);
    return conversion.values &&
           blocks_run(rows.count, columns, convert_rows, &conversion, progress, error);
}
