#include "predict_file.h"

#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/common/notes.h"
#include "commands/common/values.h"
#include "commands/data/reading.h"

enum { SCREEN_ROWS = 15 };

// What the result's listing reads from: the file's columns, the prediction, then the shares.
typedef struct {
    const Table *table;
    size_t *columns;
    size_t column_count;
    NumberText **dates; // for each column of the table: its rows as text if it holds dates
    Problem problem;    // its task and labels alone
    const double *predictions, *shares;
} PredictedRows;

static void release_rows(const void *source)
{
    table_release(((const PredictedRows *)source)->table);
}

static Value predicted_value(const void *source, size_t row, size_t column)
{
    const PredictedRows *predicted = source;
    size_t classes = predicted->problem.labels.count;
    if (column < predicted->column_count) {
        bool missing = isnan(table_row(predicted->table, row)[predicted->columns[column]]);
        const NumberText *dates = predicted->dates[predicted->columns[column]];
        if (dates && !missing)
            return TEXT(dates[row].text);
        return missing ? NUMBER(NAN)
                       : cell_value(predicted->table, row, predicted->columns[column]);
    }
    if (column > predicted->column_count)
        return PERCENT(predicted->shares[row * classes + column - predicted->column_count - 1]);
    return value_toned(target_value(&predicted->problem, predicted->predictions[row]), TONE_GOOD);
}

static json_t *prediction_field(const void *source, size_t row)
{
    const PredictedRows *predicted = source;
    return target_field(&predicted->problem, predicted->predictions[row]);
}

static bool has_any_value(const Table *table, size_t column)
{
    for (size_t row = 0; row < table->rows; row++)
        if (!isnan(table_row(table, row)[column]))
            return true;
    return false;
}

// So that the export has them as dates, and not as counts of days.
static void spell_dates(PredictedRows *predicted, Arena *arena)
{
    const Table *table = predicted->table;
    predicted->dates = ARENA_NEW(arena, NumberText *, table->column_count);
    for (size_t column = 0; column < table->column_count; column++) {
        if (!table->columns[column].date_format)
            continue;
        predicted->dates[column] = ARENA_NEW(arena, NumberText, table->rows);
        for (size_t row = 0; row < table->rows; row++)
            table_text(table, row, column, &predicted->dates[column][row]);
    }
}

static void show_rows(Call *call, const Problem *problem, const bool *needed,
                      PredictedRows *predicted)
{
    Result *result = call->result;
    spell_dates(predicted, &result->arena);
    Listing *listing = result_listing(result, NULL);
    // A picture is known by the columns that only its file has, such as its name, not by a pixel.
    size_t first = call->table->image_width ? call->table->column_count : 0;
    for (size_t i = 0; i < predicted->table->column_count; i++) {
        size_t column = (first + i) % predicted->table->column_count;
        if (column < call->table->column_count && !needed[column] &&
            !has_any_value(predicted->table, column))
            continue; // the model has it, but the file does not
        ARENA_PUSH(&result->arena, predicted->columns, predicted->column_count, column);
        listing_heading(listing, predicted->table->columns[column].name);
    }
    listing_heading(listing, "prediction");
    for (size_t label = 0; label < problem->labels.count; label++)
        listing_heading(listing,
                        arena_format(call->arena, "share %s", problem->labels.items[label]));
    predicted->problem.task = problem->task;
    predicted->problem.labels = strings_copy(problem->labels, &result->arena);
    listing->compute = predicted_value;
    listing->source = predicted;
    listing->computed_rows = predicted->table->rows;
    listing->screen_rows = SCREEN_ROWS;
    listing->keep_last = 1 + problem->labels.count;

    result_computed_field(result, (ComputedField){.name = "predictions",
                                                  .count = predicted->table->rows,
                                                  .item = prediction_field,
                                                  .source = predicted});
    result_text(result, TONE_PLAIN, "%zu row%s predicted; `export FILE.csv` writes all of this",
                predicted->table->rows, text_plural(predicted->table->rows));
}

static bool predict_rows(Call *call, const Model *model, PredictedRows *predicted)
{
    size_t count = predicted->table->rows, classes = model->problem->labels.count;
    Batch batch = {.rules = &call->settings.method.vote, .rule_count = 1};
    uint32_t *rows = ARENA_TRY(call->arena, uint32_t, count, call->error);
    batch.decisions = ARENA_TRY(call->arena, uint8_t, count, call->error);
    batch.predictions = ARENA_TRY(&call->result->arena, double, (1 + classes) * count, call->error);
    if (!rows || !batch.decisions || !batch.predictions)
        return false;
    predicted->predictions = batch.predictions;
    predicted->shares = batch.shares = batch.predictions + count;
    for (uint32_t row = 0; row < count; row++)
        rows[row] = row;
    progress_plan(call->host->progress, "searching", count);
    if (!model_prepare(model, predicted->table, (Rows){rows, count}, &batch.queries, call->arena,
                       call->error) ||
        !model_predict(model, &batch, call->error))
        return false;

    Outcome outcome = {0};
    for (size_t row = 0; row < count; row++)
        outcome_count_decision(&outcome, batch.decisions[row]);
    Settings settings = call->settings;
    settings.split = (SplitPlan){.kind = SPLIT_TRAIN}; // there is no test set to leak or to round
    notes_on_evaluation(call, &settings,
                        &(Evaluation){.train_rows = model->problem->rows.count, .scored = count},
                        &outcome);
    field_text(call->result->fields, "search", batch.route);
    return true;
}

bool predict_file(Call *call, const Problem *problem)
{
    LoadOptions options;
    LoadReport report = reading_report(call);
    const char *path = reading_path(call, call_option(call, "from"));
    if (!path || !reading_options(call, &options))
        return false;
    bool *needed = ARENA_NEW(call->arena, bool, call->table->column_count);
    for (size_t f = 0; f < problem->features.count; f++)
        needed[problem->features.items[f]] = true;
    PredictedRows *predicted = ARENA_NEW(&call->result->arena, PredictedRows, 1);
    predicted->table = load_queries(path, call->table, needed, &options, &report, call->error);
    call->result->source = predicted;
    call->result->release_source = release_rows;

    Model model;
    if (!predicted->table || !call_fit_model(call, problem, predicted->table, &model) ||
        !predict_rows(call, &model, predicted))
        return false;
    const Table *rows = predicted->table;
    call->result->source_bytes = rows->rows * rows->column_count * sizeof(double);
    heading_add_all_rows(call, &model);
    show_rows(call, problem, needed, predicted);
    reading_notes(call, &report);
    return true;
}
