#include "tally.h"

#include "data/infer/heading.h"

#include <math.h>
#include <sys/param.h>

enum { SLOT_BITS = 11, SLOTS = 1 << SLOT_BITS };

Tally tally_column(const Table *table, size_t column, size_t sample)
{
    double values[SLOTS];
    uint32_t counts[SLOTS] = {0};
    Tally tally = {.countable = true, .least = INFINITY, .greatest = -INFINITY};
    // An odd step does not fall in with classes that alternate.
    for (size_t row = 0, step = (table->rows / sample) | 1; row < table->rows; row += step) {
        double value = table_row(table, row)[column];
        if (isnan(value))
            continue;
        if (fabs(value) > 1e15 || value != (double)(int64_t)value)
            return (Tally){0};
        // Multiples of the golden ratio keep consecutive codes in slots of their own.
        size_t slot = (uint64_t)(int64_t)value * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);
        while (counts[slot] && values[slot] != value)
            slot = (slot + 1) % SLOTS;
        if (!counts[slot]++ && ++tally.distinct > MOST_TALLIED)
            return (Tally){0};
        values[slot] = value;
        tally.present++;
    }
    tally.rarest = tally.present;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        if (!counts[slot])
            continue;
        tally.commonest = MAX(tally.commonest, counts[slot]);
        tally.rarest = MIN(tally.rarest, counts[slot]);
        tally.least = MIN(tally.least, values[slot]);
        tally.greatest = MAX(tally.greatest, values[slot]);
    }
    return tally;
}

bool tally_means_classes(Tally tally, const Column *column)
{
    Span name = span_of(column->name);
    if (column->level_count)
        return true;
    if (!tally.countable || column->declared_amount)
        return false;
    bool repeats = 2 * tally.distinct <= tally.present;
    bool codes = (tally.least == 0 || tally.least == 1) &&
                 tally.greatest - tally.least + 1 == (double)tally.distinct;
    bool named = heading_means_classes(name);
    if (tally.distinct <= 2 || (named && (repeats || codes || tally.distinct <= FEW_VALUES)))
        return true;
    if (tally.distinct <= FEW_VALUES)
        return (tally.distinct <= FEW_VALUES / 2 ? repeats : 5 * tally.distinct <= tally.present) ||
               (codes && (tally.distinct < tally.present || tally.distinct == 3));
    // Many codes are classes if someone collected about as many rows of each.
    bool even = tally.rarest >= 5 && 4 * tally.commonest <= 5 * tally.rarest;
    return codes && repeats && (even || span_is(name, "label"));
}
