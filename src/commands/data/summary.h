// What a table holds, as `load`, `generate`, `new` and `info` report it.
#ifndef KNNLAB_COMMANDS_DATA_SUMMARY_H
#define KNNLAB_COMMANDS_DATA_SUMMARY_H

#include "knnlab/shell/command.h"

// Describes the table under these settings: its rows, target, features, classes, ignored columns.
bool summary_show(Call *call, const Table *table, const Settings *settings);
// Takes over new data: resets what belonged to the old, applies the call's pairs if
// `pairs_stay`, and shows the summary.
bool summary_adopt(Call *call, const Table *table, bool pairs_stay);

#endif
