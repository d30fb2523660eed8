#include "commands/common/dates.h"
#include "commands/common/evaluation.h"
#include "commands/common/values.h"
#include "knnlab/core/prepare/project.h"

#include <sys/param.h>

enum { DEFAULT_ROWS = 10, MOST_CELLS = 2 * 1000 * 1000 };

static void show_cells(Call *call, size_t count)
{
    const Table *table = call->table;
    result_heading(call->result, "%s: the first %zu of %zu rows", table->name, count, table->rows);
    Listing *listing = result_listing(call->result, "row");
    listing->keep_last = 1;
    for (size_t column = 0; column < table->column_count; column++)
        listing_heading(listing, table->columns[column].name);
    for (size_t row = 0; row < count && !progress_is_cancelled(call->host->progress); row++) {
        listing_add(listing, value_toned(NUMBER(table->row_numbers[row]), TONE_FAINT));
        for (size_t column = 0; column < table->column_count; column++)
            listing_add(listing, dated_value(&table->columns[column],
                                             cell_value(table, row, column), call->arena));
    }
}

// One heading for each column of the matrix, in the matrix's order.
static void name_columns(Call *call, const Preparation *preparation, Listing *listing)
{
    const char **names = ARENA_NEW(call->arena, const char *, preparation->columns);
    for (size_t f = 0; f < preparation->feature_count; f++) {
        const Feature *feature = &preparation->features[f];
        const Column *column = &call->table->columns[feature->source];
        if (feature->coding != CODING_ONEHOT)
            names[feature->column] = column->name;
        for (size_t code = 0; code < feature->slot_count; code++) {
            size_t level = code - ((double)code > feature->skipped_code);
            if (feature->slots[code])
                names[feature->column + feature->slots[code] - 1] = arena_format(
                    call->arena, "%s=%s", column->name,
                    (double)code == feature->skipped_code ? "?" : column->levels[level]);
        }
    }
    for (size_t column = 0; column < preparation->columns; column++)
        listing_heading(listing, names[column]);
}

// After a step that mixes the features, the columns have only numbers.
static void number_columns(Call *call, const Preparation *preparation, size_t count,
                           Listing *listing)
{
    const Projection *projection = preparation_projection(preparation);
    const char *prefix =
        projection ? projection->type->prefix : preparation_mixing_step(preparation)->name;
    for (size_t column = 0; column < count; column++)
        listing_heading(listing, arena_format(call->arena, "%s%zu", prefix, column + 1));
}

static void show_constants(Call *call, const Preparation *preparation)
{
    static const char *const headings[] = {
        [NORMALIZE_MINMAX] = "feature|minus the min|over the range",
        [NORMALIZE_ZSCORE] = "feature|minus the mean|over the deviation",
        [NORMALIZE_DECIMAL] = "feature|minus|over a power of ten",
        [NORMALIZE_ROBUST] = "feature|minus the median|over the quartile range",
    };
    json_t *constants = field_array(call->result->fields, "scaling");
    Listing *listing = NULL;
    for (size_t f = 0; f < preparation->feature_count; f++) {
        const Feature *feature = &preparation->features[f];
        if (feature->coding != CODING_NUMBER || preparation->normalize == NORMALIZE_NONE)
            continue;
        if (!listing) {
            result_blank(call->result);
            listing = result_listing(call->result, headings[preparation->normalize]);
            listing->screen_rows = 30;
        }
        Scaling scale = feature->scale;
        const char *name = call->table->columns[feature->source].name;
        json_t *object = field_item(constants);
        field_text(object, "feature", name);
        field_number(object, "center", scale.center / scale.shrink);
        field_number(object, "divisor", scale.divisor / scale.shrink);
        listing_add(listing, TEXT(name));
        listing_add(listing,
                    scale.shrink == 0 ? TEXT("constant") : NUMBER(scale.center / scale.shrink));
        listing_add(listing, scale.shrink == 0 ? TEXT("") : NUMBER(scale.divisor / scale.shrink));
    }
}

static bool show_scaled(Call *call, size_t count)
{
    const Problem *problem = call_problem(call, &call->settings);
    Model model;
    Matrix matrix;
    call->settings.method = method_without_resampling(&call->settings.method);
    call->settings.method.rival = NULL;
    if (!problem || !call_fit_model(call, problem, NULL, &model))
        return false;
    Rows rows = {problem->rows.items, MIN(count, problem->rows.count)};
    rows.count = MIN(rows.count, MOST_CELLS / model.matrix.columns + 1);
    if (!model_prepare(&model, call->table, rows, &matrix, call->arena, call->error))
        return false;
    result_heading(
        call->result, "%s: the first %zu rows as the metric sees them; %s, fitted on all %zu",
        call->table->name, rows.count,
        setting_choices(setting_find("normalize"), call->arena).items[model.preparation.normalize],
        problem->rows.count);
    Listing *listing = result_listing(call->result, "row");
    listing->keep_last = 1;
    if (preparation_mixing_step(&model.preparation))
        number_columns(call, &model.preparation, matrix.columns, listing);
    else
        name_columns(call, &model.preparation, listing);
    listing_heading(listing, call->table->columns[problem->target].name);
    for (size_t i = 0; i < rows.count && !progress_is_cancelled(call->host->progress); i++) {
        listing_add(listing,
                    value_toned(NUMBER(call->table->row_numbers[rows.items[i]]), TONE_FAINT));
        for (size_t column = 0; column < matrix.columns; column++)
            listing_add(listing, NUMBER(matrix_row(&matrix, i)[column]));
        listing_add(listing, target_value(problem, problem->truth[rows.items[i]]));
    }
    show_constants(call, &model.preparation);
    for (size_t i = 0; i < model.preparation.transform_count; i++)
        result_note(call->result, "the rows went through `%s` after any scaling",
                    model.preparation.transforms[i].step->name);
    return true;
}

static json_t *row_field(const void *source, size_t row)
{
    const Listing *listing = source;
    json_t *cells = json_array();
    for (size_t column = 0; column < listing->headings.count; column++) {
        Value value = listing_value(listing, row, column);
        json_array_append_new(cells, value.kind == VALUE_TEXT ? json_string(value.text)
                                                              : field_from_number(value.number));
    }
    return cells;
}

static bool head(Call *call)
{
    bool scaled =
        call->argument_count && word_is(&call->arguments[call->argument_count - 1], "scaled");
    call->argument_count -= scaled;
    size_t count = DEFAULT_ROWS, most = MOST_CELLS / call->table->column_count;
    if (call->argument_count > 1)
        return call_refuse_usage(call, "the count comes first, then `scaled`");
    if (call->argument_count && !parse_count("the number of rows", call->arguments->text, 1,
                                             UINT32_MAX, &count, call->error))
        return call_point_at(call, call->arguments);
    count = MIN(count, call->table->rows);
    if (count > most)
        return REFUSE(call, call->arguments, "head shows at most %d cells: %zu of these rows",
                      MOST_CELLS, most);
    if (!scaled)
        show_cells(call, count);
    else if (!show_scaled(call, count))
        return false;
    const Listing *listing = call->result->data;
    field_strings(call->result->fields, "columns", listing->headings);
    result_computed_field(call->result, (ComputedField){.name = "rows",
                                                        .count = listing_rows(listing),
                                                        .item = row_field,
                                                        .source = listing});
    return true;
}

static void complete_head(const Call *call, Completions *completions)
{
    strings_add(&completions->words, call->arena, "scaled");
}

const Command command_head = {
    .name = "head",
    .arguments = "[N] [scaled]",
    .summary = "show the first rows",
    .details = "With `scaled` it shows the numbers that distance is measured on, and the "
               "constants behind them. They are fitted on all rows, as for `predict`. It shows at "
               "most 2 million cells.",
    .example = "head 5\nhead 5 scaled normalize zscore",
    .most = 2,
    .pairs = PAIRS_APPLY,
    .run = head,
    .complete = complete_head,
};
