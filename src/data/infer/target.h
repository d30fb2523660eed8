// Guesses the target of a file that does not declare one.
#ifndef KNNLAB_DATA_INFER_TARGET_H
#define KNNLAB_DATA_INFER_TARGET_H

#include "data/reader/reader.h"

// Sets the table's target, with a note if other columns could be it. The columns that the user
// `listed` as features or `ignored` are not considered; if none is left, the target stays the last.
void target_guess(Reader *reader, const bool *listed, const bool *ignored);

#endif
