// The pictures of a design that has been run, for `sweep`, `compare`, `tune` and `plot k`.
#ifndef KNNLAB_COMMANDS_STUDY_SWEEP_H
#define KNNLAB_COMMANDS_STUDY_SWEEP_H

#include "design.h"

// Builds the design from the call's pairs, runs it, and writes the heading.
bool sweep_run(Call *call, Design *design);
// The setting that runs along x: the first that has several numbers. NULL if there is none.
const Factor *sweep_axis(const Design *design);
// The score against that setting, with a series for each combination of the others.
Plot *sweep_plot(Call *call, const Design *design, const Entry *best);
// A dot and its interval for each of these entries, from the top down.
Plot *sweep_dot_plot(Call *call, const Design *design, const Entry *const *entries, size_t count);
void sweep_show_best(Call *call, const Design *design, const Entry *best);
// The `points` and `best` fields, and the same as the table for `export`.
void sweep_fields(Call *call, const Design *design, const Entry *best);

// The entry at place `step` of series `series`.
const Entry *sweep_entry(const Design *design, const Factor *axis, size_t series, size_t step);

#endif
