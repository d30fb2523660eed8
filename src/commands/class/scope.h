// What a lesson remembers of the commands that it runs.
#ifndef KNNLAB_COMMANDS_CLASS_SCOPE_H
#define KNNLAB_COMMANDS_CLASS_SCOPE_H

#include "knnlab/base/random.h"
#include "knnlab/shell/command.h"

// All that an expression can name.
typedef struct {
    Session *session;
    Result *result; // the latest, or NULL
    json_t *pairs;  // the settings that its command was given, as typed
    json_t *names;  // from `let`
    Random random;  // for random() and pick()
} Scope;

Scope scope_new(Session *session, size_t seed);
Scope scope_copy(const Scope *scope); // independent from then on
void scope_free(Scope *scope);

// Like session_execute, and the scope gets the latest result.
bool scope_execute(Scope *scope, const char *line, const Host *host, Error *error);
// For commands that the user does not see. It asks nothing and opens no workbench.
Host unseen_host(const Call *call, bool (*emit)(void *, Result *, Error *), void *context);

#endif
