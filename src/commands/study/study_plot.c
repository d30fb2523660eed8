// The picture of a study: its diagram of ranks, or its curves.
#include "commands/common/drawing.h"
#include "study_report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { DRAWN_ENTRIES = 16, NO_LIST = -1 };

// The list that would run along x: an amount of preparation, such as noise, or else any numbers.
static int find_axis(const Study *study, bool any_numbers)
{
    int found = NO_LIST;
    for (size_t i = 0; i < study->list_count; i++) {
        const Setting *setting = study->lists[i].setting;
        if (!study->lists[i].varies || setting->type->list != LIST_OF_NUMBERS)
            continue;
        if (setting->stage == STAGE_PREPARATION)
            return (int)i;
        if (any_numbers && found == NO_LIST)
            found = (int)i;
    }
    return found;
}

bool study_check_picture(Call *call, const Study *study)
{
    const Word *draw = call_option(call, "draw");
    if (!draw || word_is(draw, "ranks"))
        return true;
    if (!word_is(draw, "curves"))
        return REFUSE(call, draw, "draw must be ranks or curves, not '%s'", draw->text);
    if (find_axis(study, true) == NO_LIST)
        return REFUSE(call, draw, "curves need a list of numbers, such as `k 1..9`");
    return true;
}

static void draw_ranks(Call *call, const StudyRanking *ranking, Plot *plot)
{
    Arena *arena = &call->result->arena;
    const RankTests *tests = &ranking->tests;
    size_t count = MIN(tests->count, DRAWN_ENTRIES);
    for (size_t place = 0; place < count; place++) {
        const RankedEntry *ranked = &tests->places[place];
        ARENA_PUSH(arena, plot->ranks, plot->rank_count,
                   (RankMark){.name = arena_format(arena, "%s", ranking->entries[place]->label),
                              .rank = ranked->mean_rank,
                              .last_joined = MIN(ranked->last_undecided, count - 1)});
    }
    plot->title = "critical-difference diagram";
    plot->x = (Axis){.label = "mean rank (1 is best); a bar joins those that the tests cannot tell "
                              "apart",
                     .whole = true,
                     .low = 1,
                     .high = (double)count};
    if (count == tests->count)
        return;
    plot->x.low = floor(plot->ranks[0].rank);
    plot->x.high = floor(plot->ranks[count - 1].rank) + 1;
    plot->x.label =
        arena_format(arena, "mean rank of the best %zu of %zu; a bar joins those not told apart",
                     count, tests->count);
}

// The entry's label without the list that runs along x.
static const char *curve_name(const Study *study, const StudyEntry *entry, size_t axis,
                              Arena *arena)
{
    const char **rest = ARENA_NEW(arena, const char *, study->list_count);
    for (size_t i = 0; i < study->list_count; i++)
        rest[i] = i == axis ? NULL : entry->values[i];
    return study_label(study, rest, arena);
}

typedef struct {
    const char *name;
    double *x, *y;
    size_t count;
} StudyCurve;

static void add_point(StudyCurve *curve, double x, double y)
{
    size_t place = curve->count++;
    for (; place > 0 && curve->x[place - 1] > x; place--) {
        curve->x[place] = curve->x[place - 1];
        curve->y[place] = curve->y[place - 1];
    }
    curve->x[place] = x;
    curve->y[place] = y;
}

// Curves come in the order of their best entries. An entry without a number has no place on them.
static void draw_curves(Call *call, const Study *study, const StudyRanking *ranking, size_t axis,
                        Plot *plot)
{
    Arena *arena = &call->result->arena;
    bool by_score = study_scores_compare(study);
    StudyCurve curves[DRAWN_ENTRIES / 2];
    size_t count = 0, room = ranking->tests.count;
    for (size_t place = 0; place < ranking->tests.count; place++) {
        const StudyEntry *entry = ranking->entries[place];
        const char *name = curve_name(study, entry, axis, call->arena);
        char *end = NULL;
        double x = entry->values[axis] ? strtod(entry->values[axis], &end) : NAN;
        size_t found = 0;
        while (found < count && strcmp(curves[found].name, name) != 0)
            found++;
        if (isnan(x) || end == entry->values[axis])
            continue;
        if (found == COUNT_OF(curves)) {
            plot->data_name = "the best curves";
            continue;
        }
        if (found == count)
            curves[count++] = (StudyCurve){name, ARENA_NEW(arena, double, room),
                                           ARENA_NEW(arena, double, room), 0};
        add_point(&curves[found], x,
                  by_score ? study_mean_score(study, entry)
                           : ranking->tests.places[place].mean_rank);
    }
    for (size_t i = 0; i < count; i++)
        plot_add_series(call, plot,
                        (Series){.name = *curves[i].name ? curves[i].name : NULL,
                                 .kind = SERIES_LINE,
                                 .style = i,
                                 .count = curves[i].count,
                                 .x = curves[i].x,
                                 .y = curves[i].y});
}

static void label_curves(const Study *study, const StudyList *list, Plot *plot, Arena *arena)
{
    plot->x = (Axis){.label = arena_format(arena, "%s%s", list->setting->name,
                                           strchr(list->typed.text, '%') ? " (%)" : ""),
                     .whole = list->setting->type->is_whole};
    plot->y = (Axis){.label = "mean rank"};
    const StudySet *ranked = study->sets;
    while (!ranked->is_ranked)
        ranked++;
    const ScoreInfo *score = score_info(ranked->score);
    if (study_scores_compare(study))
        plot->y = (Axis){.label = arena_format(arena, "mean %s", score->title),
                         .percent = score->percent};
    plot->title = arena_format(arena, "%s against %s", plot->y.label, list->setting->name);
}

void study_draw(Call *call, const Study *study, const StudyRanking *ranking)
{
    const Word *draw = call_option(call, "draw");
    int axis = draw && word_is(draw, "ranks") ? NO_LIST : find_axis(study, draw != NULL);
    Plot *plot = result_plot(call->result);
    if (axis == NO_LIST) {
        draw_ranks(call, ranking, plot);
        return;
    }
    label_curves(study, &study->lists[axis], plot, &call->result->arena);
    draw_curves(call, study, ranking, (size_t)axis, plot);
    if (plot->data_name)
        result_note(call->result, "only the best %zu curves are drawn", plot->series_count);
}
