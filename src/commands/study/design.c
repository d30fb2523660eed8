#include "design.h"

#include "commands/common/evaluation.h"
#include "knnlab/shell/hints.h"
#include "knnlab/shell/lists.h"

#include <string.h>
#include <sys/param.h>

size_t factor_index(const Factor *factor, size_t entry)
{
    return entry / factor->stride % factor->values.count;
}

static bool apply_factors(Call *call, Design *design, size_t index)
{
    Arena scratch = {0};
    Settings *settings = &design->entries[index].settings;
    *settings = call->settings;
    bool ok = true;
    for (size_t f = 0; f < design->factor_count && ok; f++) {
        const Factor *factor = &design->factors[f];
        bool is_columns = factor->setting->type == &type_columns; // its value must stay
        Word value = is_columns
                         ? *factor->word
                         : word_of(factor->values.items[factor_index(factor, index)], &scratch);
        ValueText typed = word_value(&value);
        ok = setting_apply(factor->setting, &typed, call->table, settings,
                           is_columns ? call->arena : &scratch, call->error);
        if (!ok) {
            hint_value(call, factor->setting, &value);
            call_point_at(call, factor->word);
        }
    }
    arena_free(&scratch);
    return ok;
}

static bool expand(Call *call, Design *design)
{
    design->count = 1;
    for (size_t f = 0; f < design->factor_count; f++) {
        design->factors[f].stride = design->count;
        design->count *= design->factors[f].values.count;
        if (design->count > DESIGN_ENTRIES)
            return REFUSE(call, design->factors[f].word,
                          "that makes too many combinations: the limit is %d", DESIGN_ENTRIES);
    }
    design->entries = ARENA_NEW(call->arena, Entry, design->count);
    for (size_t index = 0; index < design->count; index++)
        if (!apply_factors(call, design, index))
            return false;
    return true;
}

static bool read_factors(Call *call, Design *design)
{
    design->factors = ARENA_NEW(call->arena, Factor, call->pair_count);
    design->factor_count = 0;
    for (size_t i = 0; i < call->pair_count; i++) {
        const Pair *pair = &call->pairs[i];
        if (!pair->setting)
            continue;
        Factor factor = {.setting = pair->setting, .word = pair->value};
        if (!list_expand(call, pair->setting, pair->value, DESIGN_ENTRIES, &factor.values))
            return false;
        size_t place = pair->setting->smooths ? 0 : design->factor_count;
        memmove(design->factors + place + 1, design->factors + place,
                (design->factor_count++ - place) * sizeof factor);
        design->factors[place] = factor;
    }
    return expand(call, design);
}

// The default range goes in as if it had been typed, so that the heading names it.
static bool list_k_up_to(Call *call, Design *design, size_t last)
{
    Word *range = ARENA_NEW(call->arena, Word, 1);
    *range = word_of(arena_format(call->arena, "1..%zu", last), call->arena);
    call->pair_count -= design->k_is_default;
    ARENA_PUSH(call->arena, call->pairs, call->pair_count,
               (Pair){setting_find("k"), .value = range});
    design->k_is_default = true;
    return read_factors(call, design);
}

static void note_idle_settings(Call *call, const Design *design)
{
    bool uses_p = false, uses_k = false;
    for (size_t i = 0; i < design->count; i++) {
        uses_p |= setting_in_use(setting_find("p"), &design->entries[i].settings);
        uses_k |= !vote_by_radius(&design->entries[i].settings.method.vote);
    }
    if (!uses_p && call_setting(call, "p"))
        result_note(call->result, "%s", setting_find("p")->unused_note);
    if (!uses_k && call_setting(call, "k"))
        result_note(call->result, "k changes nothing under a radius; `radius off` ends that");
}

bool design_build(Call *call, bool default_k, Design *design)
{
    *design = (Design){0};
    if (!read_factors(call, design))
        return false;
    note_idle_settings(call, design);
    for (size_t i = 0; i < design->count && default_k && !call_setting(call, "k"); i++)
        if (!vote_by_radius(&design->entries[i].settings.method.vote))
            return list_k_up_to(call, design, DEFAULT_LAST_K);
    return true;
}

bool design_fit_k(Call *call, Design *design, size_t training_rows)
{
    if (!design->k_is_default || training_rows >= DEFAULT_LAST_K)
        return true;
    result_note(call->result, "k stops at %zu, the number of training rows", training_rows);
    return list_k_up_to(call, design, training_rows);
}

bool design_require_one_split(Call *call, const Design *design)
{
    for (size_t f = 0; f < design->factor_count; f++) {
        const Factor *factor = &design->factors[f];
        if (factor->values.count > 1 && !setting_is_of_method(factor->setting)) {
            error_set(call->error,
                      "%s needs the same rows and score for every entry, so %s takes one value",
                      call->command->name, factor->setting->name);
            error_hint(call->error, "`sweep` takes such a list");
            return call_point_at(call, factor->word);
        }
    }
    return true;
}

bool design_experiment(Call *call, const Design *design, Experiment *experiment)
{
    Settings settings = design->entries[0].settings;
    for (size_t i = 1; i < design->count; i++) {
        if (design->entries[i].settings.method.missing !=
            design->entries[0].settings.method.missing) {
            settings.method.missing = MISSING_IMPUTE;
            result_note(call->result,
                        "to be fair to `missing drop`, only complete rows are scored");
            break;
        }
    }
    return call_experiment(call, &settings, experiment);
}

Method *design_methods(const Design *design, Arena *arena)
{
    Method *methods = ARENA_NEW(arena, Method, design->count);
    for (size_t i = 0; i < design->count; i++)
        methods[i] = design->entries[i].settings.method;
    return methods;
}

// Entries that must be evaluated apart have different keys; an entry's key is the first like it.
static size_t split_key(const Design *design, size_t entry)
{
    size_t key = 0;
    for (size_t f = 0; f < design->factor_count; f++) {
        const Factor *factor = &design->factors[f];
        if (!setting_is_of_method(factor->setting) || factor->setting->drops_rows)
            key += factor_index(factor, entry) * factor->stride;
    }
    return key;
}

// A key of SIZE_MAX takes every entry.
static bool evaluate_key(Call *call, Design *design, size_t key, const Experiment *experiment)
{
    Arena scratch = {0};
    Method *methods = ARENA_NEW(&scratch, Method, design->count);
    Entry **members = ARENA_NEW(&scratch, Entry *, design->count);
    size_t count = 0;
    for (size_t i = 0; i < design->count; i++) {
        if (key == SIZE_MAX || split_key(design, i) == key) {
            members[count] = &design->entries[i];
            methods[count++] = design->entries[i].settings.method;
        }
    }
    Evaluation *evaluation = ARENA_NEW(call->arena, Evaluation, 1);
    bool ok = evaluate(experiment, methods, count, evaluation, call->arena, call->error);
    for (size_t i = 0; i < count && ok; i++)
        *members[i] =
            (Entry){members[i]->settings, experiment, evaluation, &evaluation->outcomes[i]};
    arena_free(&scratch);
    return ok;
}

bool design_evaluate(Call *call, Design *design, const Experiment *experiment)
{
    return evaluate_key(call, design, SIZE_MAX, experiment);
}

static bool count_training_rows(Call *call, const Experiment *experiment, size_t *fewest)
{
    Arena scratch = {0};
    Split split;
    bool ok = split_draw(&split, experiment->problem, &experiment->plan, 0, &scratch, call->error);
    if (ok)
        *fewest = MIN(*fewest, split_fewest_training(&split));
    arena_free(&scratch);
    return ok;
}

bool design_evaluate_each(Call *call, Design *design)
{
    Experiment *experiments = ARENA_NEW(call->arena, Experiment, design->count);
    size_t count = 0, fewest = DEFAULT_LAST_K;
    for (size_t i = 0; i < design->count; i++) {
        if (split_key(design, i) != i)
            continue;
        Experiment *experiment = &experiments[count++];
        if (!call_experiment(call, &design->entries[i].settings, experiment) ||
            (design->k_is_default && !count_training_rows(call, experiment, &fewest)))
            return false;
        if (experiment->problem->task != experiments->problem->task)
            return FAIL(call->error, "one sweep cannot mix classification and regression");
    }
    if (!design_fit_k(call, design, fewest))
        return false;
    for (size_t i = 0, done = 0; i < design->count; i++) {
        if (split_key(design, i) != i)
            continue;
        progress_stage(call->host->progress, done, count);
        if (!evaluate_key(call, design, i, &experiments[done++]))
            return false;
    }
    return true;
}

double entry_score(const Entry *entry)
{
    return entry->outcome->scores[entry->experiment->score];
}

bool entry_better(const Entry *a, const Entry *b)
{
    Score score = a->experiment->score;
    return score_better(score, entry_score(a), entry_score(b)) ||
           (!score_better(score, entry_score(b), entry_score(a)) &&
            a->settings.method.vote.k < b->settings.method.vote.k);
}

// Where several scores are swept, the first decides.
const Entry *design_best(const Design *design)
{
    const Entry *best = NULL;
    for (const Entry *entry = design->entries; entry < design->entries + design->count; entry++)
        if (entry->settings.split.kind != SPLIT_TRAIN &&
            entry->experiment->score == design->entries->experiment->score &&
            (!best || entry_better(entry, best)))
            best = entry;
    return best;
}
