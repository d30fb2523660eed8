// The files and XML documents inside a zip archive that is in memory, by way of minizip and Expat.
#ifndef KNNLAB_DATA_FORMATS_ZIP_H
#define KNNLAB_DATA_FORMATS_ZIP_H

#include "knnlab/base/buffer.h"
#include "knnlab/base/progress.h"
#include "knnlab/base/span.h"
#include "knnlab/base/text.h"

typedef struct {
    Span bytes;
    size_t position;
    void *archive;
    Progress *progress;
    Error *error;
} Zip;

// Element names come without their prefix. Each returns false, with the error filled, to stop.
typedef struct {
    bool (*open)(void *context, const char *name, const char **attributes);
    bool (*text)(void *context, Span text); // may be NULL, as may the next
    bool (*close)(void *context, const char *name);
} XmlHandlers;

// The caller fills in `bytes`, `progress` and `error`.
bool zip_open(Zip *zip);
bool zip_has(Zip *zip, const char *member);
// The names of the first hundred members, shortened if they are long.
Strings zip_members(Zip *zip, Arena *arena);
// Appends the member to `bytes`, which the caller frees.
bool zip_read_bytes(Zip *zip, const char *member, Buffer *bytes);
bool zip_read_xml(Zip *zip, const char *member, XmlHandlers handlers, void *context);
void zip_close(Zip *zip);
// The value of the attribute with this name, whatever its prefix; or "".
const char *xml_attribute(const char **attributes, const char *name);

#endif
