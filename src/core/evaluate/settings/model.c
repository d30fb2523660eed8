// The setting that chooses between KNN and its rivals.
#include "records.h"

#include "knnlab/core/model/rival.h"

static const char KNN[] = "knn";

static Strings list_models(Arena *arena)
{
    Strings names = {0};
    strings_add(&names, arena, KNN);
    for (size_t i = 0; rival_at(i); i++)
        strings_add(&names, arena, rival_at(i)->name);
    return names;
}

static const Rival *find_rival(const char *name)
{
    for (size_t i = 0; rival_at(i); i++)
        if (text_same(rival_at(i)->name, name))
            return rival_at(i);
    return NULL;
}

static bool parse_model(const SettingContext *context, const ValueText *typed, SettingValue *value)
{
    value->descriptor = find_rival(typed->text);
    if (value->descriptor || text_same(typed->text, KNN))
        return true;
    return refuse_unknown("model", typed->text, list_models(context->arena), context->error);
}

static const char *print_model(const SettingContext *context, SettingValue value)
{
    (void)context;
    const Rival *rival = value.descriptor;
    return rival ? rival->name : KNN;
}

static const SettingType type_model = {
    .size = sizeof(const Rival *),
    .parse = parse_model,
    .print = print_model,
    .list = LIST_OF_CHOICES,
};

static bool suits_task(const SettingContext *context, const char *name)
{
    const Rival *rival = find_rival(name);
    if (!rival || !rival->needs_classes)
        return true;
    return settings_task(context->settings, context->table) == TASK_CLASSIFICATION;
}

const Setting model_setting = {
    .name = "model",
    .help =
        "KNN, or one of two simple models to compare it with. `centroid` predicts the class "
        "whose mean is nearest. `linear` is linear discriminant analysis, or least squares in "
        "regression. Under `split loo` a model may need a new fit for each row, as after a step "
        "that learns. If that takes long, use `split cv`.",
    .stage = STAGE_SEARCH,
    .field = FIELD(method.rival),
    .type = &type_model,
    .list_choices = list_models,
    .suits = suits_task,
    .bare_in_label = true,
};

bool method_uses_metric(const Method *method)
{
    return !method->rival || method->rival->uses_metric;
}
