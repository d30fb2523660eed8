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
const char *verdict_key(Verdict verdict);
// The `points` and `best` fields, and the table for `export`.
void sweep_add_fields(Call *call, const Sweep *sweep, const Standings *standings);
// Which entries could be as good as the best. There must be a best, and another entry beside it.
const char *sweep_chance_text(const Sweep *sweep, const Standings *standings, Arena *arena);
// The line that names the best, or a note on why there is none.
void sweep_show_best(Call *call, const Sweep *sweep, const Standings *standings);

#endif
