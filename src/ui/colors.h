// How many colours the terminal that TERM names can show.
#ifndef KNNLAB_UI_COLORS_H
#define KNNLAB_UI_COLORS_H

typedef enum { COLORS_NONE, COLORS_8, COLORS_256 } ColorDepth;

ColorDepth colors_of_terminal(void);

#endif
