// Keeps a lesson from scrolling by unread: it waits for Enter before the screen overflows.
#ifndef KNNLAB_UI_PAGER_H
#define KNNLAB_UI_PAGER_H

#include "console.h"

// Writes a result, in several parts if it is too tall. `wait` lets the user read between them.
bool pager_write(Console *console, const Result *result, void (*wait)(Console *), Error *error);

#endif
