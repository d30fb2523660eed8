// A least value, a median or a quartile is the value at some place of the sorted column. Taking a
// row out moves the next value into that place if the row stood at or before it, and otherwise
// changes nothing. So each row gets a signature of the sides it is on, and rows with one signature
// share one preparation. Under min-max scaling that is nearly all of them.
#include "leave_one_out.h"

#include "core/prepare/coding.h"
#include "knnlab/base/random.h"
#include "knnlab/base/statistics.h"
#include "knnlab/core/evaluate/split.h"

#include <stdlib.h>

typedef struct {
    uint64_t signature;
    uint32_t place;
} Member;

typedef struct {
    const Training *training;
    Member *members;
    const Feature *feature;
    double *cells;  // of the feature at hand, by place; NaN where a number is missing
    double *values; // those that are not missing, in any order
    size_t value_count;
    bool by_z_score; // tell apart the rows that only a z-score would
} Signing;

static void sign(Member *member, uint64_t mark)
{
    member->signature = random_mix(member->signature + mark + 1);
}

static void sign_sides(const Signing *signing, size_t place)
{
    if (place >= signing->value_count || place + 1 == signing->value_count)
        return;
    double value = statistics_select(signing->values, signing->value_count, place);
    if (value == statistics_select(signing->values, signing->value_count, place + 1))
        return;
    for (size_t i = 0; i < signing->training->rows.count; i++)
        sign(&signing->members[i], signing->cells[i] <= value);
}

// Signs for the places behind a quantile of the column less one value. With `filled` gaps in it, a
// place holds the fill, or the value that stands there or that many places earlier.
static void sign_quantile(const Signing *signing, double fraction, size_t filled)
{
    if (signing->value_count < 2)
        return;
    double exact = fraction * (double)(signing->value_count + filled - 2);
    for (size_t place = (size_t)floor(exact); place <= (size_t)ceil(exact); place++) {
        sign_sides(signing, place);
        if (filled > 0 && place >= filled)
            sign_sides(signing, place - filled);
    }
}

// A category with a single row loses its one-hot column when that row is left out.
static bool sign_lone_categories(const Signing *signing, Arena *arena, Error *error)
{
    size_t count = signing->training->rows.count;
    uint32_t *sizes = ARENA_TRY(arena, uint32_t, signing->feature->slot_count, error);
    if (!sizes)
        return false;
    for (size_t i = 0; i < count; i++)
        sizes[(size_t)signing->cells[i]]++;
    for (size_t i = 0; i < count; i++)
        if (sizes[(size_t)signing->cells[i]] == 1)
            sign(&signing->members[i], i + 2);
    return true;
}

static void sign_number(const Signing *signing)
{
    const Method *method = signing->training->method;
    Normalize normalize = scales_on_all(method) ? NORMALIZE_NONE : normalize_of(method);
    size_t count = signing->training->rows.count, gaps = count - signing->value_count;
    if (normalize == NORMALIZE_ZSCORE && signing->by_z_score) {
        for (size_t i = 0; i < count; i++) // every value has a say: only equal ones are alike
            sign(&signing->members[i], random_hash(0, signing->cells[i]));
        return;
    }
    if (gaps > 0) {
        for (size_t i = 0; i < count; i++)
            sign(&signing->members[i], isnan(signing->cells[i]) ? 1U : 0U);
        sign_quantile(signing, 0.5, 0);
    }
    if (normalize == NORMALIZE_NONE)
        return;
    sign_quantile(signing, 0, 0);
    sign_quantile(signing, 1, 0);
    for (int quarter = 1; quarter <= 3 && normalize == NORMALIZE_ROBUST; quarter++)
        sign_quantile(signing, quarter / 4.0, gaps);
}

static bool sign_feature(Signing *signing, Arena *arena, Error *error)
{
    const Feature *feature = signing->feature;
    const Table *table = signing->training->problem->table;
    Rows rows = signing->training->rows;
    if (feature->coding == CODING_OVERLAP)
        return true;
    bool is_number = table->columns[feature->source].kind == COLUMN_NUMBER;
    signing->value_count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const double *row = table_row(table, rows.items[i]);
        signing->cells[i] = is_number ? row[feature->source] : feature_read(feature, row);
        if (!isnan(signing->cells[i]))
            signing->values[signing->value_count++] = signing->cells[i];
    }
    if (feature->coding == CODING_ONEHOT)
        return sign_lone_categories(signing, arena, error);
    sign_number(signing);
    return progress_check(signing->training->progress, error);
}

static int by_signature(const void *a, const void *b)
{
    const Member *x = a, *y = b;
    if (x->signature != y->signature)
        return x->signature < y->signature ? -1 : 1;
    return x->place < y->place ? -1 : 1;
}

static bool start_signing(Signing *signing, const Training *training, Arena *arena, Error *error)
{
    size_t count = training->rows.count;
    *signing = (Signing){.training = training,
                         .members = ARENA_TRY(arena, Member, count, error),
                         .cells = ARENA_TRY(arena, double, count, error),
                         .values = ARENA_TRY(arena, double, count, error)};
    return signing->members && signing->cells && signing->values;
}

static Member *sign_rows(const Training *training, Arena *arena, Error *error)
{
    size_t count = training->rows.count;
    Preparation preparation;
    Signing signing;
    if (!start_signing(&signing, training, arena, error) ||
        !prepare_fit(&preparation, training, arena, error))
        return NULL;
    signing.by_z_score = true;
    // What a metric learns, or a choice of prototypes, depends on every row.
    const Method *method = training->method;
    bool each_alone = method->metric->fit || method->reduce != REDUCE_NONE;
    for (size_t i = 0; i < count; i++)
        signing.members[i] = (Member){each_alone ? i : 0, (uint32_t)i};
    for (size_t f = 0; f < preparation.feature_count && !each_alone; f++) {
        signing.feature = &preparation.features[f];
        if (!sign_feature(&signing, arena, error))
            return NULL;
    }
    qsort(signing.members, count, sizeof *signing.members, by_signature);
    return signing.members;
}

bool leave_one_out_groups(const Training *training, uint32_t *places, size_t *starts,
                          size_t *group_count, Error *error)
{
    Arena arena = {0};
    const Member *members = sign_rows(training, &arena, error);
    bool ok = members != NULL;
    *group_count = 0;
    for (size_t i = 0; i < training->rows.count && ok; i++) {
        if (i == 0 || members[i].signature != members[i - 1].signature)
            starts[(*group_count)++] = i;
        places[i] = members[i].place;
    }
    starts[*group_count] = training->rows.count;
    arena_free(&arena);
    return ok;
}

static bool fit_without(const Training *training, const Feature *feature, Variant *variant,
                        Error *error)
{
    Arena arena = {0};
    Problem alone = *training->problem;
    alone.features = (Columns){&feature->source, 1};
    Training others = *training;
    others.problem = &alone;
    Preparation preparation;
    bool ok = split_all_but(training->rows, variant->place, &others.rows, &arena, error) &&
              prepare_fit(&preparation, &others, &arena, error);
    if (ok)
        variant->feature = preparation.features[0];
    variant->feature.column = feature->column;
    arena_free(&arena);
    return ok;
}

const Variant *leave_one_out_variants(const Training *training, const Feature *feature,
                                      uint8_t *which, Arena *arena, Error *error)
{
    Arena scratch = {0};
    Signing signing;
    Variant *variants = NULL; // a column is cut in at most 17 places, so they are few
    size_t count = 0;
    bool ok = start_signing(&signing, training, &scratch, error);
    signing.feature = feature;
    ok = ok && sign_feature(&signing, &scratch, error);
    for (size_t place = 0; place < training->rows.count && ok; place++) {
        size_t own = 0;
        while (own < count &&
               signing.members[variants[own].place].signature != signing.members[place].signature)
            own++;
        which[place] = (uint8_t)own;
        if (own == count) {
            ARENA_PUSH(arena, variants, count, (Variant){.place = place});
            ok = fit_without(training, feature, &variants[own], error);
        }
    }
    arena_free(&scratch);
    return ok ? variants : NULL;
}
