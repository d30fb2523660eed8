#include "zip.h"

#include "data/table/label.h"
#include "input.h"

#include <expat.h>
#include <sys/param.h>
#include <unzip.h>

enum { CHUNK = 64 * 1024, ANY_CASE = 2, DEEPEST = 64, LONGEST_TAG = 1 << 20 };

static void *memory_open(void *zip, const void *name, int mode)
{
    (void)name;
    (void)mode;
    return zip;
}

static uLong memory_read(void *context, void *stream, void *into, uLong size)
{
    (void)stream;
    Zip *zip = context;
    size = MIN(size, span_length(zip->bytes) - zip->position);
    memcpy(into, zip->bytes.start + zip->position, size);
    zip->position += size;
    return size;
}

static ZPOS64_T memory_tell(void *context, void *stream)
{
    (void)stream;
    return ((Zip *)context)->position;
}

static long memory_seek(void *context, void *stream, ZPOS64_T offset, int origin)
{
    (void)stream;
    Zip *zip = context;
    size_t size = span_length(zip->bytes);
    size_t from = 0;
    if (origin == ZLIB_FILEFUNC_SEEK_CUR)
        from = zip->position;
    else if (origin == ZLIB_FILEFUNC_SEEK_END)
        from = size;
    if (offset > size - from)
        return -1;
    zip->position = from + offset;
    return 0;
}

// Closing cannot fail, and no error is ever pending.
static int memory_no_error(void *context, void *stream)
{
    (void)context;
    (void)stream;
    return 0;
}

bool zip_open(Zip *zip)
{
    zlib_filefunc64_def access = {.zopen64_file = memory_open,
                                  .zread_file = memory_read,
                                  .ztell64_file = memory_tell,
                                  .zseek64_file = memory_seek,
                                  .zclose_file = memory_no_error,
                                  .zerror_file = memory_no_error,
                                  .opaque = zip};
    zip->archive = unzOpen2_64("", &access);
    if (!zip->archive)
        return FAIL(zip->error, "the workbook or zip archive is damaged or cut short");
    return true;
}

void zip_close(Zip *zip)
{
    if (zip->archive)
        unzClose(zip->archive);
}

bool zip_has(Zip *zip, const char *member)
{
    return unzGoToFirstFile(zip->archive) == UNZ_OK &&
           unzLocateFile(zip->archive, member, ANY_CASE) == UNZ_OK;
}

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(attributes[0]), name) == 0)
            return attributes[1];
    return "";
}

typedef struct {
    XML_Parser parser;
    XmlHandlers handlers;
    void *context;
    size_t depth;
    size_t pending_bytes; // bytes since Expat last had anything to report
    bool stopped;         // by a handler, which has said why
} XmlParser;

static void stop_unless(XmlParser *parsing, bool ok)
{
    parsing->pending_bytes = 0;
    parsing->stopped = !ok;
    if (!ok)
        XML_StopParser(parsing->parser, XML_FALSE);
}

static void on_open(void *context, const char *name, const char **attributes)
{
    XmlParser *parsing = context;
    if (++parsing->depth > DEEPEST)
        XML_StopParser(parsing->parser, XML_FALSE);
    else if (!parsing->stopped)
        stop_unless(parsing,
                    parsing->handlers.open(parsing->context, without_prefix(name), attributes));
}

static void on_text(void *context, const char *text, int length)
{
    XmlParser *parsing = context;
    if (!parsing->stopped)
        stop_unless(parsing,
                    !parsing->handlers.text ||
                        parsing->handlers.text(parsing->context, (Span){text, text + length}));
}

static void on_close(void *context, const char *name)
{
    XmlParser *parsing = context;
    parsing->depth--;
    if (!parsing->stopped && parsing->handlers.close)
        stop_unless(parsing, parsing->handlers.close(parsing->context, without_prefix(name)));
}

// Refuses a document type: no workbook has one, and its entities could expand without limit.
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    XML_StopParser(((XmlParser *)context)->parser, XML_FALSE);
}

static bool damaged(Zip *zip, const char *member)
{
    return FAIL(zip->error, "the file is damaged: its part %s cannot be read",
                label_excerpt(span_of(member)).text);
}

static bool feed_parser(Zip *zip, const char *member, XmlParser *parsing)
{
    for (int got = 1; got > 0;) {
        char *chunk = XML_GetBuffer(parsing->parser, CHUNK);
        if (!chunk)
            return FAIL(zip->error, "out of memory");
        got = unzReadCurrentFile(zip->archive, chunk, CHUNK);
        if (got < 0)
            return damaged(zip, member);
        parsing->pending_bytes += (size_t)got;
        if (parsing->pending_bytes > LONGEST_TAG)
            return damaged(zip, member);
        if (XML_ParseBuffer(parsing->parser, got, got == 0) != XML_STATUS_OK)
            return parsing->stopped ? false : damaged(zip, member);
        if (!progress_advance(zip->progress, (size_t)got))
            return progress_check(zip->progress, zip->error);
    }
    return true;
}

static bool parse_member(Zip *zip, const char *member, XmlHandlers handlers, void *context)
{
    XmlParser parsing = {
        .parser = XML_ParserCreate(NULL), .handlers = handlers, .context = context};
    if (!parsing.parser)
        return FAIL(zip->error, "out of memory");
    XML_SetUserData(parsing.parser, &parsing);
    XML_SetElementHandler(parsing.parser, on_open, on_close);
    XML_SetCharacterDataHandler(parsing.parser, on_text);
    XML_SetStartDoctypeDeclHandler(parsing.parser, on_doctype);
    bool ok = feed_parser(zip, member, &parsing);
    XML_ParserFree(parsing.parser);
    return ok;
}

static bool open_member(Zip *zip, const char *member)
{
    unz_file_info64 about;
    if (!zip_has(zip, member) ||
        unzGetCurrentFileInfo64(zip->archive, &about, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
        return damaged(zip, member);
    // minizip never unpacks more than the declared size, so checking that is enough.
    if (!input_check_size(about.uncompressed_size, zip->error))
        return false;
    bool known_method = about.compression_method == 0 || about.compression_method == Z_DEFLATED;
    if (!known_method || unzOpenCurrentFile(zip->archive) != UNZ_OK)
        return damaged(zip, member);
    progress_plan(zip->progress, "unpacking", about.uncompressed_size);
    return true;
}

static bool close_member(Zip *zip, const char *member, bool ok)
{
    bool intact = unzCloseCurrentFile(zip->archive) == UNZ_OK;
    if (ok && !intact)
        return damaged(zip, member);
    return ok;
}

bool zip_read_xml(Zip *zip, const char *member, XmlHandlers handlers, void *context)
{
    if (!open_member(zip, member))
        return false;
    return close_member(zip, member, parse_member(zip, member, handlers, context));
}

static bool unpack_member(Zip *zip, const char *member, Buffer *bytes)
{
    while (progress_check(zip->progress, zip->error) && buffer_reserve(bytes, CHUNK, zip->error)) {
        int got = unzReadCurrentFile(zip->archive, bytes->bytes + bytes->size, CHUNK);
        if (got < 0)
            return damaged(zip, member);
        if (got == 0)
            return true;
        bytes->size += (size_t)got;
        progress_advance(zip->progress, (size_t)got);
    }
    return false;
}

bool zip_read_bytes(Zip *zip, const char *member, Buffer *bytes)
{
    if (!open_member(zip, member))
        return false;
    return close_member(zip, member, unpack_member(zip, member, bytes));
}

Strings zip_members(Zip *zip, Arena *arena)
{
    Strings names = {0};
    for (int status = unzGoToFirstFile(zip->archive); status == UNZ_OK && names.count < 100;
         status = unzGoToNextFile(zip->archive)) {
        char name[128] = {0};
        unzGetCurrentFileInfo64(zip->archive, NULL, name, sizeof name - 1, NULL, 0, NULL, 0);
        strings_add(&names, arena, label_repair(name, arena));
    }
    return names;
}
