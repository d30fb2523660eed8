// The canvas of a table that is clicked together: its plot, before a model can be fitted.
#ifndef KNNLAB_UI_WORKBENCH_VIEWS_SKETCH_H
#define KNNLAB_UI_WORKBENCH_VIEWS_SKETCH_H

#include "ui/workbench/state.h"

enum { SKETCH_SIZE = 10 }; // both axes run from 0 to this

// Whether the table is typed, and all its rows lie on the canvas.
bool sketch_holds_rows(Workbench *bench);
// The rows as `plot boundary` would give them, without regions. It lives in the scratch arena, and
// must not be released. The canvas must hold the rows.
const Result *sketch_result(Workbench *bench);
// The classes that can be added: a few letters, and any others that the table has.
Strings sketch_classes(Workbench *bench);

#endif
