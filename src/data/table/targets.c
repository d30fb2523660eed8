// A column as something to predict. Every command needs this, so the table caches the first result,
// which is for the target chosen at load.
#include "builder.h"
#include "knnlab/base/random.h"
#include "value_counts.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Of a hash table that CLASS_LIMIT classes leave mostly empty.
enum { SLOT_BITS = 13, CLASS_SLOTS = 1 << SLOT_BITS };

typedef struct {
    double cell;
    const char *label;
    double number; // what the label says, if it is a number
    double rank;
} TargetClass;

static int by_label(const void *a, const void *b)
{
    return strcmp((*(TargetClass *const *)a)->label, (*(TargetClass *const *)b)->label);
}

static int by_number(const void *a, const void *b)
{
    double x = (*(TargetClass *const *)a)->number, y = (*(TargetClass *const *)b)->number;
    return x == y ? by_label(a, b) : (x > y) - (x < y);
}

static Strings rank_classes(TargetClass *classes, size_t count, Arena *arena)
{
    TargetClass **order = ARENA_NEW(arena, TargetClass *, count);
    bool all_numbers = true;
    for (size_t i = 0; i < count; i++) {
        order[i] = &classes[i];
        all_numbers &= number_parse(classes[i].label, &classes[i].number);
    }
    qsort(order, count, sizeof *order, all_numbers ? by_number : by_label);
    Strings labels = {0};
    for (size_t rank = 0; rank < count; rank++) {
        order[rank]->rank = (double)rank;
        strings_add(&labels, arena, order[rank]->label);
    }
    return labels;
}

static uint16_t *find_slot(uint16_t *slots, const TargetClass *classes, double cell)
{
    size_t slot = random_hash(0, cell + 0.0) >> (64 - SLOT_BITS); // -0 + 0 is 0
    while (slots[slot] && classes[slots[slot] - 1].cell != cell)
        slot = (slot + 1) % CLASS_SLOTS;
    return &slots[slot];
}

// Replaces each cell of the target by the index of its label.
static bool find_classes(Targets *targets, const Table *table, double *truth, size_t rows,
                         Arena *arena, Error *error)
{
    TargetClass *classes = ARENA_NEW(arena, TargetClass, rows < CLASS_LIMIT ? rows : CLASS_LIMIT);
    uint16_t slots[CLASS_SLOTS] = {0}; // one more than the place in `classes`
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        if (isnan(truth[row]))
            continue;
        uint16_t *slot = find_slot(slots, classes, truth[row]);
        if (*slot) {
            truth[row] = *slot - 1;
            continue;
        }
        if (count == CLASS_LIMIT) {
            error_set(error, "the target '%s' has more than %d classes",
                      table->columns[targets->column].name, CLASS_LIMIT);
            bool is_text = table->columns[targets->column].kind == COLUMN_TEXT;
            error_hint(error, "choose another with `target COLUMN`%s",
                       is_text ? "" : ", or use `task regression`");
            return false;
        }
        NumberText buffer;
        const char *label = table_text(table, row, targets->column, &buffer);
        classes[count] =
            (TargetClass){.cell = truth[row], .label = arena_copy(arena, label, strlen(label))};
        truth[row] = (double)count;
        *slot = (uint16_t)++count;
    }
    targets->labels = rank_classes(classes, count, arena);
    for (size_t row = 0; row < rows; row++)
        if (!isnan(truth[row]))
            truth[row] = classes[(uint32_t)truth[row]].rank;
    return true;
}

static bool find_targets(Targets *targets, const Table *table, Arena *arena, Error *error)
{
    size_t rows = table->rows + table->test_rows;
    double *truth = ARENA_TRY(arena, double, rows, error);
    uint32_t *labelled = ARENA_TRY(arena, uint32_t, rows, error);
    if (!truth || !labelled)
        return false;
    size_t count = 0, in_data = 0;
    for (size_t row = 0; row < rows; row++) {
        truth[row] = table_row(table, row)[targets->column];
        if (!isnan(truth[row]))
            labelled[count++] = (uint32_t)row;
        in_data = row < table->rows ? count : in_data;
    }
    targets->truth = truth;
    targets->rows = (Rows){labelled, in_data};
    targets->file_rows = (Rows){labelled + in_data, count - in_data};
    if (targets->task == TASK_REGRESSION)
        return true;
    return find_classes(targets, table, truth, rows, arena, error);
}

Task table_task(const Table *table, size_t column)
{
    const Column *own = &table->columns[column];
    if (own->level_count)
        return TASK_CLASSIFICATION;
    bool classes = value_counts_suggest_classes(value_counts_cached(table, column), own);
    return classes ? TASK_CLASSIFICATION : TASK_REGRESSION;
}

// Fills the cache for this column and task if it is empty. Either way, gives what it holds.
static bool cached_targets(const Table *table, Targets wanted, Targets *cached, Error *error)
{
    TableCache *cache = table_cache(table);
    bool ok = true;
    pthread_mutex_lock(&cache->lock);
    if (!cache->targets.truth) {
        ok = find_targets(&wanted, table, &cache->arena, error);
        if (ok)
            cache->targets = wanted;
        else
            arena_free(&cache->arena);
    }
    *cached = cache->targets;
    pthread_mutex_unlock(&cache->lock);
    return ok;
}

bool table_targets(const Table *table, size_t column, Task task, Targets *targets, Arena *arena,
                   Error *error)
{
    assert(column < table->column_count);
    if (task == TASK_REGRESSION && table->columns[column].kind == COLUMN_TEXT)
        return FAIL(error, "regression needs a target of numbers, and '%s' is text",
                    table->columns[column].name);
    *targets = (Targets){.column = column, .task = task};
    Targets cached;
    if (!cached_targets(table, *targets, &cached, error))
        return false;
    if (cached.column != column || cached.task != task)
        return find_targets(targets, table, arena, error);
    *targets = cached;
    return true;
}
