// Says which metrics a list such as `all` left out, and why.
#ifndef KNNLAB_COMMANDS_STUDY_OMITTED_H
#define KNNLAB_COMMANDS_STUDY_OMITTED_H

#include "knnlab/core/study/suitability.h"
#include "knnlab/shell/command.h"

// Narrows a built sweep, and adds the notes and the fields `skipped_metrics` and `folded_metrics`.
bool call_narrow_metrics(Call *call, Sweep *sweep);

#endif
