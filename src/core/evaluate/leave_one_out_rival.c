// A rival that ignores the units of the columns does not mind that each row's absence would scale
// them differently. So one fit serves all the rows whose absence fills the gaps alike, and the
// rival takes each out again. A row that it cannot take out is left for a fit of its own.
#include "leave_one_out.h"

#include "core/prepare/matrix_view.h"
#include "knnlab/core/model/rival.h"

static bool answer_group(const Training *training, Rows members, Batch *answers, bool *answered,
                         Arena *arena, Error *error)
{
    Model model;
    uint32_t *places = ARENA_TRY(arena, uint32_t, members.count, error);
    uint32_t *stored = ARENA_TRY(arena, uint32_t, members.count, error);
    if (!places || !stored || !leave_one_out_fit(training, members.items[0], &model, arena, error))
        return false;
    double *scratch = ARENA_NEW(arena, double, model.matrix.columns);
    size_t count = 0;
    for (size_t i = 0; i < members.count && progress_advance(model.progress, 0); i++) {
        uint32_t place = members.items[i];
        RivalQuery query = {matrix_row(&model.matrix, place), &place, scratch};
        if (!model.rival->can_take_out(&model, query))
            continue;
        answered[place] = true;
        stored[count] = matrix_pick(&model.matrix, place);
        places[count++] = place;
    }
    if (count == 0)
        return true;
    Batch batch = *answers;
    batch.queries = matrix_view(model.matrix, stored, count);
    batch.places = batch.left_out = places;
    bool ok = model_predict(&model, &batch, error);
    answers->route = batch.route;
    return ok;
}

bool leave_one_out_rival(const Training *training, Batch *answers, bool *answered, Arena *arena,
                         Error *error)
{
    Method method = *training->method;
    if (!method.rival || !method.rival->can_take_out || method_transforming_step(&method))
        return true;
    method.metric = metric_default(); // as in model_fit
    Method unscaled = method;
    unscaled.rival = NULL;
    unscaled.normalize = NORMALIZE_NONE;
    Training grouped = *training, fitted = *training;
    grouped.method = &unscaled;
    fitted.method = &method;

    size_t count;
    uint32_t *members = ARENA_TRY(arena, uint32_t, training->rows.count, error);
    size_t *starts = ARENA_TRY(arena, size_t, training->rows.count + 1, error);
    bool ok = members && starts && leave_one_out_groups(&grouped, members, starts, &count, error);
    for (size_t group = 0; ok && group < count; group++) {
        Rows own = {members + starts[group], starts[group + 1] - starts[group]};
        Arena scratch = {0};
        if (own.count >= LEAST_GROUP)
            ok = answer_group(&fitted, own, answers, answered, &scratch, error);
        arena_free(&scratch);
    }
    return ok;
}
