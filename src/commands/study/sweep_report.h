// The entries of a sweep that has run, in words and in fields.
#ifndef KNNLAB_COMMANDS_STUDY_SWEEP_REPORT_H
#define KNNLAB_COMMANDS_STUDY_SWEEP_REPORT_H

#include "commands/common/facts.h"
#include "knnlab/core/study/best.h"
#include "knnlab/shell/command.h"

// The settings in which entries differ, as in "k 7, manhattan", but for `skipped`, which may be
// NULL.
const char *entry_label(const Sweep *sweep, const Entry *entry, const SettingList *skipped,
                        Arena *arena);
// k, the metric, each listed setting, and the scores.
void entry_facts(Facts *facts, const Sweep *sweep, const Entry *entry);
// The `points` and `best` fields, and the table for `export`. `best` may be NULL.
void sweep_add_fields(Call *call, const Sweep *sweep, const Entry *best);
void sweep_show_best(Call *call, const Sweep *sweep, const Entry *best);

#endif
