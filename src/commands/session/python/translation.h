// An evaluation on its way to scikit-learn: what the script and its file of rows are made from.
#ifndef KNNLAB_COMMANDS_SESSION_PYTHON_TRANSLATION_H
#define KNNLAB_COMMANDS_SESSION_PYTHON_TRANSLATION_H

#include "commands/common/output.h"
#include "knnlab/core/metric/scikit_learn.h"
#include "knnlab/core/study/experiment.h"

// A column of the file of rows that holds the split.
typedef struct {
    const char *name;
    uint32_t *values; // for each row of the table: a fold from 1, or a SplitSide; 0 for neither
} SplitColumn;

typedef enum { SIDE_TRAIN = 1, SIDE_TEST } SplitSide;

typedef struct {
    const char *command;   // that made the evaluation
    const char *rows_name; // of the file of rows, without its folder
    const Settings *settings;
    const Problem *problem;
    const ScikitMetric *metric;
    const char *scores;  // knnlab's, in the words that the script prints
    Strings differences; // sentences

    // Filled in by python_split.
    Split split; // the first repeat
    bool has_folds;
    SplitColumn *columns; // one for each repeat, if the split needs any
    size_t column_count;
    SplitColumn first_folds; // of ordered folds; else it has no name
    Rows rows;               // that the split uses
} Translation;

bool python_split(Translation *translation, const SplitPlan *plan, Arena *arena, Error *error);
// The context of both is the Translation.
OutputWriter python_write_rows, python_write_script;

#endif
