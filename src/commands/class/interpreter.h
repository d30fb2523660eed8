// What the parser of expressions shares with their names and functions.
#ifndef KNNLAB_COMMANDS_CLASS_INTERPRETER_H
#define KNNLAB_COMMANDS_CLASS_INTERPRETER_H

#include "expression.h"

// It computes while it parses. Values live in `pool`, and NULL stands for a failure.
typedef struct {
    Scope *scope;
    const char *at;
    json_t *item;     // whose fields a filter may name; or NULL
    bool only_parses; // in a branch that is not taken, where every value is null
    size_t depth;
    json_t *pool;
    Arena arena;
    Error *error;
} Interpreter;

#define INTERPRETER_FAIL(interpreter, ...)                                                         \
    (error_set((interpreter)->error, __VA_ARGS__), (json_t *)NULL)

json_t *interpreter_keep(Interpreter *interpreter, json_t *value); // takes the reference
json_t *interpreter_from_number(Interpreter *interpreter, double number);
bool interpreter_to_number(Interpreter *interpreter, json_t *value, double *number);

json_t *interpreter_look_up(Interpreter *interpreter, const char *name);
// Of a list, the list of its items' members.
json_t *interpreter_member(Interpreter *interpreter, json_t *value, const char *name);

typedef struct {
    const char *name;
    size_t least, most; // arguments
    json_t *(*apply)(Interpreter *interpreter, json_t *arguments);
    // Or a function of all the numbers among its arguments and their lists.
    double (*of_numbers)(const double *numbers, size_t count);
} ExpressionFunction;

const ExpressionFunction *expression_function(const char *name); // or NULL
json_t *expression_apply(Interpreter *interpreter, const ExpressionFunction *function,
                         json_t *arguments);

#endif
