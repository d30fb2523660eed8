#include "scene.h"

#include "knnlab/base/random.h"
#include "knnlab/core/evaluate/statistics.h"

#include <float.h>
#include <sys/param.h>

enum { QUARTERS = 4 };

static const double jitter = 0.7, margin = 0.02;

static void release_table(const void *table)
{
    table_release(table);
}

void scene_keep_memory(Call *call)
{
    call->arena = &call->result->arena;
    call->result->source = table_retain(call->table);
    call->result->release_source = release_table;
}

static bool read_axis(Call *call, const Problem *problem, const char *name, bool is_y,
                      PlaneAxis *axis)
{
    size_t column;
    if (table_find_column(call->table, name, &column, call->error)) {
        bool is_target = column == problem->target;
        *axis = (PlaneAxis){is_target ? PLANE_TARGET : PLANE_FEATURE, column};
        return !is_target || is_y || FAIL(call->error, "the target can only be the second axis");
    }
    *axis = (PlaneAxis){PLANE_COMPONENT, text_same(name, "pc2")};
    return axis->index || text_same(name, "pc1");
}

static bool choose_axes(Call *call, const Problem *problem, Strings names, Preference preference,
                        PlaneAxis axes[2])
{
    if (names.count == 0) {
        bool components = preference == PREFER_COMPONENTS ||
                          (preference == PREFER_FEATURES && call->table->image_width);
        axes[0] = (PlaneAxis){PLANE_COMPONENT, 0};
        axes[1] = (PlaneAxis){PLANE_COMPONENT, 1};
        if (!components || problem->features.count <= 2)
            plane_telling_axes(problem, axes);
        return true;
    }
    if (names.count > 2)
        return FAIL(call->error, "a plot has two axes, not %zu", names.count);
    axes[1] = (PlaneAxis){PLANE_TARGET, problem->target};
    for (size_t axis = 0; axis < names.count; axis++)
        if (!read_axis(call, problem, names.items[axis], axis == 1, &axes[axis]))
            return false;
    return axes[0].kind != axes[1].kind || axes[0].index != axes[1].index ||
           FAIL(call->error, "the two axes are the same");
}

// Its edges are round, so that a new row seldom moves them.
static Ruler find_window(const Scene *scene, size_t axis)
{
    double end = (double)scene->levels[axis].count - 0.5, low = INFINITY, high = -INFINITY;
    if (end > 0)
        return axis ? (Ruler){end, -0.5, 1} : (Ruler){-0.5, end, 1};
    for (size_t i = 0; i < scene->problem->rows.count; i++) {
        double value = plane_coordinate(&scene->plane, scene->problem->rows.items[i], axis);
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    if (low > high)
        low = high = 0;
    double half = high / 2 - low / 2, size = fmax(fabs(low), fabs(high));
    if (half <= fmax(size * 1e-13, 1e-290))
        half = fmax(size / 10, 1) * 10;
    double step = ruler_round_step(half / 20), room = 2 * margin * half;
    return (Ruler){fmax(-DBL_MAX, floor((low - room) / step) * step),
                   fmin(DBL_MAX, ceil((high + room) / step) * step), step};
}

double scene_middle(const Scene *scene, size_t axis)
{
    const Ruler *window = &scene->window[axis];
    return fabs(window->step) * round(ruler_value(window, 0.5) / window->step - 1e-9) + 0.0;
}

Scene *scene_new(Call *call, const Problem *problem, Strings names, const Word *word,
                 Preference preference)
{
    Scene *scene = ARENA_NEW(call->arena, Scene, 1);
    Training training = {.problem = problem,
                         .method = &call->settings.method,
                         .rows = problem->rows,
                         .progress = call->host->progress};
    PlaneAxis axes[2];
    if (!choose_axes(call, problem, names, preference, axes)) {
        call_blame(call, word);
        return NULL;
    }
    if (!plane_build(&scene->plane, &training, axes, call->arena, call->error))
        return NULL;
    scene->problem = problem;
    scene->rows = problem->rows;
    json_t *fields = field_array(call->result->fields, "axes");
    for (size_t axis = 0; axis < 2; axis++) {
        scene->levels[axis] = plane_levels(&scene->plane, axis, call->arena);
        scene->window[axis] = find_window(scene, axis);
        json_t *field = field_item(fields);
        field_text(field, "name", scene->plane.table.columns[axis].name);
        field_number(field, "middle", scene_middle(scene, axis));
        if (axes[axis].kind == PLANE_COMPONENT)
            field_number(field, "variance_share", scene->plane.shares[axis]);
    }
    return scene;
}

Scene *scene_of_arguments(Call *call, const Problem *problem, Preference preference)
{
    Word all = {0};
    if (call->argument_count) {
        const Word *last = &call->arguments[call->argument_count - 1];
        all.start = call->arguments->start;
        all.length = last->start + last->length - all.start;
    }
    return scene_new(call, problem,
                     working_values(call->arguments, call->argument_count, call->arena), &all,
                     preference);
}

double scene_place(const Scene *scene, size_t row, size_t axis)
{
    double value = plane_coordinate(&scene->plane, row, axis);
    if (!scene->levels[axis].count)
        return value;
    Random random = random_start(scene->plane.table.row_numbers[row], axis);
    return value + jitter * (random_uniform(&random) - 0.5);
}

static double target_of(const Scene *scene, size_t i)
{
    return scene->targets ? scene->targets[i] : scene->problem->truth[scene->rows.items[i]];
}

static Value table_value(const void *source, size_t i, size_t column)
{
    const Scene *scene = source;
    size_t row = scene->rows.items[i];
    if (column == 0)
        return NUMBER(scene->plane.table.row_numbers[row]);
    if (column > 2)
        return target_value(scene->problem,
                            column == 3 ? scene->problem->truth[row] : target_of(scene, i));
    Strings levels = scene->levels[column - 1];
    double value = plane_coordinate(&scene->plane, row, column - 1);
    return levels.count && !isnan(value) ? TEXT(levels.items[MIN((size_t)value, levels.count - 1)])
                                         : NUMBER(value);
}

static void add_table(Call *call, const Scene *scene)
{
    Grid *grid = result_data(call->result, "row");
    grid_heading(grid, scene->plane.table.columns[0].name);
    grid_heading(grid, scene->plane.table.columns[1].name);
    grid_heading(grid, call->table->columns[scene->problem->target].name);
    if (scene->targets)
        grid_heading(grid, "predicted");
    grid->compute = table_value;
    grid->source = scene;
    grid->computed_rows = scene->rows.count;
    field_count(call->result->fields, "rows", scene->rows.count);
}

// The series that the rows fall into.
typedef struct {
    Strings names;
    double cuts[QUARTERS - 1]; // between the quarters of a number
    bool by_quarter;
} Groups;

static bool cut_quarters(Call *call, const Scene *scene, Groups *groups)
{
    double *sorted = plot_numbers(call, scene->rows.count);
    if (!sorted)
        return false;
    for (size_t i = 0; i < scene->rows.count; i++)
        sorted[i] = target_of(scene, i);
    statistics_sort(sorted, scene->rows.count);
    groups->by_quarter = true;
    for (size_t i = 0; i < QUARTERS - 1; i++) {
        groups->cuts[i] = sorted[scene->rows.count * (i + 1) / QUARTERS];
        strings_format(&groups->names, call->arena, "%s%sup to %s",
                       i ? "" : call->table->columns[scene->problem->target].name, i ? "" : " ",
                       number_brief(groups->cuts[i]).text);
    }
    strings_add(&groups->names, call->arena, "above");
    return true;
}

static size_t group_of(const Scene *scene, const Groups *groups, size_t i)
{
    double target = target_of(scene, i);
    if (!groups->by_quarter)
        return scene->problem->labels.count ? (size_t)target : 0;
    size_t quarter = 0;
    while (quarter < QUARTERS - 1 && target > groups->cuts[quarter])
        quarter++;
    return quarter;
}

static bool draw_rows(Call *call, const Scene *scene, const Groups *groups)
{
    size_t count = scene->rows.count, hidden = 0;
    size_t *starts = ARENA_NEW(call->arena, size_t, groups->names.count + 1);
    double *x = plot_numbers(call, 2 * count);
    if (!x)
        return false;
    double *y = x + count;
    for (size_t i = 0; i < count; i++)
        starts[group_of(scene, groups, i) + 1]++;
    for (size_t group = 0; group < groups->names.count; group++) {
        size_t start = starts[group];
        plot_add_series(call, scene->plot,
                        (Series){.name = groups->names.items[group],
                                 .kind = SERIES_POINTS,
                                 .style = group,
                                 .count = starts[group + 1],
                                 .x = x + start,
                                 .y = y + start});
        starts[group + 1] += start;
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = starts[group_of(scene, groups, i)]++;
        x[at] = scene_place(scene, scene->rows.items[i], 0);
        y[at] = scene_place(scene, scene->rows.items[i], 1);
        hidden += isnan(x[at]) || isnan(y[at]);
    }
    if (hidden)
        result_note(call->result, "not drawn: %zu row%s with a missing value", hidden,
                    text_plural(hidden));
    return true;
}

static Axis describe_axis(Call *call, const Scene *scene, size_t axis)
{
    const char *name = scene->plane.table.columns[axis].name;
    if (scene->plane.axes[axis].kind == PLANE_COMPONENT)
        name = arena_format(call->arena, "%s (%.0f%% of variance)", name,
                            100 * scene->plane.shares[axis]);
    return (Axis){.label = name, .names = scene->levels[axis]};
}

bool scene_draw(Call *call, Scene *scene, const char *title, bool plain)
{
    result_text(call->result, TONE_FAINT, "%s", title);
    scene->plot = plot_begin(call, "%s", title);
    scene->plot->crowd = true;
    scene->plot->x = describe_axis(call, scene, 0);
    scene->plot->y = describe_axis(call, scene, 1);
    add_table(call, scene);

    Groups groups = {.names = scene->problem->labels};
    if (!groups.names.count && (plain || scene->plane.axes[1].kind == PLANE_TARGET))
        strings_add(&groups.names, call->arena, "row");
    return (groups.names.count || cut_quarters(call, scene, &groups)) &&
           draw_rows(call, scene, &groups);
}

void scene_frame(const Scene *scene)
{
    Axis *axes[] = {&scene->plot->x, &scene->plot->y};
    for (size_t axis = 0; axis < 2; axis++) {
        axes[axis]->low = scene->window[axis].low;
        axes[axis]->high = scene->window[axis].high;
    }
}

const char *scene_limitation(const Scene *scene, Arena *arena)
{
    const Plane *plane = &scene->plane;
    size_t shown = 0;
    for (size_t axis = 0; axis < 2; axis++)
        shown += plane->axes[axis].kind == PLANE_FEATURE &&
                 columns_contain(scene->problem->features, plane->axes[axis].index);
    if (shown == scene->problem->features.count && shown == plane->problem.features.count)
        return "";
    return plane->problem.features.count == 1
               ? arena_format(arena, " of a model on %s alone", plane->table.columns[0].name)
               : " of a model on these two axes alone";
}
