#include "knnlab/problem.h"

#include "blocks.h"
#include "knnlab/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CLASS_SLOTS = 8192 }; // of a hash table that CLASS_LIMIT classes leave mostly empty

typedef struct {
    double cell;
    const char *label;
    double number; // what the label says, if it is a number
    double rank;
} Class;

static int by_label(const void *a, const void *b)
{
    return strcmp((*(Class *const *)a)->label, (*(Class *const *)b)->label);
}

static int by_number(const void *a, const void *b)
{
    double x = (*(Class *const *)a)->number, y = (*(Class *const *)b)->number;
    return x == y ? by_label(a, b) : (x > y) - (x < y);
}

static Strings rank_classes(Class *classes, size_t count, Arena *arena)
{
    Class **order = ARENA_NEW(arena, Class *, count);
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

static uint16_t *find_slot(uint16_t *slots, const Class *classes, double cell)
{
    size_t slot = random_mix(random_hash(0, cell + 0.0)) % CLASS_SLOTS; // -0 + 0 is 0
    while (slots[slot] && classes[slots[slot] - 1].cell != cell)
        slot = (slot + 1) % CLASS_SLOTS;
    return &slots[slot];
}

// Replaces each cell of the target by the index of its label.
static bool find_classes(Problem *problem, double *truth, size_t rows, Arena *arena, Error *error)
{
    Class *classes = ARENA_NEW(arena, Class, rows < CLASS_LIMIT ? rows : CLASS_LIMIT);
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
                      problem->table->columns[problem->target].name, CLASS_LIMIT);
            error_hint(error, "choose another with `target COLUMN`, or use `task regression`");
            return false;
        }
        NumberText buffer;
        const char *label = table_text(problem->table, row, problem->target, &buffer);
        classes[count] =
            (Class){.cell = truth[row], .label = arena_copy(arena, label, strlen(label))};
        truth[row] = (double)count;
        *slot = (uint16_t)++count;
    }
    problem->labels = rank_classes(classes, count, arena);
    for (size_t row = 0; row < rows; row++)
        if (!isnan(truth[row]))
            truth[row] = classes[(uint32_t)truth[row]].rank;
    return true;
}

static bool find_usable(Problem *problem, size_t start, size_t count, Missing missing, Rows *rows,
                        Arena *arena, Error *error)
{
    uint32_t *items = ARENA_TRY(arena, uint32_t, count, error);
    if (!items)
        return false;
    size_t labelled = 0;
    for (size_t row = start; row < start + count; row++)
        if (!isnan(problem->truth[row]))
            items[labelled++] = (uint32_t)row;
    *rows = (Rows){items, labelled};
    if (missing == MISSING_DROP && !problem_keep_complete(problem, rows, arena, error))
        return false;
    problem->unlabelled += count - labelled;
    problem->incomplete += labelled - rows->count;
    return true;
}

typedef struct {
    const Problem *problem;
    double *truth;
} Gathering;

static void gather_targets(void *context, size_t start, size_t end, size_t worker)
{
    (void)worker;
    const Gathering *gathering = context;
    for (size_t row = start; row < end; row++)
        gathering->truth[row] =
            table_row(gathering->problem->table, row)[gathering->problem->target];
}

bool problem_build(Problem *problem, Missing missing, Arena *arena, Error *error)
{
    const Table *table = problem->table;
    const Column *target = &table->columns[problem->target];
    if (problem->task == TASK_REGRESSION && target->kind == COLUMN_TEXT)
        return FAIL(error, "regression needs a target of numbers, and '%s' is text", target->name);

    size_t rows = table->rows + table->test_rows;
    double *truth = ARENA_TRY(arena, double, rows, error);
    if (!truth || !blocks_run(rows, 1, gather_targets, &(Gathering){problem, truth}, NULL, error))
        return false;
    problem->truth = truth;
    if (problem->task == TASK_CLASSIFICATION && !find_classes(problem, truth, rows, arena, error))
        return false;
    return find_usable(problem, 0, table->rows, missing, &problem->rows, arena, error) &&
           find_usable(problem, table->rows, table->test_rows, missing, &problem->file_rows, arena,
                       error);
}

bool problem_keep_complete(const Problem *problem, Rows *rows, Arena *arena, Error *error)
{
    uint32_t *items = ARENA_TRY(arena, uint32_t, rows->count, error);
    if (!items)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const double *cells = table_row(problem->table, rows->items[i]);
        bool complete = true;
        for (size_t f = 0; f < problem->features.count && complete; f++)
            complete = !isnan(cells[problem->features.items[f]]);
        if (complete)
            items[count++] = rows->items[i];
    }
    *rows = (Rows){items, count};
    return true;
}

size_t *problem_class_sizes(const Problem *problem, Rows rows, Arena *arena)
{
    size_t *sizes = ARENA_NEW(arena, size_t, problem->labels.count);
    for (size_t i = 0; i < rows.count && problem->labels.count; i++)
        sizes[(uint32_t)problem->truth[rows.items[i]]]++;
    return sizes;
}

double problem_blind_guess(const Problem *problem, Rows rows)
{
    if (problem->task == TASK_REGRESSION) {
        double mean = 0;
        for (size_t i = 0; i < rows.count; i++)
            mean += problem->truth[rows.items[i]] / (double)rows.count;
        return mean;
    }
    Arena arena = {0};
    const size_t *sizes = problem_class_sizes(problem, rows, &arena);
    size_t largest = 0;
    for (size_t label = 1; label < problem->labels.count; label++)
        if (sizes[label] > sizes[largest])
            largest = label;
    arena_free(&arena);
    return (double)largest;
}

bool columns_contain(Columns columns, size_t column)
{
    for (size_t i = 0; i < columns.count; i++)
        if (columns.items[i] == column)
            return true;
    return false;
}

static int by_row(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

size_t rows_find(Rows rows, size_t row)
{
    uint32_t key = (uint32_t)row;
    const uint32_t *found = bsearch(&key, rows.items, rows.count, sizeof key, by_row);
    return found ? (size_t)(found - rows.items) : NO_ROW;
}
