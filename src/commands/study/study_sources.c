#include "study_sources.h"

#include "knnlab/base/span.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

// Where the file's name has this word just before its endings, as in X_TRAIN.tsv.gz; or NULL.
static const char *find_suffix(const char *path, const char *word)
{
    for (const char *at = last_part(path); (at = strstr(at, word)); at++)
        if (at[strlen(word)] == '.' || at[strlen(word)] == '\0')
            return at;
    return NULL;
}

// The file that has the word `to` in place of `from`, if there is one.
static const char *partner_of(const char *path, const char *from, const char *to, Arena *arena)
{
    const char *at = find_suffix(path, from);
    if (!at)
        return NULL;
    const char *partner =
        arena_format(arena, "%.*s%s%s", (int)(at - path), path, to, at + strlen(from));
    return exists(partner) ? partner : NULL;
}

static StudySource source_of_file(const char *path, Arena *arena)
{
    static const char *const words[][2] = {{"_TRAIN", "_TEST"}, {"_train", "_test"}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *train = partner_of(path, words[i][1], words[i][0], arena);
        train = train ? train : path;
        const char *test = partner_of(train, words[i][0], words[i][1], arena);
        if (!test)
            continue;
        const char *name = last_part(train);
        name = arena_copy(arena, name, (size_t)(find_suffix(train, words[i][0]) - name));
        return (StudySource){.name = *name ? name : train, .path = train, .test_path = test};
    }
    return (StudySource){.name = last_part(path), .path = path};
}

// An archive may hold one pair in several formats, so there the endings do not count.
static const char *identity_of(const StudySource *source, Arena *arena)
{
    char real[PATH_MAX];
    if (!source->path || !realpath(source->path, real))
        return source->name;
    const char *name = last_part(real);
    size_t length = strlen(real);
    if (source->test_path && strncmp(name, source->name, strlen(source->name)) == 0)
        length = (size_t)(name - real) + strlen(source->name) + 1;
    return arena_copy(arena, real, length);
}

typedef struct {
    Arena *arena;
    StudySources *sources;
    Strings identities;
} SourceSearch;

static void add_source(SourceSearch *search, StudySource source)
{
    StudySources *sources = search->sources;
    if (sources->count > STUDY_MOST_SETS)
        return;
    const char *identity = identity_of(&source, search->arena);
    if (strings_contain(search->identities, identity))
        return;
    strings_add(&search->identities, search->arena, identity);
    ARENA_PUSH(search->arena, sources->items, sources->count, source);
}

// The files and folders that match, in the order of their names. Hidden ones match only a dot.
static Strings matches_of(const char *pattern, Arena *arena)
{
    Strings paths = {0};
    glob_t found = {0};
    struct stat status;
    if (glob(pattern, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (stat(found.gl_pathv[i], &status) == 0 &&
                (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
                strings_format(&paths, arena, "%s", found.gl_pathv[i]);
    globfree(&found);
    return paths;
}

static Strings matches_inside(const char *folder, const char *pattern, Arena *arena)
{
    char *escaped = ARENA_NEW(arena, char, 2 * strlen(folder) + 1), *end = escaped;
    for (; *folder; folder++) {
        if (strchr("*?[\\", *folder))
            *end++ = '\\';
        *end++ = *folder;
    }
    const char *slash = end > escaped && end[-1] == '/' ? "" : "/";
    return matches_of(arena_format(arena, "%s%s%s", escaped, slash, pattern), arena);
}

static bool ends_in(const char *path, const char *const *endings)
{
    const char *dot = strrchr(last_part(path), '.');
    return dot && span_among(span_of(dot + 1), endings);
}

static bool is_document(const char *path)
{
    static const char *const endings[] = {"md",  "names", "pdf",  "html", "tex",  "svg", "knn",
                                          "png", "jpg",   "jpeg", "pgm",  "json", "py",  NULL};
    Span name = span_of(last_part(path));
    return ends_in(path, endings) || span_begins(name, "readme") || span_begins(name, "licen");
}

// Its files, and the pairs in its subfolders, as in the UCR archive. A folder with neither may
// hold pictures, and is one data set.
static void add_folder(SourceSearch *search, const char *folder)
{
    Strings paths = matches_inside(folder, "*", search->arena);
    bool has_sets = false;
    for (size_t i = 0; i < paths.count; i++) {
        if (is_folder(paths.items[i]) || is_document(paths.items[i]))
            continue;
        add_source(search, source_of_file(paths.items[i], search->arena));
        has_sets = true;
    }
    paths = matches_inside(folder, "*/*_TRAIN*", search->arena);
    for (size_t i = 0; i < paths.count; i++)
        add_source(search, source_of_file(paths.items[i], search->arena));
    if (!has_sets && paths.count == 0)
        add_source(search, (StudySource){.name = last_part(folder), .path = folder});
}

static void add_path(SourceSearch *search, const char *path)
{
    if (is_folder(path))
        add_folder(search, path);
    else
        add_source(search, source_of_file(path, search->arena));
}

static void add_pattern(SourceSearch *search, const Call *call, const char *pattern)
{
    const char *full = call_home_path(call, pattern);
    Word here = word_of(".", call->arena);
    const char *beside_script = call_script_path(call, &here);
    Strings paths = {0};
    if (*full != '/' && strcmp(beside_script, ".") != 0)
        paths = matches_inside(beside_script, full, call->arena);
    if (paths.count == 0)
        paths = matches_of(full, call->arena);
    for (size_t i = 0; i < paths.count; i++)
        add_path(search, paths.items[i]);
    if (paths.count == 0)
        add_source(search, (StudySource){.name = pattern, .why_unusable = "no file matches it"});
}

static void add_name(SourceSearch *search, const Call *call, const char *name)
{
    const Dataset *dataset = dataset_find(name);
    Word word = word_of(name, call->arena);
    const char *path = call_script_path(call, &word);
    if (dataset)
        add_source(search, (StudySource){.name = dataset->name, .dataset = dataset});
    else if (strcmp(name, "-") != 0 && exists(path))
        add_path(search, path);
    else if (strpbrk(name, "*?["))
        add_pattern(search, call, name);
    else if (*name)
        add_source(search,
                   (StudySource){.name = name, .why_unusable = "there is no such file or dataset"});
}

// Files of one name in several folders are named by their paths.
static void tell_names_apart(StudySources *sources, Arena *arena)
{
    bool *is_shared = ARENA_NEW(arena, bool, sources->count);
    for (size_t i = 0; i < sources->count; i++)
        for (size_t other = 0; other < sources->count; other++)
            is_shared[i] |=
                other != i && strcmp(sources->items[i].name, sources->items[other].name) == 0;
    for (size_t i = 0; i < sources->count; i++)
        if (is_shared[i] && sources->items[i].path)
            sources->items[i].name = sources->items[i].path;
}

bool study_find_sources(Call *call, StudySources *sources)
{
    *sources = (StudySources){0};
    SourceSearch search = {.arena = call->arena, .sources = sources};
    for (size_t i = 0; i < call->argument_count; i++)
        for (size_t part = 0; part < call->arguments[i].parts.count; part++)
            add_name(&search, call, call->arguments[i].parts.items[part]);
    for (size_t i = 0; call->argument_count == 0 && dataset_at(i); i++)
        if (dataset_at(i)->in_studies)
            add_name(&search, call, dataset_at(i)->name);
    if (sources->count == 0)
        return call_refuse_usage(call, "that names no data set");
    if (sources->count > STUDY_MOST_SETS)
        return FAIL(call->error, "a study takes at most %d data sets", STUDY_MOST_SETS);
    tell_names_apart(sources, call->arena);
    return true;
}

const char *study_source_command(const StudySource *source, Arena *arena)
{
    if (source->dataset)
        return arena_format(arena, "load %s", source->name);
    const char *load = arena_format(arena, "load %s", session_quote(source->path, arena));
    if (!source->test_path)
        return load;
    return arena_format(arena, "%s test %s", load, session_quote(source->test_path, arena));
}
