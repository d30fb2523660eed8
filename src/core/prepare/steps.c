// Every preparation step, in the order in which they run.
#include "knnlab/core/prepare/step.h"

// clang-format off
#define STEPS(X) \
    X(encode) \
    X(impute) \
    X(scale) \
    X(label_noise) \
    X(feature_noise) \
    X(normalize_rows) \
    X(weigh) \
    X(project) \
    X(undersample) \
    X(oversample) \
    X(condense) \
    X(edit)
// clang-format on

#define DECLARE(name) extern const Step name##_step;
#define ADDRESS(name) &name##_step,

STEPS(DECLARE)

static const Step *const steps[] = {STEPS(ADDRESS)};

const Step *step_at(size_t index)
{
    return index < COUNT_OF(steps) ? steps[index] : NULL;
}

bool step_in_use(const Step *step, const Method *method)
{
    return !step->in_use || step->in_use(method);
}

const Step *method_transforming_step(const Method *method)
{
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i]->apply && step_in_use(steps[i], method))
            return steps[i];
    return NULL;
}

const Step *method_resampling_step(const Method *method)
{
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i]->resample && step_in_use(steps[i], method))
            return steps[i];
    return NULL;
}

const Step *method_dropping_step(const Method *method)
{
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i]->drops_rows && step_in_use(steps[i], method))
            return steps[i];
    return NULL;
}

bool method_prepares_for_k(const Method *method)
{
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i]->reads_k && step_in_use(steps[i], method))
            return true;
    return false;
}

bool method_needs_numbers(const Method *method)
{
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i]->apply && !steps[i]->takes_codes && step_in_use(steps[i], method))
            return true;
    return method->rival != NULL;
}

bool method_can_share_fits(const Method *method)
{
    if (method->metric->fit || method_resampling_step(method))
        return false;
    const Step *step;
    for (size_t i = 0; (step = step_at(i)); i++)
        if (!step->learns_nothing && !step->sign_rows && step_in_use(step, method))
            return false;
    return true;
}
