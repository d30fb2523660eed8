// Rows on two axes: what the plots of data, boundaries and neighbors all start from.
#ifndef KNNLAB_COMMANDS_PLOT_SCENE_H
#define KNNLAB_COMMANDS_PLOT_SCENE_H

#include "knnlab/core/model/plane.h"
#include "plots.h"

// It lasts as long as the result, which holds on to the table for it.
typedef struct {
    const Problem *problem;
    Plane plane;
    Strings levels[2]; // of a categorical axis
    Ruler window[2];   // holds every row of the problem, with a margin

    Rows rows;             // those drawn
    const double *targets; // what each is drawn as; NULL for its own
    Plot *plot;
} Scene;

// Which axes to take when none are named and there are more than two features.
typedef enum { PREFER_COMPONENTS, PREFER_FEATURES, ONLY_FEATURES } Preference;

// From here on, all that the call allocates lasts as long as its result.
void scene_keep_memory(Call *call);
// `names` are the axes as typed in `word`, or none.
Scene *scene_new(Call *call, const Problem *problem, Strings names, const Word *word,
                 Preference preference);
// With the call's arguments for the names.
Scene *scene_of_arguments(Call *call, const Problem *problem, Preference preference);
// Starts the plot under its title, and draws the rows. Their markers tell classes apart or,
// unless `plain`, the quarters of a numeric target.
bool scene_draw(Call *call, Scene *scene, const char *title, bool plain);
// Fixes the plot's axes to the window.
void scene_frame(const Scene *scene);

// Where a row is drawn: rows of one category are spread out a little.
double scene_place(const Scene *scene, size_t row, size_t axis);
double scene_middle(const Scene *scene, size_t axis);
// For a title: that the model sees the axes alone, or "" if they are all the features.
const char *scene_limitation(const Scene *scene, Arena *arena);

#endif
