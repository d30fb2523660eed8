#include "tally.h"

#include "heading.h"
#include "knnlab/random.h"

#include <math.h>
#include <sys/param.h>

enum { SLOTS = 2048 };

Tally tally_column(const Table *table, size_t column, size_t sample)
{
    double values[SLOTS];
    uint32_t counts[SLOTS] = {0};
    Tally tally = {.countable = true, .least = INFINITY, .greatest = -INFINITY};
    // An odd step does not fall in with classes that alternate.
    for (size_t row = 0; row < table->rows; row += (table->rows / sample) | 1) {
        double value = table_row(table, row)[column];
        if (isnan(value))
            continue;
        if (fabs(value) > 1e15 || value != floor(value))
            return (Tally){0};
        size_t slot = random_mix((uint64_t)(int64_t)value) % SLOTS;
        while (counts[slot] && values[slot] != value)
            slot = (slot + 1) % SLOTS;
        if (!counts[slot]++ && ++tally.distinct > MOST_TALLIED)
            return (Tally){0};
        values[slot] = value;
        tally.present++;
        tally.least = MIN(tally.least, value);
        tally.greatest = MAX(tally.greatest, value);
    }
    tally.rarest = tally.present;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        tally.commonest = MAX(tally.commonest, counts[slot]);
        if (counts[slot])
            tally.rarest = MIN(tally.rarest, counts[slot]);
    }
    return tally;
}

bool tally_means_classes(Tally tally, const char *name)
{
    if (!tally.countable)
        return false;
    bool repeats = 2 * tally.distinct <= tally.present;
    bool codes = (tally.least == 0 || tally.least == 1) &&
                 tally.greatest - tally.least + 1 == (double)tally.distinct;
    bool named = heading_means_classes(span_of(name));
    if (tally.distinct <= 2 || (named && (repeats || codes || tally.distinct <= FEW_VALUES)))
        return true;
    if (tally.distinct <= FEW_VALUES)
        return repeats || (codes && (tally.distinct < tally.present || tally.distinct == 3));
    // Many codes are classes if someone collected about as many rows of each.
    bool even = tally.rarest >= 5 && 4 * tally.commonest <= 5 * tally.rarest;
    return codes && repeats && (even || span_is(span_of(name), "label"));
}

Task table_task(const Table *table, size_t column)
{
    const Column *own = &table->columns[column];
    if (own->kind == COLUMN_TEXT || own->level_count)
        return TASK_CLASSIFICATION;
    bool classes = !own->declared_amount &&
                   tally_means_classes(tally_column(table, column, SIZE_MAX), own->name);
    return classes ? TASK_CLASSIFICATION : TASK_REGRESSION;
}
