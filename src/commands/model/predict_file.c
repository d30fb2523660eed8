#include "predict_file.h"

#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "commands/common/notes.h"
#include "commands/common/values.h"
#include "commands/data/reading.h"

enum { SCREEN_ROWS = 15 };

// What the result's grid reads from: the file's columns, the prediction, then the shares.
typedef struct {
    const Table *table;
    size_t *columns;
    size_t column_count;
    Strings labels;
    const double *predictions, *shares;
} Sheet;

static void release_sheet(const void *source)
{
    table_release(((const Sheet *)source)->table);
}

static Value sheet_value(const void *source, size_t row, size_t column)
{
    const Sheet *sheet = source;
    if (column < sheet->column_count) {
        bool missing = isnan(table_row(sheet->table, row)[sheet->columns[column]]);
        return missing ? NUMBER(NAN) : cell_value(sheet->table, row, sheet->columns[column]);
    }
    if (column > sheet->column_count)
        return PERCENT(sheet->shares[row * sheet->labels.count + column - sheet->column_count - 1]);
    double prediction = sheet->predictions[row];
    return value_toned(sheet->labels.count ? TEXT(sheet->labels.items[(size_t)prediction])
                                           : NUMBER(prediction),
                       TONE_GOOD);
}

static bool has_any_value(const Table *table, size_t column)
{
    for (size_t row = 0; row < table->rows; row++)
        if (!isnan(table_row(table, row)[column]))
            return true;
    return false;
}

static void show_sheet(Call *call, const Problem *problem, const bool *needed, Sheet *sheet)
{
    Result *result = call->result;
    Grid *grid = result_grid(result, NULL);
    for (size_t column = 0; column < sheet->table->column_count; column++) {
        if (column < call->table->column_count && !needed[column] &&
            !has_any_value(sheet->table, column))
            continue; // the model has it, but the file does not
        ARENA_PUSH(&result->arena, sheet->columns, sheet->column_count, column);
        grid_heading(grid, sheet->table->columns[column].name);
    }
    grid_heading(grid, "prediction");
    for (size_t label = 0; label < problem->labels.count; label++) {
        strings_format(&sheet->labels, &result->arena, "%s", problem->labels.items[label]);
        grid_heading(grid, arena_format(call->arena, "share %s", problem->labels.items[label]));
    }
    grid->compute = sheet_value;
    grid->source = sheet;
    grid->computed_rows = sheet->table->rows;
    grid->screen_rows = SCREEN_ROWS;
    grid->keep_last = 1 + problem->labels.count;

    json_t *predictions = field_array(result->fields, "predictions");
    for (size_t row = 0; row < sheet->table->rows; row++)
        json_array_append_new(predictions, target_field(problem, sheet->predictions[row]));
    result_text(result, TONE_PLAIN, "%zu row%s predicted; `export FILE.csv` writes all of this",
                sheet->table->rows, text_plural(sheet->table->rows));
}

static bool predict_rows(Call *call, const Model *model, Sheet *sheet)
{
    size_t count = sheet->table->rows, classes = model->problem->labels.count;
    Batch batch = {.rules = &call->settings.method.vote, .rule_count = 1};
    uint32_t *rows = ARENA_TRY(call->arena, uint32_t, count, call->error);
    batch.decisions = ARENA_TRY(call->arena, uint8_t, count, call->error);
    batch.predictions = ARENA_TRY(&call->result->arena, double, count *(1 + classes), call->error);
    if (!rows || !batch.decisions || !batch.predictions)
        return false;
    sheet->predictions = batch.predictions;
    sheet->shares = batch.shares = batch.predictions + count;
    for (uint32_t row = 0; row < count; row++)
        rows[row] = row;
    progress_plan(call->host->progress, "searching", count);
    if (!model_prepare(model, sheet->table, (Rows){rows, count}, &batch.queries, call->arena,
                       call->error) ||
        !model_predict(model, &batch, call->error))
        return false;

    Outcome outcome = {.kept = model->rows.count};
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
    Sheet *sheet = ARENA_NEW(&call->result->arena, Sheet, 1);
    sheet->table = load_queries(path, call->table, needed, &options, &report, call->error);
    call->result->source = sheet;
    call->result->release_source = release_sheet;

    Model model;
    if (!sheet->table || !call_fit_model(call, problem, sheet->table, &model) ||
        !predict_rows(call, &model, sheet))
        return false;
    heading_add_all_rows(call, &model);
    show_sheet(call, problem, needed, sheet);
    reading_notes(call, &report);
    return true;
}
