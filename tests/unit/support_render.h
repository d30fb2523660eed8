// Results as strings. Each of these releases the result; the caller frees the string.
#ifndef KNNLAB_TESTS_SUPPORT_RENDER_H
#define KNNLAB_TESTS_SUPPORT_RENDER_H

#include "knnlab/report/render.h"
#include "unit.h"

char *shown(Result *result, const Screen *screen);
char *written(Result *result, const char *format); // NULL if the format refuses it
void assert_shown(Result *result, const Screen *screen, const char *expected);

#endif
