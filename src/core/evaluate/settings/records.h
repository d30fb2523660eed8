// What the files of this folder share.
#ifndef KNNLAB_CORE_EVALUATE_SETTINGS_RECORDS_H
#define KNNLAB_CORE_EVALUATE_SETTINGS_RECORDS_H

#include "knnlab/core/evaluate/settings.h"

#define FIELD(member) SETTING_FIELD(Settings, member)

// Writes this one value, and nothing that follows from it.
void setting_store(const Setting *setting, SettingValue value, Settings *settings);

bool method_uses_metric(const Method *method);

// Whether it is a parameter of some metrics, but not of this method's.
bool setting_is_of_other_metric(const Setting *setting, const Method *method);

#endif
