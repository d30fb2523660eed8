#include "knnlab/core/evaluate/mistakes.h"
#include "commands/common/evaluation.h"
#include "commands/common/values.h"

enum { SCREEN_MISTAKES = 15 };

static void show_mistake(Call *call, const Problem *problem, Answers answers, Mistake mistake,
                         Listing *listing, json_t *object)
{
    const Table *table = call->table;
    double truth = answers.truth[mistake.place], predicted = answers.predictions[mistake.place];
    field_count(object, "row", table->row_numbers[mistake.row]);
    json_object_set_new(object, "actual", target_field(problem, truth));
    json_object_set_new(object, "predicted", target_field(problem, predicted));
    listing_add(listing, NUMBER(table->row_numbers[mistake.row]));
    if (table->name_column != NO_COLUMN)
        listing_add(listing, cell_value(table, mistake.row, table->name_column));
    listing_add(listing, target_value(problem, truth));
    listing_add(listing, value_toned(target_value(problem, predicted), TONE_BAD));
    if (problem->task == TASK_REGRESSION) {
        field_number(object, "miss", mistake.miss);
        listing_add(listing, NUMBER(mistake.miss));
        return;
    }
    double share = answers.shares[mistake.place * answers.classes + (size_t)predicted];
    field_number(object, "share", share);
    listing_add(listing, PERCENT(share));
}

static bool mistakes(Call *call)
{
    Experiment experiment = {.keep_answers = true, .keep_shares = true};
    Evaluation evaluation;
    call->settings.split.repeats = 1;
    if (!call_evaluate(call, &experiment, &evaluation))
        return false;
    Answers answers = evaluation.outcomes->answers;
    Mistakes found;
    if (!mistakes_find(answers, evaluation.split.tested, &found, call->arena, call->error))
        return false;
    size_t count = found.count;

    Result *result = call->result;
    json_t *list = field_array(result->fields, "mistakes");
    field_count(result->fields, "errors", count);
    field_count(result->fields, "test_rows", answers.count);
    const char *headings = arena_format(call->arena, "row|%sactual|predicted|%s",
                                        call->table->name_column != NO_COLUMN ? "name|" : "",
                                        answers.classes ? "its vote" : "miss");
    Listing *listing = count ? result_listing(result, headings) : result_data(result, headings);
    listing->screen_rows = SCREEN_MISTAKES;
    for (size_t i = 0; i < count; i++)
        show_mistake(call, experiment.problem, answers, found.items[i], listing, field_item(list));
    if (count == 0) {
        result_text(result, TONE_GOOD, "all %zu test rows are right", answers.count);
        return true;
    }
    uint32_t first = call->table->row_numbers[found.items[0].row];
    if (answers.classes)
        result_text(result, TONE_PLAIN, "%zu of %zu test rows wrong; `explain %u` shows why", count,
                    answers.count, first);
    else
        result_text(result, TONE_PLAIN, "the largest misses come first; `explain %u` shows why",
                    first);
    return true;
}

const Command command_mistakes = {
    .name = "mistakes",
    .arguments = "",
    .summary = "list the test rows that were predicted wrongly",
    .details = "For regression it lists the misses, largest first. Of repeated splits it takes the "
               "first.",
    .example = "mistakes split loo",
    .pairs = PAIRS_APPLY,
    .run = mistakes,
};
