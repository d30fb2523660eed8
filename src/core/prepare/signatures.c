// A least value, a median or a quartile is the value at some place of the sorted column. Taking a
// row out moves the next value into that place if the row stood at or before it, and otherwise
// changes nothing. So it is enough to mark each row with the side that it is on.
#include "knnlab/core/prepare/signatures.h"

#include "knnlab/base/random.h"
#include "knnlab/base/statistics.h"
#include "knnlab/core/prepare/step.h"

bool signatures_start(Signatures *signatures, const Training *training, Arena *arena, Error *error)
{
    size_t count = training->rows.count;
    *signatures = (Signatures){.training = training,
                               .hashes = ARENA_TRY(arena, uint64_t, count, error),
                               .cells = ARENA_TRY(arena, double, count, error),
                               .values = ARENA_TRY(arena, double, count, error)};
    return signatures->hashes && signatures->cells && signatures->values;
}

static void read_feature(Signatures *signatures, const Feature *feature)
{
    const Table *table = signatures->training->problem->table;
    Rows rows = signatures->training->rows;
    bool is_number = table->columns[feature->source].kind == COLUMN_NUMBER;
    signatures->feature = feature;
    signatures->value_count = 0;
    for (size_t i = 0; i < rows.count && !progress_is_cancelled(signatures->training->progress);
         i++) {
        const double *row = table_row(table, rows.items[i]);
        signatures->cells[i] = is_number ? row[feature->source] : feature_read(feature, row);
        if (!isnan(signatures->cells[i]))
            signatures->values[signatures->value_count++] = signatures->cells[i];
    }
}

bool signatures_add_feature(Signatures *signatures, const Feature *feature, Arena *arena,
                            Error *error)
{
    read_feature(signatures, feature);
    if (!progress_check(signatures->training->progress, error))
        return false;
    for (size_t i = 0; step_at(i); i++) {
        const Step *step = step_at(i);
        if (!step->sign_rows || !step_in_use(step, signatures->training->method))
            continue;
        if (!step->sign_rows(signatures, arena, error))
            return false;
    }
    return progress_check(signatures->training->progress, error);
}

void signatures_mark(const Signatures *signatures, size_t place, uint64_t mark)
{
    signatures->hashes[place] = random_mix(signatures->hashes[place] + mark + 1);
}

static void mark_sides(const Signatures *signatures, size_t place)
{
    const Progress *progress = signatures->training->progress;
    if (place + 1 >= signatures->value_count || progress_is_cancelled(progress))
        return;
    double value = statistics_select(signatures->values, signatures->value_count, place);
    if (progress_is_cancelled(progress) ||
        value == statistics_select(signatures->values, signatures->value_count, place + 1))
        return;
    for (size_t i = 0; i < signatures->training->rows.count; i++)
        signatures_mark(signatures, i, signatures->cells[i] <= value);
}

// With gaps filled, a place holds the fill, or the value that stands there or `filled` places
// earlier.
void signatures_mark_quantile(const Signatures *signatures, double fraction, size_t filled)
{
    if (signatures->value_count < 2)
        return;
    double exact = fraction * (double)(signatures->value_count + filled - 2);
    for (size_t place = (size_t)floor(exact); place <= (size_t)ceil(exact); place++) {
        mark_sides(signatures, place);
        if (filled > 0 && place >= filled)
            mark_sides(signatures, place - filled);
    }
}
