// Numbers to and from text, the same in every locale.
#ifndef KNNLAB_BASE_NUMBER_H
#define KNNLAB_BASE_NUMBER_H

#include <stdbool.h>

typedef struct {
    char text[32];
} NumberText;

// True if the whole text is one finite decimal number.
bool number_parse(const char *text, double *number);
// Reads the finite number that the text begins with, correctly rounded, with `point` as its decimal
// mark. Returns where it ends, or NULL if there is none.
const char *number_scan(const char *start, const char *end, char point, double *number);
// The shortest text that reads back as the same number.
NumberText number_exact(double number);
// For the eye: about four significant digits, and every digit of a whole number.
NumberText number_brief(double number);

#endif
