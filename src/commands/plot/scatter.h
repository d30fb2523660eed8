// Rows on two axes: what the plots of data, boundaries and neighbors all start from.
#ifndef KNNLAB_COMMANDS_PLOT_SCATTER_H
#define KNNLAB_COMMANDS_PLOT_SCATTER_H

#include "knnlab/core/model/plane.h"
#include "plots.h"

// It lasts as long as the result, which holds on to the table for it.
typedef struct {
    const Problem *problem;
    Plane plane;
    Strings levels[2];   // of a categorical axis
    AxisRange window[2]; // holds every row of the problem, with a margin

    Rows rows;             // those drawn
    const Model *model;    // whose rows those are, or NULL
    const double *targets; // what each is drawn as; NULL for its own
    Plot *plot;
} Scatter;

// Which axes to take when none are named and there are more than two features.
typedef enum { PREFER_COMPONENTS, PREFER_FEATURES, ONLY_FEATURES } DefaultAxes;

// `map` is set only if the axes name one.
bool scatter_choose_axes(Call *call, const Problem *problem, Strings names,
                         DefaultAxes default_axes, PlaneAxis axes[2], Project *map);

// From here on, all that the call allocates lasts as long as its result.
void scatter_keep_memory(Call *call);
// `names` are the axes as typed in `word`, or none.
Scatter *scatter_new(Call *call, const Problem *problem, Strings names, const Word *word,
                     DefaultAxes default_axes);
// With the call's arguments for the names.
Scatter *scatter_of_arguments(Call *call, const Problem *problem, DefaultAxes default_axes);
// Has it draw the rows that this model trains on, synthetic ones too.
void scatter_use_model(Scatter *scatter, const Model *model);
// Starts the plot under its title, and draws the rows. Their markers tell classes apart or,
// unless `one_marker`, the quarters of a numeric target.
bool scatter_draw(Call *call, Scatter *scatter, const char *title, bool one_marker);
// Fixes the plot's axes to the window.
void scatter_fix_axes(const Scatter *scatter);

// Where the row at this place in `rows` is drawn: rows of one category are spread out a little.
double scatter_position(const Scatter *scatter, size_t place, size_t axis);
double scatter_middle(const Scatter *scatter, size_t axis);
// For a title: that the model sees the axes alone, or "" if they are all the features.
const char *scatter_model_caveat(const Scatter *scatter, Arena *arena);

#endif
