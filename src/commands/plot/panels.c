// A list after a plot of rows. Each value is drawn by a call of its own, and the results are
// joined.
#include "plots.h"

#include "commands/common/heading.h"
#include "commands/study/sweep_report.h"
#include "commands/study/sweep_setup.h"

#include <assert.h>
#include <string.h>

enum { MOST_PANELS = 6 };

// The joined result holds on to them, since its plot and its listing read theirs.
typedef struct {
    Result *results[MOST_PANELS];
    const char *labels[MOST_PANELS]; // "k 3"
    size_t count;
} PanelResults;

static void release_panels(const void *source)
{
    const PanelResults *panels = source;
    for (size_t i = 0; i < panels->count; i++)
        result_release(panels->results[i]);
}

static bool has_list(Call *call)
{
    for (size_t i = 0; i < call->pair_count; i++) {
        const Pair *pair = &call->pairs[i];
        SettingContext context = {pair->setting, &call->settings, call->table, call->arena, NULL};
        ValueText typed = word_value(pair->value);
        if (pair->setting && setting_is_listed(&context, &typed))
            return true;
    }
    return false;
}

static bool check_lists(Call *call, const Sweep *sweep)
{
    const Word *last = NULL;
    for (size_t i = 0; i < sweep->list_count; i++) {
        const Setting *setting = sweep->lists[i].setting;
        if (sweep->lists[i].count == 1)
            continue;
        last = call_setting(call, setting->name);
        if (!setting_is_of_method(setting))
            return REFUSE(call, last, "panels differ only in the model, so %s takes one value",
                          setting->name);
    }
    if (sweep->count > MOST_PANELS)
        return REFUSE(call, last, "a figure can have %d panels, and these lists make %zu",
                      MOST_PANELS, sweep->count);
    return true;
}

static bool draw_each(Call *call, const Sweep *sweep, DrawPanel *draw, PanelResults *panels)
{
    for (size_t i = 0; i < sweep->count; i++) {
        Call one = *call;
        one.settings = sweep->entries[i].settings;
        one.result = panels->results[panels->count++] = result_new(call->result->command);
        panels->labels[i] = entry_label(sweep, &sweep->entries[i], NULL, call->arena);
        if (!draw(&one))
            return false;
        call->result->source_bytes += one.result->arena.bytes;
        const Plot *first = result_find_plot(panels->results[0]),
                   *own = result_find_plot(one.result);
        if (strcmp(first->x.label, own->x.label) != 0 || strcmp(first->y.label, own->y.label) != 0)
            return FAIL(call->error, "these panels would have different axes; name two features");
    }
    return true;
}

// The panel that is magnified least gives its axes to all.
static void join_plots(Call *call, const PanelResults *panels)
{
    const Result *widest = panels->results[0];
    for (size_t i = 1; i < panels->count; i++)
        if (panels->results[i]->summary.zoom < widest->summary.zoom)
            widest = panels->results[i];
    const Plot *model = result_find_plot(widest);
    call->result->summary.zoom = widest->summary.zoom;
    result_text(call->result, TONE_FAINT, "%s", model->title);
    Plot *plot = plot_begin(call, "%s", model->title);
    for (size_t i = 0; i < panels->count; i++) {
        const Result *own = panels->results[i];
        Plot panel = *result_find_plot(own);
        panel.title = panels->labels[i];
        const char *winner = json_string_value(json_object_get(own->fields, "prediction"));
        if (winner)
            panel.title = arena_format(call->arena, "%s: %s", panel.title, winner);
        if (own->summary.zoom) {
            panel.x = model->x;
            panel.y = model->y;
        }
        ARENA_PUSH(call->arena, plot->panels, plot->panel_count, panel);
    }
}

static json_t *panel_field(const void *source, size_t index)
{
    const PanelResults *panels = source;
    const Result *own = panels->results[index];
    json_t *field = json_object();
    field_text(field, "panel", panels->labels[index]);
    json_object_update(field, own->fields);
    for (size_t f = 0; f < own->computed_field_count; f++) {
        const ComputedField *computed = &own->computed_fields[f];
        assert(!computed->keys);
        json_t *items = field_array(field, computed->name);
        for (size_t i = 0; i < computed->count; i++)
            json_array_append_new(items, computed->item(computed->source, i));
    }
    return field;
}

// What a panel says besides its heading and its title becomes one line under its label.
static void join_words(Call *call, const PanelResults *panels)
{
    result_computed_field(call->result, (ComputedField){.name = "panels",
                                                        .count = panels->count,
                                                        .item = panel_field,
                                                        .source = panels});
    for (size_t i = 0; i < panels->count; i++) {
        const Result *own = panels->results[i];
        Strings lines = {0};
        for (size_t b = 0; b < own->block_count; b++) {
            const Block *block = &own->blocks[b];
            if (block->kind == BLOCK_TEXT && block->tone != TONE_FAINT)
                strings_add(&lines, call->arena, block->text);
        }
        if (lines.count)
            result_text(call->result, TONE_PLAIN, "%s: %s", panels->labels[i],
                        strings_join(lines, "; ", call->arena));
        for (size_t note = 0; note < own->notes.count; note++)
            result_note(call->result, "%s", own->notes.items[note]);
    }
}

static Value joined_value(const void *source, size_t row, size_t column)
{
    const PanelResults *panels = source;
    size_t i = 0;
    while (row >= listing_rows(panels->results[i]->data))
        row -= listing_rows(panels->results[i++]->data);
    if (column == 0)
        return TEXT(panels->labels[i]);
    return listing_value(panels->results[i]->data, row, column - 1);
}

static void join_listings(Call *call, const PanelResults *panels)
{
    Listing *listing = result_data(call->result, "panel");
    Strings headings = panels->results[0]->data->headings;
    for (size_t i = 0; i < headings.count; i++)
        listing_heading(listing, headings.items[i]);
    listing->compute = joined_value;
    listing->source = panels;
    for (size_t i = 0; i < panels->count; i++)
        listing->computed_rows += listing_rows(panels->results[i]->data);
}

// Each panel's heading names the lists. They differ if the models keep different rows.
static void join_headings(Call *call, const Sweep *sweep, const PanelResults *panels)
{
    const char *first = panels->results[0]->blocks[0].text;
    for (size_t i = 1; i < panels->count; i++) {
        if (strcmp(panels->results[i]->blocks[0].text, first) != 0) {
            heading_add(call, &sweep->entries->settings, "");
            return;
        }
    }
    result_heading(call->result, "%s", first);
}

bool plot_in_panels(Call *call, DrawPanel *draw)
{
    if (!has_list(call))
        return call_apply_pairs(call, call->table, &call->settings) && draw(call);
    call->arena = &call->result->arena; // the panels' models point into their settings
    Sweep sweep;
    if (!call_build_sweep(call, &sweep) || !check_lists(call, &sweep))
        return false;
    if (sweep.count == 1) {
        call->settings = sweep.entries->settings;
        return draw(call);
    }
    PanelResults *panels = ARENA_NEW(call->arena, PanelResults, 1);
    call->result->source = panels;
    call->result->release_source = release_panels;
    if (!draw_each(call, &sweep, draw, panels))
        return false;
    join_headings(call, &sweep, panels);
    join_plots(call, panels);
    join_words(call, panels);
    join_listings(call, panels);
    return true;
}
