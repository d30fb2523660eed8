// A stretch of numbers, and places along it. No finite ends make these overflow.
#ifndef KNNLAB_BASE_RANGE_H
#define KNNLAB_BASE_RANGE_H

typedef struct {
    double low, high;
} Range;

// Where the value lies: 0 at the low end and 1 at the high end.
static inline double range_fraction(Range range, double value)
{
    return (value / 2 - range.low / 2) / (range.high / 2 - range.low / 2);
}

// The value that lies there.
static inline double range_value(Range range, double fraction)
{
    return range.low * (1 - fraction) + range.high * fraction;
}

#endif
