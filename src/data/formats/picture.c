#include "picture.h"

#include "binary.h"
#include "data/reader/bytes.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stb_image.h>
#include <stb_image_resize.h>
#include <stdlib.h>
#include <sys/param.h>

enum { WHITE = 255 };

static bool is_bits(Span line)
{
    for (const char *at = line.start; at < line.end; at++)
        if (*at != '0' && *at != '1')
            return false;
    return true;
}

bool picture_is_bitmap(Span bytes)
{
    span_take(&bytes, "\uFEFF");
    Span line = span_trim(record_take_line(&bytes));
    return span_length(line) >= 2 && is_bits(line);
}

static bool is_pgm(Span bytes)
{
    if (span_length(bytes) < 3 || bytes.start[0] != 'P' || !isspace((unsigned char)bytes.start[2]))
        return false;
    return bytes.start[1] == '2' || bytes.start[1] == '5';
}

bool picture_has_signature(Span bytes)
{
    return span_begins(bytes, "\x89PNG") || span_begins(bytes, "\xFF\xD8\xFF") || is_pgm(bytes);
}

// Only measures if `grey` is NULL.
static bool read_bitmap(Span text, PictureShape *shape, unsigned char *grey, Error *error)
{
    *shape = (PictureShape){.is_bitmap = true};
    span_take(&text, "\uFEFF");
    for (size_t number = 1; span_length(text); number++) {
        Span line = span_trim(record_take_line(&text));
        if (!span_length(line))
            continue;
        if (!shape->height++)
            shape->width = span_length(line);
        if (span_length(line) != shape->width || !is_bits(line))
            return FAIL(error, "line %zu is not %zu digits 0 or 1, as the first is", number,
                        shape->width);
        for (const char *at = line.start; grey && at < line.end; at++)
            *grey++ = *at == '1' ? WHITE : 0;
    }
    return true;
}

// Skips blanks and comments. SIZE_MAX if no number follows.
static size_t take_pgm_number(Span *text)
{
    while (span_length(*text) && (isspace((unsigned char)*text->start) || *text->start == '#'))
        text->start = *text->start == '#' ? record_find(*text, '\n') : text->start + 1;
    const char *start = text->start;
    size_t number = 0;
    for (; span_length(*text) && is_digit(*text->start); text->start++)
        number = MIN(10 * number + (size_t)(*text->start - '0'), MOST_PIXELS + 1);
    return text->start > start ? number : SIZE_MAX;
}

static size_t take_pgm_sample(Span *bytes, size_t size)
{
    if (span_length(*bytes) < size)
        return SIZE_MAX;
    bytes->start += size;
    return big_endian(bytes->start - size, size);
}

// stb_image reads neither the text form nor a white other than 255. Only measures if `grey` is
// NULL.
static bool read_pgm(Span bytes, PictureShape *shape, unsigned char *grey, Error *error)
{
    bool is_text = bytes.start[1] == '2';
    bytes.start += 2;
    *shape = (PictureShape){.width = take_pgm_number(&bytes)};
    shape->height = take_pgm_number(&bytes);
    size_t white = take_pgm_number(&bytes);
    if (!white || white > UINT16_MAX || !span_length(bytes))
        return FAIL(error, "its PGM header is damaged");
    if (!grey)
        return true;
    bytes.start++;
    size_t sample_size = white > WHITE ? 2 : 1;
    for (size_t i = 0; i < shape->width * shape->height; i++) {
        size_t sample = is_text ? take_pgm_number(&bytes) : take_pgm_sample(&bytes, sample_size);
        if (sample > white)
            return FAIL(error, "the picture is damaged or cut short");
        grey[i] = (unsigned char)((sample * WHITE + white / 2) / white);
    }
    return true;
}

static bool measure_compressed(Span bytes, PictureShape *shape, Error *error)
{
    int width, height, channels;
    if (!picture_has_signature(bytes) || span_length(bytes) > INT_MAX)
        return FAIL(error, "it is not a PNG, JPEG or PGM picture");
    if (!stbi_info_from_memory((const stbi_uc *)bytes.start, (int)span_length(bytes), &width,
                               &height, &channels))
        return FAIL(error, "the picture is damaged or cut short");
    *shape = (PictureShape){.width = (size_t)width, .height = (size_t)height};
    return true;
}

// What is transparent lies on white.
static bool read_compressed(Span bytes, PictureShape shape, unsigned char *grey, Error *error)
{
    int width, height, channels;
    stbi_uc *colours = stbi_load_from_memory((const stbi_uc *)bytes.start, (int)span_length(bytes),
                                             &width, &height, &channels, STBI_rgb_alpha);
    if (!colours || (size_t)width != shape.width || (size_t)height != shape.height) {
        stbi_image_free(colours);
        return FAIL(error, "the picture is damaged, cut short or too large for the memory");
    }
    for (size_t i = 0; i < shape.width * shape.height; i++) {
        const stbi_uc *pixel = colours + STBI_rgb_alpha * i;
        double darkness = WHITE - binary_grey(pixel[0], pixel[1], pixel[2]);
        grey[i] = (unsigned char)lround(WHITE - darkness * pixel[3] / WHITE);
    }
    stbi_image_free(colours);
    return true;
}

bool picture_measure(Span bytes, PictureShape *shape, Error *error)
{
    bool ok;
    if (picture_is_bitmap(bytes))
        ok = read_bitmap(bytes, shape, NULL, error);
    else if (is_pgm(bytes))
        ok = read_pgm(bytes, shape, NULL, error);
    else
        ok = measure_compressed(bytes, shape, error);
    if (!ok)
        return false;
    if (!shape->width || !shape->height)
        return FAIL(error, "the picture has no pixels");
    if (shape->width > MOST_PIXELS / shape->height)
        return FAIL(error, "the picture has more pixels than the limit of %d", MOST_PIXELS);
    return true;
}

static bool read_grey(Span bytes, PictureShape shape, unsigned char *grey, Error *error)
{
    if (shape.is_bitmap)
        return read_bitmap(bytes, &shape, grey, error);
    if (is_pgm(bytes))
        return read_pgm(bytes, &shape, grey, error);
    return read_compressed(bytes, shape, grey, error);
}

// Each new pixel is the mean of those that it covers.
static bool resize(const unsigned char *grey, PictureShape from, unsigned char *resized,
                   PictureShape to, Error *error)
{
    if (from.width == to.width && from.height == to.height) {
        memcpy(resized, grey, to.width * to.height);
        return true;
    }
    if (!stbir_resize_uint8_generic(grey, (int)from.width, (int)from.height, 0, resized,
                                    (int)to.width, (int)to.height, 0, 1, STBIR_ALPHA_CHANNEL_NONE,
                                    0, STBIR_EDGE_CLAMP, STBIR_FILTER_BOX, STBIR_COLORSPACE_LINEAR,
                                    NULL))
        return FAIL(error, "out of memory");
    return true;
}

bool picture_decode(Span bytes, size_t width, size_t height, double *pixels, Error *error)
{
    PictureShape shape;
    if (!picture_measure(bytes, &shape, error))
        return false;
    unsigned char *grey = memory_resize(NULL, shape.width * shape.height + width * height, error);
    if (!grey)
        return false;
    unsigned char *resized = grey + shape.width * shape.height;
    bool ok = read_grey(bytes, shape, grey, error) &&
              resize(grey, shape, resized, (PictureShape){.width = width, .height = height}, error);
    if (ok) {
        double unit = shape.is_bitmap ? WHITE : 1;
        for (size_t i = 0; i < width * height; i++)
            pixels[i] = resized[i] / unit;
    }
    free(grey);
    return ok;
}
