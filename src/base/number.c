#include "knnlab/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool number_parse(const char *text, double *number)
{
    if (text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

NumberText number_exact(double number)
{
    NumberText shortest;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(shortest.text, sizeof shortest.text, "%.*g", digits, number + 0.0); // no "-0"
        if (strtod(shortest.text, NULL) == number)
            break;
    }
    return shortest;
}

NumberText number_brief(double number)
{
    NumberText brief;
    double size = fabs(number);
    int digits = size >= 100 && size < 1e15 ? (int)log10(size) + (size < 1e4 ? 3 : 1) : 4;
    snprintf(brief.text, sizeof brief.text, "%.*g", digits, number + 0.0);
    return brief;
}
