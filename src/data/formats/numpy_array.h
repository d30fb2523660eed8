// One array in NumPy's .npy format: a signature, a Python dictionary that describes the values,
// then the values.
#ifndef KNNLAB_DATA_FORMATS_NUMPY_ARRAY_H
#define KNNLAB_DATA_FORMATS_NUMPY_ARRAY_H

#include "knnlab/base/buffer.h"
#include "knnlab/base/span.h"

enum { NUMPY_AXES = 4 };

typedef struct {
    const unsigned char *values; // within the bytes that were parsed
    char kind;                   // NumPy's letter: b, i, u, f, or S and U for text
    bool is_big_endian;
    size_t value_size, dimensions;
    size_t shape[NUMPY_AXES];   // 1 beyond `dimensions`
    size_t strides[NUMPY_AXES]; // in values
} NumpyArray;

bool numpy_has_signature(Span bytes);
bool numpy_parse(Span bytes, NumpyArray *array, Error *error);
bool numpy_is_text(const NumpyArray *array);
// `index` counts values from the first, by the strides.
double numpy_number(const NumpyArray *array, size_t index);
// Replaces what `text` holds with a value of an array of text.
bool numpy_text(const NumpyArray *array, size_t index, Buffer *text, Error *error);

#endif
