// The datasets that are compiled in. They go through the same reader as any file.
#include "knnlab/data/datasets.h"

#include "knnlab/base/embed.h"

EMBED(dataset_iris, "datasets/iris.csv");
EMBED(dataset_movies, "datasets/movies.csv");
EMBED(dataset_shapes, "datasets/shapes.csv");
EMBED(dataset_wine, "datasets/wine.csv");
EMBED(dataset_cancer, "datasets/cancer.csv");
EMBED(dataset_penguins, "datasets/penguins.csv");
EMBED(dataset_sonar, "datasets/sonar.csv");
EMBED(dataset_digits, "datasets/digits.csv");
EMBED(dataset_mushroom, "datasets/mushroom.csv");
EMBED(dataset_cars, "datasets/cars.csv");
EMBED(dataset_glass, "datasets/glass.csv");
EMBED(dataset_ionosphere, "datasets/ionosphere.csv");
EMBED(dataset_vehicle, "datasets/vehicle.csv");
EMBED(dataset_votes, "datasets/votes.csv");
EMBED(dataset_zoo, "datasets/zoo.csv");
EMBED(dataset_vowel, "datasets/vowel.csv");

static const Dataset datasets[] = {
    {.name = "iris",
     .description = "three species of iris, by sepal and petal size",
     .text = dataset_iris,
     .in_studies = true},
    {.name = "movies",
     .description = "romance or action, by fights and kisses",
     .text = dataset_movies},
    {.name = "shapes",
     .description = "triangles and squares around the point 5 5",
     .text = dataset_shapes},
    {.name = "wine",
     .description = "three cultivars, by chemistry on unlike scales",
     .text = dataset_wine,
     .in_studies = true},
    {.name = "cancer",
     .description = "benign or malignant, by the look of cell nuclei",
     .text = dataset_cancer,
     .in_studies = true},
    {.name = "penguins",
     .description = "three species; has categories and missing values",
     .text = dataset_penguins,
     .in_studies = true},
    {.name = "sonar",
     .description = "mine or rock, by the energy of an echo in 60 bands",
     .text = dataset_sonar,
     .in_studies = true},
    {.name = "digits",
     .description = "handwritten digits, as images of 8 by 8 pixels",
     .text = dataset_digits,
     .in_studies = true,
     .image_width = 8},
    {.name = "mushroom",
     .description = "edible or poisonous, by 22 categorical features",
     .text = dataset_mushroom,
     .in_studies = true},
    {.name = "cars",
     .description = "miles per gallon of 1970-82 cars (regression)",
     .text = dataset_cars},
    {.name = "glass",
     .description = "six kinds of glass, by the oxides in a splinter",
     .text = dataset_glass,
     .in_studies = true},
    {.name = "ionosphere",
     .description = "good or bad radar returns, by 17 pulses",
     .text = dataset_ionosphere,
     .in_studies = true},
    {.name = "vehicle",
     .description = "four vehicles, by the shape of their outline",
     .text = dataset_vehicle,
     .in_studies = true},
    {.name = "votes",
     .description = "a US party, by 16 votes of 1984; has missing values",
     .text = dataset_votes,
     .in_studies = true},
    {.name = "zoo",
     .description = "seven kinds of animal, by yes-or-no traits and legs",
     .text = dataset_zoo,
     .in_studies = true},
    {.name = "vowel",
     .description = "eleven English vowels; each speaker is a group",
     .text = dataset_vowel,
     .in_studies = true},
};

const Dataset *dataset_at(size_t index)
{
    return index < COUNT_OF(datasets) ? &datasets[index] : NULL;
}

const Dataset *dataset_find(const char *name)
{
    for (size_t index = 0; index < COUNT_OF(datasets); index++)
        if (text_same(datasets[index].name, name))
            return &datasets[index];
    return NULL;
}

const Table *dataset_load(const Dataset *dataset, const LoadOptions *options, LoadReport *report,
                          Error *error)
{
    // The reader's guesses are known to be right here, so its notes about them are dropped.
    LoadReport quiet = *report;
    quiet.notes = (Strings){0};
    bool as_bundled = !options->target && !options->test_path;
    Table *table = load_bytes(dataset->name, span_of(dataset->text), options,
                              as_bundled ? &quiet : report, error);
    if (table && table->target + 1 == table->column_count)
        table->image_width = dataset->image_width;
    return table;
}
