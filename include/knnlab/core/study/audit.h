// Slips in a table that do not leak, but that mislead a model. The thresholds are in
// knnlab-method(7).
#ifndef KNNLAB_CORE_STUDY_AUDIT_H
#define KNNLAB_CORE_STUDY_AUDIT_H

#include "knnlab/core/prepare/problem.h"

// A number such as -999 that stands far from the column's other values.
typedef struct {
    size_t column;
    double code;
    size_t rows;
} SuspectCode;

// A class of one or two rows that is spelled nearly as a larger one.
typedef struct {
    size_t label, meant; // places among the problem's labels
    size_t row;          // the first that has it
} LabelTypo;

typedef struct {
    SuspectCode *codes;
    size_t code_count;
    LabelTypo *typos;
    size_t typo_count;
    Columns postcodes; // features that are taken as amounts
} Audit;

bool audit_run(const Problem *problem, Progress *progress, Audit *audit, Arena *arena,
               Error *error);

#endif
