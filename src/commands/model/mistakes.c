#include "knnlab/core/evaluate/mistakes.h"
#include "commands/common/evaluation.h"
#include "commands/common/suggestion.h"
#include "commands/common/values.h"

enum { SCREEN_MISTAKES = 15 };

typedef struct {
    size_t row;
    double actual, predicted;
    double amount; // the share of the vote that the prediction got, or the miss
} ListedMistake;

// What the result's listing and its JSON read from, so that a million mistakes stay small.
typedef struct {
    const Table *table;
    Problem problem; // its task and labels alone
    ListedMistake *items;
} MistakeList;

enum { AT_ROW, AT_NAME, AT_ACTUAL, AT_PREDICTED };

static void release_list(const void *source)
{
    table_release(((const MistakeList *)source)->table);
}

static Value mistake_value(const void *source, size_t index, size_t column)
{
    const MistakeList *list = source;
    const Table *table = list->table;
    ListedMistake mistake = list->items[index];
    if (column >= AT_NAME && table->name_column == NO_COLUMN)
        column++;
    switch (column) {
    case AT_ROW:
        return NUMBER(table->row_numbers[mistake.row]);
    case AT_NAME:
        return cell_value(table, mistake.row, table->name_column);
    case AT_ACTUAL:
        return target_value(&list->problem, mistake.actual);
    case AT_PREDICTED:
        return value_toned(target_value(&list->problem, mistake.predicted), TONE_BAD);
    default:
        return list->problem.labels.count ? PERCENT(mistake.amount) : NUMBER(mistake.amount);
    }
}

static json_t *mistake_field(const void *source, size_t index)
{
    const MistakeList *list = source;
    ListedMistake mistake = list->items[index];
    json_t *object = json_object();
    field_count(object, "row", list->table->row_numbers[mistake.row]);
    json_object_set_new(object, "actual", target_field(&list->problem, mistake.actual));
    json_object_set_new(object, "predicted", target_field(&list->problem, mistake.predicted));
    field_number(object, list->problem.labels.count ? "share" : "miss", mistake.amount);
    return object;
}

static bool list_mistakes(Call *call, const Problem *problem, const Evaluation *evaluation,
                          Mistakes found, Listing *listing)
{
    Result *result = call->result;
    Answers answers = evaluation->outcomes->answers;
    MistakeList *list = ARENA_NEW(&result->arena, MistakeList, 1);
    list->items = ARENA_TRY(&result->arena, ListedMistake, found.count, call->error);
    if (!list->items)
        return false;
    for (size_t i = 0; i < found.count; i++) {
        size_t place = found.items[i].place;
        double predicted = answers.predictions[place];
        double amount = answers.classes ? evaluation->winning_shares[place] : found.items[i].miss;
        list->items[i] =
            (ListedMistake){found.items[i].row, answers.truth[place], predicted, amount};
    }
    list->problem.task = problem->task;
    list->problem.labels = strings_copy(problem->labels, &result->arena);
    list->table = table_retain(call->table);
    result->source = listing->source = list;
    result->release_source = release_list;
    listing->compute = mistake_value;
    listing->computed_rows = found.count;
    result_computed_field(result, (ComputedField){.name = "mistakes",
                                                  .count = found.count,
                                                  .item = mistake_field,
                                                  .source = list});
    return true;
}

static bool summarize_tested(Call *call, Answers answers, Rows rows)
{
    TestedRow *tested = ARENA_TRY(&call->result->arena, TestedRow, answers.count, call->error);
    if (!tested)
        return false;
    for (size_t i = 0; i < answers.count; i++)
        tested[i] = (TestedRow){call->table->row_numbers[rows.items[i]], (uint16_t)answers.truth[i],
                                (uint16_t)answers.predictions[i]};
    call->result->summary.tested = tested;
    call->result->summary.tested_count = answers.count;
    return true;
}

static bool mistakes(Call *call)
{
    Experiment experiment = {.keep_answers = true, .keep_winning_shares = true};
    Evaluation evaluation;
    call->settings.split.repeats = 1;
    if (!call_evaluate(call, &experiment, &evaluation))
        return false;
    Answers answers = evaluation.outcomes->answers;
    Mistakes found;
    if (!mistakes_find(answers, evaluation.split.tested, &found, call->arena, call->error))
        return false;
    if (answers.classes && !summarize_tested(call, answers, evaluation.split.tested))
        return false;
    size_t count = found.count;

    Result *result = call->result;
    field_count(result->fields, "errors", count);
    field_count(result->fields, "test_rows", answers.count);
    const char *headings = arena_format(call->arena, "row|%sactual|predicted|%s",
                                        call->table->name_column != NO_COLUMN ? "name|" : "",
                                        answers.classes ? "its vote" : "miss");
    Listing *listing = count ? result_listing(result, headings) : result_data(result, headings);
    listing->screen_rows = SCREEN_MISTAKES;
    if (!list_mistakes(call, experiment.problem, &evaluation, found, listing))
        return false;
    if (count == 0) {
        result_text(result, TONE_GOOD, "all %zu test rows are right", answers.count);
        return true;
    }
    uint32_t first = call->table->row_numbers[found.items[0].row];
    if (answers.classes)
        result_text(result, TONE_PLAIN, "%zu of %zu test rows wrong; `explain %u%s` shows why",
                    count, answers.count, first, suggestion_settings(call, NULL));
    else
        result_text(result, TONE_PLAIN, "the largest misses come first; `explain %u%s` shows why",
                    first, suggestion_settings(call, NULL));
    return true;
}

const Command command_mistakes = {
    .name = "mistakes",
    .summary = "list the test rows that were predicted wrongly",
    .details = "For regression it lists the misses, largest first. Of repeated splits it takes the "
               "first.",
    .example = "mistakes split loo",
    .pairs = PAIRS_APPLY,
    .run = mistakes,
};
