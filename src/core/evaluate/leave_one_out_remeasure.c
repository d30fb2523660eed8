// Leaving one row out stretches each column a little, and may move the value that fills its gaps.
// So one search on the preparation of all rows finds the neighbors and some spare ones, and only
// those are measured again as that row's own fit would. A row that was not found was farther than
// the last one found; it can come nearer by at most the moved fills and the least stretch. Where
// that does not keep it out, the row is left for a fit of its own.
#include "leave_one_out.h"

#include "core/model/vote.h"
#include "knnlab/base/parallel.h"
#include "knnlab/core/prepare/floors.h"

#include <stdlib.h>
#include <sys/param.h>

enum { SPARE_NEIGHBORS = 10 };

static const double spare_radius = 1.1;

typedef struct {
    Ballot *ballot;
    Neighbor *neighbors;
    Feature *features;   // as fitted without the row at hand
    double *own, *other; // two prepared rows
} Workspace;

typedef struct {
    const Model *model;
    const Method *method;
    const Variant **variants; // for each feature
    uint8_t *which;           // for each feature, for each row
    Search search;
    VoteRule widest; // of the rules, without the spare
    Batch *answers;
    bool *answered;
    Workspace *workspaces; // one for each worker
} RemeasureJob;

static const double *cells_of(const Model *model, size_t row)
{
    return table_row(model->problem->table, model->rows.items[row]);
}

static double prepared(const Feature *feature, const double *cells)
{
    double value = feature_read(feature, cells);
    return feature->coding == CODING_NUMBER ? scaling_apply(feature->scale, value) : value;
}

// Turns the z-score of all rows but `absent` into that of all rows but `own`. False for a row so
// far out that most of the spread goes with it, and the digits of the rest would be lost.
static bool exchange_rows(Feature *feature, const double *absent, const double *own, size_t rows)
{
    double in = prepared(feature, absent), out = prepared(feature, own);
    double mean = (in - out) / (double)(rows - 1);
    double variance = 1 + (in * in - out * out) / (double)(rows - 1) - mean * mean;
    feature->scale.center += mean * feature->scale.divisor;
    feature->scale.divisor *= sqrt(fmax(variance, 0));
    return variance > 0.5 && variance < 2;
}

// Sets the workspace's features. Returns the least distance that a row beyond `reach` can then
// have.
static double fit_without(const RemeasureJob *job, size_t row, double reach, Feature *features)
{
    const Model *model = job->model;
    bool z_scores =
        model->preparation.normalize == NORMALIZE_ZSCORE && !method_scales_on_all(job->method);
    for (size_t f = 0; f < model->preparation.feature_count; f++) {
        const Feature *all = &model->preparation.features[f];
        const Variant *variant = &job->variants[f][job->which[f * model->rows.count + row]];
        features[f] = variant->feature;
        if (all->coding != CODING_NUMBER)
            continue;
        if (features[f].scale.shrink != all->scale.shrink)
            return NAN;
        if (z_scores && !exchange_rows(&features[f], cells_of(model, variant->place),
                                       cells_of(model, row), model->rows.count))
            return NAN;
    }
    Stretch least = stretch_between(&model->preparation, features, model->metric);
    return isfinite(least.moved) ? (reach - least.moved) * least.stretch : NAN;
}

static void prepare_row(const Model *model, const Feature *features, size_t row, double *out)
{
    for (size_t f = 0; f < model->preparation.feature_count; f++)
        out[features[f].column] = prepared(&features[f], cells_of(model, row));
}

static int by_distance(const void *a, const void *b)
{
    const Neighbor *x = a, *y = b;
    if (x->distance != y->distance)
        return x->distance < y->distance ? -1 : 1;
    return x->row < y->row ? -1 : 1;
}

static void remeasure(void *context, size_t worker, size_t query, const Neighbor *found,
                      size_t count)
{
    const RemeasureJob *job = context;
    const Model *model = job->model;
    const Workspace *workspace = &job->workspaces[worker];
    size_t k = job->widest.k;
    double safe = fit_without(job, query, k ? found[count - 1].distance : job->search.radius,
                              workspace->features);
    if (isnan(safe))
        return;
    prepare_row(model, workspace->features, query, workspace->own);
    for (size_t i = 0; i < count; i++) {
        prepare_row(model, workspace->features, found[i].row, workspace->other);
        workspace->neighbors[i] = (Neighbor){
            metric_distance(model->metric, workspace->own, workspace->other), found[i].row};
    }
    qsort(workspace->neighbors, count, sizeof *workspace->neighbors, by_distance);
    double needed = k ? workspace->neighbors[k - 1].distance : job->widest.radius;
    if (count < model->rows.count - 1 && safe < needed * (1 + 2 * TIE_TOLERANCE))
        return;
    ballot_open(workspace->ballot, workspace->neighbors, count, (uint32_t)query);
    ballot_answer(workspace->ballot, job->answers->rules, job->answers, query);
    job->answered[query] = true;
}

static bool allocate_job(RemeasureJob *job, const Training *training, Arena *arena, Error *error)
{
    const Model *model = job->model;
    size_t rows = model->rows.count, features = model->preparation.feature_count;
    job->variants = ARENA_NEW(arena, const Variant *, features);
    job->which = arena_try(arena, features, rows, error);
    if (!job->which)
        return false;
    for (size_t f = 0; f < features; f++) {
        job->variants[f] = leave_one_out_variants(training, &model->preparation.features[f],
                                                  job->which + f * rows, arena, error);
        if (!job->variants[f])
            return false;
    }
    job->workspaces = ARENA_NEW(arena, Workspace, parallel_workers());
    for (Workspace *workspace = job->workspaces; workspace < job->workspaces + parallel_workers();
         workspace++) {
        *workspace = (Workspace){.ballot = ballot_new(model, arena),
                                 .neighbors = ARENA_TRY(arena, Neighbor, rows, error),
                                 .features = ARENA_TRY(arena, Feature, features, error),
                                 .own = ARENA_TRY(arena, double, 2 * features, error)};
        if (!workspace->neighbors || !workspace->features || !workspace->own)
            return false;
        workspace->other = workspace->own + features;
    }
    return true;
}

bool leave_one_out_remeasure(const Training *training, Batch *answers, bool *answered, Arena *arena,
                             Error *error)
{
    size_t rows = training->rows.count;
    Model model;
    RemeasureJob job = {
        .model = &model, .method = training->method, .answers = answers, .answered = answered};
    Search *search = &job.search;
    for (size_t rule = 0; rule < answers->rule_count; rule++)
        vote_widen_search(&answers->rules[rule], search);
    job.widest = (VoteRule){.k = search->k, .radius = search->radius};
    if (!training_only_stretches(training) || search->k >= rows)
        return true;

    uint32_t *selves = ARENA_TRY(arena, uint32_t, rows, error);
    if (!selves || !model_fit(&model, training, arena, error))
        return false;
    if (!allocate_job(&job, training, arena, error))
        return false;
    for (uint32_t row = 0; row < rows; row++)
        selves[row] = row;
    *search =
        (Search){.train = &model.matrix,
                 .queries = &model.matrix,
                 .metric = model.metric,
                 .k = search->k ? MIN(search->k + search->k / 2 + SPARE_NEIGHBORS, rows - 1) : 0,
                 .radius = search->radius * spare_radius,
                 .left_out = selves,
                 .sink = remeasure,
                 .context = &job,
                 .progress = training->progress};
    return search_run(search, &answers->route, error);
}
