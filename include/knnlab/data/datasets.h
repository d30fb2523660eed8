// The datasets that are compiled into the program.
#ifndef KNNLAB_DATA_DATASETS_H
#define KNNLAB_DATA_DATASETS_H

#include "knnlab/data/load.h"

typedef struct {
    const char *name, *description;
    const char *text;   // the contents of its file
    size_t image_width; // its features are the pixels of an image this wide, or 0
    bool in_studies;    // real data with classes, which `study` uses unless it is given others
} Dataset;

const Dataset *dataset_at(size_t index);       // NULL past the last
const Dataset *dataset_find(const char *name); // in any letter case; or NULL
const Table *dataset_load(const Dataset *dataset, const LoadOptions *options, LoadReport *report,
                          Error *error);

#endif
