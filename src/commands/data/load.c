#include "knnlab/data/datasets.h"
#include "knnlab/data/table/generators.h"
#include "knnlab/shell/script.h"
#include "reading.h"
#include "summary.h"
#include "target_question.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_options(Call *call, LoadOptions *options)
{
    if (!reading_options(call, options))
        return false;
    Word *test = call_option(call, "test");
    const Word *word;
    if ((word = call_option(call, "categorical")))
        options->categorical = word->parts;
    if ((word = call_setting(call, "features")) && !word_is(word, "all"))
        options->features = word->parts;
    if ((word = call_setting(call, "ignore")) && !word_is(word, "none"))
        options->ignore = word->parts;
    if ((word = call_setting(call, "target")))
        options->target = word->text;
    if ((word = call_option(call, "case")) && !word_is(word, "keep") && !word_is(word, "merge"))
        return REFUSE(call, word, "case must be merge or keep, not '%s'", word->text);
    options->keeps_case = word && word_is(word, "keep");
    options->has_task = call_setting(call, "task") != NULL;
    if (!test)
        return true;
    options->test_path = reading_path(call, test);
    return options->test_path != NULL;
}

// Whether most of its lines start with a command or a setting.
static bool looks_like_script(Call *call, const char *path)
{
    enum { LINES_TRIED = 100 };
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const char *text = script_read(path, call->arena, &(Error){0});
    size_t lines = 0, commands = 0;
    while (text && *text && lines < LINES_TRIED) {
        Statement line =
            words_next(script_next_line(&text, call->arena), &(size_t){0}, call->arena);
        if (line.count == 0)
            continue;
        lines++;
        commands += command_or_setting_is_called(session_commands(call->session), line.words->text);
    }
    return 2 * commands > lines;
}

static const Table *refuse_script(Call *call)
{
    const char *name = session_quote(call->arguments->text, call->arena);
    error_set(call->error, "%s is a script, not data", name);
    error_hint(call->error, "start it with `knnlab -f %s`, or type `run %s` at the prompt", name,
               name);
    return NULL;
}

static const Table *read_file(Call *call, const LoadOptions *options, LoadReport *report)
{
    Word *name = call->arguments;
    const char *path = reading_path(call, name);
    if (!path)
        return NULL;
    // A short script may well pass for a table of words.
    if (fnmatch("*.knn", path, FNM_CASEFOLD) == 0 && looks_like_script(call, path))
        return refuse_script(call);
    target_question_offer(call, report);
    const Table *table = load_file(path, options, report, call->error);
    if (!table && !call->error->cancelled && looks_like_script(call, path))
        return refuse_script(call);
    if (!table && strcmp(path, "-") != 0 && access(path, F_OK) != 0) {
        Completions bundled = {0};
        complete_data(call, &bundled);
        const char *closest = text_closest(name->text, bundled.words);
        const char *with_ending = arena_format(call->arena, "%s.csv", path);
        if (access(with_ending, F_OK) == 0)
            closest = with_ending;
        if (closest)
            error_set(call->error, "there is no file or dataset '%s'; did you mean '%s'?",
                      name->text, closest);
        else
            error_hint(call->error, "`datasets` lists the data that comes with knnlab");
        call_point_at(call, name);
    }
    return table;
}

static bool load(Call *call)
{
    call->result->summary.only_confirms = true;
    LoadOptions options;
    LoadReport report = reading_report(call);
    if (!read_options(call, &options))
        return false;
    const char *name = call->arguments->text;
    const Dataset *dataset = dataset_find(name);
    const Table *table = dataset ? dataset_load(dataset, &options, &report, call->error)
                                 : read_file(call, &options, &report);
    reading_notes(call, &report);
    if (dataset && access(name, F_OK) == 0)
        result_note(call->result, "this is the bundled data; `load ./%s` reads your file", name);
    return summary_adopt(call, table, true);
}

static const Option load_options[] = {
    {"test", "FILE", "a second file that is the test set"},
    READING_OPTIONS,
    {"categorical", "COLUMNS", "columns whose numbers are only codes"},
    {"case", "merge|keep", "whether labels such as Yes and yes are one"},
    {0},
};

const Command command_load = {
    .name = "load",
    .arguments = "NAME|FILE",
    .summary = "read a bundled dataset or a file",
    .details = "It reads CSV and other delimited text, Excel's .xlsx and .xls, ARFF, LIBSVM, "
               "Orange, IDX, NumPy's .npy and .npz, and time series, gzipped too. It also reads a "
               "folder of pictures or of 0/1 text bitmaps; - is standard input. It reports what it "
               "decided, and settings such "
               "as `target`, `task`, `features` and `ignore` overrule it. Settings given here "
               "stay. Those that belonged to the old data are reset.",
    .example = "load wine\nload penguins target sex ignore island",
    .least = 1,
    .most = 1,
    .options = load_options,
    .pairs = PAIRS_OWN,
    .run = load,
    .complete = complete_data,
};

static bool datasets(Call *call)
{
    Listing *listing = result_listing(call->result, "load|what it is");
    json_t *list = field_array(call->result->fields, "datasets");
    listing->wraps = true;
    for (size_t i = 0; dataset_at(i); i++) {
        json_t *item = field_item(list);
        field_text(item, "name", dataset_at(i)->name);
        field_text(item, "description", dataset_at(i)->description);
        listing_add_named(listing, dataset_at(i)->name, dataset_at(i)->description);
    }
    result_blank(call->result);
    Strings generators = {0};
    for (size_t i = 0; generator_at(i); i++)
        strings_add(&generators, call->arena, generator_at(i)->name);
    result_text(call->result, TONE_PLAIN, "`generate` makes more: %s",
                strings_join(generators, ", ", call->arena));
    return true;
}

const Command command_datasets = {
    .name = "datasets",
    .summary = "list the data that comes with knnlab",
    .example = "datasets",
    .keep = KEEP_RESULT,
    .run = datasets,
};
