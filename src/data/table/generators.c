// Each generator is a function that draws one row, and a record in `generators`.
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
    MOST_CLASSES = 26,
    MOST_NOISE = 1000 * 1000,
    FEWEST_STEPS = 16,
    BLOCK_ROWS = 128,
    XOR_SIDE = 8,
};

static double add_noise(double value, const GeneratorOptions *options, Random *random)
{
    return value + options->noise * random_normal(random);
}

// Stores a point with Gaussian noise. It returns 0, since a class has no amount to draw.
static double put_point(double *features, GeneratorPoint point, const GeneratorOptions *options,
                        Random *random)
{
    features[1] = add_noise(point.y, options, random);
    features[0] = add_noise(point.x, options, random);
    return 0;
}

static GeneratorPoint polar(double radius, double turns)
{
    double angle = 2 * M_PI * turns;
    return (GeneratorPoint){radius * cos(angle), radius * sin(angle)};
}

static GeneratorPoint center_of_circles(size_t label, double place, const GeneratorOptions *options)
{
    double inward = (double)label / (double)(options->classes - 1);
    return polar(1 - inward * (1 - options->factor), place);
}

static double draw_circles(double *features, size_t label, const GeneratorOptions *options,
                           Random *random)
{
    return put_point(features, center_of_circles(label, random_uniform(random), options), options,
                     random);
}

static GeneratorPoint center_of_moons(size_t label, double place, const GeneratorOptions *options)
{
    (void)options;
    double angle = M_PI * place;
    if (label == 0)
        return (GeneratorPoint){cos(angle), sin(angle)};
    return (GeneratorPoint){1 - cos(angle), 0.5 - sin(angle)};
}

static double draw_moons(double *features, size_t label, const GeneratorOptions *options,
                         Random *random)
{
    return put_point(features, center_of_moons(label, random_uniform(random), options), options,
                     random);
}

// The centers are the corners of a regular polygon whose sides are 4 long.
static GeneratorPoint center_of_blobs(size_t label, double place, const GeneratorOptions *options)
{
    (void)place;
    double classes = (double)options->classes;
    return polar(2 / sin(M_PI / classes), 0.125 + (double)label / classes);
}

static double draw_blobs(double *features, size_t label, const GeneratorOptions *options,
                         Random *random)
{
    return put_point(features, center_of_blobs(label, 0, options), options, random);
}

// A lattice over the class's two quarters.
static GeneratorPoint center_of_xor(size_t label, double place, const GeneratorOptions *options)
{
    (void)options;
    double column = floor(place * 2 * XOR_SIDE), x = (column + 0.5) / XOR_SIDE - 1;
    return (GeneratorPoint){x, copysign(place * 2 * XOR_SIDE - column, label ? -x : x)};
}

static double draw_xor(double *features, size_t label, const GeneratorOptions *options,
                       Random *random)
{
    double x = 2 * random_uniform(random) - 1;
    double y = copysign(random_uniform(random), label ? -x : x);
    return put_point(features, (GeneratorPoint){x, y}, options, random);
}

// The square root spreads the points evenly along the arm.
static GeneratorPoint center_of_spirals(size_t label, double place, const GeneratorOptions *options)
{
    double radius = sqrt(0.01 + 0.99 * place);
    return polar(radius, 1.5 * radius + (double)label / (double)options->classes);
}

static double draw_spirals(double *features, size_t label, const GeneratorOptions *options,
                           Random *random)
{
    return put_point(features, center_of_spirals(label, random_uniform(random), options), options,
                     random);
}

// The means lie along the diagonal, 2 apart.
static GeneratorPoint center_of_gaussians(size_t label, double place,
                                          const GeneratorOptions *options)
{
    (void)place;
    return polar(2 * (double)label - (double)(options->classes - 1), 0.125);
}

static double draw_gaussians(double *features, size_t label, const GeneratorOptions *options,
                             Random *random)
{
    return put_point(features, center_of_gaussians(label, 0, options), options, random);
}

// The best rule cuts halfway between means. An outer class has one such border, the rest two.
static double gaussians_bayes_error(const GeneratorOptions *options)
{
    double beyond_border = options->noise > 0 ? erfc(M_SQRT1_2 / options->noise) / 2 : 0;
    return 2 * beyond_border * (double)(options->classes - 1) / (double)options->classes;
}

static double draw_sine(double *features, size_t label, const GeneratorOptions *options,
                        Random *random)
{
    (void)label;
    features[0] = 2 * M_PI * random_uniform(random);
    return add_noise(sin(features[0]), options, random);
}

// Saito's cylinder, bell and funnel (1994). Of 128 steps, an event starts between steps 16 and 32
// and lasts 32 to 96. It is about 6 high, and is level, rises or falls.
static double draw_cbf(double *features, size_t label, const GeneratorOptions *options,
                       Random *random)
{
    double start = (double)(16 + random_below(random, 17));
    double duration = (double)(32 + random_below(random, 65));
    double height = 6 + random_normal(random);
    for (size_t step = 0; step < options->dims; step++) {
        double part = ((double)(step + 1) * 128 / (double)options->dims - start) / duration;
        double shapes[] = {1, part, 1 - part};
        double value = part >= 0 && part <= 1 ? height * shapes[label] : 0;
        features[step] = add_noise(value, options, random);
    }
    return 0;
}

// A patient's own values: overlapping classes, whatever `noise` is.
static double draw_patient(double *features, size_t label, const GeneratorOptions *options,
                           Random *random)
{
    GeneratorOptions between_patients = *options;
    between_patients.noise = 1;
    return draw_gaussians(features, label, &between_patients, random);
}

static void follow_visit(double *features, const double *previous, size_t place,
                         const GeneratorOptions *options, Random *random)
{
    for (size_t dim = 0; place > 0 && dim < options->dims; dim++)
        features[dim] = add_noise(previous[dim], options, random);
}

static double draw_start(double *features, size_t label, const GeneratorOptions *options,
                         Random *random)
{
    (void)label;
    (void)options;
    features[0] = random_normal(random);
    features[1] = random_normal(random);
    return 0;
}

// A random walk that is pulled back to 0 just enough to keep a deviation of 1.
static void follow_drift(double *features, const double *previous, size_t place,
                         const GeneratorOptions *options, Random *random)
{
    (void)place;
    for (size_t dim = 0; dim < options->dims; dim++)
        features[dim] = add_noise(previous[dim], options, random) / hypot(1, options->noise);
}

static const Generator generators[] = {
    {.name = "circles",
     .description = "rings, one inside the other",
     .draw = draw_circles,
     .center = center_of_circles,
     .centers = 128,
     .dims = 2,
     .noise = 0.1,
     .classes = 2,
     .most_classes = MOST_CLASSES,
     .has_factor = true,
     .class_names = {"outer", "inner"}},
    {.name = "moons",
     .description = "two half circles that interlock",
     .draw = draw_moons,
     .center = center_of_moons,
     .centers = 64,
     .dims = 2,
     .noise = 0.2,
     .classes = 2,
     .most_classes = 2,
     .class_names = {"upper", "lower"}},
    {.name = "blobs",
     .description = "round clusters",
     .draw = draw_blobs,
     .center = center_of_blobs,
     .centers = 1,
     .dims = 2,
     .noise = 1,
     .classes = 3,
     .most_classes = MOST_CLASSES},
    {.name = "xor",
     .description = "opposite quarters of a square share a class",
     .draw = draw_xor,
     .center = center_of_xor,
     .centers = (size_t)2 * XOR_SIDE * XOR_SIDE,
     .dims = 2,
     .noise = 0.1,
     .classes = 2,
     .most_classes = 2},
    {.name = "spirals",
     .description = "arms that wind around each other",
     .draw = draw_spirals,
     .center = center_of_spirals,
     .centers = 256,
     .dims = 2,
     .noise = 0.04,
     .classes = 2,
     .most_classes = MOST_CLASSES},
    {.name = "gaussians",
     .description = "overlapping normal classes whose Bayes error is known",
     .draw = draw_gaussians,
     .center = center_of_gaussians,
     .centers = 1,
     .dims = 2,
     .noise = 1,
     .classes = 2,
     .most_classes = MOST_CLASSES,
     .bayes_error = gaussians_bayes_error},
    {.name = "rare",
     .description = "overlapping classes, of which one has 5% of the rows",
     .draw = draw_gaussians,
     .center = center_of_gaussians,
     .centers = 1,
     .dims = 2,
     .noise = 1,
     .classes = 2,
     .most_classes = 2,
     .class_names = {"well", "ill"},
     .rarity = 20},
    {.name = "visits",
     .description = "patients, each measured ten times",
     .draw = draw_patient,
     .center = center_of_gaussians,
     .centers = 1,
     .spread = 1,
     .dims = 2,
     .noise = 0.02,
     .classes = 2,
     .most_classes = 2,
     .class_names = {"well", "ill"},
     .run_length = 10,
     .follow = follow_visit,
     .run_column = "patient"},
    {.name = "drift",
     .description = "sensors that drift in time, and a class unrelated to them",
     .draw = draw_start,
     .dims = 2,
     .noise = 0.1,
     .classes = 2,
     .most_classes = 2,
     .class_names = {"dry", "wet"},
     .run_length = 20,
     .follow = follow_drift},
    {.name = "cbf",
     .description = "time series of three shapes: cylinder, bell and funnel",
     .draw = draw_cbf,
     .dims = 128,
     .noise = 1,
     .classes = 3,
     .most_classes = 3,
     .is_series = true,
     .class_names = {"cylinder", "bell", "funnel"}},
    {.name = "sine",
     .description = "one noisy period of a sine wave, for regression",
     .draw = draw_sine,
     .dims = 1,
     .noise = 0.2},
};

const Generator *generator_at(size_t index)
{
    return index < COUNT_OF(generators) ? &generators[index] : NULL;
}

const Generator *generator_find(const char *name)
{
    for (size_t index = 0; index < COUNT_OF(generators); index++)
        if (text_same(generators[index].name, name))
            return &generators[index];
    return NULL;
}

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
    size_t codes[MOST_CLASSES]; // of each label, among the target's levels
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
    bool seen[MOST_CLASSES] = {0};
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
    assert(generator->draw && generator->most_classes <= MOST_CLASSES);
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
