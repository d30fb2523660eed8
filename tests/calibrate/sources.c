#include "sources.h"

#include "knnlab/data/table/generators.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void require(bool ok, const Error *error)
{
    if (ok)
        return;
    fprintf(stderr, "calibrate: %s\n", error->message);
    exit(2);
}

// Every row is moved a little, so that the new rows are like the grouped ones.
static void form_groups(Draw *draw, const Source *source)
{
    const Table *table = draw->table;
    size_t columns = table->column_count;
    uint32_t *groups = ARENA_NEW(&draw->arena, uint32_t, table->rows);
    Random random = random_start(draw->seed, UINT64_MAX - 1);
    for (uint32_t row = 0, first = 0, end = 0; row < table->rows; row++) {
        if (row >= end || row >= source->rows) {
            first = row;
            end = row + 1 + (uint32_t)random_below(&random, source->largest_group);
        }
        groups[row] = first;
        memmove(table->cells + row * columns, table_row(table, first), columns * sizeof(double));
    }
    for (size_t cell = 0; cell < table->rows * columns; cell++)
        if (cell % columns != table->target)
            table->cells[cell] += source->noise / 5 * random_normal(&random);
    draw->groups = groups;
}

Draw draw_start(const Source *source, size_t new_rows, size_t seed)
{
    Error error;
    size_t wanted = source->rows + new_rows;
    GeneratorOptions options = {.rows = source->rarity > 0 ? 2 * wanted : wanted,
                                .dims = source->dims,
                                .noise = source->noise,
                                .factor = NAN,
                                .seed = seed};
    Draw draw = {.table = generator_run(generator_find(source->generator), &options, &error),
                 .seed = seed};
    require(draw.table, &error);
    if (source->largest_group)
        form_groups(&draw, source);
    Settings settings = settings_default(draw.table);
    require(settings_problem(&settings, draw.table, &draw.problem, &draw.arena, &error), &error);

    // The first rows of a shuffled table: the sizes of their classes are left to chance.
    uint32_t *kept = ARENA_NEW(&draw.arena, uint32_t, options.rows);
    size_t count = 0;
    Random random = random_start(seed, UINT64_MAX);
    for (uint32_t row = 0; count < wanted; row++)
        if (draw.problem.truth[row] != 1 || random_uniform(&random) >= source->rarity)
            kept[count++] = row;
    draw.problem.rows = (Rows){kept, source->rows};
    draw.new_rows = (Rows){kept + source->rows, new_rows};
    return draw;
}

void draw_free(Draw *draw)
{
    arena_free(&draw->arena);
    table_release(draw->table);
}

Settings draw_settings(Draw *draw, const char *words)
{
    Error error;
    Settings settings = settings_default(draw->table);
    settings.split.seed = draw->seed;
    settings.split.sample = SAMPLE_STRATIFIED;
    settings.split.groups = draw->groups;
    settings.split.group_name = draw->groups ? "groups" : NULL;
    Strings parts = strings_split(words, ' ', &draw->arena);
    for (size_t i = 0; i + 1 < parts.count; i += 2) {
        ValueText value = value_text_of(parts.items[i + 1], &draw->arena);
        require(setting_apply(setting_find(parts.items[i]), &value, draw->table, &settings,
                              &draw->arena, &error),
                &error);
    }
    return settings;
}
