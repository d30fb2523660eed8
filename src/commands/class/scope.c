#include "scope.h"

enum { UNSEEN_WIDTH = 80, UNSEEN_HEIGHT = 24 };
enum { LESSON_STREAM = 0x1e550 }; // apart from those of splits and generators

Scope scope_new(Session *session, size_t seed)
{
    Scope scope = {
        .session = session, .names = json_object(), .random = random_start(seed, LESSON_STREAM)};
    field_count(scope.names, "seed", seed);
    return scope;
}

Scope scope_copy(const Scope *scope)
{
    Scope copy = *scope;
    copy.names = json_copy(scope->names);
    json_incref(copy.pairs);
    if (copy.result)
        result_retain(copy.result);
    return copy;
}

void scope_free(Scope *scope)
{
    result_release(scope->result);
    json_decref(scope->pairs);
    json_decref(scope->names);
    *scope = (Scope){0};
}

// The settings that the statement gives its command.
static json_t *settings_given(Session *session, Statement statement, Arena *arena)
{
    json_t *pairs = json_object();
    Error unused;
    Call call = {.session = session,
                 .arena = arena,
                 .error = &unused,
                 .statement = statement,
                 .table = session_table(session),
                 .settings = *session_settings(session)};
    if (!call_parse(&call))
        return pairs;
    for (size_t i = 0; i < call.pair_count; i++)
        if (call.pairs[i].setting)
            field_text(pairs, call.pairs[i].setting->name, call.pairs[i].value->text);
    return pairs;
}

bool scope_execute(Scope *scope, const char *line, const Host *host, Error *error)
{
    Result *latest = NULL;
    Host noting = *host;
    noting.latest = &latest;
    bool ok = session_execute(scope->session, line, &noting, error);
    if (!ok || !latest) {
        result_release(latest);
        return ok;
    }
    result_release(scope->result);
    scope->result = latest;
    Arena arena = {0};
    for (size_t position = 0; line[position];) {
        Statement statement = words_next(line, &position, &arena);
        if (statement.count == 0)
            continue;
        json_decref(scope->pairs);
        scope->pairs = settings_given(scope->session, statement, &arena);
    }
    arena_free(&arena);
    return true;
}

static bool skip_workbench(void *context, Error *error)
{
    (void)context;
    (void)error;
    return true;
}

Host unseen_host(const Call *call, bool (*emit)(void *, Result *, Error *), void *context)
{
    return (Host){.context = context,
                  .emit = emit,
                  .workbench = skip_workbench,
                  .progress = call->host->progress,
                  .width = UNSEEN_WIDTH,
                  .height = UNSEEN_HEIGHT};
}
