// Guesses the target of a file that does not declare one.
#ifndef KNNLAB_DATA_INFER_TARGET_H
#define KNNLAB_DATA_INFER_TARGET_H

#include "data/reader/reader.h"

// Sets `reader->target`. If other columns could be it, it asks, or else adds a note. Columns
// `listed` as features or `ignored` are not considered; if none is left, the target stays the last.
bool target_guess(Reader *reader, const bool *listed, const bool *ignored);

#endif
