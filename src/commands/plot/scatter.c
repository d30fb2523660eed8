#include "scatter.h"

#include "commands/common/arguments.h"
#include "commands/common/values.h"
#include "knnlab/base/random.h"
#include "knnlab/base/statistics.h"
#include "knnlab/core/prepare/project.h"

#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <sys/param.h>

enum { QUARTERS = 4, NAMED_LOADINGS = 3 };

static const double jitter = 0.7, margin = 0.02;

static void release_table(const void *table)
{
    table_release(table);
}

void scatter_keep_memory(Call *call)
{
    call->arena = &call->result->arena;
    call->result->source = table_retain(call->table);
    call->result->release_source = release_table;
}

// Its edges are round, so that a new row seldom moves them.
static AxisRange find_window(const Scatter *scatter, size_t axis)
{
    double end = (double)scatter->levels[axis].count - 0.5, low = INFINITY, high = -INFINITY;
    if (end > 0)
        return axis ? (AxisRange){end, -0.5, 1} : (AxisRange){-0.5, end, 1};
    for (size_t i = 0; i < scatter->problem->rows.count; i++) {
        double value = plane_coordinate(&scatter->plane, scatter->problem->rows.items[i], axis);
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    if (low > high)
        low = high = 0;
    double half = high / 2 - low / 2, size = fmax(fabs(low), fabs(high));
    if (half <= fmax(size * 1e-13, 1e-290))
        half = fmax(size / 10, 1) * 10;
    double step = axis_round_step(half / 20), room = 2 * margin * half;
    return (AxisRange){fmax(-DBL_MAX, floor((low - room) / step) * step),
                       fmin(DBL_MAX, ceil((high + room) / step) * step), step};
}

double scatter_middle(const Scatter *scatter, size_t axis)
{
    const AxisRange *window = &scatter->window[axis];
    return fabs(window->step) * round(axis_range_value(window, 0.5) / window->step - 1e-9) + 0.0;
}

static bool has_variance_share(const Plane *plane, size_t axis)
{
    return plane->axes[axis].kind == PLANE_COMPONENT &&
           !projection_type(plane->project)->reads_labels;
}

Scatter *scatter_new(Call *call, const Problem *problem, Strings names, const Word *word,
                     DefaultAxes default_axes)
{
    Scatter *scatter = ARENA_NEW(call->arena, Scatter, 1);
    Method method = call->settings.method;
    Training training = {.problem = problem,
                         .seed = call->settings.split.seed,
                         .method = &method,
                         .rows = problem->rows,
                         .progress = call->host->progress};
    PlaneAxis axes[2];
    Project named = PROJECT_NONE;
    if (!scatter_choose_axes(call, problem, names, default_axes, axes, &named)) {
        call_point_at(call, word);
        return NULL;
    }
    // A plane has principal components without being asked.
    if (named != PROJECT_NONE && (named != PROJECT_PCA || method.project != PROJECT_NONE))
        method.project = named;
    if (!plane_build(&scatter->plane, &training, axes, call->arena, call->error))
        return NULL;
    scatter->problem = problem;
    scatter->rows = problem->rows;
    json_t *fields = field_array(call->result->fields, "axes");
    for (size_t axis = 0; axis < 2; axis++) {
        scatter->levels[axis] = plane_levels(&scatter->plane, axis, call->arena);
        scatter->window[axis] = find_window(scatter, axis);
        json_t *field = field_item(fields);
        field_text(field, "name", scatter->plane.table.columns[axis].name);
        field_number(field, "middle", scatter_middle(scatter, axis));
        call->result->summary.axes[axis] = (PlaneAxisSummary){
            scatter->plane.table.columns[axis].name, scatter_middle(scatter, axis)};
        if (has_variance_share(&scatter->plane, axis))
            field_number(field, "variance_share", scatter->plane.shares[axis]);
    }
    return scatter;
}

Scatter *scatter_of_arguments(Call *call, const Problem *problem, DefaultAxes default_axes)
{
    Word all = {0};
    if (call->argument_count) {
        const Word *last = &call->arguments[call->argument_count - 1];
        all.start = call->arguments->start;
        all.length = last->start + last->length - all.start;
    }
    return scatter_new(call, problem,
                       arguments_values(call->arguments, call->argument_count, call->arena), &all,
                       default_axes);
}

void scatter_use_model(Scatter *scatter, const Model *model)
{
    scatter->model = model;
    scatter->rows = model->rows;
}

static Origin origin_of(const Scatter *scatter, size_t i)
{
    return scatter->model ? model_origin(scatter->model, i) : (Origin){.kind = ORIGIN_TABLE};
}

static double coordinate_of(const Scatter *scatter, size_t i, size_t axis)
{
    if (scatter->model)
        return plane_model_coordinate(&scatter->plane, scatter->model, i, axis);
    return plane_coordinate(&scatter->plane, scatter->rows.items[i], axis);
}

double scatter_position(const Scatter *scatter, size_t place, size_t axis)
{
    double value = coordinate_of(scatter, place, axis);
    if (!scatter->levels[axis].count)
        return value;
    Random random =
        random_start(scatter->plane.table.row_numbers[scatter->rows.items[place]], axis);
    return value + jitter * (random_uniform(&random) - 0.5);
}

static double target_of(const Scatter *scatter, size_t i)
{
    if (scatter->targets)
        return scatter->targets[i];
    return scatter->model ? scatter->model->truth[i]
                          : scatter->problem->truth[scatter->rows.items[i]];
}

static Value table_value(const void *source, size_t i, size_t column)
{
    const Scatter *scatter = source;
    size_t row = scatter->rows.items[i];
    if (column == 0)
        return origin_value(&scatter->plane.table, row, origin_of(scatter, i));
    if (column > 2)
        return target_value(scatter->problem, column == 3 && scatter->targets
                                                  ? scatter->problem->truth[row]
                                                  : target_of(scatter, i));
    Strings levels = scatter->levels[column - 1];
    double value = coordinate_of(scatter, i, column - 1);
    return levels.count && !isnan(value) ? TEXT(levels.items[MIN((size_t)value, levels.count - 1)])
                                         : NUMBER(value);
}

static void add_table(Call *call, const Scatter *scatter)
{
    Listing *listing = result_data(call->result, "row");
    listing_heading(listing, scatter->plane.table.columns[0].name);
    listing_heading(listing, scatter->plane.table.columns[1].name);
    listing_heading(listing, call->table->columns[scatter->problem->target].name);
    if (scatter->targets)
        listing_heading(listing, "predicted");
    listing->compute = table_value;
    listing->source = scatter;
    listing->computed_rows = scatter->rows.count;
    field_count(call->result->fields, "rows", scatter->rows.count);
}

// The series that the rows fall into.
typedef struct {
    Strings names;
    double cuts[QUARTERS - 1]; // between the quarters of a number
    bool by_quarter;
} Groups;

static bool cut_quarters(Call *call, const Scatter *scatter, Groups *groups)
{
    size_t count = scatter->rows.count;
    double *targets = plot_numbers(call, count);
    if (!targets)
        return false;
    for (size_t i = 0; i < count; i++)
        targets[i] = target_of(scatter, i);
    groups->by_quarter = true;
    for (size_t i = 0; i < QUARTERS - 1; i++) {
        groups->cuts[i] = statistics_select(targets, count, count * (i + 1) / QUARTERS);
        strings_format(&groups->names, call->arena, "%s%sup to %s",
                       i ? "" : call->table->columns[scatter->problem->target].name, i ? "" : " ",
                       number_brief(groups->cuts[i]).text);
    }
    strings_add(&groups->names, call->arena, "above");
    return true;
}

static size_t group_of(const Scatter *scatter, const Groups *groups, size_t i)
{
    double target = target_of(scatter, i);
    if (!groups->by_quarter)
        return scatter->problem->labels.count ? (size_t)target : 0;
    size_t quarter = 0;
    while (quarter < QUARTERS - 1 && target > groups->cuts[quarter])
        quarter++;
    return quarter;
}

static bool draw_rows(Call *call, const Scatter *scatter, const Groups *groups)
{
    size_t count = scatter->rows.count, hidden = 0;
    size_t *starts = ARENA_NEW(call->arena, size_t, groups->names.count + 1);
    double *x = plot_numbers(call, 2 * count);
    if (!x)
        return false;
    double *y = x + count;
    for (size_t i = 0; i < count; i++)
        starts[group_of(scatter, groups, i) + 1]++;
    for (size_t group = 0; group < groups->names.count; group++) {
        size_t start = starts[group];
        plot_add_series(call, scatter->plot,
                        (Series){.name = groups->names.items[group],
                                 .kind = SERIES_POINTS,
                                 .style = group,
                                 .count = starts[group + 1],
                                 .x = x + start,
                                 .y = y + start});
        starts[group + 1] += start;
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = starts[group_of(scatter, groups, i)]++;
        x[at] = scatter_position(scatter, i, 0);
        y[at] = scatter_position(scatter, i, 1);
        hidden += isnan(x[at]) || isnan(y[at]);
    }
    if (hidden)
        result_note(call->result, "not drawn: %zu row%s with a missing value", hidden,
                    text_plural(hidden));
    return true;
}

static Axis describe_axis(Call *call, const Scatter *scatter, size_t axis)
{
    const char *name = scatter->plane.table.columns[axis].name;
    if (has_variance_share(&scatter->plane, axis))
        name = arena_format(call->arena, "%s (%.0f%% of variance)", name,
                            100 * scatter->plane.shares[axis]);
    return (Axis){.label = name, .names = scatter->levels[axis]};
}

static void describe_map(Call *call, const Scatter *scatter)
{
    const double *loadings = scatter->plane.loadings;
    Strings names = column_names(call->table, scatter->problem->features, call->arena), parts = {0};
    json_t *fields = field_object(call->result->fields, "leans_on");
    for (size_t f = 0; f < names.count; f++)
        field_number(fields, names.items[f], loadings[f]);
    size_t largest[NAMED_LOADINGS], count = MIN(NAMED_LOADINGS, names.count);
    gsl_sort_largest_index(largest, count, loadings, 1, names.count);
    for (size_t i = 0; i < count && loadings[largest[i]] > 0; i++)
        strings_format(&parts, call->arena, "%s %.0f%%", names.items[largest[i]],
                       100 * loadings[largest[i]]);
    if (parts.count)
        result_text(call->result, TONE_PLAIN, "the map leans on %s",
                    strings_join(parts, ", ", call->arena));
    if (projection_type(scatter->plane.project)->reads_labels)
        result_note(call->result, "the map was learned from these labels, so the picture flatters");
}

bool scatter_draw(Call *call, Scatter *scatter, const char *title, bool one_marker)
{
    result_text(call->result, TONE_FAINT, "%s", title);
    if (scatter->plane.loadings)
        describe_map(call, scatter);
    scatter->plot = plot_begin(call, "%s", title);
    scatter->plot->points_are_rows = true;
    scatter->plot->x = describe_axis(call, scatter, 0);
    scatter->plot->y = describe_axis(call, scatter, 1);
    add_table(call, scatter);

    Groups groups = {.names = scatter->problem->labels};
    if (!groups.names.count && (one_marker || scatter->plane.axes[1].kind == PLANE_TARGET))
        strings_add(&groups.names, call->arena, "row");
    if (groups.names.count == 0 && !cut_quarters(call, scatter, &groups))
        return false;
    return draw_rows(call, scatter, &groups);
}

void scatter_fix_axes(const Scatter *scatter)
{
    Axis *axes[] = {&scatter->plot->x, &scatter->plot->y};
    for (size_t axis = 0; axis < 2; axis++) {
        axes[axis]->low = scatter->window[axis].low;
        axes[axis]->high = scatter->window[axis].high;
    }
}

const char *scatter_model_caveat(const Scatter *scatter, Arena *arena)
{
    const Plane *plane = &scatter->plane;
    size_t shown = 0;
    for (size_t axis = 0; axis < 2; axis++)
        shown += plane->axes[axis].kind == PLANE_FEATURE &&
                 columns_contain(scatter->problem->features, plane->axes[axis].index);
    if (shown == scatter->problem->features.count && shown == plane->problem.features.count)
        return "";
    return plane->problem.features.count == 1
               ? arena_format(arena, " of a model on %s alone", plane->table.columns[0].name)
               : " of a model on these two axes alone";
}
