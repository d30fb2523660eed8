#include "commands/common/dates.h"
#include "commands/common/facts.h"
#include "knnlab/base/statistics.h"
#include "summary.h"

#include <math.h>
#include <sys/param.h>

enum { SCREEN_COLUMNS = 40, NAMED_LEVELS = 4 };

// A row at a time, because that is how the table lies in memory.
static Moments *find_moments(Call *call)
{
    const Table *table = call->table;
    Moments *all = ARENA_NEW(call->arena, Moments, table->column_count);
    progress_plan(call->host->progress, "summarizing", table->rows);
    for (size_t row = 0; row < table->rows && progress_advance(call->host->progress, 1); row++) {
        for (size_t column = 0; column < table->column_count; column++)
            moments_add(&all[column], table_row(table, row)[column]);
    }
    return progress_check(call->host->progress, call->error) ? all : NULL;
}

static Listing *open_listing(Result *result, const char *headings)
{
    result_blank(result);
    Listing *listing = result_listing(result, headings);
    listing->screen_rows = SCREEN_COLUMNS;
    return listing;
}

// In JSON, dates stay days, so that each field has one type.
static void describe_numbers(Listing *listing, Facts *facts, const Column *column, Moments moments)
{
    enum { DEVIATION = 3 }; // a number of days, not a date
    static const char *const names[] = {"min", "mean", "max", "deviation"};
    double values[] = {moments.least, moments_mean(&moments), moments.greatest,
                       moments_population_deviation(&moments)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        fact_number(facts, names[i], moments.count ? values[i] : NAN);
        Value value = NUMBER(moments.count ? values[i] : NAN);
        if (column->date_format && i != DEVIATION) // without the time, for which there is no room
            value = dated_value(column, NUMBER(floor(value.number)), facts->arena);
        listing_add(listing, value);
    }
}

static bool info(Call *call)
{
    const Table *table = call->table;
    const Moments *moments = find_moments(call);
    if (!moments || !summary_show(call, table, &call->settings))
        return false;
    Result *result = call->result;
    FactTable columns = fact_table(result, "columns", call->arena);
    Listing *numbers = NULL, *texts = NULL;
    for (size_t c = 0; c < table->column_count; c++) {
        const Column *column = &table->columns[c];
        bool is_number = column->kind == COLUMN_NUMBER;
        if (is_number && !numbers)
            numbers = open_listing(result, "numbers|missing|min|mean|max|deviation");
        if (!is_number && !texts)
            texts = open_listing(result, "categories|missing|kinds|such as");
        Listing *listing = is_number ? numbers : texts;
        Facts *facts = fact_table_add_row(&columns);
        fact_text(facts, "name", column->name);
        fact_text(facts, "type", is_number ? "number" : "category");
        fact_count(facts, "missing", table->rows - moments[c].count);
        listing_add(listing, TEXT(column->name));
        listing_add(listing, NUMBER(table->rows - moments[c].count));
        if (is_number) {
            describe_numbers(listing, facts, column, moments[c]);
            continue;
        }
        Strings levels = {column->levels, MIN(column->level_count, NAMED_LEVELS)};
        fact_count(facts, "categories", column->level_count);
        listing_add(listing, NUMBER(column->level_count));
        listing_add(listing, TEXT(strings_join(levels, ", ", call->arena)));
    }
    fact_table_export(&columns, result);
    return true;
}

const Command command_info = {
    .name = "info",
    .summary = "summarize the data and each column",
    .details = "The deviation is the population's.",
    .example = "info",
    .pairs = PAIRS_APPLY,
    .run = info,
};
