// What surrounds the view: the header and the tabs above, the status and the hints below.
#ifndef KNNLAB_UI_WORKBENCH_FRAME_H
#define KNNLAB_UI_WORKBENCH_FRAME_H

#include "view.h"

// Whether the terminal is large enough to show a view.
bool frame_fits(const Workbench *bench);
// The room for the view, or the least room if the terminal is too small.
Screen frame_view_screen(const Workbench *bench);
void frame_paint(Workbench *bench);

#endif
