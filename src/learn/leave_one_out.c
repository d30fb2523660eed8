// A least value, a median or a quartile is the value at some place of the sorted column. Taking a
// row out moves the next value into that place if the row stood at or before it, and otherwise
// changes nothing. So each row gets a signature of the sides it is on, and rows with one signature
// share one preparation. Under min-max scaling that is nearly all of them.
#include "leave_one_out.h"

#include "coding.h"
#include "knnlab/random.h"
#include "knnlab/statistics.h"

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
} Signing;

static void sign(Member *member, uint64_t mark)
{
    member->signature = random_mix(member->signature + mark + 1);
}

static void sign_sides(const Signing *signing, size_t place)
{
    double value = statistics_select(signing->values, signing->value_count, place);
    if (value == statistics_select(signing->values, signing->value_count, place + 1))
        return;
    for (size_t i = 0; i < signing->training->rows.count; i++)
        sign(&signing->members[i], signing->cells[i] <= value);
}

// Signs for the one or two places behind a quantile of the column less one value.
static void sign_quantile(const Signing *signing, double fraction)
{
    if (signing->value_count < 2)
        return;
    double place = fraction * (double)(signing->value_count - 2);
    sign_sides(signing, (size_t)floor(place));
    if (place != floor(place))
        sign_sides(signing, (size_t)ceil(place));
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

static void sign_number(const Signing *signing, bool has_gaps)
{
    const Method *method = signing->training->method;
    Normalize normalize = scales_on_all(method) ? NORMALIZE_NONE : normalize_of(method);
    size_t count = signing->training->rows.count;
    if (normalize == NORMALIZE_ZSCORE || (normalize == NORMALIZE_ROBUST && has_gaps)) {
        for (size_t i = 0; i < count; i++) // every value has a say: only equal ones are alike
            sign(&signing->members[i], random_hash(0, signing->cells[i]));
        return;
    }
    if (has_gaps) {
        for (size_t i = 0; i < count; i++)
            sign(&signing->members[i], isnan(signing->cells[i]) ? 1U : 0U);
        sign_quantile(signing, 0.5);
    }
    if (normalize == NORMALIZE_NONE)
        return;
    for (int quarter = 0; quarter <= 4; quarter += normalize == NORMALIZE_ROBUST ? 1 : 4)
        sign_quantile(signing, quarter / 4.0);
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
    sign_number(signing, signing->value_count < rows.count);
    return progress_check(signing->training->progress, error);
}

static int by_signature(const void *a, const void *b)
{
    const Member *x = a, *y = b;
    if (x->signature != y->signature)
        return x->signature < y->signature ? -1 : 1;
    return x->place < y->place ? -1 : 1;
}

static Member *sign_rows(const Training *training, Arena *arena, Error *error)
{
    size_t count = training->rows.count;
    Preparation preparation;
    Signing signing = {.training = training,
                       .members = ARENA_TRY(arena, Member, count, error),
                       .cells = ARENA_TRY(arena, double, count, error),
                       .values = ARENA_TRY(arena, double, count, error)};
    if (!signing.members || !signing.cells || !signing.values ||
        !prepare_fit(&preparation, training, arena, error))
        return NULL;
    // A covariance, or a choice of prototypes, depends on every row.
    const Method *method = training->method;
    bool each_alone = method->metric == METRIC_MAHALANOBIS || method->reduce != REDUCE_NONE;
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
