#include "knnlab/core/model/model.h"

#include "row_names.h"

#include "knnlab/core/model/rival.h"

#include <assert.h>

// A model of the set as it is. The set's metric must have been fitted.
static Model model_of_set(const TrainingSet *set, Arena *arena)
{
    assert(set->metric);
    const Problem *problem = set->training->problem;
    size_t count = set->rows.count;
    double mean = 0;
    if (problem->task == TASK_REGRESSION)
        for (size_t row = 0; row < count; row++)
            mean += set->truth[row] / (double)count;
    return (Model){.problem = problem,
                   .progress = set->training->progress,
                   .table = set->table,
                   .rows = set->rows,
                   .origins = set->origins,
                   .matrix = set->matrix,
                   .metric = set->metric,
                   .truth = set->truth,
                   .class_sizes = problem_count_labels(problem, set->truth, NULL, count, arena),
                   .mean = mean};
}

static bool cross_predict(const TrainingSet *set, size_t k, double *predictions, Error *error)
{
    assert(set->rows.count > 1);
    Arena arena = {0};
    uint32_t *selves = ARENA_TRY(&arena, uint32_t, set->rows.count, error);
    if (!selves)
        return false;
    for (uint32_t row = 0; row < set->rows.count; row++)
        selves[row] = row;
    Model model = model_of_set(set, &arena);
    VoteRule rule = {.k = k, .radius = RADIUS_OFF};
    Batch batch = {.queries = set->matrix,
                   .left_out = selves,
                   .left_out_is_query = true,
                   .rules = &rule,
                   .rule_count = 1,
                   .predictions = predictions};
    bool ok = model_predict(&model, &batch, error);
    arena_free(&arena);
    return ok;
}

bool model_fit_rest(Model *model, const Training *training, Preparation preparation, Arena *arena,
                    Error *error)
{
    const Problem *problem = training->problem;
    Rebalance rebalance = training->method->rebalance;
    if (rebalance != REBALANCE_NONE && problem->task == TASK_REGRESSION) {
        error_set(error, "`rebalance` needs classes, and this is regression");
        error_hint(error, "`rebalance none` ends it");
        return false;
    }
    Matrix matrix;
    if (!prepare_apply_features(&preparation, problem->table, training->rows, &matrix,
                                training->progress, arena, error))
        return false;
    TrainingSet set;
    if (!training_set_start(&set, training, matrix, arena, error))
        return false;
    set.cross_predict = cross_predict;
    if (!prepare_fit_rest(&preparation, &set, arena, error))
        return false;
    if (!training_set_fit_metric(&set, arena, error))
        return false;
    *model = model_of_set(&set, arena);
    model->preparation = preparation;
    model_name_rows(model, arena);
    if (rebalance == REBALANCE_WEIGHTS)
        model->even_size =
            model->class_sizes[problem_largest_class(problem, model->class_sizes, SIZE_MAX)];
    const Rival *rival = training->method->rival;
    return !rival || rival_fit(rival, model, arena, error);
}

Method model_method(const Method *asked)
{
    Method method = *asked;
    if (method.rival && !method.rival->uses_metric)
        method.metric = metric_default();
    return method;
}

bool model_fit(Model *model, const Training *training, Arena *arena, Error *error)
{
    Method method = model_method(training->method);
    Training usable = *training;
    usable.method = &method;
    if (!training_drop_incomplete(&usable, arena, error))
        return false;
    if (usable.rows.count == 0)
        return FAIL(error, "there are no rows to train on");
    Preparation preparation;
    if (!prepare_fit_features(&preparation, &usable, arena, error))
        return false;
    return model_fit_rest(model, &usable, preparation, arena, error);
}

bool model_change_metric(Model *model, const Method *method, const Metric *ready, Arena *arena,
                         Error *error)
{
    const Metric *own = model->metric;
    bool agrees = ready && ready->columns == own->columns && ready->numbers == own->numbers &&
                  ready->has_missing == own->has_missing;
    MetricTraining training = {.rows = &model->matrix,
                               .truth = model->truth,
                               .class_count = model->problem->labels.count,
                               .has_missing = model->preparation.keeps_missing,
                               .progress = model->progress};
    model->preparation.metric = method->metric;
    model->metric =
        agrees ? ready : metric_fit(method->metric, &method->parameters, &training, arena, error);
    if (!model->metric)
        return false;
    model_name_rows(model, arena);
    return true;
}

bool model_prepare(const Model *model, const Table *table, Rows rows, Matrix *queries, Arena *arena,
                   Error *error)
{
    return prepare_apply(&model->preparation, table, rows, queries, model->progress, arena, error);
}

bool model_check_k(const VoteRule *rule, size_t training_rows, Error *error)
{
    if (vote_by_radius(rule) || rule->k <= training_rows)
        return true;
    error_set(error, "k is %zu, but there %s only %zu training row%s", rule->k,
              training_rows == 1 ? "is" : "are", training_rows, text_plural(training_rows));
    error_hint(error, "choose k from 1 to %zu", training_rows);
    return false;
}

bool model_check_positive(const VoteRule *rule, const Problem *problem, Error *error)
{
    if (rule->threshold.is_on && problem->task == TASK_REGRESSION) {
        error_set(error, "`threshold` needs classes, and this is regression");
        error_hint(error, "`threshold off` ends it");
        return false;
    }
    if (problem->task == TASK_REGRESSION || problem_positive(problem, rule->positive) != NO_CLASS)
        return true;
    if (rule->positive) {
        error_set(error, "no row has the positive class '%s'", rule->positive);
        error_hint(error, "name another, or go back with `positive auto`");
        return false;
    }
    if (!rule->threshold.is_on)
        return true;
    Arena arena = {0};
    error_set(error, "`threshold` needs to know which class it is for");
    error_hint(error, "name one, as in `positive %s`",
               text_quote(problem->labels.items[problem->labels.count - 1], false, &arena));
    arena_free(&arena);
    return false;
}
