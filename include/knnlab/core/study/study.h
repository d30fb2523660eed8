// A study: the same entries, scored on many tables and ranked over them. It keeps scores and names,
// so a table may be released as soon as it has been added.
// Start with {.lists, .list_count, .progress, .arena}, add the tables, and rank.
#ifndef KNNLAB_CORE_STUDY_STUDY_H
#define KNNLAB_CORE_STUDY_STUDY_H

#include "knnlab/core/study/rank_tests.h"
#include "knnlab/core/study/sweep.h"

enum { STUDY_MOST_ENTRIES = 2000 };

// A setting as it was typed. Only one of the method may stand for several values.
typedef struct {
    const Setting *setting;
    ValueText typed;
    bool varies; // it stands for several values, and so tells entries apart
} StudyList;

typedef struct {
    const char *label;
    const char **values; // for each list; NULL where the entry does not use the setting
    const MetricType *metric;
    size_t k;
    double *scores; // for each set; NaN where it has none
    size_t score_count;
    const char *why_missing; // the first set that it has no score on, and the reason; or NULL
    const char *folded_into; // the metric whose entry stands for this one; or NULL
} StudyEntry;

typedef struct {
    const char *name;
    size_t rows; // that were tested
    Score score;
    bool has_test_file;
    uint64_t checksum; // of the cells
    bool is_ranked;
} StudySet;

typedef struct {
    const StudyList *lists;
    size_t list_count;
    Progress *progress;
    Arena *arena;

    StudySet *sets;
    size_t set_count;
    StudyEntry *entries;
    size_t entry_count;
    Strings refusals; // of a listed value by a set, each as a sentence
} Study;

// The best entry on one table. Its settings last as long as the table and the scratch arena.
typedef struct {
    Settings settings;
    double score;
} SetWinner;

// Scores each entry as `eval` would. Fails, and adds nothing, if no entry can be scored or the same
// rows were added before.
bool study_add_table(Study *study, const char *name, const Table *table, const Settings *base,
                     SetWinner *winner, Arena *scratch, Error *error);
// Such as "manhattan, k 5", from an entry's values.
const char *study_label(const Study *study, const char *const *values, Arena *arena);
// Marks each entry whose metric ranks neighbors as another does, if all their scores agree.
void study_fold_metrics(Study *study);

typedef struct {
    const StudyEntry **entries; // those that are ranked, by place, and then the others with a score
    size_t count;
    size_t ranked_sets;
    RankTests tests; // its count is 0 if no two entries have a score on one set
} StudyRanking;

// Ranks need a table without gaps. The sets with the most gaps are left out if that keeps more
// scores; then each entry that still has a gap is.
bool study_rank(Study *study, StudyRanking *ranking, Error *error);
// Whether the scores of the ranked sets are of one kind and have no units, so that a mean is sound.
bool study_scores_compare(const Study *study);
double study_mean_score(const Study *study, const StudyEntry *entry); // over the ranked sets

#endif
