// A study that has run, in tables, words, fields and a picture.
#ifndef KNNLAB_COMMANDS_STUDY_STUDY_REPORT_H
#define KNNLAB_COMMANDS_STUDY_STUDY_REPORT_H

#include "knnlab/core/study/study.h"
#include "knnlab/shell/command.h"

// What had to be put into words while each table was still there.
typedef struct {
    Strings method;    // what holds on every set
    const char *split; // none if every set has a test file
    bool is_training_score;
    Strings groups;           // one for each set of the study; NULL where it has none
    Strings skipped, reasons; // the other sets
    Strings doubts;
    json_t *doubt_fields;
} StudyRemarks;

// What a heading says of these settings, as far as it held on the sets before; NULL for the first.
Strings study_common_method(const Call *call, const Settings *settings, const Strings *so_far,
                            Arena *arena);
const char *study_split_text(const SplitPlan *plan, Arena *arena);
void study_report(Call *call, const Study *study, const StudyRanking *ranking,
                  const StudyRemarks *remarks);

// Refuses a `draw` that these lists cannot give.
bool study_check_picture(Call *call, const Study *study);
// Needs ranked entries.
void study_draw(Call *call, const Study *study, const StudyRanking *ranking);

#endif
