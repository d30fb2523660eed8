// A folder with one picture for each row. The label is its subfolder, or its name up to the first
// _.
#include "binary.h"
#include "data/table/label.h"
#include "formats.h"
#include "knnlab/base/parallel.h"
#include "picture.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>

enum { LONGEST_KEPT_SIDE = 128, SHRUNK_SIDE = 64, MOST_PICTURES = 1000 * 1000 };

typedef struct {
    const char *path, *name; // the latter within the folder
    Span label;
    PictureShape shape;
} PictureFile;

typedef struct {
    Reader *reader;
    PictureFile *files;
    size_t count;
    Strings subfolders, skipped;
    PictureShape shape; // of every row
    atomic_size_t first_failure;
} PictureFolder;

bool folder_is_at(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool fail_in(const PictureFolder *folder, const char *name)
{
    if (!folder->reader->error->cancelled)
        error_prefix(folder->reader->error, "%s: ", name);
    return false;
}

static bool measure_file(PictureFolder *folder, PictureFile file, bool is_text)
{
    Reader *reader = folder->reader;
    InputFile input;
    bool ok = input_open(&input, file.path, reader->report->progress, reader->error);
    bool is_other_text = ok && is_text && !picture_is_bitmap(input.bytes);
    if (is_other_text)
        strings_add(&folder->skipped, &reader->arena, file.name);
    else if (ok)
        ok = picture_measure(input.bytes, &file.shape, reader->error);
    input_close(&input);
    if (!ok)
        return fail_in(folder, file.name);
    if (!is_other_text)
        ARENA_PUSH(&reader->arena, folder->files, folder->count, file);
    return true;
}

// `subfolder` is "" at the top.
static bool add_entry(PictureFolder *folder, const char *subfolder, const char *entry)
{
    static const char *const endings[] = {".png", ".jpg", ".jpeg", ".pgm", ".txt", NULL};
    Reader *reader = folder->reader;
    Arena *arena = &reader->arena;
    const char *name = arena_format(arena, "%s%s%s", subfolder, *subfolder ? "/" : "", entry);
    PictureFile file = {
        .path = arena_format(arena, "%s/%s", reader->path, name),
        .name = label_repair(name, arena),
        .label = {name, name + (*subfolder ? strlen(subfolder) : strcspn(name, "_."))}};
    const char *ending = strrchr(entry, '.');
    if (!reader_check_cancel(reader))
        return false;
    if (folder->count == MOST_PICTURES)
        return FAIL(reader->error, "more pictures than the limit of %d", MOST_PICTURES);
    if (!*subfolder && folder_is_at(file.path))
        strings_add(&folder->subfolders, arena, name);
    else if (ending && span_among(span_of(ending), endings))
        return measure_file(folder, file, span_is(span_of(ending), ".txt"));
    else
        strings_add(&folder->skipped, arena, file.name);
    return true;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "__MACOSX") != 0;
}

// In the order of the names, with 2 before 10, so that the rows are the same on every machine.
static bool list_folder(PictureFolder *folder, const char *subfolder)
{
    Reader *reader = folder->reader;
    struct dirent **entries;
    const char *path = arena_format(&reader->arena, "%s/%s", reader->path, subfolder);
    int count = scandir(path, &entries, is_visible, versionsort);
    if (count < 0)
        return FAIL(reader->error, "cannot open %s: %s", label_repair(path, &reader->arena),
                    strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && add_entry(folder, subfolder, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

static const char *subfolder_beginning(const PictureFolder *folder, const char *word)
{
    for (size_t i = 0; i < folder->subfolders.count; i++)
        if (span_begins(span_of(folder->subfolders.items[i]), word))
            return label_repair(arena_format(&folder->reader->arena, "%s/%s", folder->reader->path,
                                             folder->subfolders.items[i]),
                                &folder->reader->arena);
    return NULL;
}

static bool find_pictures(PictureFolder *folder)
{
    Reader *reader = folder->reader;
    if (!list_folder(folder, ""))
        return false;
    const char *train = subfolder_beginning(folder, "train");
    const char *test = subfolder_beginning(folder, "test");
    if (train && test) {
        error_set(reader->error, "its subfolders are a training and a test set, not classes");
        error_hint(reader->error, "try `load \"%s\" test \"%s\"`", train, test);
        return false;
    }
    size_t at_top = folder->count;
    for (size_t i = 0; i < folder->subfolders.count; i++)
        if (!list_folder(folder, folder->subfolders.items[i]))
            return false;
    if (folder->count > at_top && binary_needs_labels(reader)) { // those at the top have no class
        for (size_t i = 0; i < at_top; i++)
            strings_add(&folder->skipped, &reader->arena, folder->files[i].name);
        folder->files += at_top;
        folder->count -= at_top;
    }
    if (!folder->count)
        return FAIL(reader->error, "it is a folder with no PNG, JPEG or PGM pictures and no 0/1 "
                                   "text bitmaps in it or its subfolders");
    if (folder->skipped.count)
        reader_note(reader,
                    "skipped what is not a PNG, JPEG, PGM or 0/1 text picture of a class: %s",
                    reader_summary(reader, folder->skipped));
    return true;
}

static bool is_same_size(PictureShape a, PictureShape b)
{
    return a.width == b.width && a.height == b.height;
}

// The size of most pictures if there is one (by Boyer and Moore's vote), shrunk if it is large.
static PictureShape usual_shape(const PictureFolder *folder)
{
    PictureShape shape = folder->files[0].shape;
    for (size_t i = 0, lead = 0; i < folder->count; i++) {
        if (!lead)
            shape = folder->files[i].shape;
        lead = is_same_size(shape, folder->files[i].shape) ? lead + 1 : lead - 1;
    }
    size_t side = MAX(shape.width, shape.height);
    if (side > LONGEST_KEPT_SIDE) {
        shape.width = howmany(shape.width * SHRUNK_SIDE, side);
        shape.height = howmany(shape.height * SHRUNK_SIDE, side);
    }
    return shape;
}

static bool has_pixel_above_one(const Table *table)
{
    for (size_t row = 0; row < table->rows; row++)
        for (size_t column = 0; column < table->column_count; column++)
            if (column != table->target && table_row(table, row)[column] > 1)
                return true;
    return false;
}

static bool choose_shape(PictureFolder *folder)
{
    Reader *reader = folder->reader;
    const Table *training = reader->training;
    if (training && !training->image_width)
        return FAIL(reader->error, "it holds pictures, but the data does not");
    folder->shape = usual_shape(folder);
    if (training)
        folder->shape = (PictureShape){training->image_width,
                                       (training->column_count - 1) / training->image_width,
                                       !has_pixel_above_one(training)};
    size_t resized = 0;
    for (size_t i = 0; i < folder->count; i++) {
        const PictureFile *file = &folder->files[i];
        if (file->shape.is_bitmap != folder->shape.is_bitmap)
            return FAIL(reader->error, "the pixels of %s go up to %d, unlike those of the data",
                        file->name, file->shape.is_bitmap ? 1 : 255);
        resized += !is_same_size(file->shape, folder->shape);
    }
    if (resized)
        reader_note(reader, "resized %zu picture%s to %zu by %zu pixels", resized,
                    text_plural(resized), folder->shape.width, folder->shape.height);
    return true;
}

static bool decode_file(const PictureFolder *folder, size_t row, Error *error)
{
    InputFile input;
    bool ok = input_open(&input, folder->files[row].path, NULL, error) &&
              picture_decode(input.bytes, folder->shape.width, folder->shape.height,
                             builder_cell(folder->reader->table, row, 0), error);
    input_close(&input);
    return ok;
}

static void decode_row(void *context, size_t row, size_t worker)
{
    (void)worker;
    PictureFolder *folder = context;
    size_t first = folder->first_failure;
    Error error;
    if (row > first || !progress_advance(folder->reader->report->progress, 1) ||
        decode_file(folder, row, &error))
        return;
    while (row < first && !atomic_compare_exchange_weak(&folder->first_failure, &first, row))
        continue;
}

static bool fill_pixels(PictureFolder *folder)
{
    Reader *reader = folder->reader;
    progress_plan(reader->report->progress, "reading", folder->count);
    parallel_for(folder->count, decode_row, folder);
    if (!reader_check_cancel(reader))
        return false;
    // What failed is read again on one thread, for its message.
    for (size_t row = folder->first_failure; row < folder->count; row++)
        if (!decode_file(folder, row, reader->error))
            return fail_in(folder, folder->files[row].name);
    return true;
}

// Predictions also get a column that names each file.
static bool fill_labels(const PictureFolder *folder, Dictionary *levels)
{
    Reader *reader = folder->reader;
    size_t name_column = reader->table->target + 1;
    bool is_query = !binary_needs_labels(reader);
    if (is_query)
        reader->table->columns[name_column].name = "file";
    for (size_t row = 0; row < folder->count; row++) {
        const PictureFile *file = &folder->files[row];
        if (!binary_set_label(reader, row, is_query ? span_of("") : file->label, levels))
            return fail_in(folder, file->name);
        if (is_query && !binary_set_text(reader, row, name_column, span_of(file->name), levels))
            return false;
    }
    if (reader->training || folder->subfolders.count || levels->count < MAX(folder->count, 3))
        return true;
    error_set(reader->error, "each picture would be a class of its own");
    error_hint(reader->error, "make a subfolder for each class, or name the files as in cat_1.png");
    return false;
}

static bool take_single_picture(PictureFolder *folder)
{
    const Reader *reader = folder->reader;
    return measure_file(folder, (PictureFile){.path = reader->path, .name = reader->name}, false);
}

static bool folder_read(Reader *reader)
{
    PictureFolder folder = {.reader = reader, .first_failure = SIZE_MAX};
    bool has_pictures = reader->is_folder ? find_pictures(&folder) : take_single_picture(&folder);
    if (!has_pictures || !choose_shape(&folder))
        return false;
    if (!binary_begin_columns(reader, folder.shape.width * folder.shape.height, folder.shape.width,
                              !binary_needs_labels(reader)))
        return false;
    if (!builder_set_rows(reader->table, folder.count, reader->error))
        return false;
    Dictionary levels = {0};
    bool ok = fill_labels(&folder, &levels);
    dictionary_free(&levels);
    return ok && fill_pixels(&folder);
}

const FileFormat format_folder = {
    .name = "picture",
    .is_binary = true,
    .read = folder_read,
};

static bool is_query_among_pictures(const Reader *reader)
{
    return reader->training && reader->training->image_width && !binary_needs_labels(reader) &&
           strcmp(reader->path, "-") != 0;
}

static bool picture_recognise(Span bytes, const LoadOptions *options)
{
    (void)options;
    return picture_has_signature(bytes) || picture_is_bitmap(bytes);
}

// One picture to predict is read as a folder that holds only it.
const FileFormat format_picture = {
    .name = "picture",
    .is_binary = true,
    .recognise = picture_recognise,
    .recognise_name = is_query_among_pictures,
    .read = folder_read,
};
