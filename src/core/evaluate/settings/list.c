// Every setting, in the order that `settings`, headings and the manual show them.
#include "records.h"

#include "knnlab/core/prepare/step.h"

#include <assert.h>
#include <pthread.h>

// A metric's parameters are not listed here: they come from the metric, and follow `metric`.
// Nor need those of a preparation step be: they follow `missing`.
#define SETTINGS(X)                                                                                \
    X(model)                                                                                       \
    X(k)                                                                                           \
    X(metric)                                                                                      \
    X(normalize)                                                                                   \
    X(scale_on)                                                                                    \
    X(weights)                                                                                     \
    X(ties)                                                                                        \
    X(tiebreak)                                                                                    \
    X(radius)                                                                                      \
    X(positive)                                                                                    \
    X(threshold)                                                                                   \
    X(encode)                                                                                      \
    X(missing)                                                                                     \
    X(split)                                                                                       \
    X(test_size)                                                                                   \
    X(train_size)                                                                                  \
    X(test_rows)                                                                                   \
    X(sample)                                                                                      \
    X(group)                                                                                       \
    X(folds)                                                                                       \
    X(repeats)                                                                                     \
    X(seed)                                                                                        \
    X(score)                                                                                       \
    X(target)                                                                                      \
    X(task)                                                                                        \
    X(features)                                                                                    \
    X(ignore)

#define DECLARE(name) extern const Setting name##_setting;
#define ADDRESS(name) &name##_setting,

SETTINGS(DECLARE)

static const Setting *const listed[] = {SETTINGS(ADDRESS)};

// Filled once, and constant from then on.
static const Setting *all[COUNT_OF(listed) * 2 + MOST_PARAMETERS];
static size_t all_count;

static void add_if_new(const Setting *setting)
{
    for (size_t i = 0; i < all_count; i++)
        if (all[i] == setting)
            return;
    assert(all_count < COUNT_OF(all));
    assert(setting->field.size == 0 || setting->field.size == setting->type->size);
    all[all_count++] = setting;
}

static void add_step_settings(void)
{
    for (size_t i = 0; step_at(i); i++)
        for (size_t s = 0; s < MOST_STEP_SETTINGS && step_at(i)->settings[s]; s++)
            add_if_new(step_at(i)->settings[s]);
}

static void collect_settings(void)
{
    for (size_t i = 0; i < COUNT_OF(listed); i++) {
        add_if_new(listed[i]);
        if (listed[i] == &missing_setting)
            add_step_settings();
        if (listed[i] != &metric_setting)
            continue;
        for (size_t m = 0; metric_setting_at(m); m++)
            add_if_new(metric_setting_at(m));
    }
}

const Setting *setting_at(size_t index)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, collect_settings);
    return index < all_count ? all[index] : NULL;
}

const Setting *setting_find(const char *name)
{
    for (size_t i = 0; setting_at(i); i++)
        if (text_same(setting_at(i)->name, name))
            return setting_at(i);
    return NULL;
}
