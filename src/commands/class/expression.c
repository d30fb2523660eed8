// Recursive descent, from `or` down to a single name or number.
#include "interpreter.h"
#include "knnlab/base/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { DEEPEST = 32 };

static const double rounding_error = 1e-9;

static json_t *read_or(Interpreter *interpreter);

json_t *interpreter_keep(Interpreter *interpreter, json_t *value)
{
    json_array_append_new(interpreter->pool, value);
    return value;
}

json_t *interpreter_from_number(Interpreter *interpreter, double number)
{
    if (!isfinite(number))
        return INTERPRETER_FAIL(interpreter, "this calculation gives no number");
    return interpreter_keep(interpreter, json_real(number));
}

static json_t *only_item(json_t *value)
{
    return json_array_size(value) == 1 ? json_array_get(value, 0) : value;
}

bool interpreter_to_number(Interpreter *interpreter, json_t *value, double *number)
{
    *number = json_number_value(only_item(value));
    if (json_is_number(only_item(value)) || interpreter->only_parses)
        return true;
    return FAIL(interpreter->error, "a number is needed here, not '%s'",
                expression_text(value, &interpreter->arena));
}

static bool to_truth(Interpreter *interpreter, json_t *value, bool *truth)
{
    *truth = json_is_true(only_item(value));
    if (json_is_boolean(only_item(value)) || interpreter->only_parses)
        return true;
    return FAIL(interpreter->error, "a condition such as `accuracy > 0.9` is needed here, not '%s'",
                expression_text(value, &interpreter->arena));
}

static bool starts_name(char c)
{
    return isalpha((unsigned char)c) || c == '_' || (c & 0x80);
}

// A hyphen between letters belongs to the name, as in train-size.
static size_t name_length(const char *text)
{
    if (!starts_name(*text))
        return 0;
    size_t length = 1;
    while (starts_name(text[length]) || isdigit((unsigned char)text[length]) ||
           (text[length] == '-' && starts_name(text[length + 1])))
        length++;
    return length;
}

static void skip_blanks(Interpreter *interpreter)
{
    interpreter->at += strspn(interpreter->at, " \t");
}

static bool take(Interpreter *interpreter, const char *token)
{
    skip_blanks(interpreter);
    size_t length = strlen(token);
    if (strncmp(interpreter->at, token, length) != 0)
        return false;
    if (starts_name(*token) && name_length(interpreter->at) != length)
        return false;
    interpreter->at += length;
    return true;
}

static json_t *refuse_here(Interpreter *interpreter, const char *wanted)
{
    if (!*interpreter->at)
        return INTERPRETER_FAIL(interpreter, "%s is missing at the end", wanted);
    return INTERPRETER_FAIL(interpreter, "%s is missing before '%s'", wanted, interpreter->at);
}

static const char *read_name(Interpreter *interpreter)
{
    size_t length = name_length(interpreter->at);
    interpreter->at += length;
    return arena_copy(&interpreter->arena, interpreter->at - length, length);
}

static json_t *read_if_needed(Interpreter *interpreter, json_t *(*read)(Interpreter *),
                              bool is_needed)
{
    bool only_parsed = interpreter->only_parses;
    interpreter->only_parses |= !is_needed;
    json_t *value = read(interpreter);
    interpreter->only_parses = only_parsed;
    return value;
}

// After "if(". Only the branch that is taken is computed.
static json_t *read_if(Interpreter *interpreter)
{
    json_t *condition = read_or(interpreter), *branches[2];
    bool holds;
    if (!condition || !to_truth(interpreter, condition, &holds))
        return NULL;
    size_t taken = holds ? 0 : 1;
    for (size_t i = 0; i < COUNT_OF(branches); i++) {
        if (!take(interpreter, ","))
            return refuse_here(interpreter, "a comma");
        branches[i] = read_if_needed(interpreter, read_or, i == taken);
        if (!branches[i])
            return NULL;
    }
    return take(interpreter, ")") ? branches[taken] : refuse_here(interpreter, "a ')'");
}

static json_t *read_call(Interpreter *interpreter, const char *name)
{
    if (strcmp(name, "if") == 0)
        return read_if(interpreter);
    const ExpressionFunction *function = expression_function(name);
    if (!function)
        return INTERPRETER_FAIL(interpreter, "there is no function called '%s'", name);
    json_t *arguments = interpreter_keep(interpreter, json_array());
    do {
        json_t *argument = read_or(interpreter);
        if (!argument)
            return NULL;
        json_array_append(arguments, argument);
    } while (take(interpreter, ","));
    if (!take(interpreter, ")"))
        return refuse_here(interpreter, "a ')'");
    size_t count = json_array_size(arguments);
    if (count < function->least || count > function->most)
        return INTERPRETER_FAIL(interpreter, "%s does not take %zu value%s", name, count,
                                text_plural(count));
    return interpreter->only_parses ? json_null()
                                    : expression_apply(interpreter, function, arguments);
}

static json_t *read_quoted(Interpreter *interpreter)
{
    const char *start = interpreter->at, *end = strchr(start, '"');
    if (!end)
        return INTERPRETER_FAIL(interpreter, "a quote is never closed");
    interpreter->at = end + 1;
    return interpreter_keep(interpreter, json_stringn_nocheck(start, (size_t)(end - start)));
}

static json_t *read_atom(Interpreter *interpreter)
{
    if (take(interpreter, "\""))
        return read_quoted(interpreter);
    if (take(interpreter, "(")) {
        json_t *value = read_or(interpreter);
        return !value || take(interpreter, ")") ? value : refuse_here(interpreter, "a ')'");
    }
    if (starts_name(*interpreter->at)) {
        const char *name = read_name(interpreter);
        if (take(interpreter, "("))
            return read_call(interpreter, name);
        return interpreter->only_parses ? json_null() : interpreter_look_up(interpreter, name);
    }
    double number;
    const char *end = number_scan(interpreter->at, strchr(interpreter->at, '\0'), '.', &number);
    if (!end)
        return refuse_here(interpreter, "a value");
    interpreter->at = end;
    return interpreter_from_number(interpreter, take(interpreter, "%") ? number / 100 : number);
}

static json_t *read_for_item(Interpreter *interpreter, const char *start, json_t *item)
{
    json_t *outer = interpreter->item;
    interpreter->item = item;
    interpreter->at = start;
    json_t *value = read_or(interpreter);
    interpreter->item = outer;
    return value;
}

static json_t *filter(Interpreter *interpreter, json_t *list, const char *condition)
{
    json_t *kept = interpreter_keep(interpreter, json_array());
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *value = read_for_item(interpreter, condition, json_array_get(list, i));
        bool holds;
        if (!value || !to_truth(interpreter, value, &holds))
            return NULL;
        if (holds)
            json_array_append(kept, json_array_get(list, i));
    }
    return kept;
}

// After "[": a place in a list, the name of a member, or a condition on the items.
static json_t *read_selection(Interpreter *interpreter, json_t *value)
{
    const char *start = interpreter->at;
    size_t count = json_array_size(value);
    if (interpreter->only_parses || (json_is_array(value) && count == 0))
        return read_if_needed(interpreter, read_or, false) ? value : NULL;
    json_t *key = read_for_item(interpreter, start, json_array_get(value, 0));
    if (!key)
        return NULL;
    key = only_item(key);
    if (json_is_boolean(key))
        return filter(interpreter, value, start);
    if (!json_is_number(key) || !json_is_array(value))
        return interpreter_member(interpreter, value, expression_text(key, &interpreter->arena));
    double place = json_number_value(key);
    if (place < 1 || place > (double)count || place != floor(place))
        return INTERPRETER_FAIL(interpreter, "this list has items 1 to %zu, and no item %s", count,
                                number_brief(place).text);
    return json_array_get(value, (size_t)place - 1);
}

static json_t *read_path(Interpreter *interpreter)
{
    json_t *value = read_atom(interpreter);
    while (value) {
        if (take(interpreter, ".")) {
            if (!starts_name(*interpreter->at))
                return refuse_here(interpreter, "a name");
            value = interpreter_member(interpreter, value, read_name(interpreter));
        } else if (take(interpreter, "[")) {
            value = read_selection(interpreter, value);
            if (value && !take(interpreter, "]"))
                return refuse_here(interpreter, "a ']'");
        } else {
            break;
        }
    }
    return value;
}

static json_t *calculate(Interpreter *interpreter, json_t *left, char sign, json_t *right)
{
    double a, b;
    if (!right || !interpreter_to_number(interpreter, left, &a) ||
        !interpreter_to_number(interpreter, right, &b))
        return NULL;
    if (interpreter->only_parses)
        return json_null();
    switch (sign) {
    case '+':
        return interpreter_from_number(interpreter, a + b);
    case '-':
        return interpreter_from_number(interpreter, a - b);
    case '*':
        return interpreter_from_number(interpreter, a * b);
    case '/':
        return interpreter_from_number(interpreter, a / b);
    default:
        return interpreter_from_number(interpreter, pow(a, b));
    }
}

// Every recursion passes through here.
static json_t *read_power(Interpreter *interpreter)
{
    if (interpreter->depth == DEEPEST)
        return INTERPRETER_FAIL(interpreter, "an expression may be nested only %d deep", DEEPEST);
    interpreter->depth++;
    json_t *value;
    if (take(interpreter, "-")) {
        json_t *zero = interpreter_from_number(interpreter, 0);
        value = calculate(interpreter, zero, '-', read_power(interpreter));
    } else {
        value = read_path(interpreter);
        if (value && take(interpreter, "^"))
            value = calculate(interpreter, value, '^', read_power(interpreter));
    }
    interpreter->depth--;
    return value;
}

static json_t *read_terms(Interpreter *interpreter, const char *signs,
                          json_t *(*read)(Interpreter *))
{
    json_t *value = read(interpreter);
    skip_blanks(interpreter);
    while (value && *interpreter->at && strchr(signs, *interpreter->at)) {
        char sign = *interpreter->at++;
        value = calculate(interpreter, value, sign, read(interpreter));
        skip_blanks(interpreter);
    }
    return value;
}

static json_t *read_product(Interpreter *interpreter)
{
    return read_terms(interpreter, "*/", read_power);
}

typedef struct {
    const char *sign;
    bool if_less, if_equal, if_greater;
} Relation;

static json_t *relate(Interpreter *interpreter, json_t *left, const Relation *relation,
                      json_t *right)
{
    bool has_numbers = json_is_number(only_item(left)) && json_is_number(only_item(right));
    if (relation->if_less == relation->if_greater && !has_numbers) {
        bool is_same = text_same(expression_text(left, &interpreter->arena),
                                 expression_text(right, &interpreter->arena));
        return json_boolean(is_same == relation->if_equal);
    }
    double a, b;
    if (!interpreter_to_number(interpreter, left, &a) ||
        !interpreter_to_number(interpreter, right, &b))
        return NULL;
    if (fabs(a - b) <= rounding_error * fmax(fabs(a), fabs(b)))
        return json_boolean(relation->if_equal);
    return json_boolean(a < b ? relation->if_less : relation->if_greater);
}

static json_t *read_comparison(Interpreter *interpreter)
{
    static const Relation relations[] = {
        {"<=", true, true, false},  {">=", false, true, true}, {"!=", true, false, true},
        {"==", false, true, false}, {"=", false, true, false}, {"<", true, false, false},
        {">", false, false, true},
    };
    json_t *left = read_terms(interpreter, "+-", read_product);
    if (!left)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        if (!take(interpreter, relations[i].sign))
            continue;
        json_t *right = read_terms(interpreter, "+-", read_product);
        return right ? relate(interpreter, left, &relations[i], right) : NULL;
    }
    return left;
}

static json_t *read_not(Interpreter *interpreter)
{
    if (!take(interpreter, "not"))
        return read_comparison(interpreter);
    json_t *value = read_comparison(interpreter);
    bool holds;
    if (!value || !to_truth(interpreter, value, &holds))
        return NULL;
    return json_boolean(!holds);
}

// Conditions joined by `word`. Those after the first that is `decisive` are not computed.
static json_t *read_conditions(Interpreter *interpreter, const char *word, bool decisive,
                               json_t *(*read)(Interpreter *))
{
    json_t *value = read(interpreter);
    while (value && take(interpreter, word)) {
        bool holds;
        if (!to_truth(interpreter, value, &holds))
            return NULL;
        json_t *next = read_if_needed(interpreter, read, holds != decisive);
        if (!next || holds != decisive)
            value = next;
    }
    return value;
}

static json_t *read_and(Interpreter *interpreter)
{
    return read_conditions(interpreter, "and", false, read_not);
}

static json_t *read_or(Interpreter *interpreter)
{
    return read_conditions(interpreter, "or", true, read_and);
}

static Interpreter interpreter_start(Scope *scope, const char *expression, Error *error)
{
    return (Interpreter){.scope = scope,
                         .at = expression,
                         .only_parses = !scope,
                         .pool = json_array(),
                         .error = error};
}

static json_t *read_whole(Interpreter *interpreter)
{
    json_t *value = read_or(interpreter);
    skip_blanks(interpreter);
    if (value && *interpreter->at)
        return INTERPRETER_FAIL(interpreter, "'%s' is not understood here", interpreter->at);
    return only_item(value);
}

static void interpreter_end(Interpreter *interpreter)
{
    json_decref(interpreter->pool);
    arena_free(&interpreter->arena);
}

json_t *expression_value(Scope *scope, const char *expression, Error *error)
{
    Interpreter interpreter = interpreter_start(scope, expression, error);
    json_t *value = json_incref(read_whole(&interpreter));
    interpreter_end(&interpreter);
    return value;
}

bool expression_number(Scope *scope, const char *expression, double *number, Error *error)
{
    Interpreter interpreter = interpreter_start(scope, expression, error);
    json_t *value = read_whole(&interpreter);
    bool ok = value && interpreter_to_number(&interpreter, value, number);
    interpreter_end(&interpreter);
    return ok;
}

bool expression_holds(Scope *scope, const char *expression, bool *holds, Error *error)
{
    Interpreter interpreter = interpreter_start(scope, expression, error);
    json_t *value = read_whole(&interpreter);
    bool ok = value && to_truth(&interpreter, value, holds);
    interpreter_end(&interpreter);
    return ok;
}
