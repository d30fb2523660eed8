// The settings that say how rows are prepared for the search.
#include "records.h"

static const char *resolve_on_and_off(const SettingContext *context, const char *text)
{
    Strings choices = setting_choices(context->setting, context->arena);
    if (text_same(text, "on"))
        return choices.items[context->settings->last_normalize];
    return text_same(text, "off") ? choices.items[NORMALIZE_NONE] : text;
}

static void remember_normalize(const SettingContext *context, Settings *settings)
{
    (void)context;
    if (settings->method.normalize != NORMALIZE_NONE)
        settings->last_normalize = settings->method.normalize;
}

static void toggle_normalize(Settings *settings)
{
    Normalize *normalize = &settings->method.normalize;
    *normalize = *normalize == NORMALIZE_NONE ? settings->last_normalize : NORMALIZE_NONE;
}

const Setting normalize_setting = {
    .name = "normalize",
    .help = "How each number column is scaled: to 0..1, to mean 0 and deviation 1, by a power of "
            "ten, by median and quartiles, or not at all. `normalize` alone switches between "
            "none and the last method; so do `on` and `off`.",
    .stage = STAGE_PREPARATION,
    .field = FIELD(method.normalize),
    .type = &type_choice,
    .choices = "minmax zscore decimal robust none",
    .none = "none",
    .always_named = true,
    .bare_in_heading = true,
    .resolve_alias = resolve_on_and_off,
    .after_set = remember_normalize,
    .toggle = toggle_normalize,
};

const Setting scale_on_setting = {
    .name = "scale-on",
    .help = "The rows that the scaling is fitted on. `all` lets the test rows leak in, as many "
            "textbooks do.",
    .stage = STAGE_PREPARATION,
    .field = FIELD(method.scale_on),
    .type = &type_choice,
    .choices = "train all",
};

const Setting encode_setting = {
    .name = "encode",
    .help = "How categories become distances: they differ by 0 or 1, each gets a 0/1 column, or "
            "they are numbered 0, 1, 2... as they first appear.",
    .stage = STAGE_PREPARATION,
    .field = FIELD(method.encode),
    .type = &type_choice,
    .choices = "overlap onehot ordinal",
};

const Setting missing_setting = {
    .name = "missing",
    .help = "A missing number becomes the training median and a missing category one of its own, "
            "or rows with a missing value are left out.",
    .stage = STAGE_PREPARATION,
    .field = FIELD(method.missing),
    .type = &type_choice,
    .choices = "impute drop",
    .drops_rows = true,
};

const Setting reduce_setting = {
    .name = "reduce",
    .help = "Train on fewer rows: only those that one neighbor needs to get all training rows "
            "right (Hart), or only those that their 3 neighbors agree with (Wilson).",
    .stage = STAGE_PREPARATION,
    .field = FIELD(method.reduce),
    .type = &type_choice,
    .choices = "none condense edit",
};
