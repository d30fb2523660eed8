// From the lists typed after `sweep`, `compare`, `tune` or `plot` to a Sweep.
#ifndef KNNLAB_COMMANDS_STUDY_SWEEP_SETUP_H
#define KNNLAB_COMMANDS_STUDY_SWEEP_SETUP_H

#include "knnlab/core/study/best.h"
#include "knnlab/shell/command.h"

// Builds a sweep of the call's settings. An error points at the word that caused it.
bool call_build_sweep(Call *call, Sweep *sweep);
// The same, with the default range of k if the call lists none.
bool call_build_sweep_over_k(Call *call, Sweep *sweep);
// Refuses a list of anything that would change the rows or the score.
bool call_require_one_split(Call *call, const Sweep *sweep);
// Runs each entry on its own split, finds how each stands, and writes the heading.
bool call_run_sweep(Call *call, Sweep *sweep, Standings *standings);
// Notes the rows that a sweep on one split left out, and names its default k in the heading to
// come.
void call_note_shared_sweep(Call *call, const Sweep *sweep);
// Notes the call's settings that the split of no entry has used.
void call_note_sweep_splits(Call *call, const Sweep *sweep);
// Adds a setting to the call, as if it had been typed.
void call_add_setting(Call *call, const char *name, const char *value);

#endif
