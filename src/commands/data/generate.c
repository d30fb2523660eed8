#include "knnlab/data/table/generators.h"
#include "summary.h"

#include <math.h>

static void complete_shapes(const Call *call, Completions *completions)
{
    for (size_t shape = 0; generator_at(shape); shape++)
        strings_add(&completions->words, call->arena, generator_at(shape)->name);
}

static bool read_count(Call *call, const char *name, size_t *count)
{
    const Word *word = call_option(call, name);
    if (word && !parse_count(name, word->text, 1, (size_t)1 << 52, count, call->error))
        return call_point_at(call, word);
    return true;
}

static bool read_number(Call *call, const char *name, double *number)
{
    const Word *word = call_option(call, name);
    if (word && !number_parse(word->text, number))
        return REFUSE(call, word, "%s must be a number, not '%s'", name, word->text);
    return true;
}

// Pairs after a command are for that command alone, and here only the seed has any say.
static bool read_seed(Call *call, uint64_t *seed)
{
    for (size_t i = 0; i < call->pair_count; i++) {
        const Pair *pair = &call->pairs[i];
        if (!pair->setting)
            continue;
        if (!pair->setting->is_chance)
            result_note(call->result, "`%s %s` does nothing here; as a command of its own it stays",
                        pair->setting->name, pair->value->text);
        else if (!call_apply_setting(call, pair->setting, pair->value, call->table,
                                     &call->settings))
            return false;
    }
    *seed = call->settings.split.seed;
    return true;
}

static bool read_options(Call *call, GeneratorOptions *options)
{
    if (!read_seed(call, &options->seed))
        return false;
    if (!read_count(call, "rows", &options->rows))
        return false;
    if (!read_count(call, "dims", &options->dims))
        return false;
    if (!read_count(call, "classes", &options->classes))
        return false;
    if (!read_number(call, "noise", &options->noise))
        return false;
    return read_number(call, "factor", &options->factor);
}

static bool generate(Call *call)
{
    call->result->summary.only_confirms = true;
    const Generator *generator = generator_find(call->arguments->text);
    if (!generator) {
        Completions shapes = {0};
        complete_shapes(call, &shapes);
        return call_refuse_unknown(call, "shape", call->arguments, shapes.words);
    }
    GeneratorOptions options = {.noise = NAN, .factor = NAN, .progress = call->host->progress};
    if (!read_options(call, &options))
        return false;
    return summary_adopt(call, generator_run(generator, &options, call->error), false);
}

static const Option generate_options[] = {
    {"rows", "N", "how many"},
    {"noise", "X", "the standard deviation of the Gaussian noise"},
    {"factor", "X", "for circles: the inner radius over the outer"},
    {"dims", "N",
     "how many features; those beyond the shape's own are pure noise. For cbf, the length"},
    {"classes", "N", "how many classes"},
    {0},
};

const Command command_generate = {
    .name = "generate",
    .arguments = "SHAPE",
    .summary = "make synthetic data",
    .details = "SHAPE is circles, moons, blobs, xor, spirals, gaussians, cbf (time series) or "
               "sine. The classes are equal and the rows shuffled. Three more show how a score can "
               "mislead: rare (a small class), visits (ten rows for each patient; copies under "
               "`noise 0`) and drift (rows in order of time). The same `seed` gives the same "
               "data. The default is "
               "300 rows; the limits are 10 million rows, 10000 dims, 100 million cells and 26 "
               "classes.",
    .example = "generate circles rows 210 noise 0.12 factor 0.4\ngenerate blobs classes 4 seed 7",
    .least = 1,
    .most = 1,
    .options = generate_options,
    .pairs = PAIRS_OWN,
    .run = generate,
    .complete = complete_shapes,
};
