#include "support_files.h"

#include <ftw.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>
#include <zlib.h>

static char folder[256];

static void insist(bool ok)
{
    if (!ok) {
        perror("cannot write a file for the test");
        abort();
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

Path files_path(const char *name)
{
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/knnlab-test-XXXXXX", parent ? parent : "/tmp");
        insist(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

// Some file systems flush a file that is overwritten, which is slow; not so a new one.
static Path fresh_path(const char *name)
{
    Path path = files_path(name);
    remove(path.text);
    return path;
}

Path files_write(const char *name, const void *bytes, size_t size)
{
    Path path = fresh_path(name);
    FILE *file = fopen(path.text, "w");
    insist(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

Path files_write_text(const char *name, const char *text)
{
    return files_write(name, text, strlen(text));
}

Path files_write_gzip(const char *name, const void *bytes, size_t size)
{
    Path path = fresh_path(name);
    gzFile file = gzopen(path.text, "w1");
    insist(file && gzfwrite(bytes, 1, size, file) == size && gzclose(file) == Z_OK);
    return path;
}

static void add_part(zipFile archive, const char *name, const char *element, const char *inside)
{
    char *xml;
    int length = asprintf(&xml, "<%s>%s</%s>", element, inside ? inside : "", element);
    insist(length > 0 &&
           zipOpenNewFileInZip(archive, name, NULL, NULL, 0, NULL, 0, NULL, 0, 0) == ZIP_OK &&
           zipWriteInFileInZip(archive, xml, (unsigned)length) == ZIP_OK &&
           zipCloseFileInZip(archive) == ZIP_OK);
    free(xml);
}

Path files_write_workbook(const char *name, WorkbookParts parts)
{
    Path path = fresh_path(name);
    zipFile archive = zipOpen(path.text, APPEND_STATUS_CREATE);
    insist(archive);
    add_part(archive, "xl/workbook.xml", "workbook",
             parts.sheets ? parts.sheets : "<sheet name='Data' r:id='first'/>");
    add_part(archive, "xl/_rels/workbook.xml.rels", "Relationships",
             "<Relationship Id='first' Target='worksheets/a.xml'/>"
             "<Relationship Id='second' Target='/xl/worksheets/b.xml'/>"
             "<Relationship Id='chart' Type='x/chartsheet' Target='worksheets/a.xml'/>"
             "<Relationship Id='looks' Type='x/styles' Target='styles.xml'/>"
             "<Relationship Id='text'  Type='x/sharedStrings' Target='../xl/./strings.xml'/>");
    add_part(archive, "xl/styles.xml", "styleSheet", parts.styles);
    add_part(archive, "xl/strings.xml", "sst", parts.strings);
    add_part(archive, "xl/worksheets/a.xml", "worksheet", parts.first);
    add_part(archive, "xl/worksheets/b.xml", "worksheet", parts.second);
    insist(zipClose(archive, NULL) == ZIP_OK);
    return path;
}
