// The datasets that are compiled in. They go through the same reader as any file.
#include "data/formats/reading.h"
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
    {"iris", "three species of iris, by sepal and petal size", dataset_iris},
    {"movies", "romance or action, by fights and kisses", dataset_movies},
    {"shapes", "triangles and squares around the point 5 5", dataset_shapes},
    {"wine", "three cultivars, by chemistry on unlike scales", dataset_wine},
    {"cancer", "benign or malignant, by the look of cell nuclei", dataset_cancer},
    {"penguins", "three species; has categories and missing values", dataset_penguins},
    {"sonar", "mine or rock, by the energy of an echo in 60 bands", dataset_sonar},
    {"digits", "handwritten digits, as images of 8 by 8 pixels", dataset_digits},
    {"mushroom", "edible or poisonous, by 22 categorical features", dataset_mushroom},
    {"cars", "miles per gallon of 1970-82 cars (regression)", dataset_cars},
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
    enum { DIGIT_WIDTH = 8 };
    // The reader's guesses are known to be right here, so its doubts are not passed on.
    LoadReport quiet = *report;
    quiet.notes = (Strings){0};
    bool as_bundled = !options->target && !options->test_path;
    Table *table = load_bytes(dataset->name, span_of(dataset->csv), options,
                              as_bundled ? &quiet : report, error);
    if (table && dataset->csv == dataset_digits && table->target + 1 == table->column_count)
        table->image_width = DIGIT_WIDTH;
    return table;
}
