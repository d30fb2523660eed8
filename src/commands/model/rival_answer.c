#include "rival_answer.h"

#include "commands/common/values.h"
#include "knnlab/core/model/rival.h"

enum { SCREEN_CLASSES = 12 };

static void show_shares(Call *call, const Model *model, const double *shares)
{
    Strings labels = model->problem->labels;
    Listing *listing = result_listing(call->result, "class|share");
    listing->screen_rows = SCREEN_CLASSES;
    json_t *votes = field_object(call->result->fields, "votes");
    for (size_t label = 0; label < labels.count; label++) {
        listing_add(listing, TEXT(labels.items[label]));
        listing_add(listing, PERCENT(shares[label]));
        field_number(votes, labels.items[label], shares[label]);
    }
    result_note(call->result, "%s", model->rival->share_meaning);
}

bool rival_answer_show(Call *call, const Model *model, Query *query)
{
    const Problem *problem = model->problem;
    Explanation *answer = &query->explanation;
    *answer = (Explanation){.shares = ARENA_NEW(call->arena, double, problem->labels.count)};
    Batch batch = {.rules = &call->settings.method.vote,
                   .rule_count = 1,
                   .predictions = &answer->prediction,
                   .shares = answer->shares};
    if (!model_prepare(model, query->table, (Rows){&query->row, 1}, &batch.queries, call->arena,
                       call->error))
        return false;
    if (!model_predict(model, &batch, call->error))
        return false;
    if (problem->task == TASK_CLASSIFICATION)
        show_shares(call, model, answer->shares);
    explanation_show_threshold(call, model, answer);
    result_text(call->result, TONE_GOOD, "prediction: %s",
                target_text(problem, answer->prediction, call->arena));
    json_object_set_new(call->result->fields, "prediction",
                        target_field(problem, answer->prediction));
    query_add_notes(call, model, query);
    return true;
}
