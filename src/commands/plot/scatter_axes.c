// Which two axes a plot of rows has: those that are named, or else a default.
#include "scatter.h"

#include "knnlab/core/prepare/project.h"

// A name such as pc1 or nca2 gives its place and the map that it is from.
static bool find_component(Call *call, const char *name, PlaneAxis *axis, Project *map)
{
    for (Project project = PROJECT_PCA; projection_type(project); project++) {
        for (size_t index = 0; index < 2; index++) {
            const char *prefix = projection_type(project)->prefix;
            if (!text_same(name, arena_format(call->arena, "%s%zu", prefix, index + 1)))
                continue;
            if (*map != PROJECT_NONE && *map != project)
                return FAIL(call->error, "the two axes must come from the same map");
            *axis = (PlaneAxis){PLANE_COMPONENT, index};
            *map = project;
            return true;
        }
    }
    return false; // with the error about the column
}

static bool read_axis(Call *call, const Problem *problem, const char *name, bool is_y,
                      PlaneAxis *axis, Project *map)
{
    size_t column;
    if (table_find_column(call->table, name, &column, call->error)) {
        bool is_target = column == problem->target;
        if (is_target && !is_y)
            return FAIL(call->error, "the target can only be the second axis");
        *axis = (PlaneAxis){is_target ? PLANE_TARGET : PLANE_FEATURE, column};
        return true;
    }
    return find_component(call, name, axis, map);
}

static bool prefers_components(const Call *call, const Problem *problem, DefaultAxes default_axes)
{
    bool projects = call->settings.method.project != PROJECT_NONE;
    if (default_axes == PREFER_COMPONENTS)
        return problem->features.count > (projects ? 1 : 2);
    if (default_axes == ONLY_FEATURES || problem->features.count <= 2)
        return false;
    return projects || call->table->image_width;
}

bool scatter_choose_axes(Call *call, const Problem *problem, Strings names,
                         DefaultAxes default_axes, PlaneAxis axes[2], Project *map)
{
    if (names.count == 0) {
        axes[0] = (PlaneAxis){PLANE_COMPONENT, 0};
        axes[1] = (PlaneAxis){PLANE_COMPONENT, 1};
        if (!prefers_components(call, problem, default_axes))
            plane_informative_axes(problem, axes);
        return true;
    }
    if (names.count > 2)
        return FAIL(call->error, "a plot has two axes, not %zu", names.count);
    axes[1] = (PlaneAxis){PLANE_TARGET, problem->target};
    for (size_t axis = 0; axis < names.count; axis++)
        if (!read_axis(call, problem, names.items[axis], axis == 1, &axes[axis], map))
            return false;
    if (axes[0].kind == axes[1].kind && axes[0].index == axes[1].index)
        return FAIL(call->error, "the two axes are the same");
    return true;
}
