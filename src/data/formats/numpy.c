// NumPy's .npy, one array, and .npz, a zip archive of them. The first axis counts the rows.
#include "binary.h"
#include "data/reader/zip.h"
#include "data/table/label.h"
#include "numpy_array.h"

#include <math.h>
#include <unistd.h>

// The usual names of features, and of the labels that go with them.
static const struct {
    const char *features, *labels;
} usual_names[] = {{"X", "y"},           {"x", "y"},         {"X", "Y"},
                   {"data", "target"},   {"data", "labels"}, {"features", "labels"},
                   {"images", "labels"}, {"arr_0", "arr_1"}};

typedef struct {
    NumpyArray features, labels; // `values` is NULL in one that is absent
    InputFile features_file, labels_file;
} NumpyRows;

// How one row's values lie along the axes.
typedef struct {
    size_t height, width, channels;
    size_t down, across, to_next_channel;
} NumpyLayout;

static bool find_layout(const NumpyArray *array, NumpyLayout *layout, Error *error)
{
    const size_t *shape = array->shape, *strides = array->strides;
    if (numpy_is_text(array))
        return FAIL(error, "its features are text, not numbers; save the table as CSV");
    *layout = (NumpyLayout){shape[1], shape[2], shape[3], strides[1], strides[2], strides[3]};
    if (layout->channels != 1 && layout->channels != 3) // as PyTorch orders them
        *layout = (NumpyLayout){shape[2], shape[3], shape[1], strides[2], strides[3], strides[1]};
    if (layout->channels != 1 && layout->channels != 3)
        return FAIL(error, "an array of 4 dimensions must be pictures of 1 or 3 colours");
    return true;
}

static double value_at(const NumpyArray *array, const NumpyLayout *layout, size_t index)
{
    if (layout->channels == 1)
        return numpy_number(array, index);
    return binary_grey(numpy_number(array, index),
                       numpy_number(array, index + layout->to_next_channel),
                       numpy_number(array, index + 2 * layout->to_next_channel));
}

static bool set_number(Reader *reader, size_t row, size_t column, double number)
{
    if (isinf(number))
        return FAIL(reader->error, "row %u, column %zu is infinite",
                    reader->table->row_numbers[row], column + 1);
    reader->table->columns[column].has_missing |= isnan(number) != 0;
    *builder_cell(reader->table, row, column) = number;
    return true;
}

// The label itself, or the place of the 1 among zeros.
static bool read_number_label(const NumpyArray *labels, size_t row, double *label, Error *error)
{
    *label = numpy_number(labels, row * labels->strides[0]);
    if (labels->shape[1] == 1)
        return true;
    size_t ones = 0, zeros = 0;
    for (size_t i = 0; i < labels->shape[1]; i++) {
        double value = numpy_number(labels, row * labels->strides[0] + i * labels->strides[1]);
        zeros += value == 0;
        ones += value == 1;
        *label = value == 1 ? (double)i : *label;
    }
    if (ones != 1 || ones + zeros != labels->shape[1])
        return FAIL(error, "row %zu has several labels, and they are not one-hot", row + 1);
    return true;
}

static bool fill_label(Reader *reader, const NumpyArray *labels, size_t row, size_t first,
                       Dictionary *levels)
{
    if (labels->values && numpy_is_text(labels)) {
        Buffer text = {0};
        bool ok = numpy_text(labels, row, &text, reader->error) &&
                  binary_set_label(reader, first + row, (Span){text.bytes, text.bytes + text.size},
                                   levels);
        buffer_free(&text);
        return ok;
    }
    double label = NAN;
    if (labels->values && !read_number_label(labels, row, &label, reader->error))
        return false;
    if (!reader->training || !isfinite(label))
        return set_number(reader, first + row, reader->table->target, label);
    NumberText text = number_exact(label);
    return binary_set_label(reader, first + row, span_of(text.text), levels);
}

// Fills the table from its row `first` on.
static bool fill_rows(Reader *reader, const NumpyRows *rows, size_t first, Dictionary *levels)
{
    const NumpyArray *array = &rows->features, *labels = &rows->labels;
    NumpyLayout layout;
    if (!find_layout(array, &layout, reader->error))
        return false;
    bool one_each = labels->shape[0] == array->shape[0] && labels->dimensions <= 2 &&
                    (!numpy_is_text(labels) || labels->shape[1] == 1);
    if (labels->values && !one_each)
        return FAIL(reader->error, "it does not have one label for each of %zu rows",
                    array->shape[0]);
    for (size_t row = 0; row < array->shape[0]; row++) {
        size_t column = 0;
        reader->table->row_numbers[first + row] = (uint32_t)row + 1;
        for (size_t y = 0; y < layout.height; y++) {
            for (size_t x = 0; x < layout.width; x++) {
                size_t index = row * array->strides[0] + y * layout.down + x * layout.across;
                if (!set_number(reader, first + row, column++, value_at(array, &layout, index)))
                    return false;
            }
        }
        if (column < reader->table->column_count && !fill_label(reader, labels, row, first, levels))
            return false;
        if (!reader_check_cancel(reader))
            return false;
    }
    return true;
}

// An array without labels is a table like a file without a header.
static bool make_columns(Reader *reader, const NumpyRows *rows)
{
    const NumpyArray *array = &rows->features;
    NumpyLayout layout;
    if (!find_layout(array, &layout, reader->error))
        return false;
    size_t count = layout.height * layout.width;
    if (!rows->labels.values && array->dimensions <= 2)
        return reader_begin_columns(reader, count);
    if (!rows->labels.values && binary_needs_labels(reader))
        return FAIL(reader->error, "its pictures have no labels; save X.npy and y.npy side by "
                                   "side, or use numpy.savez(FILE, X=X, y=y)");
    return binary_begin_columns(reader, count, array->dimensions > 2 ? layout.width : 0, 0);
}

static bool is_like(const NumpyRows *test, const NumpyRows *rows)
{
    return memcmp(test->features.shape + 1, rows->features.shape + 1,
                  (NUMPY_AXES - 1) * sizeof(size_t)) == 0 &&
           numpy_is_text(&test->labels) == numpy_is_text(&rows->labels);
}

// `test` may be absent.
static bool make_table(Reader *reader, const NumpyRows *rows, const NumpyRows *test)
{
    size_t count = rows->features.shape[0], test_count = test->features.shape[0];
    if (test_count && !is_like(test, rows))
        return FAIL(reader->error, "its test arrays differ in shape or kind from the others");
    if (!make_columns(reader, rows) || !builder_set_rows(reader->table, count, reader->error))
        return false;
    if (!builder_reserve(reader->table, count + test_count, reader->error))
        return false;
    reader->table->test_rows = test_count;
    Dictionary levels = {0};
    bool ok = fill_rows(reader, rows, 0, &levels) &&
              (!test_count || fill_rows(reader, test, count, &levels));
    dictionary_free(&levels);
    return ok;
}

static void close_rows(NumpyRows *rows)
{
    input_close(&rows->features_file);
    input_close(&rows->labels_file);
}

// y_train.npy goes with X_train.npy. The word must stand apart, as it does not in max.npy.
static const char *labels_path(Reader *reader)
{
    const char *path = reader->path, *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    for (size_t i = 0; i < COUNT_OF(usual_names); i++) {
        const char *word = usual_names[i].features;
        for (const char *at = name; (at = strstr(at, word)); at++) {
            const char *rest = at + strlen(word);
            if ((at > name && !strchr("_-.", at[-1])) || !strchr("_-.", *rest))
                continue;
            const char *other = arena_format(&reader->arena, "%.*s%s%s", (int)(at - path), path,
                                             usual_names[i].labels, rest);
            if (access(other, F_OK) == 0)
                return other;
        }
    }
    return NULL;
}

static bool read_labels_file(Reader *reader, NumpyRows *rows)
{
    const char *path = labels_path(reader);
    if (!path)
        return true;
    InputFile *file = &rows->labels_file;
    Progress *progress = reader->report->progress;
    const char *name = label_repair(path, &reader->arena);
    reader_note(reader, "the labels are from %s", name);
    strings_format(&reader->report->other_files, reader->report->arena, "%s", path);
    if (input_open(file, path, progress, reader->error) &&
        input_unpack(file, progress, reader->error) &&
        numpy_parse(file->bytes, &rows->labels, reader->error))
        return true;
    error_prefix(reader->error, "its labels file %s: ", name);
    return false;
}

static bool npy_read(Reader *reader)
{
    NumpyRows rows = {0};
    bool ok = numpy_parse(reader->input.bytes, &rows.features, reader->error) &&
              read_labels_file(reader, &rows) && make_table(reader, &rows, &(NumpyRows){0});
    close_rows(&rows);
    return ok;
}

static bool read_member(Zip *zip, const char *member, InputFile *file, NumpyArray *array)
{
    Buffer bytes = {0};
    bool ok = zip_read_bytes(zip, member, &bytes);
    input_replace(file, bytes);
    if (ok && numpy_parse(file->bytes, array, zip->error))
        return true;
    error_prefix(zip->error, "%s: ", member);
    return false;
}

// Reads X and y, or x_train and y_train, or train_x and train_y, if a pair is there.
static bool read_pair(Reader *reader, Zip *zip, const char *before, const char *after,
                      NumpyRows *rows)
{
    for (size_t i = 0; i < COUNT_OF(usual_names) && !rows->features.values; i++) {
        Arena *arena = &reader->arena;
        const char *x = arena_format(arena, "%s%s%s.npy", before, usual_names[i].features, after);
        const char *y = arena_format(arena, "%s%s%s.npy", before, usual_names[i].labels, after);
        if (zip_has(zip, x) && zip_has(zip, y))
            return read_member(zip, x, &rows->features_file, &rows->features) &&
                   read_member(zip, y, &rows->labels_file, &rows->labels);
    }
    return true;
}

static bool read_set(Reader *reader, Zip *zip, const char *set, NumpyRows *rows)
{
    return read_pair(reader, zip, "", arena_format(&reader->arena, "_%s", set), rows) &&
           read_pair(reader, zip, arena_format(&reader->arena, "%s_", set), "", rows);
}

// As a test or prediction file, an archive gives its test arrays if it has them.
static bool read_archive(Reader *reader, Zip *zip, NumpyRows *rows, NumpyRows *test)
{
    if (reader->training && !read_set(reader, zip, "test", rows))
        return false;
    if (!read_set(reader, zip, "train", rows))
        return false;
    bool wants_test = rows->features.values && !reader->training && !reader->options.test_path;
    if (wants_test && !read_set(reader, zip, "test", test))
        return false;
    if (!read_pair(reader, zip, "", "", rows) || !read_set(reader, zip, "test", rows))
        return false;
    if (rows->features.values)
        return true;
    Strings members = zip_members(zip, &reader->arena);
    if (members.count == 1)
        return read_member(zip, members.items[0], &rows->features_file, &rows->features);
    error_set(reader->error, "its arrays are not called X and y, or x_train and y_train, but %s",
              reader_summary(reader, members));
    error_hint(reader->error, "save it with numpy.savez(FILE, X=X, y=y)");
    return false;
}

static bool npz_read(Reader *reader)
{
    Zip zip = {
        .bytes = reader->input.bytes, .progress = reader->report->progress, .error = reader->error};
    NumpyRows rows = {0}, test = {0};
    bool ok = zip_open(&zip) && read_archive(reader, &zip, &rows, &test) &&
              make_table(reader, &rows, &test);
    zip_close(&zip);
    close_rows(&rows);
    close_rows(&test);
    return ok;
}

static bool npy_recognise(Span bytes, const LoadOptions *options)
{
    (void)options;
    return numpy_has_signature(bytes);
}

// The name of the archive's first member follows its first 30 bytes.
static bool npz_recognise(Span bytes, const LoadOptions *options)
{
    enum { NAME_LENGTH_AT = 26, NAME_AT = 30 };
    (void)options;
    if (span_length(bytes) < NAME_AT || !span_begins(bytes, "PK\3\4"))
        return false;
    size_t end = NAME_AT + (size_t)(unsigned char)bytes.start[NAME_LENGTH_AT];
    return end <= span_length(bytes) && memcmp(bytes.start + end - 4, ".npy", 4) == 0;
}

const FileFormat format_npy = {
    .name = "NumPy",
    .is_binary = true,
    .recognise = npy_recognise,
    .read = npy_read,
};

const FileFormat format_npz = {
    .name = "NumPy",
    .is_binary = true,
    .recognise = npz_recognise,
    .read = npz_read,
};
