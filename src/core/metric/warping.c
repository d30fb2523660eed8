// The table of least sums is filled row by row. The cell in row i and column j is for the paths
// that end by pairing step i of x with step j of y, counted from 1. Row 0 and column 0 are a
// border.
#include "knnlab/core/metric/warping.h"

#include "loops.h"

#include <assert.h>

typedef enum { MOVED_IN_BOTH, MOVED_IN_X, MOVED_IN_Y } WarpingMove;

static size_t first_column(const SeriesPair *pair, size_t row)
{
    return row > pair->window ? row - pair->window : 1;
}

static size_t last_column(const SeriesPair *pair, size_t row)
{
    return least(row + pair->window, pair->length);
}

static size_t widest_row(const SeriesPair *pair)
{
    return least(2 * pair->window + 1, pair->length);
}

static WarpingMove best_move(double diagonal, double above, double left)
{
    if (diagonal <= above && diagonal <= left)
        return MOVED_IN_BOTH;
    return above <= left ? MOVED_IN_X : MOVED_IN_Y;
}

// The least sum, with each difference times `scale`. Unless `moves` is NULL, it receives the move
// into each cell of the window, in rows of widest_row.
INLINE double least_sum(const SeriesPair *pair, double scale, uint8_t *moves)
{
    assert(pair->length <= LONGEST_WARPED_SERIES);
    double sums[LONGEST_WARPED_SERIES + 1]; // each row overwrites the one above it
    sums[0] = 0;
    for (size_t column = 1; column <= pair->length; column++)
        sums[column] = INFINITY;
    for (size_t row = 1; row <= pair->length; row++) {
        size_t first = first_column(pair, row), last = last_column(pair, row);
        double x = pair->x[row - 1], diagonal = sums[first - 1], left = INFINITY;
        sums[first - 1] = INFINITY;
        for (size_t column = first; column <= last; column++) {
            double above = sums[column], gap = (x - pair->y[column - 1]) * scale;
            if (moves)
                moves[(row - 1) * widest_row(pair) + column - first] =
                    (uint8_t)best_move(diagonal, above, left);
            left = sums[column] = gap * gap + smaller(left, smaller(diagonal, above));
            diagonal = above;
        }
    }
    return sums[pair->length];
}

// A power of two under which a sum that overflowed or underflowed no longer does; else 1.
static double safe_scale(double sum)
{
    if (sum < SAFE_SQUARES)
        return 0x1p600;
    return sum > DBL_MAX ? 0x1p-600 : 1;
}

double warping_distance(const SeriesPair *pair)
{
    double sum = least_sum(pair, 1, NULL), scale = safe_scale(sum);
    return scale == 1 ? sqrt(sum) : sqrt(least_sum(pair, scale, NULL)) / scale;
}

// Where every sum is infinite, a move may point out of the table.
static WarpingMove move_into(const SeriesPair *pair, const uint8_t *moves, StepPair at)
{
    if (at.x == 0)
        return MOVED_IN_Y;
    if (at.y == 0)
        return MOVED_IN_X;
    return moves[at.x * widest_row(pair) + at.y + 1 - first_column(pair, at.x + 1)];
}

bool warping_path(const SeriesPair *pair, WarpingPath *path, Arena *arena, Error *error)
{
    assert(pair->length > 0);
    uint8_t *moves = arena_try(arena, pair->length, widest_row(pair), error);
    StepPair *room = ARENA_TRY(arena, StepPair, 2 * pair->length, error);
    if (!moves || !room)
        return false;
    double scale = safe_scale(least_sum(pair, 1, moves));
    if (scale != 1)
        least_sum(pair, scale, moves);

    // Back from the end, so the room is filled from its end too.
    StepPair at = {(uint32_t)pair->length - 1, (uint32_t)pair->length - 1};
    StepPair *end = room + 2 * pair->length, *start = end;
    *--start = at;
    while (at.x > 0 || at.y > 0) {
        WarpingMove move = move_into(pair, moves, at);
        at.x -= move != MOVED_IN_Y;
        at.y -= move != MOVED_IN_X;
        *--start = at;
    }
    *path = (WarpingPath){start, (size_t)(end - start)};
    return true;
}
