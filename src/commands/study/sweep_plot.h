// The pictures of a sweep that has run, for `sweep`, `compare`, `tune` and `plot k`.
#ifndef KNNLAB_COMMANDS_STUDY_SWEEP_PLOT_H
#define KNNLAB_COMMANDS_STUDY_SWEEP_PLOT_H

#include "knnlab/core/study/best.h"
#include "knnlab/shell/command.h"

// The list that runs along x: the first that has several numbers. NULL if there is none.
const SettingList *sweep_axis(const Sweep *sweep);
// The score against that list, with a line for each combination of the others; without such a list,
// a dot plot. The best is marked, and so is each score that is worse by more than chance.
void sweep_plot(Call *call, const Sweep *sweep, const Standings *standings);
// A dot and its interval for each entry, from the top down in this order.
void sweep_dot_plot(Call *call, const Sweep *sweep, const Entry *const *order);

#endif
