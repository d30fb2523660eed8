#include "knnlab/report/result.h"

#include <assert.h>
#include <math.h>
#include <string.h>

Result *result_new(const char *command)
{
    Arena arena = {0};
    Result *result = ARENA_NEW(&arena, Result, 1);
    result->command = arena_format(&arena, "%s", command);
    result->fields = json_object();
    result->summary.score = NAN;
    result->references = 1;
    result->arena = arena;
    return result;
}

Result *result_retain(Result *result)
{
    atomic_fetch_add(&result->references, 1);
    return result;
}

void result_release(Result *result)
{
    if (!result || atomic_fetch_sub(&result->references, 1) > 1)
        return;
    if (result->release_source)
        result->release_source(result->source);
    json_decref(result->fields);
    Arena arena = result->arena; // a copy, because the result itself lives in it
    arena_free(&arena);
}

static void add_block(Result *result, Block block)
{
    ARENA_PUSH(&result->arena, result->blocks, result->block_count, block);
}

void result_heading(Result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&result->arena, format, arguments);
    va_end(arguments);
    add_block(result, (Block){.kind = BLOCK_HEADING, .tone = TONE_STRONG, .text = text});
}

void result_text(Result *result, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&result->arena, format, arguments);
    va_end(arguments);
    add_block(result, (Block){.kind = BLOCK_TEXT, .tone = tone, .text = text});
}

void result_blank(Result *result)
{
    add_block(result, (Block){.kind = BLOCK_TEXT, .text = ""});
}

void result_note(Result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&result->arena, format, arguments);
    va_end(arguments);
    if (!strings_contain(result->notes, text))
        strings_add(&result->notes, &result->arena, text);
}

void result_computed_field(Result *result, ComputedField field)
{
    ARENA_PUSH(&result->arena, result->computed_fields, result->computed_field_count, field);
}

Plot *result_plot(Result *result)
{
    Plot *plot = ARENA_NEW(&result->arena, Plot, 1);
    add_block(result, (Block){.kind = BLOCK_PLOT, .plot = plot});
    return plot;
}

static Listing *listing_new(Arena *arena, const char *headings)
{
    Listing *listing = ARENA_NEW(arena, Listing, 1);
    listing->arena = arena;
    while (headings) {
        size_t length = strcspn(headings, "|");
        strings_add(&listing->headings, arena, arena_copy(arena, headings, length));
        headings = headings[length] ? headings + length + 1 : NULL;
    }
    return listing;
}

Listing *result_listing(Result *result, const char *headings)
{
    Listing *listing = listing_new(&result->arena, headings);
    add_block(result, (Block){.kind = BLOCK_LISTING, .listing = listing});
    if (!result->data)
        result->data = listing;
    return listing;
}

Listing *result_name_list(Result *result)
{
    Listing *listing = result_listing(result, "name|meaning");
    listing->headless = listing->wraps = true;
    return listing;
}

void listing_add_named(Listing *listing, const char *name, const char *text)
{
    listing_add(listing, value_toned(TEXT(name), TONE_STRONG));
    listing_add(listing, TEXT(text));
}

Listing *result_data(Result *result, const char *headings)
{
    return result->data = listing_new(&result->arena, headings);
}

void listing_heading(Listing *listing, const char *heading)
{
    strings_add(&listing->headings, listing->arena,
                arena_copy(listing->arena, heading, strlen(heading)));
}

void listing_add(Listing *listing, Value value)
{
    if (value.kind == VALUE_TEXT)
        value.text = arena_copy(listing->arena, value.text, strlen(value.text));
    ARENA_PUSH(listing->arena, listing->values, listing->value_count, value);
}

size_t listing_rows(const Listing *listing)
{
    assert(listing->compute || listing->headings.count > 0);
    return listing->compute ? listing->computed_rows
                            : listing->value_count / listing->headings.count;
}

Value listing_value(const Listing *listing, size_t row, size_t column)
{
    assert(column < listing->headings.count);
    return listing->compute ? listing->compute(listing->source, row, column)
                            : listing->values[row * listing->headings.count + column];
}

Value value_toned(Value value, Tone tone)
{
    value.tone = tone;
    return value;
}

const Plot *result_find_plot(const Result *result)
{
    for (size_t i = 0; i < result->block_count; i++)
        if (result->blocks[i].kind == BLOCK_PLOT)
            return result->blocks[i].plot;
    return NULL;
}
