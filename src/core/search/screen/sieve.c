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
#include "core/metric/loops.h"

#include "knnlab/base/random.h"

#include <float.h>
#include <string.h>

static const double FLOAT_ERROR = 0x1p-23; // 2u
static const double FLOAT_TOP = 0x1p40;    // squares of this add up to far less than FLT_MAX
static const double FLOAT_FLOOR = 0x1p-60; // more than underflow can add
static const double DOUBLE_ERROR = 1e-9;   // more than doubles err by, on the grid or relatively
static const double WIDEST = 1e270;        // a scale outside 1 / WIDEST to WIDEST could overflow
static const double STEEPEST_BRAYCURTIS = 1000;
enum { SHORT_TOP = INT16_MAX / 2, MOST_COLUMNS = 1 << 20, STEEPEST_POWER = 64 };

static bool is_squares(Formula formula)
{
    return formula == FLOAT_SQUARES || (is_integer(formula) && formula != BYTE_GAPS);
}

// A ratio has no unit, and does not survive a shift.
static bool is_ratio(Formula formula)
{
    return formula == FLOAT_CANBERRA || formula == FLOAT_BRAYCURTIS;
}

static double power_of(const Sieve *sieve, double gap)
{
    Formula formula = sieve->recipe.formula;
    return is_squares(formula)       ? gap * gap
           : formula == FLOAT_POWERS ? pow(gap, sieve->space->metric->p)
                                     : gap;
}

static double root_of(const Sieve *sieve, double sum)
{
    Formula formula = sieve->recipe.formula;
    return is_squares(formula)       ? sqrt(sum)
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
        // A typical value lies on the grid, so whole numbers and the zeros of sparse data do too.
        double typical = space->typical[i];
        grid->origin[i] = typical - round((typical - start) * grid->scale) / grid->scale;
    }
}

// The two halves of a segment's sum each hold half the squares of every other pair of bytes. The
// scale leaves room there for twice the squares of two typical rows.
static double unwrapped_scale(const Space *space)
{
    double terms = (double)least(space->numbers, (size_t)4 * SEGMENT_WORDS) / 2;
    return sqrt(UINT16_MAX / larger(2 * terms * space->variance, DBL_MIN));
}

static void lay_integer_grid(Sieve *sieve)
{
    const Space *space = sieve->space;
    Formula formula = sieve->recipe.formula;
    Grid *grid = &sieve->grid;
    double columns = (double)(space->numbers + space->codes), width = sampled_width(space);
    bool shorts = formula == SHORT_SQUARES || formula == SHORT_ROWS;
    double margin = shorts ? width / 2 : 0; // shorts can spare room for what the sample missed
    grid->top = shorts                 ? smaller(floor(sqrt(INT32_MAX / (columns + 1))), SHORT_TOP)
                : formula == BYTE_GAPS ? UINT8_MAX
                                       : 2 * BYTE_MIDDLE;
    grid->scale = grid->top / (width + 2 * margin);
    if (formula == BYTE_SQUARES)
        grid->scale = smaller(grid->scale, unwrapped_scale(space));
    if (grid->scale >= 1 && (space->whole || space->codes > 0))
        grid->scale = floor(grid->scale); // then these are not rounded at all
    place_grid(space, grid, margin);
    sieve->stretch = 1 + DOUBLE_ERROR;
}

// The sample spans the middle of a float's range, and so do its p-th powers.
static void lay_float_grid(Sieve *sieve)
{
    const Space *space = sieve->space;
    sieve->grid.scale =
        exp2(floor(smaller(20, 60 / space->metric->p) - log2(sampled_width(space))));
    for (size_t i = 0; i < space->numbers; i++)
        sieve->grid.origin[i] = is_ratio(space->formula) ? 0 : space->typical[i];
    sieve->stretch = 1 + (double)(space->numbers + space->codes + 8) * FLOAT_ERROR;
    // Rounding moves each sum of Bray-Curtis by u of the two together, and B by u (1 + B)^2.
    if (space->formula == FLOAT_BRAYCURTIS)
        sieve->stretch *= sieve->stretch + 2 * (STEEPEST_BRAYCURTIS + 2) * FLOAT_ERROR;
}

static Recipe make_recipe(const Sieve *sieve)
{
    Recipe recipe = sieve->recipe;
    size_t numbers = sieve->space->numbers, lanes = sieve->kernels->panel_rows / 2;
    switch (recipe.formula) {
    case BYTE_GAPS:
        recipe.number_words = 2 * divide_up(numbers, 8);
        break;
    case BYTE_SQUARES:
        recipe.number_words = divide_up(numbers, 4);
        recipe.norm_words = divide_up(recipe.number_words, SEGMENT_WORDS);
        break;
    case SHORT_SQUARES:
        recipe.number_words = divide_up(numbers, 2);
        recipe.norm_words = 1;
        break;
    case SHORT_ROWS:
        recipe.number_words = lanes * divide_up(numbers, 2 * lanes);
        break;
    default:
        recipe.number_words = numbers;
    }
    recipe.code_words = divide_up(sieve->space->codes, 4);
    recipe.code_weight = (uint32_t)score_of(sieve, power_of(sieve, sieve->grid.scale));
    recipe.power = (float)sieve->space->metric->p;
    return recipe;
}

static bool serves(Formula formula, const Space *space)
{
    size_t columns = space->numbers + space->codes;
    double p = space->metric->p;
    if (columns == 0 || columns > MOST_COLUMNS || p > STEEPEST_POWER || p < 1.0 / STEEPEST_POWER)
        return false;
    if (formula == BYTE_SQUARES || formula == SHORT_ROWS)
        return space->formula == FLOAT_SQUARES && space->codes == 0;
    return space->formula == (formula == BYTE_GAPS       ? FLOAT_GAPS
                              : formula == SHORT_SQUARES ? FLOAT_SQUARES
                                                         : formula);
}

bool sieve_make(Sieve *sieve, Formula formula, const Space *space, const Kernels *kernels,
                double *origin)
{
    if (!serves(formula, space))
        return false;
    *sieve = (Sieve){
        .space = space, .kernels = kernels, .recipe.formula = formula, .grid.origin = origin};
    if (is_integer(formula))
        lay_integer_grid(sieve);
    else
        lay_float_grid(sieve);
    sieve->recipe = make_recipe(sieve);
    sieve->words = sieve->recipe.norm_words + sieve->recipe.number_words + sieve->recipe.code_words;
    // Rounding errors seldom line up, the less so the more of them there are.
    sieve->optimism = smaller(2, 1 + 2.5 / sqrt((double)space->numbers + 1));
    return sieve->grid.scale > 1 / WIDEST && sieve->grid.scale < WIDEST;
}

double sieve_blur(const Sieve *sieve)
{
    const Space *space = sieve->space;
    if (!is_integer(sieve->recipe.formula) || space->near == 0 ||
        (space->whole && sieve->grid.scale >= 1))
        return 1;
    double numbers = (double)space->numbers;
    double slacks = sieve->recipe.formula == BYTE_GAPS ? numbers / 2 : sqrt(numbers / 3);
    // Ties can make the shell look thin, and the gaps between clusters thick.
    double usual = space->near / sqrt(numbers + 1);
    return pow(4, slacks / sieve->grid.scale / smaller(larger(space->shell, usual / 4), usual));
}

static double encode_integers(const Sieve *sieve, Point point, uint32_t *words)
{
    size_t count = sieve->space->numbers;
    if (sieve->recipe.formula == BYTE_GAPS && count > 0)
        words[sieve->recipe.number_words - 1] = 0; // the second of a pair may be all padding
    return sieve->kernels->round_row(&sieve->recipe, &sieve->grid, point.numbers, count,
                                     point.is_query, words) +
           (double)(count + 1) * DOUBLE_ERROR;
}

static double encode_floats(const Sieve *sieve, Point point, uint32_t *words)
{
    size_t count = sieve->space->numbers;
    const double *x = point.numbers;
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
        return point.is_query ? size * FLOAT_ERROR * sieve->stretch + FLOAT_FLOOR : 0;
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

double sieve_encode(const Sieve *sieve, Point point, uint32_t *words)
{
    const Space *space = sieve->space;
    double slack = is_integer(sieve->recipe.formula) ? encode_integers(sieve, point, words)
                                                     : encode_floats(sieve, point, words);
    if (space->codes > 0) {
        words[sieve->words - 1] = 0;
        uint8_t *bytes = (uint8_t *)(words + sieve->words - sieve->recipe.code_words);
        for (size_t i = 0; i < space->codes; i++)
            bytes[i] = code_byte(point.codes[i]);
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
    if (sieve->recipe.formula == BYTE_SQUARES)
        sum = sum / 2 + (double)sieve->recipe.norm_words;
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

int32_t sieve_coarse_limit(const Sieve *coarse, double query_slack, const Sieve *fine,
                           int32_t limit)
{
    if (limit < 0 || limit == NO_LIMIT)
        return limit;
    double gap = sqrt((double)limit + 1) * (coarse->grid.scale / fine->grid.scale);
    return limit_on_grid(coarse, gap, coarse->row_slack + query_slack);
}

int32_t sieve_guess(const Sieve *sieve, double query_slack, int32_t score)
{
    double doubt = sieve->recipe.formula == FLOAT_POWERS ? POWER_EXCESS : 1 + 4 * DOUBLE_ERROR;
    double gap = root_of(sieve, sum_of(sieve, score)) * sieve->stretch * doubt;
    int32_t guess = limit_on_grid(sieve, gap, (sieve->row_slack + query_slack) * sieve->optimism);
    return guess > score ? guess : score;
}
