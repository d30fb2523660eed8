// For the commands that look at the distances among the data's own rows, and hold no vote.
#ifndef KNNLAB_COMMANDS_COMMON_GEOMETRY_H
#define KNNLAB_COMMANDS_COMMON_GEOMETRY_H

#include "knnlab/core/model/model.h"
#include "knnlab/core/study/sweep.h"
#include "knnlab/shell/command.h"

// A model of the problem's rows under these settings, in which no step has dropped, added or
// relabelled any.
bool geometry_fit(Call *call, const Problem *problem, const Settings *settings, Model *model,
                  Arena *arena);
// A heading that names only the settings that bear on a distance, and k unless it is 0. Those that
// the sweep lists are left out; it may be NULL. `used` of the problem's `rows` were looked at.
void geometry_heading(Call *call, const Settings *settings, const Sweep *sweep, size_t k,
                      size_t used, size_t rows);
// Builds a sweep whose lists all change the distance, with at most `most` entries.
bool geometry_build_sweep(Call *call, size_t most, Sweep *sweep);
// What tells this entry from the others or, where it stands alone, its metric; then the
// metric's own settings.
const char *geometry_label(Call *call, const Sweep *sweep, const Entry *entry);

#endif
