#include "state.h"

#include <assert.h>
#include <time.h>

void workbench_open_panes(Workbench *bench)
{
    bench->panes = ARENA_NEW(&bench->arena, Pane, view_count());
    for (size_t i = 0; i < view_count(); i++) {
        const View *view = view_at(i);
        assert(view->name && view->key && view->draw);
        for (size_t earlier = 0; earlier < i; earlier++)
            assert(view_at(earlier)->key != view->key);
        bench->panes[i].view = view;
        if (view->state_size)
            bench->panes[i].state = arena_get(&bench->arena, 1, view->state_size);
    }
    bench->tab = bench->shown = &bench->panes[0];
}

void workbench_reset_panes(Workbench *bench)
{
    for (size_t i = 0; i < view_count(); i++) {
        Pane *pane = &bench->panes[i];
        refresh_discard(bench, pane);
        if (pane->view->reset)
            pane->view->reset(pane);
    }
    refresh_discard(bench, &bench->refresh.score);
    cursor_reset(&bench->cursor);
}

Pane *workbench_pane(Workbench *bench, const View *view)
{
    size_t index = 0;
    while (view_at(index) != view)
        index++;
    return &bench->panes[index];
}

void workbench_show(Workbench *bench, Pane *pane)
{
    if (pane != bench->shown)
        bench->area = (PlotArea){0};
    if (!pane->view->is_overlay)
        bench->tab = pane;
    bench->shown = pane;
}

// A new row may change whether a typed table has classes, but does not make it other data.
static bool is_other_data(const SessionSnapshot *old, const SessionSnapshot *now)
{
    SessionSnapshot before = *old;
    if (old->table && old->table->is_typed && now->table->rows == old->table->rows + 1)
        before.classes = now->classes;
    return !snapshot_same_columns(&before, now);
}

void workbench_update_snapshot(Workbench *bench)
{
    assert(!commands_have_session(bench));
    SessionSnapshot *old = &bench->snapshot;
    if (old->table && old->revision == session_revision(bench->session))
        return;
    SessionSnapshot snapshot = snapshot_take(bench->session, old, bench->commands.changes_only_k);
    if (is_other_data(old, &snapshot))
        workbench_reset_panes(bench);
    if (snapshot.table->rows == 0 && snapshot.table != old->table)
        workbench_show(bench, workbench_pane(bench, &view_boundary));
    snapshot_free(old);
    bench->snapshot = snapshot;
}

void workbench_say(Workbench *bench, Tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(bench->message.text, sizeof bench->message.text, format, arguments);
    va_end(arguments);
    bench->message.tone = tone;
}

double workbench_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
