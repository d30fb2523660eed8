// Checks the options of a generator, and makes a table of its rows.
#include "knnlab/data/table/generators.h"

#include "builder.h"
#include "knnlab/base/parallel.h"
#include "knnlab/data/table/bayes.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

enum {
    DEFAULT_ROWS = 300,
    MOST_GENERATED_ROWS = 10 * 1000 * 1000,
    MOST_DIMS = 10 * 1000,
    MOST_GENERATED_CELLS = 100 * 1000 * 1000,
    MOST_NOISE = 1000 * 1000,
    FEWEST_STEPS = 16,
    BLOCK_ROWS = 128,
};

static bool complete_options(const Generator *generator, GeneratorOptions *options, Error *error)
{
    if (!isnan(options->factor) && !generator->has_factor)
        return FAIL(error, "only circles have a factor");
    if (options->classes && !generator->classes)
        return FAIL(error, "%s is for regression and has no classes", generator->name);
    options->rows = options->rows ? options->rows : DEFAULT_ROWS;
    options->dims = options->dims ? options->dims : generator->dims;
    options->classes = options->classes ? options->classes : generator->classes;
    options->noise = isnan(options->noise) ? generator->noise : options->noise;
    options->factor = isnan(options->factor) ? 0.5 : options->factor;

    if (generator->most_classes == generator->classes && options->classes != generator->classes)
        return FAIL(error, "%s always has %zu classes", generator->name, generator->classes);
    if (options->classes == 1 || options->classes > generator->most_classes)
        return FAIL(error, "classes must be from 2 to %zu", generator->most_classes);
    size_t fewest_rows = MAX(options->classes, 2) * MAX(generator->run_length, 1);
    if (options->rows < fewest_rows || options->rows > MOST_GENERATED_ROWS)
        return FAIL(error, "rows must be from %zu to %d", fewest_rows, MOST_GENERATED_ROWS);
    size_t fewest_dims = generator->is_series ? FEWEST_STEPS : generator->dims;
    if (options->dims < fewest_dims || options->dims > MOST_DIMS)
        return FAIL(error, "dims must be from %zu to %d", fewest_dims, MOST_DIMS);
    if ((uint64_t)options->rows * options->dims > MOST_GENERATED_CELLS)
        return FAIL(error, "rows times dims must be at most %d", MOST_GENERATED_CELLS);
    if (options->noise < 0 || options->noise > MOST_NOISE)
        return FAIL(error, "noise must be from 0 to %d", MOST_NOISE);
    if (options->factor < 0 || options->factor >= 1)
        return FAIL(error, "factor must be at least 0 and below 1");
    return true;
}

typedef struct {
    const Generator *generator;
    GeneratorOptions options;
    Table *table;
    uint32_t *labels;
    size_t codes[MOST_GENERATED_CLASSES]; // of each label, among the target's levels
} Generation;

// Extra features use a second random stream, so that more dims keep the same points.
static void fill_block(void *context, size_t block, size_t worker)
{
    (void)worker;
    const Generation *job = context;
    const GeneratorOptions *options = &job->options;
    Random random = random_start(options->seed, (UINT64_C(1) << 32) + block);
    Random extra = random_start(options->seed, (UINT64_C(2) << 32) + block);
    if (!progress_advance(options->progress, BLOCK_ROWS))
        return;
    for (size_t row = block * BLOCK_ROWS; row < MIN((block + 1) * BLOCK_ROWS, options->rows);
         row++) {
        double *cells = builder_cell(job->table, row, 0);
        uint32_t label = job->labels[row];
        double amount = job->generator->draw(cells, label, options, &random);
        cells[options->dims] = options->classes ? (double)job->codes[label] : amount;
        if (job->generator->is_series)
            continue;
        for (size_t dim = job->generator->dims; dim < options->dims; dim++)
            cells[dim] = random_normal(&extra);
    }
}

static void draw_labels(Generation *job)
{
    size_t rows = job->options.rows, rarity = job->generator->rarity;
    size_t run_length = MAX(job->generator->run_length, 1), runs = howmany(rows, run_length);
    for (size_t run = 0; run < runs; run++)
        job->labels[run] = (uint32_t)(rarity ? run % rarity == 0 : run % job->options.classes);
    Random random = random_start(job->options.seed, UINT64_C(3) << 32);
    random_shuffle(&random, job->labels, runs);
    for (size_t row = rows; row-- > 0;)
        job->labels[row] = job->labels[row / run_length];
}

static void follow_rows(const Generation *job)
{
    const Generator *generator = job->generator;
    const GeneratorOptions *options = &job->options;
    Random random = random_start(options->seed, UINT64_C(4) << 32);
    for (size_t row = 0; row < options->rows && progress_advance(options->progress, 0); row++) {
        double *cells = builder_cell(job->table, row, 0);
        size_t run = row / generator->run_length;
        if (generator->run_column)
            cells[options->dims + 1] = (double)run + 1;
        if (row > 0)
            generator->follow(cells, builder_cell(job->table, row - 1, 0),
                              row % generator->run_length, options, &random);
    }
}

static bool assign_classes(Generation *job, Error *error)
{
    size_t classes = job->options.classes;
    draw_labels(job);
    Table *table = job->table;
    Column *target = &table->columns[table->target];
    target->kind = COLUMN_TEXT;
    bool seen[MOST_GENERATED_CLASSES] = {0};
    for (size_t row = 0; target->level_count < classes; row++) {
        uint32_t label = job->labels[row];
        if (seen[label])
            continue;
        seen[label] = true;
        job->codes[label] = target->level_count;
        char letter[] = {(char)('A' + label), '\0'};
        bool named = classes == job->generator->classes && job->generator->class_names[0];
        Span name = span_of(named ? job->generator->class_names[label] : letter);
        if (!builder_add_level(table, table->target, builder_store_text(table, name, error), error))
            return false;
    }
    return true;
}

static bool fill_table(Generation *job, Arena *arena, Error *error)
{
    const GeneratorOptions *options = &job->options;
    job->labels = ARENA_TRY(arena, uint32_t, options->rows, error);
    if (!job->labels)
        return false;
    if (job->generator->run_column) {
        Column *runs = &job->table->columns[options->dims + 1];
        runs->name = job->generator->run_column;
        runs->exclusion = EXCLUSION_ID;
    }
    job->table->target = options->dims;
    job->table->columns[job->table->target].name = options->classes ? "class" : "y";
    job->table->is_series = job->generator->is_series;
    if (!builder_number_columns(job->table, options->dims, job->table->is_series ? "t" : "x",
                                error))
        return false;
    if (!builder_set_rows(job->table, options->rows, error))
        return false;
    if (options->classes && !assign_classes(job, error))
        return false;
    job->table->is_generated = true;
    if (!bayes_remember(job->table, job->generator, options, error))
        return false;
    if (job->generator->bayes_error)
        job->table->bayes_error = job->generator->bayes_error(options);
    progress_plan(options->progress, "generating", options->rows);
    parallel_for(howmany(options->rows, BLOCK_ROWS), fill_block, job);
    if (job->generator->follow)
        follow_rows(job);
    return progress_check(options->progress, error);
}

const Table *generator_run(const Generator *generator, const GeneratorOptions *options,
                           Error *error)
{
    assert(generator->draw && generator->most_classes <= MOST_GENERATED_CLASSES);
    Generation job = {.generator = generator, .options = *options};
    if (!complete_options(generator, &job.options, error))
        return NULL;
    job.table =
        builder_new(generator->name, job.options.dims + (generator->run_column ? 2 : 1), error);
    if (!job.table)
        return NULL;
    Arena arena = {0};
    bool ok = fill_table(&job, &arena, error);
    arena_free(&arena);
    return builder_finish(job.table, ok);
}
