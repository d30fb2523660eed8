// The overlay that explains some test rows, one at a time.
#ifndef KNNLAB_UI_WORKBENCH_VIEWS_EXPLANATION_H
#define KNNLAB_UI_WORKBENCH_VIEWS_EXPLANATION_H

#include "ui/workbench/state.h"

// Shows the row at `first` among these row numbers, which `title` describes. Both are copied.
void explanation_open(Workbench *bench, const char *title, Rows numbers, size_t first);

#endif
