// What the reader needs to know about a file format. Each file in formats/ defines one.
#ifndef KNNLAB_DATA_READER_FORMAT_H
#define KNNLAB_DATA_READER_FORMAT_H

#include "knnlab/base/span.h"
#include "knnlab/data/reader/options.h"
#include "record.h"

typedef struct Reader Reader;

// Cuts the row that `text` begins with into one field per column. Called on many threads.
typedef bool SplitRow(const Reader *reader, Span text, TextField *fields, Error *error);

typedef struct {
    const char *name;
    bool is_binary; // it gets the file's bytes as they are; other formats get UTF-8 text

    // Whether the file, already unpacked from gzip, is in this format.
    bool (*recognise)(Span bytes, const LoadOptions *options);
    // Optional: the file's name must fit as well, for a format that its bytes do not give away.
    bool (*recognise_name)(const Reader *reader);
    // Makes and names the columns (reader_begin_columns, reader_name_columns), and sets
    // `layout.body` to the text of the rows.
    bool (*read)(Reader *reader);
    // NULL if `read` has filled the cells itself, all with numbers.
    SplitRow *split_row;
    // Optional: refuses cells that go against what the file declared.
    bool (*check_cells)(Reader *reader);

    char comment;        // begins a line that is not a row; or 0
    bool may_be_regular; // split_row is needed only for rows that regular.h cannot cut to length
    bool has_sheets;     // the `sheet` option applies, and messages count rows, not lines
    bool short_rows;     // fields left out at the end of a row are missing values
    bool literal_labels; // in a column declared as text, only ? is missing; NA is a label
    bool target_is_last; // by custom, though the file does not say so
} FileFormat;

#endif
