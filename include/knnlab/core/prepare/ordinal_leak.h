// `encode ordinal` numbers categories as they first appear. In a file that is sorted by its target,
// those numbers follow the target, the test rows' included.
#ifndef KNNLAB_CORE_PREPARE_ORDINAL_LEAK_H
#define KNNLAB_CORE_PREPARE_ORDINAL_LEAK_H

#include "knnlab/core/prepare/problem.h"

// The first feature whose numbers leak in this way, or NO_COLUMN.
size_t ordinal_leak_column(const Problem *problem, const Method *method);

#endif
