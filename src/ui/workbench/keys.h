// The keys that all views share, and how a key press finds its action.
#ifndef KNNLAB_UI_WORKBENCH_KEYS_H
#define KNNLAB_UI_WORKBENCH_KEYS_H

#include "view.h"

typedef struct {
    Key *items;
    size_t count;
} Keys;

// The shared keys that come before a view's own in the hints and the help, and those after.
Keys keys_before_view(Arena *arena);
Keys keys_after_view(Arena *arena);

void keys_handle(Workbench *bench, Input input);
// Whether the key acts on a plot that is still on its way.
bool keys_wait_for_plot(Workbench *bench, Input input);
void keys_draw_hints(Workbench *bench, const Canvas *line);

// For a letter that steps through choices: the one after `current`, or before it for a capital.
const char *keys_next_choice(Strings choices, const char *current, Input input);

#endif
