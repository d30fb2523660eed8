#include "commands/common/values.h"

enum { SETTINGS_PER_LINE = 3 };

// The best known come first.
static const struct {
    Stage stage;
    const char *title;
} groups[] = {
    {STAGE_VOTE, "vote"},   {STAGE_SEARCH, "distance"}, {STAGE_PREPARATION, "preparation"},
    {STAGE_SPLIT, "split"}, {STAGE_SCORE, "score"},     {STAGE_COLUMNS, "columns"}};

static void show_changed(Call *call)
{
    Settings defaults = settings_default(call->table);
    Listing *listing = NULL;
    const Setting *setting;
    for (size_t i = 0; (setting = setting_at(i)); i++) {
        if (setting_is_default(setting, &call->settings, call->table))
            continue;
        if (!listing)
            listing = result_listing(call->result, "changed|default|now");
        listing->wraps = true;
        const char *now = setting_text(setting, &call->settings, call->table, call->arena);
        listing_add(listing, TEXT(setting->name));
        listing_add(listing, TEXT(setting_text(setting, &defaults, call->table, call->arena)));
        listing_add(listing, value_toned(TEXT(now), TONE_GOOD));
    }
    if (listing)
        result_blank(call->result);
}

// The settings of this stage that have their default, each as it would be typed.
static Strings unchanged_settings(Call *call, Stage stage)
{
    Strings pairs = {0};
    const Setting *setting;
    for (size_t i = 0; (setting = setting_at(i)); i++)
        if (setting->stage == stage && setting_is_default(setting, &call->settings, call->table))
            strings_add(&pairs, call->arena,
                        setting_as_typed(setting, &call->settings, call->table, call->arena));
    return pairs;
}

static void show_unchanged(Call *call)
{
    Listing *listing = result_listing(call->result, "unchanged|||");
    listing->headless = true;
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        Strings pairs = unchanged_settings(call, groups[group].stage);
        for (size_t first = 0; first < pairs.count; first += SETTINGS_PER_LINE) {
            listing_add(listing, value_toned(TEXT(first ? "" : groups[group].title), TONE_STRONG));
            for (size_t i = first; i < first + SETTINGS_PER_LINE; i++)
                listing_add(listing, TEXT(i < pairs.count ? pairs.items[i] : ""));
        }
    }
}

static bool show_settings(Call *call)
{
    Facts *facts = facts_new(field_object(call->result->fields, "settings"), call->arena);
    Listing *data = result_data(call->result, "setting|value");
    const Setting *setting;
    for (size_t i = 0; (setting = setting_at(i)); i++) {
        setting_fact(facts, setting, &call->settings, call->table);
        listing_add(data, TEXT(setting->name));
        listing_add(data, TEXT(setting_text(setting, &call->settings, call->table, call->arena)));
    }
    show_changed(call);
    show_unchanged(call);
    result_text(call->result, TONE_FAINT,
                "`help k` explains a setting, and `reset` brings back the defaults");
    return true;
}

const Command command_settings = {
    .name = "settings",
    .summary = "show every setting, the changed ones first",
    .example = "settings",
    .keep = KEEP_RESULT,
    .run = show_settings,
};
