// A preparation step: one descriptor in a file of its own, and one line in steps.c. There are three
// kinds, told apart by which of `fit_features`, `apply` and `resample` they have.
#ifndef KNNLAB_CORE_PREPARE_STEP_H
#define KNNLAB_CORE_PREPARE_STEP_H

#include "knnlab/core/prepare/signatures.h"
#include "knnlab/core/setting/setting.h"

typedef struct Step Step;

// A step with `apply`, as it was fitted.
typedef struct {
    const Step *step;
    size_t columns; // that it gives; as many as it takes, unless `fit` changes this
    const void *state;
} Transform;

enum { MOST_STEP_SETTINGS = 3 };

struct Step {
    const char *name;
    // They need no line in the list of settings. The first is the one that switches it on.
    const Setting *settings[MOST_STEP_SETTINGS];
    bool (*in_use)(const Method *method); // NULL for always

    // 1. It sets constants in each Feature. All such steps come first, and one pass over the table
    // applies them together.
    bool (*fit_features)(Preparation *preparation, const Training *training, Arena *arena,
                         Error *error);

    // 2. It maps every row, training or query, to new numbers. Categories reach it one-hot,
    // unless it `takes_codes`.
    // `fit` may be NULL. `apply` gets blocks of rows from several threads at once, and writes
    // transform->columns numbers for each row to `out`, which starts as zeros.
    bool (*fit)(Transform *transform, const TrainingSet *set, Arena *arena, Error *error);
    void (*apply)(const Transform *transform, const Matrix *rows, double *out);
    bool keeps_columns; // each column still stands for the feature that it did
    bool takes_codes;   // categories may stay codes, and leave it as codes

    // 3. It changes the training rows and never a query. It must declare what it does to them.
    bool (*resample)(TrainingSet *set, Arena *arena, Error *error);
    bool drops_rows, adds_rows, changes_labels, changes_cells;
    bool reads_k; // so methods that differ in k cannot share its fit

    // What leave-one-out may assume. With all left out, the step is fitted anew for every row.
    bool learns_nothing;       // its fit does not depend on the training rows
    bool ignores_dropped_rows; // without a row that it drops, it keeps the same rows
    bool reads_floors;         // it is quicker with Training.floors
    size_t outvoting_rows;     // it drops just the rows that so many nearest others outvote
    // For a step that fits each feature alone: gives rows different signatures unless leaving out
    // either one gives this feature the same fit.
    bool (*sign_rows)(const Signatures *signatures, Arena *arena, Error *error);
};

// The steps, in the order in which they run. NULL past the last.
const Step *step_at(size_t index);
bool step_in_use(const Step *step, const Method *method);

// The first step in use that is of this sort, or NULL.
const Step *method_transforming_step(const Method *method);
const Step *method_resampling_step(const Method *method);
const Step *method_dropping_step(const Method *method);
bool method_prepares_for_k(const Method *method);
// Whether the model or a step in use needs a number in every column, and no category's code.
bool method_needs_numbers(const Method *method);
// Whether the metric and every step in use let rows of leave-one-out share a fit.
bool method_can_share_fits(const Method *method);

// The coding and the scaling in effect. They depend on the metric as well as on their settings.
Coding method_coding(const Method *method, const Column *column);
Normalize method_scaling(const Method *method);
// Whether there is a scaling, and the test rows help to fit it.
bool method_scales_on_all(const Method *method);

#endif
