// A copy of what the workbench shows of the session, so that it can draw while a command runs.
#ifndef KNNLAB_UI_WORKBENCH_SNAPSHOT_H
#define KNNLAB_UI_WORKBENCH_SNAPSHOT_H

#include "knnlab/core/evaluate/score.h"
#include "knnlab/shell/session.h"

// A setting that the header shows, in three lengths.
typedef struct {
    const char *full;   // "normalize none"
    const char *brief;  // "unscaled", for a narrow header
    const char *legend; // what tells its curve from others
    bool is_hidden;     // because the model has no use for it
} ShownSetting;

enum { SHOWN_SETTINGS = 5 };

typedef struct {
    Arena arena;
    size_t revision;
    size_t revision_ignoring_k; // the last that changed more than k
    const Table *table;
    size_t target; // its column
    Strings features;
    Strings classes; // none in regression
    size_t k, seed;
    bool by_radius;
    double radius;
    Score score;
    DefinedMetrics defined;
    const MetricType *metric;
    const char *neighborhood; // "k 5", "radius 0.2" or "model linear", and any extra steps
    ShownSetting settings[SHOWN_SETTINGS];
} SessionSnapshot;

// No command may be running on the session. `previous` is the last snapshot, or all zeros.
SessionSnapshot snapshot_take(Session *session, const SessionSnapshot *previous,
                              bool only_k_changed);
// False after `load` or a change of features, but true after rows were added or removed.
bool snapshot_same_columns(const SessionSnapshot *a, const SessionSnapshot *b);
void snapshot_free(SessionSnapshot *snapshot);

#endif
