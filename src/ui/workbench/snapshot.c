#include "snapshot.h"

#include "knnlab/core/evaluate/dependence.h"

#include <string.h>

static const struct {
    const char *name;
    bool named_in_header, named_in_legend; // the value alone would not be understood there
} SHOWN[SHOWN_SETTINGS] = {
    {.name = "metric"},
    {.name = "normalize", .named_in_legend = true},
    {.name = "weights"},
    {.name = "split"},
    {.name = "seed", .named_in_header = true, .named_in_legend = true},
};

enum { SHOWN_NORMALIZE = 1, SHOWN_SPLIT = 3 };

static const char *name_and_value(Session *session, const char *name, Arena *arena)
{
    return arena_format(arena, "%s %s", name, session_setting(session, name, arena));
}

static const char *describe_neighborhood(Session *session, const Table *table, Arena *arena)
{
    static const char *const names[] = {"model",         "k",       "radius",     "label-noise",
                                        "feature-noise", "project", "components", "weigh",
                                        "rebalance",     "reduce",  "positive",   "threshold"};
    Strings parts = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *mention =
            setting_heading(setting_find(names[i]), session_settings(session), table, arena);
        if (mention)
            strings_add(&parts, arena, mention);
    }
    return strings_join(parts, "  ", arena);
}

// What the data makes of the split, as in " ordered" or " by patient_id". Often empty.
static const char *describe_sampling(const Settings *settings, const Table *table, Arena *arena)
{
    SplitPlan plan = settings->split;
    Error ignored; // the score meets the same failure, and reports it
    if (!dependence_group(settings, table, &plan.group, &ignored))
        return "";
    bool is_ordered =
        split_is_drawn(&plan) && dependence_sampling(settings, table) == SAMPLE_ORDERED;
    const char *order = is_ordered ? " ordered" : "";
    if (plan.group == GROUP_NONE || !split_keeps_groups(&plan))
        return order;
    return arena_format(arena, "%s by %s", order,
                        plan.group == GROUP_COPIES ? "copies" : table->columns[plan.group].name);
}

static void read_settings(SessionSnapshot *snapshot, Session *session)
{
    Arena *arena = &snapshot->arena;
    const Settings *settings = session_settings(session);
    snapshot->target = settings_target(settings, snapshot->table);
    snapshot->k = settings->method.vote.k;
    snapshot->defined = defined_duplicate(settings->defined, arena);
    snapshot->metric = known_metric_find(snapshot->defined, settings->method.metric->name);
    snapshot->seed = settings->split.seed;
    snapshot->by_radius = vote_by_radius(&settings->method.vote);
    snapshot->radius = settings->method.vote.radius;
    snapshot->score = settings_score(settings, snapshot->table);
    snapshot->neighborhood = describe_neighborhood(session, snapshot->table, arena);
    for (size_t i = 0; i < SHOWN_SETTINGS; i++) {
        const char *value = session_setting(session, SHOWN[i].name, arena);
        const char *full = name_and_value(session, SHOWN[i].name, arena);
        snapshot->settings[i] = (ShownSetting){.full = full,
                                               .brief = SHOWN[i].named_in_header ? full : value,
                                               .legend = SHOWN[i].named_in_legend ? full : value};
        snapshot->settings[i].is_hidden =
            settings->method.rival && !setting_in_use(setting_find(SHOWN[i].name), settings);
    }
    if (settings->method.normalize == NORMALIZE_NONE)
        snapshot->settings[SHOWN_NORMALIZE].brief = "unscaled";
    const char *sampling = describe_sampling(settings, snapshot->table, arena);
    ShownSetting *split = &snapshot->settings[SHOWN_SPLIT];
    split->full = arena_format(arena, "%s%s", split->full, sampling);
    split->brief = arena_format(arena, "%s%s", split->brief, sampling);
}

// Finding the classes reads every row, so it is done only when they may have changed.
static Strings find_classes(SessionSnapshot *snapshot, Session *session,
                            const SessionSnapshot *previous)
{
    if (settings_task(session_settings(session), snapshot->table) != TASK_CLASSIFICATION)
        return (Strings){0};
    bool same_target = previous->table == snapshot->table && previous->target == snapshot->target;
    if (same_target && previous->classes.count)
        return previous->classes;
    Problem problem;
    Error ignored; // the views meet the same failure, and report it
    if (!settings_whole_problem(session_settings(session), snapshot->table, &problem,
                                &snapshot->arena, &ignored))
        return (Strings){0};
    return problem.labels;
}

SessionSnapshot snapshot_take(Session *session, const SessionSnapshot *previous,
                              bool only_k_changed)
{
    SessionSnapshot snapshot = {.table = table_retain(session_table(session)),
                                .revision = session_revision(session)};
    Arena *arena = &snapshot.arena;
    snapshot.revision_ignoring_k =
        only_k_changed ? previous->revision_ignoring_k : snapshot.revision;
    read_settings(&snapshot, session);
    Columns features = settings_features(session_settings(session), snapshot.table, arena);
    snapshot.features = column_names(snapshot.table, features, arena);
    snapshot.classes = strings_copy(find_classes(&snapshot, session, previous), arena);
    return snapshot;
}

// An edit makes a new table as well, so comparing the tables' addresses would not do.
bool snapshot_same_columns(const SessionSnapshot *a, const SessionSnapshot *b)
{
    if (!a->table || !b->table || strcmp(a->table->name, b->table->name) != 0)
        return false;
    if (a->target != b->target || (a->classes.count > 0) != (b->classes.count > 0))
        return false;
    if (a->features.count != b->features.count)
        return false;
    for (size_t i = 0; i < a->features.count; i++)
        if (strcmp(a->features.items[i], b->features.items[i]) != 0)
            return false;
    return true;
}

void snapshot_free(SessionSnapshot *snapshot)
{
    table_release(snapshot->table);
    arena_free(&snapshot->arena);
}
