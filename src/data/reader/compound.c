#include "compound.h"

#include "bytes.h"

#include <ctype.h>
#include <sys/param.h>

// Offsets in the file's header, which ends with the numbers of the first table sectors.
enum {
    AT_SECTOR_SHIFT = 30,
    AT_TABLE_COUNT = 44,
    AT_DIRECTORY = 48,
    AT_MINI_TABLE = 60,
    AT_MORE_TABLES = 68,
    AT_TABLES = 76,
    HEADER_BYTES = 512,
};

// Offsets in an entry of the directory, which begins with its name in UTF-16.
enum { AT_SIBLINGS = 68, AT_CHILD = 76, AT_START = 116, AT_SIZE = 120 };

enum { LINK_BYTES = 4, ENTRY_BYTES = 128, MINI_SECTOR_BYTES = 64, SMALLEST_FULL_STREAM = 4096 };

static const size_t END_OF_CHAIN = 0xFFFFFFFE, WHOLE_CHAIN = SIZE_MAX;

typedef struct {
    Span bytes;
    size_t size;  // of one
    Buffer table; // for each sector, the number of the next in its chain
} Sectors;

typedef struct {
    Span file;
    Error *error;
    Sectors full, mini; // small streams lie in mini sectors, which together are one full stream
    Buffer mini_bytes, directory;
    Buffer pending; // the links to entries that find_entry has yet to look at
} CompoundFile;

static size_t link_at(const char *bytes)
{
    return (size_t)little_endian(bytes, LINK_BYTES);
}

static bool refuse_damaged(Error *error)
{
    return FAIL(error, "the workbook is damaged or cut short");
}

// The last sector may be short, and one that is not there is empty.
static Span sector_at(const Sectors *sectors, size_t number)
{
    size_t length = span_length(sectors->bytes);
    if (number >= howmany(length, sectors->size))
        return span_of("");
    const char *start = sectors->bytes.start + number * sectors->size;
    return (Span){start, start + MIN(sectors->size, length - number * sectors->size)};
}

// A chain that holds more than all the sectors do runs in a circle.
static bool read_chain(const Sectors *sectors, size_t number, size_t size, Buffer *out,
                       Error *error)
{
    while (out->size < size) {
        if (number >= END_OF_CHAIN && size == WHOLE_CHAIN)
            return true;
        Span sector = sector_at(sectors, number);
        size_t wanted = MIN(sectors->size, size - out->size);
        if (span_length(sector) < wanted || number >= sectors->table.size / LINK_BYTES ||
            out->size + wanted > span_length(sectors->bytes))
            return refuse_damaged(error);
        if (!buffer_append(out, sector.start, wanted, error))
            return false;
        number = link_at(sectors->table.bytes + number * LINK_BYTES);
    }
    return true;
}

// The list of the table's sectors begins in the header, and goes on in a chain of its own.
static bool read_table(CompoundFile *compound)
{
    const char *header = compound->file.start;
    Sectors *full = &compound->full;
    size_t count = link_at(header + AT_TABLE_COUNT), more = link_at(header + AT_MORE_TABLES);
    if (count > span_length(full->bytes) / full->size)
        return refuse_damaged(compound->error);
    Span list = {header + AT_TABLES, header + HEADER_BYTES};
    for (size_t i = 0; i < count; i++, list.start += LINK_BYTES) {
        if (!span_length(list)) {
            list = sector_at(full, more);
            if (span_length(list) < full->size)
                return refuse_damaged(compound->error);
            list.end -= LINK_BYTES;
            more = link_at(list.end);
        }
        Span sector = sector_at(full, link_at(list.start));
        if (span_length(sector) < full->size)
            return refuse_damaged(compound->error);
        if (!buffer_append(&full->table, sector.start, full->size, compound->error))
            return false;
    }
    return true;
}

static bool read_directory(CompoundFile *compound)
{
    Span file = compound->file;
    if (span_length(file) < HEADER_BYTES)
        return refuse_damaged(compound->error);
    uint64_t shift = little_endian(file.start + AT_SECTOR_SHIFT, 2);
    if ((shift != 9 && shift != 12) || span_length(file) >> shift == 0)
        return refuse_damaged(compound->error);
    compound->full.size = (size_t)1 << shift;
    compound->full.bytes = (Span){file.start + compound->full.size, file.end};
    if (!read_table(compound))
        return false;
    if (!read_chain(&compound->full, link_at(file.start + AT_DIRECTORY), WHOLE_CHAIN,
                    &compound->directory, compound->error))
        return false;
    if (!compound->directory.size)
        return refuse_damaged(compound->error);
    return true;
}

static bool is_called(const char *entry, const char *name)
{
    for (size_t i = 0; i <= strlen(name); i++)
        if (tolower((unsigned char)entry[2 * i]) != tolower(name[i]) || entry[2 * i + 1])
            return false;
    return true;
}

// The entries of one folder form a tree. An embedded document has the same names in a subfolder.
static bool find_entry(CompoundFile *compound, const char *name, const char **found)
{
    const Buffer *directory = &compound->directory;
    Buffer *pending = &compound->pending;
    size_t count = directory->size / ENTRY_BYTES, seen = 0;
    if (!buffer_append(pending, directory->bytes + AT_CHILD, LINK_BYTES, compound->error))
        return false;
    while (pending->size) {
        pending->size -= LINK_BYTES;
        size_t number = link_at(pending->bytes + pending->size);
        if (number >= count)
            continue;
        if (++seen > count)
            return refuse_damaged(compound->error);
        const char *entry = directory->bytes + number * ENTRY_BYTES;
        if (is_called(entry, name)) {
            *found = entry;
            return true;
        }
        if (!buffer_append(pending, entry + AT_SIBLINGS, AT_CHILD - AT_SIBLINGS, compound->error))
            return false;
    }
    return true;
}

static bool read_entry(const Sectors *sectors, const char *entry, Buffer *out, Error *error)
{
    return read_chain(sectors, link_at(entry + AT_START), link_at(entry + AT_SIZE), out, error);
}

static bool read_stream(CompoundFile *compound, const char *name, Buffer *stream)
{
    Error *error = compound->error;
    const char *entry = NULL;
    if (!read_directory(compound) || !find_entry(compound, name, &entry))
        return false;
    if (!entry)
        return true;
    if (link_at(entry + AT_SIZE) >= SMALLEST_FULL_STREAM)
        return read_entry(&compound->full, entry, stream, error);

    Buffer *bytes = &compound->mini_bytes;
    if (!read_entry(&compound->full, compound->directory.bytes, bytes, error))
        return false;
    if (!bytes->size)
        return refuse_damaged(error);
    compound->mini.bytes = (Span){bytes->bytes, bytes->bytes + bytes->size};
    if (!read_chain(&compound->full, link_at(compound->file.start + AT_MINI_TABLE), WHOLE_CHAIN,
                    &compound->mini.table, error))
        return false;
    return read_entry(&compound->mini, entry, stream, error);
}

bool compound_read_stream(Span file, const char *name, Buffer *stream, Error *error)
{
    CompoundFile compound = {.file = file, .error = error, .mini.size = MINI_SECTOR_BYTES};
    bool ok = read_stream(&compound, name, stream);
    buffer_free(&compound.full.table);
    buffer_free(&compound.mini.table);
    buffer_free(&compound.mini_bytes);
    buffer_free(&compound.directory);
    buffer_free(&compound.pending);
    return ok;
}
