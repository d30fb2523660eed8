// Synthetic data: circles, moons, blobs and other shapes. The same seed gives the same table.
#ifndef KNNLAB_DATA_TABLE_GENERATORS_H
#define KNNLAB_DATA_TABLE_GENERATORS_H

#include "knnlab/base/progress.h"
#include "knnlab/base/random.h"
#include "knnlab/data/table/table.h"

// 0 for a count, or NaN for a number, asks for the generator's default.
typedef struct {
    size_t rows, dims, classes;
    double noise, factor;
    uint64_t seed;
    Progress *progress; // may be NULL
} GeneratorOptions;

enum { MOST_GENERATED_CLASSES = 26 }; // one for each letter

typedef struct {
    double x, y;
} GeneratorPoint;

typedef struct {
    const char *name, *description;
    // Fills the first `dims` features of a row of this class, noise included. For regression it
    // returns the target. Called on many threads.
    double (*draw)(double *features, size_t label, const GeneratorOptions *options, Random *random);
    size_t dims;                  // any further features are standard normal noise
    double noise;                 // the default
    size_t classes, most_classes; // the default and the limit; both 0 for regression
    bool has_factor;
    bool is_series;             // then `dims` is the default length, and `draw` fills any length
    const char *class_names[3]; // of the default classes; otherwise they are A, B, C...
    double (*bayes_error)(const GeneratorOptions *options); // optional

    // Optional, for the Bayes boundary: a row of this class before its noise, for a `place` that is
    // uniform from 0 to 1, and how many even places stand for all.
    GeneratorPoint (*center)(size_t label, double place, const GeneratorOptions *options);
    size_t centers;
    double spread; // the deviation around them, if it is not `noise`

    // Optional, for rows that are not drawn apart or not in equal numbers.
    size_t rarity;     // of two classes, the second gets one row in so many
    size_t run_length; // so many rows in a row share a class
    // Then remakes each row after the first from the one before it; `place` is 0 where a run
    // starts.
    void (*follow)(double *features, const double *previous, size_t place,
                   const GeneratorOptions *options, Random *random);
    const char *run_column; // the name of an id column that numbers the runs
} Generator;

const Generator *generator_at(size_t index);       // NULL past the last
const Generator *generator_find(const char *name); // in any letter case; or NULL
const Table *generator_run(const Generator *generator, const GeneratorOptions *options,
                           Error *error);

#endif
