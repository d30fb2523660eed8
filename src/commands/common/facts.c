#include "facts.h"

#include <math.h>
#include <string.h>

// Room from the start, as a sweep has thousands of rows. A power of two, for ARENA_PUSH.
enum { USUAL_FACTS = 16 };

Facts *facts_new(json_t *object, Arena *arena)
{
    Facts *facts = ARENA_NEW(arena, Facts, 1);
    *facts =
        (Facts){.arena = arena, .object = object, .items = ARENA_NEW(arena, Fact, USUAL_FACTS)};
    return facts;
}

static void remember(Facts *facts, const char *name, Value value)
{
    if (facts->count < USUAL_FACTS)
        facts->items[facts->count++] = (Fact){name, value};
    else
        ARENA_PUSH(facts->arena, facts->items, facts->count, (Fact){name, value});
}

void fact_number(Facts *facts, const char *name, double number)
{
    field_number(facts->object, name, number);
    remember(facts, name, NUMBER(isfinite(number) ? number : NAN));
}

void fact_count(Facts *facts, const char *name, size_t count)
{
    field_count(facts->object, name, count);
    remember(facts, name, NUMBER(count));
}

void fact_text(Facts *facts, const char *name, const char *text)
{
    field_text(facts->object, name, text);
    remember(facts, name, TEXT(text));
}

void fact_flag(Facts *facts, const char *name, bool flag)
{
    field_flag(facts->object, name, flag);
    remember(facts, name, TEXT(flag ? "yes" : "no"));
}

void fact_interval(Facts *facts, const char *name, Interval interval)
{
    json_t *pair = isnan(interval.low) ? json_null()
                                       : json_pack("[oo]", field_from_number(interval.low),
                                                   field_from_number(interval.high));
    json_object_set_new(facts->object, name, pair);
    remember(facts, arena_format(facts->arena, "%s_low", name), NUMBER(interval.low));
    remember(facts, arena_format(facts->arena, "%s_high", name), NUMBER(interval.high));
}

FactTable fact_table(Result *result, const char *name, Arena *arena)
{
    return (FactTable){.arena = arena, .array = field_array(result->fields, name)};
}

Facts *fact_table_add_row(FactTable *table)
{
    Facts *row = facts_new(field_item(table->array), table->arena);
    ARENA_PUSH(table->arena, table->rows, table->count, row);
    return row;
}

// Rows mostly have the same names in the same order, so these two look first at that place.
static bool has_heading(const Listing *listing, const char *name, size_t place)
{
    if (place < listing->headings.count && strcmp(listing->headings.items[place], name) == 0)
        return true;
    return strings_contain(listing->headings, name);
}

static Value value_named(const Facts *facts, const char *name, size_t place)
{
    if (place < facts->count && strcmp(facts->items[place].name, name) == 0)
        return facts->items[place].value;
    for (size_t i = 0; i < facts->count; i++)
        if (strcmp(facts->items[i].name, name) == 0)
            return facts->items[i].value;
    return NUMBER(NAN);
}

void fact_table_export(const FactTable *table, Result *result)
{
    Listing *listing = result_data(result, NULL);
    for (size_t row = 0; row < table->count; row++) {
        const Facts *facts = table->rows[row];
        for (size_t i = 0; i < facts->count; i++)
            if (!has_heading(listing, facts->items[i].name, i))
                listing_heading(listing, facts->items[i].name);
    }
    for (size_t row = 0; row < table->count; row++)
        for (size_t column = 0; column < listing->headings.count; column++)
            listing_add(listing,
                        value_named(table->rows[row], listing->headings.items[column], column));
}
