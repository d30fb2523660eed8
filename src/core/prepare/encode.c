// Decides how each feature becomes numbers, and which columns of the matrix it gets.
#include "knnlab/core/prepare/prepare.h"

#include <sys/param.h>

enum { ONEHOT_CELL_LIMIT = 500 * 1000 * 1000 };

const Setting encode_setting = {
    .name = "encode",
    .help = "How categories become distances. Under `overlap` two values differ by 0 or 1. "
            "`onehot` gives each value a column of 0 and 1. `ordinal` numbers them from 0, in the "
            "order that they first appear.",
    .stage = STAGE_PREPARATION,
    .field = SETTING_FIELD(Method, encode),
    .type = &type_choice,
    .choices = "overlap onehot ordinal",
};

Coding method_coding(const Method *method, const Column *column)
{
    if (column->kind == COLUMN_NUMBER || method->encode == ENCODE_ORDINAL)
        return CODING_NUMBER;
    if (method->metric->categories == CATEGORIES_ONE_HOT || method_needs_numbers(method))
        return CODING_ONEHOT;
    if (method->metric->categories == CATEGORIES_ALWAYS || method->encode == ENCODE_OVERLAP)
        return CODING_OVERLAP;
    return CODING_ONEHOT;
}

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
                         .coding = method_coding(training->method, &table->columns[source]),
                         .width = 1,
                         .skipped_code = INFINITY,
                         .scale = {1, 0, 1}};
    if (table->columns[source].kind == COLUMN_TEXT)
        feature->fill = feature->skipped_code = code_for_missing(table, source);
    if (feature->coding != CODING_ONEHOT)
        return true;
    return assign_slots(feature, training, arena, error);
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

static bool fit_codings(Preparation *preparation, const Training *training, Arena *arena,
                        Error *error)
{
    Columns sources = training->problem->features;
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
    return true;
}

// A category with a single row loses its one-hot column when that row is left out.
static bool sign_lone_categories(const Signatures *signatures, Arena *arena, Error *error)
{
    if (signatures->feature->coding != CODING_ONEHOT)
        return true;
    size_t count = signatures->training->rows.count;
    uint32_t *sizes = ARENA_TRY(arena, uint32_t, signatures->feature->slot_count, error);
    if (!sizes)
        return false;
    for (size_t i = 0; i < count; i++)
        sizes[(size_t)signatures->cells[i]]++;
    for (size_t i = 0; i < count; i++)
        if (sizes[(size_t)signatures->cells[i]] == 1)
            signatures_mark(signatures, i, i + 2);
    return true;
}

const Step encode_step = {
    .name = "encode",
    .settings = {&encode_setting},
    .fit_features = fit_codings,
    .sign_rows = sign_lone_categories,
};
