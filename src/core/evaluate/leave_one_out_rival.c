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
    Method method = model_method(training->method);
    if (!method.rival || !method.rival->can_take_out || method_transforming_step(&method))
        return true;
    Method unscaled = method;
    unscaled.rival = NULL;
    unscaled.normalize = NORMALIZE_NONE;
    Training grouped = *training, fitted = *training;
    grouped.method = &unscaled;
    fitted.method = &method;

    LeftOutGroups groups;
    bool ok = leave_one_out_groups(&grouped, &groups, arena, error);
    for (size_t group = 0; ok && group < groups.count; group++) {
        Rows own = left_out_members(&groups, group);
        Arena scratch = {0};
        if (own.count >= LEAST_GROUP)
            ok = answer_group(&fitted, own, answers, answered, &scratch, error);
        arena_free(&scratch);
    }
    return ok;
}
