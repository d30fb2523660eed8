// Each generator is a function that draws one row, and a record in `generators`.
#include "knnlab/data/table/generators.h"

#include "knnlab/base/text.h"

#include <math.h>

enum { XOR_SIDE = 8 };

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
     .most_classes = MOST_GENERATED_CLASSES,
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
     .most_classes = MOST_GENERATED_CLASSES},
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
     .most_classes = MOST_GENERATED_CLASSES},
    {.name = "gaussians",
     .description = "overlapping normal classes whose Bayes error is known",
     .draw = draw_gaussians,
     .center = center_of_gaussians,
     .centers = 1,
     .dims = 2,
     .noise = 1,
     .classes = 2,
     .most_classes = MOST_GENERATED_CLASSES,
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
