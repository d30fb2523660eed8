// Short ways to fill in a result's JSON fields. Text that is not UTF-8 is kept: the writer mends
// it.
#include "knnlab/report/result.h"

#include <math.h>

json_t *field_from_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

void field_number(json_t *object, const char *name, double number)
{
    json_object_set_new_nocheck(object, name, field_from_number(number));
}

void field_count(json_t *object, const char *name, size_t count)
{
    json_object_set_new_nocheck(object, name, json_integer((json_int_t)count));
}

void field_flag(json_t *object, const char *name, bool flag)
{
    json_object_set_new_nocheck(object, name, json_boolean(flag));
}

void field_text(json_t *object, const char *name, const char *text)
{
    json_object_set_new_nocheck(object, name, json_string_nocheck(text));
}

void field_strings(json_t *object, const char *name, Strings strings)
{
    json_t *array = field_array(object, name);
    for (size_t i = 0; i < strings.count; i++)
        json_array_append_new(array, json_string_nocheck(strings.items[i]));
}

json_t *field_object(json_t *object, const char *name)
{
    json_object_set_new_nocheck(object, name, json_object());
    return json_object_get(object, name);
}

json_t *field_array(json_t *object, const char *name)
{
    json_object_set_new_nocheck(object, name, json_array());
    return json_object_get(object, name);
}

json_t *field_item(json_t *array)
{
    json_array_append_new(array, json_object());
    return json_array_get(array, json_array_size(array) - 1);
}
