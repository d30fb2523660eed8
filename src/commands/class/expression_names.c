// What the names in an expression stand for: a `let`, a field of the latest result, or a member.
#include "interpreter.h"

#include <string.h>

enum { NAMES_IN_HINT = 12 };

static json_t *refuse_name(Interpreter *interpreter, const char *owner, const char *name,
                           json_t *object)
{
    Strings names = {0};
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        strings_add(&names, &interpreter->arena, json_object_iter_key(at));
    error_set(interpreter->error, "%s has no value called '%s'", owner, name);
    const char *closest = text_closest(name, names);
    if (closest)
        error_hint(interpreter->error, "did you mean `%s`?", closest);
    else if (names.count)
        error_hint(interpreter->error, "it has %s",
                   strings_summary(names, NAMES_IN_HINT, &interpreter->arena));
    return NULL;
}

static json_t *computed_field(Interpreter *interpreter, const ComputedField *field)
{
    json_t *value = interpreter_keep(interpreter, field->keys ? json_object() : json_array());
    for (size_t i = 0; i < field->count; i++) {
        if (field->keys)
            json_object_set_new(value, field->keys[i], field->item(field->source, i));
        else
            json_array_append_new(value, field->item(field->source, i));
    }
    return value;
}

// Whether the name means one thing after `let` and another in the result.
static bool is_ambiguous(const Scope *scope, const char *name)
{
    const json_t *kept = json_object_get(scope->names, name);
    if (!kept || !scope->result)
        return false;
    for (size_t i = 0; i < scope->result->computed_field_count; i++)
        if (strcmp(scope->result->computed_fields[i].name, name) == 0)
            return true;
    const json_t *field = json_object_get(scope->result->fields, name);
    if (json_is_number(kept) && json_is_number(field))
        return json_number_value(kept) != json_number_value(field);
    return field && !json_equal(kept, field);
}

json_t *interpreter_look_up(Interpreter *interpreter, const char *name)
{
    const Scope *scope = interpreter->scope;
    const Result *result = scope->result;
    if (!json_object_get(interpreter->item, name) && is_ambiguous(scope, name))
        return INTERPRETER_FAIL(interpreter,
                                "'%s' is both a `let` and a field of the result of `%s`; give the "
                                "`let` another name",
                                name, result->command);
    json_t *objects[] = {interpreter->item, scope->names, result ? result->fields : NULL};
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        if (json_object_get(objects[i], name))
            return json_object_get(objects[i], name);
    if (strcmp(name, "data") == 0)
        return interpreter_keep(interpreter,
                                json_string_nocheck(session_table(scope->session)->name));
    if (!result)
        return INTERPRETER_FAIL(interpreter, "no command has given a value called '%s' yet", name);
    if (strcmp(name, "command") == 0)
        return interpreter_keep(interpreter, json_string(result->command));
    for (size_t i = 0; i < result->computed_field_count; i++)
        if (strcmp(result->computed_fields[i].name, name) == 0)
            return computed_field(interpreter, &result->computed_fields[i]);
    const char *owner = arena_format(&interpreter->arena, "the result of `%s`", result->command);
    return refuse_name(interpreter, owner, name,
                       interpreter->item ? interpreter->item : result->fields);
}

json_t *interpreter_member(Interpreter *interpreter, json_t *value, const char *name)
{
    if (interpreter->only_parses)
        return json_null();
    if (json_object_get(value, name))
        return json_object_get(value, name);
    if (!json_is_array(value))
        return refuse_name(interpreter, "this part of the result", name, value);
    json_t *members = interpreter_keep(interpreter, json_array());
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *found = interpreter_member(interpreter, json_array_get(value, i), name);
        if (!found)
            return NULL;
        json_array_append(members, found);
    }
    return members;
}
