// The list of keys, made from their declarations. The manual prints the same list.
#include "ui/workbench/draw.h"
#include "ui/workbench/keys.h"
#include "ui/workbench/workbench.h"

#include <string.h>

// Keys with the same label share a row.
static void add_row(Listing *listing, const char *label, const char *help)
{
    for (size_t row = 0; row < listing_rows(listing); row++) {
        Value *values = &listing->values[2 * row];
        if (strcmp(values[0].text, label) == 0) {
            values[1].text = arena_format(listing->arena, "%s; %s", values[1].text, help);
            return;
        }
    }
    listing_add_named(listing, label, help);
}

static void add_shared_keys(Listing *listing, Keys keys)
{
    for (size_t i = 0; i < keys.count; i++)
        if (keys.items[i].help)
            add_row(listing, keys.items[i].label, keys.items[i].help);
}

static bool has_key(const View *view, const Key *key)
{
    for (size_t i = 0; i < MAX_VIEW_KEYS; i++)
        if (view->keys[i] == key)
            return true;
    return false;
}

// The keys of the tabs in which this key works, such as "23".
static const char *tabs_with(const Key *key, Arena *arena)
{
    char *tabs = ARENA_NEW(arena, char, view_count() + 1), *next = tabs;
    for (size_t i = 0; i < view_count(); i++)
        if (!view_at(i)->is_overlay && has_key(view_at(i), key))
            *next++ = view_at(i)->key;
    return tabs;
}

static const char *name_tabs(const char *tabs, Arena *arena)
{
    size_t last = strlen(tabs) - 1;
    if (last == 0)
        return arena_format(arena, "view %s", tabs);
    if (last > 1 && tabs[last] - tabs[0] == (int)last)
        return arena_format(arena, "views %c to %c", tabs[0], tabs[last]);
    Strings others = {0};
    for (size_t i = 0; i < last; i++)
        strings_format(&others, arena, "%c", tabs[i]);
    return arena_format(arena, "views %s and %c", strings_join(others, ", ", arena), tabs[last]);
}

// A key of several views is listed with the last of them.
static void add_view_keys(Listing *listing, const View *view, Arena *arena)
{
    for (size_t i = 0; i < MAX_VIEW_KEYS && view->keys[i]; i++) {
        const Key *key = view->keys[i];
        const char *tabs = tabs_with(key, arena);
        if (key->help && tabs[strlen(tabs) - 1] == view->key)
            add_row(listing, key->label,
                    arena_format(arena, "%s: %s", name_tabs(tabs, arena), key->help));
    }
}

Result *workbench_help(void)
{
    Result *result = result_new("help");
    Arena *arena = &result->arena;
    Listing *listing = result_name_list(result);
    add_shared_keys(listing, keys_before_view(arena));
    for (size_t i = 0; i < view_count(); i++)
        if (!view_at(i)->is_overlay)
            add_view_keys(listing, view_at(i), arena);
    add_shared_keys(listing, keys_after_view(arena));
    return result;
}

static const char *draw(Workbench *bench, Pane *pane, const Canvas *canvas)
{
    Result *help = workbench_help();
    draw_scrolled(bench, pane, help, canvas);
    result_release(help);
    return "";
}

// Its key is among the shared ones in keys.c, because its hint must never give way.
const View view_help = {
    .name = "help",
    .key = '?',
    .is_overlay = true,
    .draw = draw,
    .keys = {&key_scroll},
};
