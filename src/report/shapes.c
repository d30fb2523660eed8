#include "shapes.h"

#include <string.h>
#include <strings.h>

static const Shape SHAPES[] = {
    {{"circle", "dot"}, u'●', 'o', "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z"},
    {{"triangle"}, u'▲', '^', "M0-1.3L1.2.85H-1.2z"},
    {{"square", "box"}, u'■', '#', "M-.88-.88H.88V.88H-.88z"},
    {{"diamond", "rhombus"}, u'◆', 'd', "M0-1.25L1.25 0L0 1.25L-1.25 0z"},
    {{0}, u'▼', 'v', "M0 1.3L1.2-.85H-1.2z"},
    {{"plus"}, '+', '+', "M-.42-1.2H.42V-.42H1.2V.42H.42V1.2H-.42V.42H-1.2V-.42H-.42z"},
    {{0}, u'◄', '<', "M-1.3 0L.85-1.2V1.2z"},
    {{"cross"},
     'x',
     'x',
     "M0-.55L.6-1.15L1.15-.6L.55 0L1.15.6L.6 1.15L0 .55L-.6 1.15L-1.15.6L-.55 "
     "0L-1.15-.6L-.6-1.15z"},
    {{0}, u'►', '>', "M1.3 0L-.85-1.2V1.2z"},
    {{"pentagon"}, u'⬟', 'p', "M0-1.15L1.1-.35L.68.93H-.68L-1.1-.35z"},
    {{"star"},
     u'★',
     '*',
     "M0-1.5L.38-.52L1.43-.46L.62.2L.88 1.21L0 .65L-.88 1.21L-.62.2L-1.43-.46L-.38-.52z"},
};

enum { SHAPE_COUNT = COUNT_OF(SHAPES), SHAPES_OF_STYLES = 10, NO_SHAPE = SHAPE_COUNT };

const Shape *shape_of_style(size_t style)
{
    return &SHAPES[style % SHAPES_OF_STYLES];
}

// In any letter case, and in the plural too.
static bool is_called(const char *text, const char *name)
{
    if (!text || !name || strncasecmp(text, name, strlen(name)) != 0)
        return false;
    const char *ending = text + strlen(name);
    return !*ending || strcasecmp(ending, "s") == 0 || strcasecmp(ending, "es") == 0;
}

static size_t find_shape(const char *text)
{
    for (size_t i = 0; i < SHAPE_COUNT; i++)
        if (is_called(text, SHAPES[i].names[0]) || is_called(text, SHAPES[i].names[1]))
            return i;
    return NO_SHAPE;
}

const Shape *shape_of_class(const Plot *plot, size_t style)
{
    size_t classes = 0;
    while (classes < plot->series_count && plot->series[classes].kind == SERIES_POINTS)
        if (++classes > SHAPE_COUNT)
            return NULL;
    if (!plot->points_are_rows)
        return NULL;

    size_t shapes[SHAPE_COUNT], named = 0;
    bool is_taken[SHAPE_COUNT + 1] = {[NO_SHAPE] = true};
    for (size_t i = 0; i < classes; i++) {
        size_t shape = find_shape(plot->series[i].name);
        shapes[i] = is_taken[shape] ? NO_SHAPE : shape;
        named += !is_taken[shape];
        is_taken[shape] = true;
    }
    for (size_t i = 0; i < classes && named; i++) {
        if (shapes[i] == NO_SHAPE) {
            for (shapes[i] = 0; is_taken[shapes[i]];)
                shapes[i]++;
            is_taken[shapes[i]] = true;
        }
        if (plot->series[i].style == style)
            return &SHAPES[shapes[i]];
    }
    return NULL;
}
