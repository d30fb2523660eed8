// How the rows of a table depend on each other: as one person's rows, as copies, or in time. Each
// answer is worked out once for a table. The thresholds are in knnlab-method(7).
#ifndef KNNLAB_CORE_EVALUATE_DEPENDENCE_H
#define KNNLAB_CORE_EVALUATE_DEPENDENCE_H

#include "knnlab/core/evaluate/settings.h"

// What `group` stands for on this table: GROUP_NONE, GROUP_COPIES or a column.
bool dependence_group(const Settings *settings, const Table *table, size_t *group, Error *error);
// For each row, test file included, the first row of its group. NULL for GROUP_NONE. The array
// lasts as long as the table.
bool dependence_groups(const Settings *settings, const Table *table, size_t group,
                       const uint32_t **groups, Error *error);
// Whether whole rows repeat far more than chance explains.
bool dependence_has_copies(const Settings *settings, const Table *table, bool with_test_file,
                           bool *has_copies, Error *error);

typedef struct {
    size_t column; // of dates that the rows are in the order of, or NO_COLUMN
    bool runs_backward;
    bool neighbors_are_alike; // in their target
} TimeOrder;

TimeOrder dependence_time_order(const Settings *settings, const Table *table);
// What `sample` stands for on this table.
Sampling dependence_sampling(const Settings *settings, const Table *table);

// The plan of the settings, with all that they leave to the data filled in.
bool dependence_plan(const Settings *settings, const Table *table, SplitPlan *plan, Arena *arena,
                     Error *error);

// How alike each value is to the next: 1 if equal, and near 0 in a shuffled order. NaN if all are
// equal. The first `ignored_changes` of class do not count. Classes are any numbers; no value may
// be NaN.
double dependence_autocorrelation(const double *values, size_t count, Task task,
                                  size_t ignored_changes);
// At most `most` of the rows, in file order, as runs of `run` neighbors at random places. Without
// `items`, the rows are 0, 1, 2...
Rows dependence_sample(Rows rows, size_t most, size_t run, Arena *arena);

#endif
