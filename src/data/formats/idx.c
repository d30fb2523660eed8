// IDX, the format of MNIST: two zero bytes, the type of the values, the number of dimensions, each
// dimension's size, then the values. All is big-endian. The labels are a second such file.
#include "data/reader/bytes.h"
#include "data/reader/reader.h"
#include "data/table/label.h"
#include "knnlab/base/parallel.h"

#include <math.h>
#include <sys/param.h>
#include <unistd.h>

enum { UNSIGNED_BYTE = 8, SIGNED_BYTE = 9, SHORT = 11, INT = 12, FLOAT = 13, DOUBLE = 14 };
enum { MOST_DIMENSIONS = 4, BLOCK_ROWS = 64 };

typedef struct {
    const unsigned char *values;
    unsigned type;
    size_t value_size, dimensions;
    size_t rows, per_row, width;
} IdxArray;

static size_t size_of_type(unsigned type)
{
    static const size_t sizes[] = {
        [UNSIGNED_BYTE] = 1, [SIGNED_BYTE] = 1, [SHORT] = 2, [INT] = 4, [FLOAT] = 4, [DOUBLE] = 8};
    return type < COUNT_OF(sizes) ? sizes[type] : 0;
}

static bool has_signature(Span bytes)
{
    const unsigned char *head = (const unsigned char *)bytes.start;
    if (span_length(bytes) < 4 || head[0] || head[1])
        return false;
    return size_of_type(head[2]) && head[3] >= 1 && head[3] <= MOST_DIMENSIONS;
}

// Text in UTF-32 may begin with the same bytes.
static bool idx_recognise(Span bytes, const LoadOptions *options)
{
    return !options->encoding && has_signature(bytes);
}

static bool read_array(Span bytes, IdxArray *array, Error *error)
{
    const unsigned char *head = (const unsigned char *)bytes.start;
    if (!has_signature(bytes))
        return FAIL(error, "it is not an IDX file");
    size_t head_size = 4 + (size_t)4 * head[3];
    if (span_length(bytes) < head_size)
        return FAIL(error, "the IDX header is cut short");
    *array = (IdxArray){.values = head + head_size,
                        .type = head[2],
                        .value_size = size_of_type(head[2]),
                        .dimensions = head[3],
                        .rows = big_endian(head + 4, 4),
                        .per_row = 1};
    for (size_t dimension = 1; dimension < array->dimensions; dimension++) {
        array->width = big_endian(head + 4 + 4 * dimension, 4);
        array->per_row *= MIN(array->width, MOST_COLUMNS);
    }
    if (!array->rows || !array->per_row)
        return FAIL(error, "the IDX file has no rows or no values");
    if (!builder_check_size(array->rows, array->per_row + 1, error))
        return false;
    size_t size = head_size + array->rows * array->per_row * array->value_size;
    if (span_length(bytes) != size)
        return FAIL(error, "its IDX header promises %zu bytes, but it has %zu", size,
                    span_length(bytes));
    return true;
}

static double value_at(const IdxArray *array, size_t index)
{
    uint64_t bits = big_endian(array->values + index * array->value_size, array->value_size);
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    switch (array->type) {
    case SIGNED_BYTE:
        return (int8_t)bits;
    case SHORT:
        return (int16_t)bits;
    case INT:
        return (int32_t)bits;
    case FLOAT:
        return narrow.value;
    case DOUBLE:
        return wide.value;
    default:
        return (double)bits;
    }
}

typedef struct {
    Reader *reader;
    IdxArray images, labels; // `labels.values` may be NULL
    atomic_bool not_finite;
} IdxJob;

static void fill_block(void *context, size_t block, size_t worker)
{
    (void)worker;
    IdxJob *job = context;
    size_t pixels = job->images.per_row;
    if (!progress_advance(job->reader->report->progress, BLOCK_ROWS))
        return;
    for (size_t row = block * BLOCK_ROWS; row < MIN((block + 1) * BLOCK_ROWS, job->images.rows);
         row++) {
        double *cells = builder_cell(job->reader->table, row, 0);
        bool finite = true;
        if (job->images.type == UNSIGNED_BYTE) {
            const unsigned char *bytes = job->images.values + row * pixels;
            for (size_t pixel = 0; pixel < pixels; pixel++)
                cells[pixel] = bytes[pixel];
        } else {
            for (size_t pixel = 0; pixel < pixels; pixel++) {
                cells[pixel] = value_at(&job->images, row * pixels + pixel);
                finite &= isfinite(cells[pixel]) != 0;
            }
        }
        cells[pixels] = job->labels.values ? value_at(&job->labels, row) : NAN;
        if (!finite || (job->labels.values && !isfinite(cells[pixels])))
            job->not_finite = true;
    }
}

static char *replace_in_name(const char *path, const char *old, const char *new, Arena *arena)
{
    const char *slash = strrchr(path, '/'), *at = strstr(slash ? slash : path, old);
    return at ? arena_format(arena, "%.*s%s%s", (int)(at - path), path, new, at + strlen(old))
              : arena_format(arena, "%s", path);
}

// train-images-idx3-ubyte goes with train-labels-idx1-ubyte. Either may be gzipped.
static const char *labels_path(Reader *reader, size_t dimensions)
{
    Arena *arena = &reader->arena;
    char *path = replace_in_name(reader->path, "images", "labels", arena);
    if (strcmp(path, reader->path) == 0)
        return NULL;
    path = replace_in_name(path, arena_format(arena, "idx%zu", dimensions), "idx1", arena);
    char *other = replace_in_name(path, ".gz", "", arena);
    if (strcmp(other, path) == 0)
        other = arena_format(arena, "%s.gz", path);
    return access(path, F_OK) != 0 && access(other, F_OK) == 0 ? other : path;
}

static bool read_labels_file(IdxJob *job, const char *path, InputFile *input)
{
    Error *error = job->reader->error;
    Progress *progress = job->reader->report->progress;
    if (!input_open(input, path, progress, error) || !input_unpack(input, progress, error))
        return false;
    if (!read_array(input->bytes, &job->labels, error))
        return false;
    if (job->labels.per_row != 1 || job->labels.rows != job->images.rows)
        return FAIL(error, "it does not hold one label for each of %zu images", job->images.rows);
    return true;
}

static bool read_labels(IdxJob *job, InputFile *input)
{
    Reader *reader = job->reader;
    const char *path = labels_path(reader, job->images.dimensions);
    bool optional = reader->training && !reader->needed[reader->training->target];
    bool exists = path && access(path, F_OK) == 0;
    if (optional && !exists)
        return true;
    if (!path)
        return FAIL(reader->error,
                    "its labels cannot be found: an IDX file needs 'images' in its name, "
                    "and a file beside it with 'labels' there instead");
    strings_format(&reader->report->other_files, reader->report->arena, "%s", path);
    if (read_labels_file(job, path, input))
        return true;
    if (!reader->error->cancelled)
        error_prefix(reader->error, "its labels file %s: ", label_repair(path, &reader->arena));
    return false;
}

static bool make_columns(Reader *reader, const IdxArray *images)
{
    if (reader->training && reader->training->column_count != images->per_row + 1)
        return FAIL(reader->error, "its images have %zu pixels, but the data has %zu columns",
                    images->per_row, reader->training->column_count);
    if (!reader_begin_columns(reader, images->per_row + 1))
        return false;
    Table *table = reader->table;
    for (size_t pixel = 0; pixel < images->per_row; pixel++)
        reader->columns[pixel].unnamed = false;
    if (!builder_number_columns(table, images->per_row, "pixel", reader->error))
        return false;
    table->columns[table->target].name = "label";
    table->image_width = images->dimensions == 3 ? images->width : 0;
    reader->layout.has_names = reader->layout.declares_target = true;
    return builder_set_rows(table, images->rows, reader->error);
}

static bool fill_cells(IdxJob *job)
{
    progress_plan(job->reader->report->progress, "reading", job->images.rows);
    parallel_for(howmany(job->images.rows, BLOCK_ROWS), fill_block, job);
    if (!reader_check_cancel(job->reader))
        return false;
    if (job->not_finite)
        return FAIL(job->reader->error, "it holds a value that is not a finite number");
    return true;
}

static bool idx_read(Reader *reader)
{
    IdxJob job = {.reader = reader};
    if (!read_array(reader->input.bytes, &job.images, reader->error))
        return false;
    if (job.images.dimensions == 1)
        return FAIL(reader->error, "it holds only labels; load the images file, which finds them");
    InputFile labels = {0};
    bool ok = read_labels(&job, &labels) && make_columns(reader, &job.images) && fill_cells(&job);
    input_close(&labels);
    return ok;
}

const FileFormat format_idx = {
    .name = "IDX",
    .is_binary = true,
    .recognise = idx_recognise,
    .read = idx_read,
};
