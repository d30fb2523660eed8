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

static const Dataset datasets[] = {
    {.name = "iris",
     .description = "three species of iris, by sepal and petal size",
     .text = dataset_iris},
    {.name = "movies",
     .description = "romance or action, by fights and kisses",
     .text = dataset_movies},
    {.name = "shapes",
     .description = "triangles and squares around the point 5 5",
     .text = dataset_shapes},
    {.name = "wine",
     .description = "three cultivars, by chemistry on unlike scales",
     .text = dataset_wine},
    {.name = "cancer",
     .description = "benign or malignant, by the look of cell nuclei",
     .text = dataset_cancer},
    {.name = "penguins",
     .description = "three species; has categories and missing values",
     .text = dataset_penguins},
    {.name = "sonar",
     .description = "mine or rock, by the energy of an echo in 60 bands",
     .text = dataset_sonar},
    {.name = "digits",
     .description = "handwritten digits, as images of 8 by 8 pixels",
     .text = dataset_digits,
     .image_width = 8},
    {.name = "mushroom",
     .description = "edible or poisonous, by 22 categorical features",
     .text = dataset_mushroom},
    {.name = "cars",
     .description = "miles per gallon of 1970-82 cars (regression)",
     .text = dataset_cars},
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
