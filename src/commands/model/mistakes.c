#include "commands/common/evaluation.h"
#include "commands/common/values.h"

#include <stdlib.h>

enum { SCREEN_MISTAKES = 15 };

typedef struct {
    size_t place, row;
    double size; // of the miss, in regression
} Mistake;

static int largest_first(const void *a, const void *b)
{
    const Mistake *x = a, *y = b;
    if (x->size != y->size)
        return x->size > y->size ? -1 : 1;
    return x->row < y->row ? -1 : 1;
}

static void show_mistake(Call *call, const Problem *problem, Answers answers, Mistake mistake,
                         Grid *grid, json_t *object)
{
    const Table *table = call->table;
    double truth = answers.truth[mistake.place], predicted = answers.predictions[mistake.place];
    field_count(object, "row", table->row_numbers[mistake.row]);
    json_object_set_new(object, "actual", target_field(problem, truth));
    json_object_set_new(object, "predicted", target_field(problem, predicted));
    grid_add(grid, NUMBER(table->row_numbers[mistake.row]));
    if (table->name_column != NO_COLUMN)
        grid_add(grid, cell_value(table, mistake.row, table->name_column));
    grid_add(grid, target_value(problem, truth));
    grid_add(grid, value_toned(target_value(problem, predicted), TONE_BAD));
    double last = answers.classes
                      ? answers.shares[mistake.place * answers.classes + (size_t)predicted]
                      : predicted - truth;
    field_number(object, answers.classes ? "share" : "miss", last);
    grid_add(grid, answers.classes ? PERCENT(last) : NUMBER(last));
}

static bool mistakes(Call *call)
{
    Experiment experiment = {.keep_answers = true, .keep_shares = true};
    Evaluation evaluation;
    call->settings.split.repeats = 1;
    if (!call_evaluate(call, &experiment, &evaluation))
        return false;
    Answers answers = evaluation.outcomes->answers;
    Mistake *found = ARENA_TRY(call->arena, Mistake, answers.count, call->error);
    if (!found)
        return false;
    size_t count = 0;
    for (size_t place = 0; place < answers.count; place++) {
        double miss = fabs(answers.predictions[place] - answers.truth[place]);
        if (miss > 0)
            found[count++] =
                (Mistake){place, evaluation.split.tested.items[place], answers.classes ? 0 : miss};
    }
    qsort(found, count, sizeof *found, largest_first);

    Result *result = call->result;
    json_t *list = field_array(result->fields, "mistakes");
    field_count(result->fields, "errors", count);
    field_count(result->fields, "test_rows", answers.count);
    const char *headings = arena_format(call->arena, "row|%sactual|predicted|%s",
                                        call->table->name_column != NO_COLUMN ? "name|" : "",
                                        answers.classes ? "its vote" : "miss");
    Grid *grid = count ? result_grid(result, headings) : result_data(result, headings);
    grid->screen_rows = SCREEN_MISTAKES;
    for (size_t i = 0; i < count; i++)
        show_mistake(call, experiment.problem, answers, found[i], grid, field_item(list));
    if (count == 0)
        result_text(result, TONE_GOOD, "all %zu test rows are right", answers.count);
    else
        result_text(result, TONE_PLAIN, "%s; `explain %u` shows why",
                    answers.classes ? arena_format(call->arena, "%zu of %zu test rows wrong", count,
                                                   answers.count)
                                    : "the largest misses come first",
                    call->table->row_numbers[found->row]);
    return true;
}

const Command command_mistakes = {
    .name = "mistakes",
    .arguments = "",
    .summary = "list the test rows that were predicted wrongly",
    .details =
        "For regression it lists the misses, largest first. Of repeated splits it takes the first.",
    .example = "mistakes split loo",
    .pairs = PAIRS_APPLY,
    .run = mistakes,
};
