// Numbers as people and spreadsheets write them: 1,234.5 or 1.234,5, $20, 15%, 70 kg, (625), 2.9亿.
#ifndef KNNLAB_DATA_INFER_NUMERAL_H
#define KNNLAB_DATA_INFER_NUMERAL_H

#include "knnlab/base/span.h"

typedef struct {
    double value;
    Span unit;       // before or after the digits; empty if there is none
    bool loose_unit; // letters that touch the digits: 12kg, but also 4G and 10th
    bool grouped;    // has thousands separators
    bool bracketed;  // negative, as accountants write it
} Numeral;

// `point` is the decimal mark, '.' or ','.
bool numeral_read(Span text, char point, Numeral *numeral);
// inf, or a number too large to hold.
bool numeral_is_infinite(Span text);

static inline char numeral_other_point(char point)
{
    return point == '.' ? ',' : '.';
}

#endif
