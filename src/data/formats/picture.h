// One picture as grey pixels: PNG and JPEG by way of stb_image, PGM, or lines of 0 and 1.
#ifndef KNNLAB_DATA_FORMATS_PICTURE_H
#define KNNLAB_DATA_FORMATS_PICTURE_H

#include "knnlab/base/error.h"
#include "knnlab/base/span.h"

enum { MOST_PIXELS = 50 * 1000 * 1000 };

typedef struct {
    size_t width, height;
    bool is_bitmap; // text, whose pixels are 0 and 1; others go from 0 (black) to 255 (white)
} PictureShape;

// Whether the bytes begin as a text bitmap does.
bool picture_is_bitmap(Span bytes);
// Whether they begin as one of the other kinds does.
bool picture_has_signature(Span bytes);
bool picture_measure(Span bytes, PictureShape *shape, Error *error);
// Fills `pixels` row after row, stretched to the width and height. Safe on many threads.
bool picture_decode(Span bytes, size_t width, size_t height, double *pixels, Error *error);

#endif
