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
//
// On one grid, a few outlying values make bytes too coarse for all rows. SCALED_BYTES gives each
// row a step of its own, and so a rounding error e of its own. With t = SCALED_EXCESS - 1,
//
//     (d + e)^2 <= (1 + t) d^2 + (1 + 1 / t) e^2.
//
// The last term is taken off the row's scores, which leaves a stretch and no row slack.
#include "quantizer.h"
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
enum { SHORT_TOP = INT16_MAX / 2, MOST_COLUMNS = 1 << 20, STEEPEST_POWER = 64, ROWS_AHEAD = 32 };
enum { MOST_SQUARED_BYTES = INT32_MAX / (UINT8_MAX * UINT8_MAX) };

static bool is_squares(KernelFormula formula)
{
    return formula == FLOAT_SQUARES || formula == SCALED_BYTES ||
           (is_integer(formula) && !is_integer_gaps(formula));
}

// A ratio has no unit, and does not survive a shift.
static bool is_ratio(KernelFormula formula)
{
    return formula == FLOAT_CANBERRA || formula == FLOAT_BRAYCURTIS;
}

static double power_of(const Quantizer *quantizer, double gap)
{
    KernelFormula formula = quantizer->format.formula;
    if (is_squares(formula))
        return gap * gap;
    return formula == FLOAT_POWERS ? pow(gap, quantizer->embedding->power) : gap;
}

static double root_of(const Quantizer *quantizer, double sum)
{
    KernelFormula formula = quantizer->format.formula;
    if (is_squares(formula))
        return sqrt(sum);
    return formula == FLOAT_POWERS ? pow(sum, 1 / quantizer->embedding->power) : sum;
}

static int32_t score_of(const Quantizer *quantizer, double sum)
{
    if (is_integer(quantizer->format.formula))
        return sum < NO_LIMIT ? (int32_t)sum : NO_LIMIT;
    if (!(sum < FLT_MAX))
        return NO_LIMIT;
    float narrow = (float)sum;
    int32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

static double sum_of(const Quantizer *quantizer, int32_t score)
{
    float narrow;
    memcpy(&narrow, &score, sizeof narrow);
    return is_integer(quantizer->format.formula) ? (double)score : narrow;
}

// The widest range of any coordinate; a category's is 1.
static double sampled_width(const Embedding *embedding)
{
    double width = embedding->codes > 0;
    for (size_t i = 0; i < embedding->numbers; i++)
        width = larger(width, is_ratio(embedding->formula)
                                  ? larger(embedding->high[i], -embedding->low[i])
                                  : embedding->high[i] - embedding->low[i]);
    return width > 0 ? width : 1;
}

// Centres each coordinate's range on the grid, but keeps the grid within what any of them spans:
// a pixel that was always dark in the sample may be bright elsewhere, but not darker.
static void place_grid(const Embedding *embedding, RoundingGrid *grid, double margin)
{
    double lowest = INFINITY, highest = -INFINITY, span = grid->top / grid->scale;
    for (size_t i = 0; i < embedding->numbers; i++) {
        lowest = smaller(lowest, embedding->low[i] - margin);
        highest = larger(highest, embedding->high[i] + margin);
    }
    for (size_t i = 0; i < embedding->numbers; i++) {
        double start = embedding->low[i] - (span - (embedding->high[i] - embedding->low[i])) / 2;
        start = larger(smaller(start, highest - span), lowest);
        // A typical value lies on the grid, so whole numbers and the zeros of sparse data do too.
        double typical = embedding->typical[i];
        grid->origin[i] = typical - round((typical - start) * grid->scale) / grid->scale;
    }
}

// The two halves of a segment's sum each hold half the squares of every other pair of bytes. The
// scale leaves room there for twice the squares of two typical rows.
static double unwrapped_scale(const Embedding *embedding)
{
    double terms = (double)least(embedding->numbers, (size_t)4 * SEGMENT_WORDS) / 2;
    return sqrt(UINT16_MAX / larger(2 * terms * embedding->variance, DBL_MIN));
}

// Only near rows are scored again, so it is enough that a sum holds 8 times the squares of two
// typical rows. One that wraps is only lower.
static double rescoring_scale(const Embedding *embedding)
{
    return sqrt(INT32_MAX / larger(16 * (double)embedding->numbers * embedding->variance, DBL_MIN));
}

static void lay_integer_grid(Quantizer *quantizer)
{
    const Embedding *embedding = quantizer->embedding;
    KernelFormula formula = quantizer->format.formula;
    RoundingGrid *grid = &quantizer->grid;
    double columns = (double)(embedding->numbers + embedding->codes),
           width = sampled_width(embedding);
    bool shorts = !is_bytes(formula);
    double margin = shorts ? width / 2 : 0; // shorts can spare room for what the sample missed
    bool segmented = formula == BYTE_SQUARES && !quantizer->kernels->has_dot_product;
    if (formula == SHORT_GAPS)
        grid->top = smaller(floor(INT32_MAX / (columns + 1)), INT16_MAX);
    else if (shorts)
        grid->top = smaller(floor(sqrt(INT32_MAX / (columns + 1))), SHORT_TOP);
    else
        grid->top = segmented ? SEGMENT_TOP : UINT8_MAX;
    if (formula == SHORT_ROWS)
        grid->top = smaller(
            larger(floor(rescoring_scale(embedding) * (width + 2 * margin)), grid->top), SHORT_TOP);
    grid->scale = grid->top / (width + 2 * margin);
    if (segmented)
        grid->scale = smaller(grid->scale, unwrapped_scale(embedding));
    if (grid->scale >= 1 && (embedding->whole || embedding->codes > 0))
        grid->scale = floor(grid->scale); // then these are not rounded at all
    place_grid(embedding, grid, margin);
    quantizer->stretch = 1 + DOUBLE_ERROR;
}

// The sample spans the middle of a float's range, and so do its p-th powers.
static void lay_float_grid(Quantizer *quantizer)
{
    const Embedding *embedding = quantizer->embedding;
    quantizer->grid.scale =
        exp2(floor(smaller(20, 60 / embedding->power) - log2(sampled_width(embedding))));
    for (size_t i = 0; i < embedding->numbers; i++)
        quantizer->grid.origin[i] = is_ratio(embedding->formula) ? 0 : embedding->typical[i];
    quantizer->stretch = 1 + (double)(embedding->numbers + embedding->codes + 8) * FLOAT_ERROR;
    if (quantizer->format.formula == SCALED_BYTES)
        quantizer->stretch = sqrt(SCALED_EXCESS) + DOUBLE_ERROR;
    // Rounding moves each sum of Bray-Curtis by u of the two together, and B by u (1 + B)^2.
    if (embedding->formula == FLOAT_BRAYCURTIS)
        quantizer->stretch *= quantizer->stretch + 2 * (STEEPEST_BRAYCURTIS + 2) * FLOAT_ERROR;
}

static RowFormat make_format(const Quantizer *quantizer)
{
    RowFormat format = quantizer->format;
    size_t numbers = quantizer->embedding->numbers, lanes = quantizer->kernels->panel_rows / 2;
    switch (format.formula) {
    case BYTE_GAPS:
        format.number_words = 2 * divide_up(numbers, 8);
        break;
    case BYTE_SQUARES:
        format.number_words = divide_up(numbers, 4);
        format.norm_words =
            quantizer->kernels->has_dot_product ? 1 : divide_up(format.number_words, SEGMENT_WORDS);
        break;
    case SCALED_BYTES:
        format.number_words = divide_up(numbers, 4);
        format.norm_words = SCALED_WORDS;
        break;
    case SHORT_GAPS:
    case SHORT_SQUARES:
        format.number_words = divide_up(numbers, 2);
        format.norm_words = 1;
        break;
    case SHORT_ROWS:
        format.number_words = lanes * divide_up(numbers, 2 * lanes);
        break;
    default:
        format.number_words = numbers;
    }
    format.code_words = divide_up(quantizer->embedding->codes, 4);
    format.code_weight = (uint32_t)score_of(quantizer, power_of(quantizer, quantizer->grid.scale));
    format.power = (float)quantizer->embedding->power;
    return format;
}

static bool serves(KernelFormula formula, const Embedding *embedding)
{
    size_t columns = embedding->numbers + embedding->codes;
    double p = embedding->power;
    if (columns == 0 || columns > MOST_COLUMNS || p > STEEPEST_POWER || p < 1.0 / STEEPEST_POWER)
        return false;
    bool squares_bytes = formula == BYTE_SQUARES || formula == SCALED_BYTES;
    if (squares_bytes && columns > MOST_SQUARED_BYTES)
        return false;
    if (squares_bytes || formula == SHORT_ROWS)
        return embedding->formula == FLOAT_SQUARES && embedding->codes == 0;
    if (is_integer_gaps(formula))
        return embedding->formula == FLOAT_GAPS;
    if (formula == SHORT_SQUARES)
        return embedding->formula == FLOAT_SQUARES;
    return embedding->formula == formula;
}

bool quantizer_make(Quantizer *quantizer, KernelFormula formula, const Embedding *embedding,
                    const Kernels *kernels, double *origin)
{
    if (!serves(formula, embedding) || (formula == SCALED_BYTES && !kernels->has_dot_product))
        return false;
    *quantizer = (Quantizer){.embedding = embedding,
                             .kernels = kernels,
                             .format.formula = formula,
                             .grid.origin = origin};
    if (is_integer(formula))
        lay_integer_grid(quantizer);
    else
        lay_float_grid(quantizer);
    quantizer->format = make_format(quantizer);
    quantizer->words = quantizer->format.norm_words + quantizer->format.number_words +
                       quantizer->format.code_words;
    // Rounding errors seldom line up, the less so the more of them there are.
    quantizer->guess_margin = smaller(2, 1 + 2.5 / sqrt((double)embedding->numbers + 1));
    return quantizer->grid.scale > 1 / WIDEST && quantizer->grid.scale < WIDEST;
}

double quantizer_excess(const Quantizer *quantizer, double share)
{
    const Embedding *embedding = quantizer->embedding;
    bool scaled = quantizer->format.formula == SCALED_BYTES;
    if (is_float(quantizer->format.formula) || embedding->near == 0 ||
        (!scaled && embedding->whole && quantizer->grid.scale >= 1))
        return 1;
    double step = scaled ? embedding->peak / INT8_MAX : 1 / quantizer->grid.scale;
    double numbers = (double)embedding->numbers;
    double slacks = is_integer_gaps(quantizer->format.formula) ? numbers / 2 : sqrt(numbers / 3);
    // Ties can make the shell look thin, and the gaps between clusters thick. Scaled bytes save too
    // little to risk that.
    double usual = embedding->near / sqrt(numbers + 1);
    double shell = smaller(larger(embedding->shell, usual / 4), scaled ? usual : 2 * usual);
    // Each shell farther in holds a quarter as many rows, and is thinner by the same ratio.
    shell *= pow(1 + shell / embedding->near, log2(100 * share) / 2);
    return pow(4, slacks * step / shell);
}

bool quantizer_has_outliers(const Quantizer *quantizer)
{
    return sampled_width(quantizer->embedding) / UINT8_MAX >
           2 * quantizer->embedding->peak / INT8_MAX;
}

static double encode_integers(const Quantizer *quantizer, EmbeddedRow point, uint32_t *words)
{
    size_t count = quantizer->embedding->numbers;
    if (quantizer->format.formula == BYTE_GAPS && count > 0)
        words[quantizer->format.number_words - 1] = 0; // the second of a pair may be all padding
    return quantizer->kernels->round_row(&quantizer->format, &quantizer->grid, point.numbers,
                                         point.next, count, point.is_query, words) +
           (double)(count + 1) * DOUBLE_ERROR;
}

INLINE double encode_floats(const Quantizer *quantizer, EmbeddedRow point, void *floats,
                            size_t stride)
{
    size_t count = quantizer->embedding->numbers;
    const double *x = point.numbers;
    const RoundingGrid *grid = &quantizer->grid;
    double size = 0; // no p-norm with p >= 1 is more than this, and no coordinate either
    for (size_t i = 0; i < count; i++) {
        double y = smaller(larger((x[i] - grid->origin[i]) * grid->scale, -FLOAT_TOP), FLOAT_TOP);
        float narrow = (float)y;
        memcpy((float *)floats + i * stride, &narrow, sizeof narrow);
        size += fabs(y);
    }
    switch (quantizer->format.formula) {
    case FLOAT_CANBERRA: // each term is at most 1, and errs by a few u
        return 2 * (double)count * FLOAT_ERROR;
    case FLOAT_BRAYCURTIS: // the one formula that clamping can raise
        return size < FLOAT_TOP ? FLOAT_ERROR : INFINITY;
    default:
        return point.is_query ? size * FLOAT_ERROR * quantizer->stretch + FLOAT_FLOOR : 0;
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

double quantizer_encode(const Quantizer *quantizer, const EmbeddedRow *point, uint32_t *words)
{
    const Embedding *embedding = quantizer->embedding;
    double slack = is_float(quantizer->format.formula) ? encode_floats(quantizer, *point, words, 1)
                                                       : encode_integers(quantizer, *point, words);
    if (embedding->codes > 0) {
        words[quantizer->words - 1] = 0;
        uint8_t *bytes = (uint8_t *)(words + quantizer->words - quantizer->format.code_words);
        for (size_t i = 0; i < embedding->codes; i++)
            bytes[i] = code_byte(point->codes[i]);
    }
    return slack + point->error * quantizer->grid.scale;
}

// A category is spread over the grid, so that it weighs in the choice of cuts as in a distance.
double quantizer_encode_columns(const Quantizer *quantizer, const Matrix *matrix, bool are_queries,
                                PointColumns points)
{
    const Embedding *embedding = quantizer->embedding;
    double scratch[MOST_TREE_COLUMNS], slack = 0;
    for (size_t i = 0; i < points.count; i++) {
        if (i + ROWS_AHEAD < points.count)
            __builtin_prefetch(matrix_row(matrix, points.rows[i + ROWS_AHEAD]));
        EmbeddedRow point =
            embedding_point(embedding, matrix_row(matrix, points.rows[i]), are_queries, scratch);
        double own = encode_floats(quantizer, point, points.values + i, points.stride);
        slack = larger(own + point.error * quantizer->grid.scale, slack);
        for (size_t code = 0; code < embedding->codes; code++)
            points.values[(embedding->numbers + code) * points.stride + i] =
                (float)(code_byte(point.codes[code]) * quantizer->grid.scale);
    }
    return slack;
}

static int32_t limit_on_grid(const Quantizer *quantizer, double gap, double slack)
{
    double sum = power_of(quantizer, (gap + slack) * quantizer->stretch);
    if (quantizer->format.formula == FLOAT_POWERS) {
        // Under p < 1 the triangle inequality holds for the powers and not for their root. The
        // second term is also more than a rough power of 0 can come to.
        double each = quantizer->embedding->power < 1 ? 2 * power_of(quantizer, slack) : FLT_MIN;
        sum = (sum + (double)quantizer->embedding->numbers * each) * quantizer->stretch *
              POWER_EXCESS;
    }
    if (quantizer->format.formula == BYTE_SQUARES)
        sum = sum / 2 + (double)quantizer->format.norm_words;
    return score_of(quantizer, sum);
}

int32_t quantizer_limit(const Quantizer *quantizer, double query_slack, double distance)
{
    KernelFormula formula = quantizer->format.formula;
    double gap = embedding_distance(quantizer->embedding, distance) *
                 (is_ratio(formula) ? 1 : quantizer->grid.scale);
    if (formula == FLOAT_BRAYCURTIS && gap > STEEPEST_BRAYCURTIS)
        return NO_LIMIT;
    return limit_on_grid(quantizer, gap, quantizer->row_slack + query_slack);
}

int32_t quantizer_guess(const Quantizer *quantizer, double query_slack, int32_t score)
{
    double doubt = quantizer->format.formula == FLOAT_POWERS ? POWER_EXCESS : 1 + 4 * DOUBLE_ERROR;
    double sum = sum_of(quantizer, score);
    if (quantizer->format.formula == BYTE_SQUARES)
        sum = 2 * (sum + (double)quantizer->format.norm_words);
    if (quantizer->format.formula == SCALED_BYTES)
        sum += scaled_allowance(query_slack); // near rows have about the query's step
    double gap = root_of(quantizer, sum) * quantizer->stretch * doubt;
    int32_t guess = limit_on_grid(quantizer, gap,
                                  (quantizer->row_slack + query_slack) * quantizer->guess_margin);
    return guess > score ? guess : score;
}
