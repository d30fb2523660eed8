// The metrics' settings point to these types. This test parses no value, so empty ones will do, and
// the real ones would bring in libraries that another processor may lack.
#include "knnlab/core/setting/setting.h"

const SettingType type_choice, type_count, type_positive, type_distance, type_size, type_extent;
