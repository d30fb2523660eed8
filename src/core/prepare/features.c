// Fills, codes and scales the features in one pass. Plain numbers that need none of it are not
// copied.
#include "feature_loops.h"

#include "blocks.h"
#include "domain.h"
#include "matrix_view.h"

#include <float.h>
#include <string.h>

typedef struct {
    const Preparation *preparation;
    const Table *table;
    Rows rows;
    bool contiguous;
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

static void raise_to_zero(double *values, size_t count)
{
    for (size_t column = 0; column < count; column++)
        values[column] = values[column] < 0 ? 0 : values[column];
}

static void mark_missing(const Preparation *preparation, const double *row, double *out)
{
    for (size_t f = 0; f < preparation->feature_count; f++)
        if (isnan(row[preparation->features[f].source]))
            out[preparation->features[f].column] = NAN;
}

static void convert_rows(void *context, size_t start, size_t end, size_t worker)
{
    (void)worker;
    const Conversion *conversion = context;
    const Preparation *preparation = conversion->preparation;
    // A loop of its own, since reading a vector from numbers just written one by one is slow.
    for (size_t place = start; place < end && !conversion->contiguous; place++)
        code_row(preparation, table_row(conversion->table, conversion->rows.items[place]),
                 conversion->values + place * preparation->columns);
    for (size_t place = start; place < end; place++) {
        const double *row = table_row(conversion->table, conversion->rows.items[place]);
        double *out = conversion->values + place * preparation->columns;
        if (conversion->contiguous)
            memcpy(out, row + preparation->features[0].source, preparation->columns * sizeof *out);
        if (preparation->normalize != NORMALIZE_NONE)
            scale_row(conversion->scalings, out, preparation->columns - preparation->categories);
        if (preparation_raises_to_zero(preparation))
            raise_to_zero(out, preparation->columns);
        if (preparation->keeps_missing)
            mark_missing(preparation, row, out);
    }
}

bool prepare_apply_features(const Preparation *preparation, const Table *table, Rows rows,
                            Matrix *matrix, Progress *progress, Arena *arena, Error *error)
{
    size_t columns = preparation->columns;
    *matrix = (Matrix){.rows = rows.count,
                       .columns = columns,
                       .stride = columns,
                       .categories = preparation->categories};
    Conversion conversion = {.preparation = preparation,
                             .table = table,
                             .rows = rows,
                             .contiguous = features_are_contiguous(preparation, table)};
    if (conversion.contiguous && preparation->normalize == NORMALIZE_NONE) {
        matrix->values = table->cells + preparation->features[0].source;
        matrix->stride = table->column_count;
        if (picks_are_a_run(rows.items, rows.count))
            matrix->values += rows.items[0] * matrix->stride;
        else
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
    if (!conversion.values)
        return false;
    return blocks_run(rows.count, columns, convert_rows, &conversion, progress, error);
}
