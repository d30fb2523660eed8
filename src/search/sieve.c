// Why no neighbor is lost. A point is shifted, scaled, clamped to the grid and rounded. Clamping
// never moves two points apart, and by the triangle inequality rounding adds no more than the
// lengths of the two rounding errors, which are the slacks. Categories become bytes, which can only
// make unequal ones equal. So on the grid
//
//     distance <= scale * true distance * stretch + row slack + query slack.
//
// Integer scores are exact. Floats round x by at most u |x|, with u = 2^-24, and since
// |x| <= |x - y| + |y| that is a stretch by u and a slack of 2u |y| which the query y alone bears:
// far rows cost near ones nothing. Summing n float terms stretches by (n + 3) u more.
#include "sieve.h"
#include "sums.h"

#include "knnlab/random.h"

#include <float.h>
#include <string.h>

static const double FLOAT_ERROR = 0x1p-23; // 2u
static const double FLOAT_TOP = 0x1p40;    // squares of this add up to far less than FLT_MAX
static const double FLOAT_FLOOR = 0x1p-60; // more than underflow can add
static const double DOUBLE_ERROR = 1e-9;   // more than doubles err by, on the grid or relatively
static const double WIDEST = 1e270;        // a scale outside 1 / WIDEST to WIDEST could overflow
static const double STEEPEST_BRAYCURTIS = 1000;
enum { SHORT_TOP = INT16_MAX / 2, MOST_COLUMNS = 1 << 20, STEEPEST_POWER = 64 };

static bool is_integer(Formula formula)
{
    return formula == SHORT_SQUARES || formula == BYTE_GAPS;
}

// A ratio has no unit, and does not survive a shift.
static bool is_ratio(Formula formula)
{
    return formula == FLOAT_CANBERRA || formula == FLOAT_BRAYCURTIS;
}

static double power_of(const Sieve *sieve, double gap)
{
    Formula formula = sieve->recipe.formula;
    return formula == SHORT_SQUARES || formula == FLOAT_SQUARES ? gap * gap
           : formula == FLOAT_POWERS                            ? pow(gap, sieve->space->metric->p)
                                                                : gap;
}

static double root_of(const Sieve *sieve, double sum)
{
    Formula formula = sieve->recipe.formula;
    return formula == SHORT_SQUARES || formula == FLOAT_SQUARES ? sqrt(sum)
           : formula == FLOAT_POWERS ? pow(sum, 1 / sieve->space->metric->p)
                                     : sum;
}

static int32_t score_of(const Sieve *sieve, double sum)
{
    if (is_integer(sieve->recipe.formula))
        return sum < NO_LIMIT ? (int32_t)sum : NO_LIMIT;
    if (!(sum < FLT_MAX))
        return NO_LIMIT;
    float narrow = (float)sum;
    int32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

static double sum_of(const Sieve *sieve, int32_t score)
{
    float narrow;
    memcpy(&narrow, &score, sizeof narrow);
    return is_integer(sieve->recipe.formula) ? (double)score : narrow;
}

// The widest range of any coordinate; a category's is 1.
static double sampled_width(const Space *space)
{
    double width = space->codes > 0;
    for (size_t i = 0; i < space->numbers; i++)
        width = larger(width, is_ratio(space->formula) ? larger(space->high[i], -space->low[i])
                                                       : space->high[i] - space->low[i]);
    return width > 0 ? width : 1;
}

static bool finish(Sieve *sieve, size_t number_words)
{
    const Space *space = sieve->space;
    double scale = sieve->grid.scale;
    sieve->recipe.number_words = number_words;
    sieve->recipe.code_words = divide_up(space->codes, 4);
    sieve->recipe.code_weight = (uint32_t)score_of(sieve, power_of(sieve, scale));
    sieve->words = number_words + sieve->recipe.code_words;
    // Rounding errors seldom line up, the less so the more of them there are.
    sieve->optimism = smaller(2, 1 + 2.5 / sqrt((double)space->numbers + 1));
    size_t columns = space->numbers + space->codes;
    return columns > 0 && columns <= MOST_COLUMNS && scale > 1 / WIDEST && scale < WIDEST;
}

// Centres each coordinate's range on the grid, but keeps the grid within what any of them spans:
// a pixel that was always dark in the sample may be bright elsewhere, but not darker.
static void place_grid(const Space *space, Grid *grid, double margin)
{
    double lowest = INFINITY, highest = -INFINITY, span = grid->top / grid->scale;
    for (size_t i = 0; i < space->numbers; i++) {
        lowest = smaller(lowest, space->low[i] - margin);
        highest = larger(highest, space->high[i] + margin);
    }
    for (size_t i = 0; i < space->numbers; i++) {
        double start = space->low[i] - (span - (space->high[i] - space->low[i])) / 2;
        start = larger(smaller(start, highest - span), lowest);
        grid->origin[i] = space->whole ? ceil(start) : start;
    }
}

bool sieve_of_integers(Sieve *sieve, const Space *space, const Kernels *kernels, double *origin)
{
    bool shorts = space->formula == FLOAT_SQUARES;
    if (!shorts && space->formula != FLOAT_GAPS)
        return false;
    double columns = (double)(space->numbers + space->codes), width = sampled_width(space);
    double top = shorts ? smaller(floor(sqrt(INT32_MAX / (columns + 1))), SHORT_TOP) : UINT8_MAX;
    double margin = shorts ? width / 2 : 0; // shorts can spare room for what the sample missed
    double scale = top / (width + 2 * margin);
    if (scale >= 1 && (space->whole || space->codes > 0))
        scale = floor(scale); // then these are not rounded at all
    *sieve = (Sieve){.space = space,
                     .kernels = kernels,
                     .recipe = {.formula = shorts ? SHORT_SQUARES : BYTE_GAPS},
                     .grid = {origin, scale, top},
                     .stretch = 1 + DOUBLE_ERROR};
    place_grid(space, &sieve->grid, margin);
    return finish(sieve,
                  shorts ? divide_up(space->numbers, 2) + 1 : 2 * divide_up(space->numbers, 8));
}

bool sieve_of_floats(Sieve *sieve, const Space *space, const Kernels *kernels, double *origin)
{
    double p = space->metric->p, columns = (double)(space->numbers + space->codes);
    if (p > STEEPEST_POWER || p < 1.0 / STEEPEST_POWER)
        return false;
    // The sample spans the middle of a float's range, and so do its p-th powers.
    double scale = exp2(floor(smaller(20, 60 / p) - log2(sampled_width(space))));
    *sieve = (Sieve){.space = space,
                     .kernels = kernels,
                     .recipe = {.formula = space->formula, .power = (float)p},
                     .grid = {origin, scale, FLOAT_TOP},
                     .stretch = 1 + (columns + 8) * FLOAT_ERROR};
    for (size_t i = 0; i < space->numbers; i++)
        origin[i] = is_ratio(space->formula) ? 0 : space->typical[i];
    // Rounding moves both sums of Bray-Curtis by 2u of their total, and B by 2u (1 + B)^2.
    if (space->formula == FLOAT_BRAYCURTIS)
        sieve->stretch *= sieve->stretch + 2 * (STEEPEST_BRAYCURTIS + 2) * FLOAT_ERROR;
    return finish(sieve, space->numbers);
}

static double encode_integers(const Sieve *sieve, const double *x, bool is_query, uint32_t *words)
{
    size_t count = sieve->space->numbers, used = sieve->recipe.number_words;
    if (used > 0)
        words[used - 1] = 0;
    double errors = sieve->kernels->round_row(sieve->recipe.formula, &sieve->grid, x, count, words);
    double unseen = (double)(count + 1) * DOUBLE_ERROR;
    if (sieve->recipe.formula == BYTE_GAPS)
        return errors + unseen;
    for (size_t word = 0; is_query && word < used - 1; word++) // -2 times each half
        words[word] = (-(2 * words[word]) & 0xFFFF) | -(2 * (words[word] & 0xFFFF0000));
    return sqrt(errors / 2) + unseen; // no error is over 1/2, so its square is at most half of it
}

static double encode_floats(const Sieve *sieve, const double *x, bool is_query, uint32_t *words)
{
    size_t count = sieve->space->numbers;
    const Grid *grid = &sieve->grid;
    double size = 0; // no p-norm with p >= 1 is more than this, and no coordinate either
    for (size_t i = 0; i < count; i++) {
        double y = smaller(larger((x[i] - grid->origin[i]) * grid->scale, -FLOAT_TOP), FLOAT_TOP);
        float narrow = (float)y;
        memcpy(words + i, &narrow, sizeof narrow);
        size += fabs(y);
    }
    switch (sieve->recipe.formula) {
    case FLOAT_CANBERRA: // each term is at most 1, and errs by a few u
        return 2 * (double)count * FLOAT_ERROR;
    case FLOAT_BRAYCURTIS: // the one formula that clamping can raise
        return size < FLOAT_TOP ? FLOAT_ERROR : INFINITY;
    default:
        return is_query ? size * FLOAT_ERROR * sieve->stretch + FLOAT_FLOOR : 0;
    }
}

static uint8_t code_byte(double value)
{
    if (fabs(value) < INT32_MAX && value == (int32_t)value)
        return (uint8_t)(int32_t)value;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint8_t)random_mix(bits);
}

double sieve_encode(const Sieve *sieve, const double *row, bool is_query, double *room,
                    uint32_t *words)
{
    const Space *space = sieve->space;
    Point point = space_point(space, row, is_query, room);
    double slack = is_integer(sieve->recipe.formula)
                       ? encode_integers(sieve, point.numbers, is_query, words)
                       : encode_floats(sieve, point.numbers, is_query, words);
    if (space->codes > 0) {
        words[sieve->words - 1] = 0;
        uint8_t *bytes = (uint8_t *)(words + sieve->recipe.number_words);
        for (size_t i = 0; i < space->codes; i++)
            bytes[i] = code_byte(row[space->numbers + i]);
    }
    return slack + point.error * sieve->grid.scale;
}

static int32_t limit_on_grid(const Sieve *sieve, double gap, double slack)
{
    double sum = power_of(sieve, (gap + slack) * sieve->stretch);
    if (sieve->recipe.formula == FLOAT_POWERS) {
        // Under p < 1 the triangle inequality holds for the powers and not for their root. The
        // second term is also more than a rough power of 0 can come to.
        double each = sieve->space->metric->p < 1 ? 2 * power_of(sieve, slack) : FLT_MIN;
        sum = (sum + (double)sieve->space->numbers * each) * sieve->stretch * POWER_EXCESS;
    }
    return score_of(sieve, sum);
}

int32_t sieve_limit(const Sieve *sieve, double query_slack, double distance)
{
    Formula formula = sieve->recipe.formula;
    double gap = space_reach(sieve->space, distance) * (is_ratio(formula) ? 1 : sieve->grid.scale);
    if (formula == FLOAT_BRAYCURTIS && gap > STEEPEST_BRAYCURTIS)
        return NO_LIMIT;
    return limit_on_grid(sieve, gap, sieve->row_slack + query_slack);
}

int32_t sieve_guess(const Sieve *sieve, double query_slack, int32_t score)
{
    double doubt = sieve->recipe.formula == FLOAT_POWERS ? POWER_EXCESS : 1 + 4 * DOUBLE_ERROR;
    double gap = root_of(sieve, sum_of(sieve, score)) * sieve->stretch * doubt;
    int32_t guess = limit_on_grid(sieve, gap, (sieve->row_slack + query_slack) * sieve->optimism);
    return guess > score ? guess : score;
}
