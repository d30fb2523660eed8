// The values that a lesson takes from results, as in `best.k` or `accuracy > 0.95`.
// man/knnlab-lessons.5 describes the language.
#ifndef KNNLAB_COMMANDS_CLASS_EXPRESSION_H
#define KNNLAB_COMMANDS_CLASS_EXPRESSION_H

#include "scope.h"

// Each of these takes a NULL scope to check the syntax alone.

// A new reference, or NULL. A list of one item stands for that item.
json_t *expression_value(Scope *scope, const char *expression, Error *error);
bool expression_number(Scope *scope, const char *expression, double *number, Error *error);
bool expression_holds(Scope *scope, const char *expression, bool *holds, Error *error);

typedef enum { FILL_PROSE, FILL_COMMAND } FillKind; // in a command, texts get quotes

// The text with each {{EXPRESSION}} replaced by its value, or NULL.
const char *expression_fill(Scope *scope, const char *text, FillKind kind, Arena *arena,
                            Error *error);

// A value as prose shows it: 0.978, yes, or "a, b and c".
const char *expression_text(const json_t *value, Arena *arena);
const char *expression_percent(double share, Arena *arena); // 0.978 as "97.8%"

#endif
