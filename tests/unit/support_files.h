// Files for a test to read. They lie in a folder of the process's own, which goes when it ends.
#ifndef KNNLAB_TESTS_SUPPORT_FILES_H
#define KNNLAB_TESTS_SUPPORT_FILES_H

#include <stddef.h>

typedef struct {
    char text[512];
} Path;

Path files_path(const char *name);
Path files_write(const char *name, const void *bytes, size_t size);
Path files_write_text(const char *name, const char *text);
Path files_write_gzip(const char *name, const void *bytes, size_t size);

// The XML inside each part's outermost element.
typedef struct {
    const char *sheets; // NULL for one sheet; the ids are "first" and "second"
    const char *strings, *styles, *first, *second;
} WorkbookParts;

Path files_write_workbook(const char *name, WorkbookParts parts);

#endif
