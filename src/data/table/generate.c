// Synthetic data. A shape places a point of a given class in the plane (on a line, for sine);
// Gaussian noise is added to it, and any further dimensions are standard normal.
#include "draft.h"
#include "knnlab/base/parallel.h"
#include "knnlab/base/random.h"
#include "knnlab/data/formats/load.h"

#include <math.h>
#include <stdio.h>
#include <sys/param.h>

enum {
    DEFAULT_ROWS = 300,
    MOST_GENERATED_ROWS = 10 * 1000 * 1000,
    MOST_DIMS = 10 * 1000,
    MOST_GENERATED_CELLS = 100 * 1000 * 1000,
    MOST_CLASSES = 26,
    MOST_NOISE = 1000 * 1000,
    BLOCK_ROWS = 128,
};

typedef struct {
    double x, y;
} Point;

typedef Point Place(size_t label, const ShapeOptions *options, Random *random);

static Point polar(double radius, double turns)
{
    return (Point){radius * cos(2 * M_PI * turns), radius * sin(2 * M_PI * turns)};
}

static Point place_circles(size_t label, const ShapeOptions *options, Random *random)
{
    double inward = (double)label / (double)(options->classes - 1);
    return polar(1 - inward * (1 - options->factor), random_uniform(random));
}

static Point place_moons(size_t label, const ShapeOptions *options, Random *random)
{
    (void)options;
    Point arc = polar(1, random_uniform(random) / 2);
    return label ? (Point){1 - arc.x, 0.5 - arc.y} : arc;
}

// The corners of a regular polygon whose sides are 4 long.
static Point place_blobs(size_t label, const ShapeOptions *options, Random *random)
{
    (void)random;
    double classes = (double)options->classes;
    return polar(2 / sin(M_PI / classes), 0.125 + (double)label / classes);
}

static Point place_xor(size_t label, const ShapeOptions *options, Random *random)
{
    (void)options;
    double x = 2 * random_uniform(random) - 1;
    return (Point){x, copysign(random_uniform(random), label ? -x : x)};
}

// The square root spreads the points evenly along the arm.
static Point place_spirals(size_t label, const ShapeOptions *options, Random *random)
{
    double along = sqrt(0.01 + 0.99 * random_uniform(random));
    return polar(along, 1.5 * along + (double)label / (double)options->classes);
}

// Means along the diagonal, 2 apart.
static Point place_gaussians(size_t label, const ShapeOptions *options, Random *random)
{
    (void)random;
    return polar(2 * (double)label - (double)(options->classes - 1), 0.125);
}

// The best rule cuts halfway between means. An outer class has one such border, the rest two.
static double gaussians_bayes_error(const ShapeOptions *options)
{
    double beyond_border = options->noise > 0 ? erfc(M_SQRT1_2 / options->noise) / 2 : 0;
    return 2 * beyond_border * (double)(options->classes - 1) / (double)options->classes;
}

static Point place_sine(size_t label, const ShapeOptions *options, Random *random)
{
    (void)label;
    (void)options;
    double x = 2 * M_PI * random_uniform(random);
    return (Point){x, sin(x)};
}

typedef struct {
    const char *name, *description;
    Place *place;
    double noise;
    size_t classes, most_classes; // none: y is the target
    const char *pair[2];          // the names of the classes when there are two
} Shape;

static const Shape shapes[] = {
    {"circles",
     "rings, one inside the other",
     place_circles,
     0.1,
     2,
     MOST_CLASSES,
     {"outer", "inner"}},
    {"moons", "two half circles that interlock", place_moons, 0.2, 2, 2, {"upper", "lower"}},
    {"blobs", "round clusters", place_blobs, 1, 3, MOST_CLASSES, {"A", "B"}},
    {"xor", "opposite quarters of a square share a class", place_xor, 0.1, 2, 2, {"A", "B"}},
    {"spirals",
     "arms that wind around each other",
     place_spirals,
     0.04,
     2,
     MOST_CLASSES,
     {"A", "B"}},
    {"gaussians",
     "overlapping normal classes whose Bayes error is known",
     place_gaussians,
     1,
     2,
     MOST_CLASSES,
     {"A", "B"}},
    {"sine", "one noisy period of a sine wave, for regression", place_sine, 0.2, 0, 0, {0}},
};

const char *shape_name(size_t shape)
{
    return shape < COUNT_OF(shapes) ? shapes[shape].name : NULL;
}

const char *shape_description(size_t shape)
{
    return shapes[shape].description;
}

static size_t own_dims(const Shape *shape)
{
    return shape->classes ? 2 : 1;
}

static bool complete_options(const Shape *shape, ShapeOptions *options, Error *error)
{
    if (!isnan(options->factor) && shape->place != place_circles)
        return FAIL(error, "only circles have a factor");
    if (options->classes && !shape->classes)
        return FAIL(error, "%s is for regression and has no classes", shape->name);
    options->rows = options->rows ? options->rows : DEFAULT_ROWS;
    options->dims = options->dims ? options->dims : own_dims(shape);
    options->classes = options->classes ? options->classes : shape->classes;
    options->noise = isnan(options->noise) ? shape->noise : options->noise;
    options->factor = isnan(options->factor) ? 0.5 : options->factor;

    if (shape->most_classes == 2 && options->classes != 2)
        return FAIL(error, "%s always has 2 classes", shape->name);
    if (options->classes == 1 || options->classes > shape->most_classes)
        return FAIL(error, "classes must be from 2 to %zu", shape->most_classes);
    if (options->rows < MAX(options->classes, 2) || options->rows > MOST_GENERATED_ROWS)
        return FAIL(error, "rows must be from %zu to %d", MAX(options->classes, 2),
                    MOST_GENERATED_ROWS);
    if (options->dims < own_dims(shape) || options->dims > MOST_DIMS)
        return FAIL(error, "dims must be from %zu to %d", own_dims(shape), MOST_DIMS);
    if ((uint64_t)options->rows * options->dims > MOST_GENERATED_CELLS)
        return FAIL(error, "rows times dims must be at most %d", MOST_GENERATED_CELLS);
    if (options->noise < 0 || options->noise > MOST_NOISE)
        return FAIL(error, "noise must be from 0 to %d", MOST_NOISE);
    if (options->factor < 0 || options->factor >= 1)
        return FAIL(error, "factor must be at least 0 and below 1");
    return true;
}

typedef struct {
    const Shape *shape;
    ShapeOptions options;
    Table *draft;
    uint32_t *labels;
    size_t codes[MOST_CLASSES]; // of each label, among the target's levels
} Generation;

// The shape has a stream of its own, so that more dims add noise to the very same points.
static void fill_block(void *context, size_t block, size_t worker)
{
    (void)worker;
    const Generation *job = context;
    const ShapeOptions *options = &job->options;
    Random random = random_start(options->seed, (UINT64_C(1) << 32) + block);
    Random extra = random_start(options->seed, (UINT64_C(2) << 32) + block);
    if (!progress_advance(options->progress, BLOCK_ROWS))
        return;
    for (size_t row = block * BLOCK_ROWS; row < MIN((block + 1) * BLOCK_ROWS, options->rows);
         row++) {
        double *cells = draft_cell(job->draft, row, 0);
        Point point = job->shape->place(job->labels[row], options, &random);
        point.y += options->noise * random_normal(&random);
        if (options->classes) {
            cells[0] = point.x + options->noise * random_normal(&random);
            cells[1] = point.y;
            cells[options->dims] = (double)job->codes[job->labels[row]];
        } else {
            cells[0] = point.x;
            cells[options->dims] = point.y;
        }
        for (size_t dim = own_dims(job->shape); dim < options->dims; dim++)
            cells[dim] = random_normal(&extra);
    }
}

static bool deal_classes(Generation *job, Error *error)
{
    size_t rows = job->options.rows, classes = job->options.classes;
    for (size_t row = 0; row < rows; row++)
        job->labels[row] = (uint32_t)(row % classes);
    Random random = random_start(job->options.seed, UINT64_C(3) << 32);
    random_shuffle(&random, job->labels, rows);

    Table *draft = job->draft;
    Column *target = &draft->columns[draft->target];
    target->kind = COLUMN_TEXT;
    bool seen[MOST_CLASSES] = {0};
    for (size_t row = 0; target->level_count < classes; row++) {
        uint32_t label = job->labels[row];
        if (seen[label])
            continue;
        seen[label] = true;
        job->codes[label] = target->level_count;
        char letter[] = {(char)('A' + label), '\0'};
        Span name = span_of(classes == 2 ? job->shape->pair[label] : letter);
        if (!draft_add_level(draft, draft->target, draft_keep(draft, name, error), error))
            return false;
    }
    return true;
}

static bool name_columns(Table *draft, bool has_classes, Error *error)
{
    draft->columns[draft->target].name = has_classes ? "class" : "y";
    for (size_t column = 0; column < draft->target; column++) {
        NumberText name;
        snprintf(name.text, sizeof name.text, "x%zu", column + 1);
        draft->columns[column].name = draft_keep(draft, span_of(name.text), error);
        if (!draft->columns[column].name)
            return false;
    }
    return true;
}

const Table *shape_generate(size_t shape, const ShapeOptions *options, Error *error)
{
    Generation job = {.shape = &shapes[shape], .options = *options};
    if (!complete_options(job.shape, &job.options, error))
        return NULL;
    size_t rows = job.options.rows;
    Arena arena = {0};
    job.labels = ARENA_TRY(&arena, uint32_t, rows, error);
    job.draft = job.labels ? draft_new(job.shape->name, job.options.dims + 1, error) : NULL;
    bool ok = job.draft && name_columns(job.draft, job.options.classes, error) &&
              draft_set_rows(job.draft, rows, error) &&
              (!job.options.classes || deal_classes(&job, error));
    if (ok) {
        progress_plan(options->progress, "generating", rows);
        parallel_for(howmany(rows, BLOCK_ROWS), fill_block, &job);
        if (job.shape->place == place_gaussians)
            job.draft->bayes_error = gaussians_bayes_error(&job.options);
    }
    arena_free(&arena);
    return draft_finish(job.draft, ok && progress_check(options->progress, error));
}
