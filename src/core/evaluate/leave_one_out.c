// Rows with one signature share one preparation. Under min-max scaling that is nearly all of them.
#include "leave_one_out.h"

#include "knnlab/base/sort.h"
#include "knnlab/core/evaluate/split.h"
#include "knnlab/core/model/rival.h"

#include <assert.h>

typedef struct {
    uint64_t signature;
    uint32_t place;
} SignedRow;

static int by_signature(const void *a, const void *b)
{
    const SignedRow *x = a, *y = b;
    if (x->signature != y->signature)
        return x->signature < y->signature ? -1 : 1;
    return (x->place > y->place) - (x->place < y->place);
}

static bool sign_rows(Signatures *signatures, Arena *arena, Error *error)
{
    const Training *training = signatures->training;
    const Rival *rival = training->method->rival;
    if (!method_can_share_fits(training->method) || (rival && !rival->can_leave_out)) {
        for (size_t place = 0; place < training->rows.count; place++)
            signatures->hashes[place] = place;
        return true;
    }
    Preparation preparation;
    if (!prepare_fit_features(&preparation, training, arena, error))
        return false;
    for (size_t f = 0; f < preparation.feature_count; f++)
        if (!signatures_add_feature(signatures, &preparation.features[f], arena, error))
            return false;
    signatures->feature = NULL;
    return true;
}

static const SignedRow *sort_by_signature(const Training *training, Arena *arena, Error *error)
{
    size_t count = training->rows.count;
    Signatures signatures;
    SignedRow *rows = ARENA_TRY(arena, SignedRow, count, error);
    if (!rows || !signatures_start(&signatures, training, arena, error))
        return NULL;
    if (!sign_rows(&signatures, arena, error))
        return NULL;
    for (uint32_t place = 0; place < count; place++)
        rows[place] = (SignedRow){signatures.hashes[place], place};
    sort_items(rows, count, sizeof *rows, by_signature, training->progress);
    return progress_check(training->progress, error) ? rows : NULL;
}

bool leave_one_out_groups(const Training *training, LeftOutGroups *groups, Arena *arena,
                          Error *error)
{
    size_t count = training->rows.count;
    *groups = (LeftOutGroups){.places = ARENA_TRY(arena, uint32_t, count, error),
                              .starts = ARENA_TRY(arena, size_t, count + 1, error)};
    if (!groups->places || !groups->starts)
        return false;
    Arena scratch = {0};
    const SignedRow *rows = sort_by_signature(training, &scratch, error);
    for (size_t i = 0; rows && i < count; i++) {
        if (i == 0 || rows[i].signature != rows[i - 1].signature)
            groups->starts[groups->count++] = i;
        groups->places[i] = rows[i].place;
    }
    groups->starts[groups->count] = count;
    arena_free(&scratch);
    return rows != NULL;
}

bool leave_one_out_fit(const Training *training, size_t place, Model *model, Arena *arena,
                       Error *error)
{
    Training others = *training;
    Preparation preparation;
    return split_all_but(training->rows, place, &others.rows, arena, error) &&
           prepare_fit_features(&preparation, &others, arena, error) &&
           model_fit_rest(model, training, preparation, arena, error);
}

static bool fit_variant(const Training *training, const Feature *feature, Variant *variant,
                        Arena *scratch, Error *error)
{
    Problem alone = *training->problem;
    alone.features = (Columns){&feature->source, 1};
    Training others = *training;
    others.problem = &alone;
    if (!split_all_but(training->rows, variant->place, &others.rows, scratch, error))
        return false;
    Preparation preparation;
    if (!prepare_fit_features(&preparation, &others, scratch, error))
        return false;
    variant->feature = preparation.features[0];
    variant->feature.column = feature->column;
    return true;
}

static const Variant *find_variants(const Training *training, const Feature *feature,
                                    uint8_t *which, Arena *arena, Arena *scratch, Error *error)
{
    Signatures signatures;
    if (!signatures_start(&signatures, training, scratch, error))
        return NULL;
    signatures.skip_moments = true;
    if (!signatures_add_feature(&signatures, feature, scratch, error))
        return NULL;
    Variant *variants = NULL;
    size_t count = 0;
    for (size_t place = 0; place < training->rows.count; place++) {
        size_t own = 0;
        while (own < count && signatures.hashes[variants[own].place] != signatures.hashes[place])
            own++;
        assert(own <= UINT8_MAX);
        which[place] = (uint8_t)own;
        if (own < count)
            continue;
        ARENA_PUSH(arena, variants, count, (Variant){.place = place});
        if (!fit_variant(training, feature, &variants[own], scratch, error))
            return NULL;
    }
    return variants;
}

const Variant *leave_one_out_variants(const Training *training, const Feature *feature,
                                      uint8_t *which, Arena *arena, Error *error)
{
    assert(feature->coding != CODING_ONEHOT);
    Arena scratch = {0};
    const Variant *variants = find_variants(training, feature, which, arena, &scratch, error);
    arena_free(&scratch);
    return variants;
}
