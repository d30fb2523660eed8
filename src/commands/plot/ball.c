// The balls of several metrics around one point of an empty plane. The data plays no part.
#include "knnlab/core/metric/ball.h"
#include "commands/common/arguments.h"
#include "commands/common/facts.h"
#include "commands/common/geometry.h"
#include "plots.h"

#include <assert.h>

enum { MOST_BALLS = 100, REACH = 8 }; // an edge is looked for within REACH times the picture's unit

static const double FARTHEST_CENTER = 1e6;

// What is the same for every ball, and the metrics that need a note.
typedef struct {
    double center[2], radius, reach;
    Plot *plot;
    Strings need_data, open, cut;
} BallPicture;

static bool read_center(Call *call, double center[2])
{
    Strings values = arguments_values(call->arguments, call->argument_count, call->arena);
    if (values.count != 0 && values.count != 2)
        return REFUSE(call, call->arguments, "the center of a ball is two numbers, such as 1 2");
    for (size_t axis = 0; axis < values.count; axis++)
        if (!number_parse(values.items[axis], &center[axis]) ||
            fabs(center[axis]) > FARTHEST_CENTER)
            return REFUSE(call, call->arguments,
                          "the center of a ball is two numbers of at most a million, not '%s'",
                          values.items[axis]);
    return true;
}

// Finds the outline, and notes what is odd about it. False if there is nothing to draw.
static bool find_outline(Call *call, BallPicture *picture, const Ball *ball, const char *label,
                         double *const outline[2])
{
    bool is_within_reach = ball_outline(ball, outline, call->arena);
    size_t edges = 0;
    for (size_t ray = 0; ray < BALL_POINTS; ray++) {
        edges += hypot(outline[0][ray], outline[1][ray]) > 0;
        for (size_t axis = 0; axis < 2; axis++)
            outline[axis][ray] += picture->center[axis];
    }
    if (edges < BALL_POINTS)
        strings_add(is_within_reach ? &picture->cut : &picture->open, call->arena, label);
    return edges > 0;
}

static bool add_ball(Call *call, BallPicture *picture, const Method *method, const char *label)
{
    if (method->metric->fit || method->metric->scales_by_range) {
        strings_add(&picture->need_data, call->arena, label);
        return true;
    }
    Matrix rows = {.values = picture->center, .rows = 1, .columns = 2, .stride = 2};
    Ball ball = {.metric = metric_fit(method->metric, &method->parameters,
                                      &(MetricTraining){.rows = &rows}, call->arena, call->error),
                 .center = picture->center,
                 .columns = {0, 1},
                 .radius = picture->radius,
                 .reach = picture->reach};
    double *x = plot_numbers(call, BALL_POINTS), *y = plot_numbers(call, BALL_POINTS);
    if (!ball.metric || !x || !y)
        return false;
    double *const outline[] = {x, y};
    if (find_outline(call, picture, &ball, label, outline))
        plot_add_series(call, picture->plot,
                        (Series){.name = label,
                                 .kind = SERIES_CURVE,
                                 .style = picture->plot->series_count,
                                 .count = BALL_POINTS,
                                 .x = x,
                                 .y = y});
    return true;
}

static void list_outlines(Call *call, const Plot *plot)
{
    FactTable table = fact_table(call->result, "outlines", call->arena);
    for (size_t j = 0; j < plot->series_count; j++) {
        const Series *ball = &plot->series[j];
        for (size_t i = 0; i < ball->count; i++) {
            Facts *facts = fact_table_add_row(&table);
            fact_text(facts, "metric", ball->name);
            fact_number(facts, "x1", ball->x[i]);
            fact_number(facts, "x2", ball->y[i]);
        }
    }
    fact_table_export(&table, call->result);
}

static Strings describe_gaps(const BallPicture *picture, Arena *arena)
{
    enum { NAMED = 6 };
    Strings notes = {0};
    if (picture->need_data.count)
        strings_format(&notes, arena, "the ball depends on the data under %s; see `plot neighbors`",
                       strings_summary(picture->need_data, NAMED, arena));
    if (picture->open.count)
        strings_format(&notes, arena, "in some directions the ball has no edge within %s under %s",
                       number_brief(picture->reach).text,
                       strings_summary(picture->open, NAMED, arena));
    if (picture->cut.count)
        strings_format(
            &notes, arena,
            "in some directions the distance skips the radius, or is not defined, under %s",
            strings_summary(picture->cut, NAMED, arena));
    return notes;
}

static void begin_picture(Call *call, const Sweep *sweep, BallPicture *picture)
{
    const MetricType *metric = sweep->entries->settings.method.metric;
    const char *subject = metric->name;
    for (size_t i = 1; i < sweep->count; i++)
        if (sweep->entries[i].settings.method.metric != metric)
            subject = "each metric";
    result_heading(call->result, "the points that %s puts at distance %s from (%s, %s)", subject,
                   number_brief(picture->radius).text, number_brief(picture->center[0]).text,
                   number_brief(picture->center[1]).text);
    picture->plot = result_plot(call->result);
    picture->plot->title = picture->radius == 1 ? "unit balls" : "balls of one radius";
    field_text(call->result->fields, "title", picture->plot->title);
    picture->plot->aspect = 1;
    picture->plot->x.label = "x1";
    picture->plot->y.label = "x2";
}

bool plot_ball(Call *call)
{
    Sweep sweep;
    BallPicture picture = {0};
    if (!read_center(call, picture.center) || !geometry_build_sweep(call, MOST_BALLS, &sweep))
        return false;
    const VoteRule *rule = &sweep.entries->settings.method.vote;
    picture.radius = call_setting(call, "radius") && vote_by_radius(rule) ? rule->radius : 1;
    picture.reach = REACH * fmax(fmax(picture.radius, sqrt(picture.radius)),
                                 hypot(picture.center[0], picture.center[1]));
    begin_picture(call, &sweep, &picture);
    for (const Entry *entry = sweep.entries; entry < sweep.entries + sweep.count; entry++)
        if (!add_ball(call, &picture, &entry->settings.method, geometry_label(call, &sweep, entry)))
            return false;
    Strings notes = describe_gaps(&picture, call->arena);
    if (picture.plot->series_count == 0) {
        assert(notes.count > 0);
        error_set(call->error, "there is no ball to draw: %s", notes.items[0]);
        if (!picture.need_data.count)
            error_hint(call->error,
                       "try another center or radius, as in `plot ball 1 2 radius 0.2`");
        return false;
    }
    for (size_t i = 0; i < notes.count; i++)
        result_note(call->result, "%s", notes.items[i]);
    list_outlines(call, picture.plot);
    return true;
}
