#include "numpy_array.h"

#include "data/reader/bytes.h"
#include "data/table/builder.h"

#include <math.h>
#include <sys/param.h>
#include <utf8proc.h>

bool numpy_has_signature(Span bytes)
{
    return span_begins(bytes, "\x93NUMPY");
}

bool numpy_is_text(const NumpyArray *array)
{
    return array->kind == 'S' || array->kind == 'U';
}

// The header from this key's value on; empty if it has none.
static Span value_of_key(Span header, const char *key)
{
    const char *at = memmem(header.start, span_length(header), key, strlen(key));
    const char *colon = at ? memchr(at, ':', (size_t)(header.end - at)) : NULL;
    return span_trim((Span){colon ? colon + 1 : header.end, header.end});
}

static size_t take_count(Span *text)
{
    size_t count = 0;
    for (; span_length(*text) && is_digit(*text->start); text->start++)
        count = MIN(10 * count + (size_t)(*text->start - '0'), MOST_CELLS + 1);
    return count;
}

// Such as '<f8'.
static bool read_type(Span type, NumpyArray *array, Error *error)
{
    if (span_length(type) < 4)
        return FAIL(error, "its NumPy header is damaged");
    if (*type.start == '[')
        return FAIL(error, "it is an array of records, which knnlab does not read; save it as CSV");
    array->is_big_endian = type.start[1] == '>';
    array->kind = type.start[2];
    if (array->kind == 'O') {
        error_set(error, "it holds Python objects in a pickle, which knnlab does not read");
        error_hint(error, "save X.astype(float) and y.astype(str)");
        return false;
    }
    type.start += 3;
    size_t size = take_count(&type);
    array->value_size = array->kind == 'U' ? 4 * size : size;
    if (numpy_is_text(array) && size)
        return true;
    bool is_whole = array->kind == 'b' || array->kind == 'i' || array->kind == 'u';
    if ((is_whole || (array->kind == 'f' && size > 1)) && size && size <= 8 && powerof2(size))
        return true;
    return FAIL(error, "its values are not text, or whole or real numbers of up to 8 bytes");
}

// Such as (150, 4).
static bool read_shape(Span shape, bool is_fortran, NumpyArray *array, size_t *count, Error *error)
{
    for (size_t axis = 0; axis < NUMPY_AXES; axis++)
        array->shape[axis] = 1;
    while (span_length(shape) && *shape.start != ')') {
        if (!is_digit(*shape.start))
            shape.start++;
        else if (array->dimensions == NUMPY_AXES)
            return FAIL(error, "the array has more than %d dimensions", NUMPY_AXES);
        else
            array->shape[array->dimensions++] = take_count(&shape);
    }
    *count = 1;
    for (size_t i = 0; i < NUMPY_AXES; i++) {
        size_t axis = is_fortran ? i : NUMPY_AXES - 1 - i;
        array->strides[axis] = *count;
        *count *= array->shape[axis];
        if (*count > MOST_CELLS)
            return FAIL(error, "the array has more values than the limit of %d", MOST_CELLS);
    }
    if (!*count || !array->dimensions)
        return FAIL(error, "the array has no rows");
    return true;
}

bool numpy_parse(Span bytes, NumpyArray *array, Error *error)
{
    enum { VERSION_AT = 6, LENGTH_AT = 8 };
    const unsigned char *head = (const unsigned char *)bytes.start;
    if (!numpy_has_signature(bytes) || span_length(bytes) < LENGTH_AT + 4)
        return FAIL(error, "it is not a NumPy array, or is cut short");
    size_t length_size = head[VERSION_AT] == 1 ? 2 : 4;
    size_t start = LENGTH_AT + length_size + bytes_number(head + LENGTH_AT, length_size, false);
    if (start > span_length(bytes))
        return FAIL(error, "its NumPy header is cut short");
    Span header = {bytes.start + LENGTH_AT + length_size, bytes.start + start};
    *array = (NumpyArray){.values = head + start};
    bool is_fortran = span_begins(value_of_key(header, "fortran_order"), "True");
    size_t count;
    if (!read_type(value_of_key(header, "descr"), array, error) ||
        !read_shape(value_of_key(header, "shape"), is_fortran, array, &count, error))
        return false;
    size_t size = start + count * array->value_size;
    if (span_length(bytes) != size)
        return FAIL(error, "its NumPy header promises %zu bytes, but it has %zu", size,
                    span_length(bytes));
    return true;
}

// A sign, 5 bits of exponent and 10 of fraction.
static double half_precision(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023), sign = bits >> 15 ? -1 : 1;
    if (exponent == 31)
        return fraction == 0 ? sign * INFINITY : NAN;
    return sign * (exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24));
}

double numpy_number(const NumpyArray *array, size_t index)
{
    size_t size = array->value_size, spare_bits = 64 - 8 * size;
    uint64_t bits = bytes_number(array->values + index * size, size, array->is_big_endian);
    if (array->kind == 'i')
        return (double)((int64_t)(bits << spare_bits) >> spare_bits);
    if (array->kind != 'f')
        return (double)bits;
    if (size == 2)
        return half_precision(bits);
    if (size == sizeof(float)) {
        float narrow;
        memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
        return narrow;
    }
    double wide;
    memcpy(&wide, &bits, sizeof wide);
    return wide;
}

bool numpy_text(const NumpyArray *array, size_t index, Buffer *text, Error *error)
{
    const unsigned char *value = array->values + index * array->value_size;
    size_t unit = array->kind == 'U' ? 4 : 1;
    text->size = 0;
    if (!buffer_reserve(text, array->value_size, error))
        return false;
    for (size_t at = 0; at < array->value_size; at += unit) {
        int32_t character = (int32_t)bytes_number(value + at, unit, array->is_big_endian);
        utf8proc_uint8_t *end = (utf8proc_uint8_t *)text->bytes + text->size;
        if (!character)
            break;
        *end = value[at];
        text->size += unit == 1 ? 1 : (size_t)utf8proc_encode_char(character, end);
    }
    return true;
}
