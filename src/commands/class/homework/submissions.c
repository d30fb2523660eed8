#include "submissions.h"

#include "knnlab/base/dictionary.h"
#include "knnlab/report/canvas.h"

#include <dirent.h>
#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LARGEST_FORM = 1 << 20 };

static bool is_text_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && text_same(dot, ".txt");
}

static DictionaryEntry *find_id(const Dictionary *ids, const char *name, size_t length,
                                Arena *arena)
{
    return dictionary_find(ids, 0,
                           span_of(answer_plain_form(arena_copy(arena, name, length), arena)));
}

// Windows hides the ending, so a student who types it gets ID.txt.txt.
static DictionaryEntry *find_owner(const Dictionary *ids, const char *name, Arena *arena)
{
    const char *dot = strrchr(name, '.');
    const char *stem = dot ? arena_copy(arena, name, (size_t)(dot - name)) : name;
    DictionaryEntry *owner = find_id(ids, stem, strlen(stem), arena);
    if (!owner && is_text_name(stem))
        return find_id(ids, stem, strlen(stem) - strlen(".txt"), arena);
    return owner;
}

static bool index_ids(const ClassKey *key, Dictionary *ids, Arena *arena, Error *error)
{
    for (size_t i = 0; i < key->student_count; i++) {
        DictionaryEntry *entry =
            dictionary_add(ids, 0, span_of(answer_plain_form(key->students[i].id, arena)), error);
        if (!entry)
            return false;
        entry->value = (uint32_t)i;
    }
    return true;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool sort_files(const Dictionary *ids, Submissions *submissions, Arena *arena, Error *error)
{
    struct dirent **entries;
    int count = scandir(submissions->folder, &entries, is_visible, versionsort);
    if (count < 0)
        return FAIL(error, "cannot open the folder %s: %s", submissions->folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const DictionaryEntry *owner = find_owner(ids, name, arena);
        if (owner)
            strings_format(&submissions->files[owner->value], arena, "%s", name);
        else
            strings_add(&submissions->other_files, arena, glyphs_clean(name, arena));
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

bool submissions_list(const char *folder, const ClassKey *key, Submissions *submissions,
                      Arena *arena, Error *error)
{
    *submissions =
        (Submissions){.folder = folder, .files = ARENA_NEW(arena, Strings, key->student_count)};
    Dictionary ids = {0};
    bool ok = index_ids(key, &ids, arena, error) && sort_files(&ids, submissions, arena, error);
    dictionary_free(&ids);
    return ok;
}

static bool choose_file(Strings files, const char **name, Arena *arena, Error *error)
{
    Strings texts = {0};
    for (size_t i = 0; i < files.count; i++)
        if (is_text_name(files.items[i]))
            strings_add(&texts, arena, files.items[i]);
    if (texts.count == 0)
        return FAIL(error, "%s is not a .txt file", files.items[0]);
    if (texts.count > 1)
        return FAIL(error, "there are several forms: %s", strings_summary(texts, 3, arena));
    *name = texts.items[0];
    return true;
}

static bool read_bytes(const char *path, Span *bytes, Arena *arena, Error *error)
{
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(error, "it is a link, a folder or some other special file");
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL(error, "it cannot be opened: %s", strerror(errno));
    bool fits = fstat(fileno(file), &status) == 0 && status.st_size <= LARGEST_FORM;
    size_t size = fits ? (size_t)status.st_size : 0;
    char *text = ARENA_NEW(arena, char, size + 1);
    *bytes = (Span){text, text + fread(text, 1, size, file)};
    fclose(file);
    if (!fits)
        return FAIL(error, "it is larger than %d MB", LARGEST_FORM >> 20);
    if (span_length(*bytes) < size)
        return FAIL(error, "it cannot be read to its end");
    return true;
}

// What Notepad calls Unicode.
static bool convert_utf16(Span *bytes, Arena *arena, Error *error)
{
    size_t left = span_length(*bytes), room = 2 * left;
    char *from = (char *)bytes->start, *text = ARENA_NEW(arena, char, room + 1), *to = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return FAIL(error, "this system cannot read UTF-16 text");
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    *bytes = (Span){text, to};
    if (left)
        return FAIL(error, "it is damaged UTF-16 text");
    return true;
}

static bool decode(Span *bytes, Arena *arena, Error *error)
{
    bool is_utf16 = span_begins(*bytes, "\xFF\xFE") || span_begins(*bytes, "\xFE\xFF");
    if (is_utf16 && !convert_utf16(bytes, arena, error))
        return false;
    if (span_has(*bytes, '\0') || span_begins(*bytes, "{\\rtf") || span_begins(*bytes, "%PDF"))
        return FAIL(error, "it is not plain text");
    return true;
}

const char *submission_read(const Submissions *submissions, size_t student, Arena *arena,
                            Error *error)
{
    const char *name;
    Span bytes;
    if (!choose_file(submissions->files[student], &name, arena, error))
        return NULL;
    if (!read_bytes(arena_format(arena, "%s/%s", submissions->folder, name), &bytes, arena, error))
        return NULL;
    return decode(&bytes, arena, error) ? bytes.start : NULL;
}
