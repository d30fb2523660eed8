// The values of the settings that have no field.
#include "knnlab/core/setting/setting.h"

#include <assert.h>

SettingValue parameter_get(const Parameters *parameters, const Setting *setting)
{
    assert(setting->field.size == 0);
    for (size_t i = 0; parameters && i < parameters->count; i++)
        if (parameters->items[i].setting == setting)
            return parameters->items[i].value;
    return setting->initial;
}

void parameter_set(Parameters *parameters, const Setting *setting, SettingValue value)
{
    assert(setting->field.size == 0);
    size_t place = 0;
    while (place < parameters->count && parameters->items[place].setting != setting)
        place++;
    assert(place < MOST_PARAMETERS);
    if (place == parameters->count)
        parameters->count++;
    parameters->items[place].setting = setting;
    parameters->items[place].value = value;
}
