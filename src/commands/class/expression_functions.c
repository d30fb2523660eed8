// The functions that a lesson's expressions may call.
#include "interpreter.h"
#include "knnlab/base/number.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { MOST_DRAWN = 1000000000 };

static double absolute(const double *numbers, size_t count)
{
    return count == 1 ? fabs(*numbers) : NAN;
}

static double root(const double *numbers, size_t count)
{
    return count == 1 ? sqrt(*numbers) : NAN;
}

static double rounded(const double *numbers, size_t count)
{
    double unit = count == 2 ? pow(10, numbers[1]) : 1;
    return count <= 2 ? round(numbers[0] * unit) / unit : NAN;
}

static double least(const double *numbers, size_t count)
{
    return gsl_stats_min(numbers, 1, count);
}

static double greatest(const double *numbers, size_t count)
{
    return gsl_stats_max(numbers, 1, count);
}

static double total(const double *numbers, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += numbers[i];
    return sum;
}

static double average(const double *numbers, size_t count)
{
    return total(numbers, count) / (double)count;
}

static double distinct(const double *numbers, size_t count)
{
    static const double rounding_error = 1e-9;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (fabs(numbers[first] - numbers[i]) > rounding_error * fabs(numbers[i]))
            first++;
        found += first == i;
    }
    return (double)found;
}

// The arguments, with each list replaced by its items.
static json_t *flatten(Interpreter *interpreter, json_t *arguments)
{
    json_t *items = interpreter_keep(interpreter, json_array());
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        json_t *argument = json_array_get(arguments, i);
        if (json_is_array(argument))
            json_array_extend(items, argument);
        else
            json_array_append(items, argument);
    }
    return items;
}

static json_t *count_items(Interpreter *interpreter, json_t *arguments)
{
    return interpreter_from_number(interpreter,
                                   (double)json_array_size(flatten(interpreter, arguments)));
}

static json_t *draw_number(Interpreter *interpreter, json_t *arguments)
{
    double low, high;
    if (!interpreter_to_number(interpreter, json_array_get(arguments, 0), &low) ||
        !interpreter_to_number(interpreter, json_array_get(arguments, 1), &high))
        return NULL;
    if (low != floor(low) || high != floor(high) || low > high || high - low > MOST_DRAWN)
        return INTERPRETER_FAIL(interpreter, "random takes two whole numbers, the smaller first");
    size_t drawn = random_below(&interpreter->scope->random, (size_t)(high - low) + 1);
    return interpreter_from_number(interpreter, low + (double)drawn);
}

static json_t *draw_item(Interpreter *interpreter, json_t *arguments)
{
    json_t *items = flatten(interpreter, arguments);
    if (json_array_size(items) == 0)
        return INTERPRETER_FAIL(interpreter, "pick has nothing to pick from");
    return json_array_get(items, random_below(&interpreter->scope->random, json_array_size(items)));
}

static json_t *as_percent(Interpreter *interpreter, json_t *arguments)
{
    double share;
    if (!interpreter_to_number(interpreter, json_array_get(arguments, 0), &share))
        return NULL;
    return interpreter_keep(interpreter,
                            json_string(expression_percent(share, &interpreter->arena)));
}

static json_t *setting_value(Interpreter *interpreter, json_t *arguments)
{
    const char *name = expression_text(json_array_get(arguments, 0), &interpreter->arena);
    const Setting *setting = setting_find(name);
    if (!setting)
        return INTERPRETER_FAIL(interpreter, "there is no setting called '%s'", name);
    const Scope *scope = interpreter->scope;
    const char *text = json_string_value(json_object_get(scope->pairs, setting->name));
    if (!text)
        text = session_setting(scope->session, setting->name, &interpreter->arena);
    double number;
    if (number_parse(text, &number))
        return interpreter_from_number(interpreter, number);
    return interpreter_keep(interpreter, json_string_nocheck(text));
}

static const ExpressionFunction functions[] = {
    {"abs", 1, 1, .of_numbers = absolute},
    {"sqrt", 1, 1, .of_numbers = root},
    {"round", 1, 2, .of_numbers = rounded},
    {"min", 1, SIZE_MAX, .of_numbers = least},
    {"max", 1, SIZE_MAX, .of_numbers = greatest},
    {"sum", 1, SIZE_MAX, .of_numbers = total},
    {"mean", 1, SIZE_MAX, .of_numbers = average},
    {"count", 1, SIZE_MAX, .apply = count_items},
    {"random", 2, 2, .apply = draw_number},
    {"pick", 1, SIZE_MAX, .apply = draw_item},
    {"distinct", 1, SIZE_MAX, .of_numbers = distinct},
    {"percent", 1, 1, .apply = as_percent},
    {"setting", 1, 1, .apply = setting_value},
};

const ExpressionFunction *expression_function(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}

json_t *expression_apply(Interpreter *interpreter, const ExpressionFunction *function,
                         json_t *arguments)
{
    if (function->apply)
        return function->apply(interpreter, arguments);
    json_t *items = flatten(interpreter, arguments);
    size_t count = json_array_size(items);
    if (count == 0)
        return INTERPRETER_FAIL(interpreter, "%s was given an empty list", function->name);
    double *numbers = ARENA_TRY(&interpreter->arena, double, count, interpreter->error);
    if (!numbers)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (!interpreter_to_number(interpreter, json_array_get(items, i), &numbers[i]))
            return NULL;
    return interpreter_from_number(interpreter, function->of_numbers(numbers, count));
}
