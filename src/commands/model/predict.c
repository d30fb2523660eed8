#include "commands/common/arguments.h"
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/data/reading.h"
#include "explanation.h"
#include "predict_file.h"
#include "rival_answer.h"

// A misspelt setting would otherwise be reported as too many values.
static bool check_extra_words(Call *call, Columns features)
{
    for (size_t i = 0, values = 0; i < call->argument_count; i++) {
        const Word *word = &call->arguments[i];
        const char *meant = text_closest(word->text, call_pair_names(call));
        if (values >= features.count && meant && setting_find(meant) && !word->quoted)
            return call_refuse_unknown(call, "setting", word, call_pair_names(call));
        values += word->parts.count;
    }
    return true;
}

static bool predict_query(Call *call, const Problem *problem, Query *query)
{
    Model model;
    if (!call_fit_model(call, problem, query->table, &model))
        return false;
    heading_add_all_rows(call, &model);
    if (model.rival)
        return rival_answer_show(call, &model, query);
    if (!query_explain(call, &model, query))
        return false;
    explanation_show(call, &model, query);
    return true;
}

static bool predict(Call *call)
{
    const Problem *problem = call_problem(call, &call->settings);
    const Method *method = &call->settings.method;
    if (!problem)
        return false;
    if (!method->rival && !model_check_k(&method->vote, problem->rows.count, call->error))
        return false;
    if (call_option(call, "from") && call->argument_count)
        return REFUSE(call, call->arguments, "give values or a file, not both");
    if (call_option(call, "from"))
        return predict_file(call, problem);
    if (!check_extra_words(call, problem->features))
        return false;
    Strings values = arguments_values(call->arguments, call->argument_count, call->arena);
    Query query = {.table = arguments_query(call, problem->features, values)};
    if (!query.table)
        return false;
    bool ok = predict_query(call, problem, &query);
    table_release(query.table);
    return ok;
}

// The column that the next value is for, or NULL after the last.
static const Column *next_feature(const Call *call)
{
    Columns features = settings_features(&call->settings, call->table, call->arena);
    size_t given = arguments_values(call->arguments, call->argument_count, call->arena).count;
    return given < features.count ? &call->table->columns[features.items[given]] : NULL;
}

static bool reads_a_file(const Statement *statement)
{
    for (size_t i = 0; i < statement->count; i++)
        if (word_is(&statement->words[i], "from"))
            return true;
    return false;
}

// A category such as "k" or "p" needs no quotes where it is the value that is due. Nor does NA,
// which is an option only for a file.
static bool claims_value(const Call *call, const Word *word)
{
    if (!setting_find(word->text) && !reads_a_file(&call->statement))
        return true;
    const Column *column = next_feature(call);
    for (size_t level = 0; column && level < column->level_count; level++)
        if (text_same(column->levels[level], word->text))
            return true;
    return false;
}

static void complete_category(const Call *call, Completions *completions)
{
    const Column *column = next_feature(call);
    for (size_t level = 0; column && level < column->level_count; level++)
        strings_add(&completions->words, call->arena, column->levels[level]);
}

static const Option predict_options[] = {
    {"from", "FILE", "predict every row of this file; its columns are matched by name"},
    READING_OPTIONS,
    {0},
};

const Command command_predict = {
    .name = "predict",
    .arguments = "VALUE...|from FILE",
    .summary = "predict a new row, and show the working",
    .details = "Give one value for each feature, or one comma list; ? is a missing value. Every "
               "labelled row of the data trains, but never a test file. After `predict from FILE`, "
               "`export` writes the file's columns with the predictions and each class's share of "
               "the vote.",
    .example = "predict 6.0 2.7 5.1 1.6\nload movies; predict 18 90 k 3 normalize none",
    .most = SIZE_MAX,
    .options = predict_options,
    .pairs = PAIRS_APPLY,
    .run = predict,
    .complete = complete_category,
    .takes_as_argument = claims_value,
};
