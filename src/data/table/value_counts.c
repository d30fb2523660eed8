#include "value_counts.h"

#include "builder.h"
#include "column_name.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

enum { SLOT_BITS = 11, SLOTS = 1 << SLOT_BITS };

ValueCounts value_counts(const Table *table, size_t column, size_t most_rows)
{
    assert(column < table->column_count && most_rows > 0);
    double values[SLOTS];
    uint32_t occurrences[SLOTS] = {0};
    ValueCounts counts = {.countable = true, .least = INFINITY, .greatest = -INFINITY};
    // The step is odd, so that it sees both of two classes that alternate.
    for (size_t row = 0, step = (table->rows / most_rows) | 1; row < table->rows; row += step) {
        double value = table_row(table, row)[column];
        if (isnan(value))
            continue;
        if (fabs(value) > 1e15 || value != (double)(int64_t)value)
            return (ValueCounts){0};
        // Multiples of the golden ratio keep consecutive codes in slots of their own.
        size_t slot = (uint64_t)(int64_t)value * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);
        while (occurrences[slot] && values[slot] != value)
            slot = (slot + 1) % SLOTS;
        if (!occurrences[slot]++ && ++counts.distinct > MOST_COUNTED)
            return (ValueCounts){0};
        values[slot] = value;
        counts.present++;
    }
    counts.rarest = counts.present;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        if (!occurrences[slot])
            continue;
        counts.commonest = MAX(counts.commonest, occurrences[slot]);
        counts.rarest = MIN(counts.rarest, occurrences[slot]);
        counts.least = MIN(counts.least, values[slot]);
        counts.greatest = MAX(counts.greatest, values[slot]);
    }
    return counts;
}

ValueCounts value_counts_cached(const Table *table, size_t column)
{
    TableCache *cache = table_cache(table);
    pthread_mutex_lock(&cache->lock);
    if (cache->counted_column != &table->columns[column]) {
        cache->counts = value_counts(table, column, SIZE_MAX);
        cache->counted_column = &table->columns[column];
    }
    ValueCounts counts = cache->counts;
    pthread_mutex_unlock(&cache->lock);
    return counts;
}

// A small class does not use the whole scale: its marks may run from 8 to 16.
static bool look_like_marks(ValueCounts counts, Span name)
{
    enum { MOST_GRADES = 6 }; // as from A to F
    if (counts.distinct <= MOST_GRADES)
        return false;
    bool is_dense = counts.greatest - counts.least < 2 * (double)counts.distinct;
    return column_name_means_amount(name) || (is_dense && counts.greatest > 10);
}

bool value_counts_suggest_classes(ValueCounts counts, const Column *column)
{
    if (column->level_count || column->declared_classes)
        return true;
    if (!counts.countable || column->declared_amount)
        return false;
    if (counts.distinct <= 2)
        return true;
    Span name = span_of(column->name);
    bool few = counts.distinct <= FEW_VALUES;
    bool repeats = 2 * counts.distinct <= counts.present;
    bool consecutive = counts.greatest - counts.least + 1 == (double)counts.distinct;
    bool codes = consecutive && (counts.least == 0 || counts.least == 1);
    if (column_name_means_classes(name) && (repeats || codes || few))
        return true;
    if (few && repeats && column_name_target_rank(name) == TARGET_PLAINLY)
        return true;
    if (counts.distinct <= FEW_VALUES / 2) {
        if (look_like_marks(counts, name))
            return false;
        return repeats || (codes && (counts.distinct < counts.present || counts.distinct == 3));
    }
    if (column_name_means_amount(name))
        return false;
    // Many codes are classes if someone collected about as many rows of each.
    bool even = counts.rarest >= 5 && 4 * counts.commonest <= 5 * counts.rarest;
    return (codes || few) && repeats && (even || span_is(name, "label"));
}

bool values_nearly_unique(const Table *table, size_t column)
{
    ValueCounts counts = value_counts(table, column, MOST_COUNTED / 2);
    return counts.countable && counts.present > 1 && 10 * counts.distinct >= 9 * counts.present;
}
