// The route for dynamic time warping. For each query it
//
//   1. orders the training series by the warping distance between short copies, so that the
//      nearest tend to come first;
//   2. passes over those that Keogh's bound rules out;
//   3. warps the rest in floats, a vector of them at a time, and gives up early on the far ones;
//   4. measures those that remain by the definition.
//
// Floats only rule rows out. With M the largest value, rounding moves each difference by at most
// M * FLT_EPSILON, and so the root of a path's sum by at most that times the root of the path's
// length. Each addition then errs by a relative FLT_EPSILON at most. float_limit allows for both.
#include "core/metric/loops.h"
#include "routes.h"

#include "knnlab/base/parallel.h"

#include <string.h>

enum {
    SHORTENING = 8, // steps that become one in a short copy
    FEWEST_STEPS = 16,
    FEWEST_ROWS = 8,
};

static const double LARGEST_VALUE = 1e12; // beyond it, a sum of squares may not fit a float

typedef struct {
    _Alignas(64) Nearest nearest;
    WarpQuery query, short_query;
    double rounding; // how far floats may move this query's distances
    Neighbor *order; // of the training rows, with as many places again for sorting
    float *panel, *scratch;
} WarpWorker;

typedef struct {
    SearchState *state;
    const Kernels *kernels;
    size_t length, short_length;
    size_t stride;        // the length, rounded up to whole vectors
    double center, scale; // bring the training values between -1 and 1
    float *series;        // one after another, padded with zeros
    float *short_panels;
    WarpWorker *workers;
} WarpSearch;

static void choose_scale(WarpSearch *warp)
{
    const Matrix *train = warp->state->search->train;
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; row < train->rows; row++) {
        const double *values = matrix_row(train, row);
        for (size_t step = 0; step < warp->length; step++) {
            low = smaller(low, values[step]);
            high = larger(high, values[step]);
        }
    }
    double half_range = high / 2 - low / 2;
    warp->center = low / 2 + high / 2;
    warp->scale = shrink_for(&half_range, 1) / 2;
}

// Returns the largest magnitude. Above LARGEST_VALUE, the floats are of no use.
static double to_floats(const WarpSearch *warp, const double *values, float *floats)
{
    double largest = 1;
    for (size_t step = 0; step < warp->length; step++) {
        double value = (values[step] - warp->center) * warp->scale;
        largest = larger(largest, fabs(value));
        floats[step] = fabs(value) <= LARGEST_VALUE ? (float)value : 0;
    }
    return largest;
}

// Writes the mean of every SHORTENING steps, `apart` floats from one another.
static void shorten(const float *series, size_t length, float *means, size_t apart)
{
    for (size_t start = 0; start < length; start += SHORTENING, means += apart) {
        size_t count = least(SHORTENING, length - start);
        float sum = 0;
        for (size_t step = start; step < start + count; step++)
            sum += series[step];
        *means = sum / (float)count;
    }
}

static bool pack_training(WarpSearch *warp, Arena *arena, Error *error)
{
    const Matrix *train = warp->state->search->train;
    size_t lanes = warp->kernels->float_lanes;
    warp->series = arena_try(arena, train->rows, warp->stride * sizeof(float), error);
    warp->short_panels =
        arena_try(arena, train->rows + lanes, warp->short_length * sizeof(float), error);
    if (!warp->series || !warp->short_panels)
        return false;
    choose_scale(warp);
    for (size_t row = 0; row < train->rows && !search_cancelled(warp->state); row++) {
        float *series = warp->series + row * warp->stride;
        size_t lane = row % lanes;
        to_floats(warp, matrix_row(train, row), series);
        shorten(series, warp->length, warp->short_panels + (row - lane) * warp->short_length + lane,
                lanes);
    }
    return true;
}

// Each pass joins three ranges that touch, and so triples the steps that the envelope covers.
static void find_envelope(const WarpQuery *query, float *scratch)
{
    size_t length = query->length, bytes = length * sizeof(float);
    memcpy(query->lows, query->values, bytes);
    memcpy(query->highs, query->values, bytes);
    for (size_t covered = 0; covered < query->window;) {
        size_t shift = least(2 * covered + 1, query->window - covered);
        const float *lows = memcpy(scratch, query->lows, bytes);
        const float *highs = memcpy(scratch + length, query->highs, bytes);
        for (size_t step = 0; step < length; step++) {
            size_t before = step - least(shift, step), after = least(step + shift, length - 1);
            query->lows[step] = (float)smaller(lows[step], smaller(lows[before], lows[after]));
            query->highs[step] = (float)larger(highs[step], larger(highs[before], highs[after]));
        }
        covered += shift;
    }
}

static bool prepare_query(const WarpSearch *warp, WarpWorker *own, const double *values)
{
    double largest = to_floats(warp, values, own->query.values);
    if (largest > LARGEST_VALUE)
        return false;
    own->rounding = 2 * largest * FLT_EPSILON * sqrt(2 * (double)warp->length);
    shorten(own->query.values, warp->length, own->short_query.values, 1);
    find_envelope(&own->query, own->scratch);
    find_envelope(&own->short_query, own->scratch);
    return true;
}

// A row within the reach has a sum, in floats, within this.
static float float_limit(const WarpSearch *warp, const WarpWorker *own)
{
    double root = own->nearest.reach * warp->scale + own->rounding;
    double sum = root * root * (1 + 4 * ((double)warp->length + 4) * FLT_EPSILON);
    return (float)smaller(sum, FLT_MAX);
}

static bool order_rows(const WarpSearch *warp, WarpWorker *own)
{
    const Search *search = warp->state->search;
    size_t rows = search->train->rows, lanes = warp->kernels->float_lanes;
    for (size_t first = 0; first < rows; first += lanes) {
        if (search_cancelled(warp->state))
            return false;
        float sums[MAX_LANES];
        warp->kernels->warp(&own->short_query, warp->short_panels + first * warp->short_length,
                            FLT_MAX, own->scratch, sums);
        for (size_t row = first; row < least(first + lanes, rows); row++)
            own->order[row] = (Neighbor){sums[row - first], (uint32_t)row};
    }
    neighbors_sort(own->order, own->order + rows, rows);
    return true;
}

// Warps a vector's worth of rows or fewer, and offers those that floats do not rule out.
static bool try_rows(const WarpSearch *warp, WarpWorker *own, const double *query, Neighbor *rows,
                     size_t count)
{
    const Search *search = warp->state->search;
    size_t lanes = warp->kernels->float_lanes;
    for (size_t lane = 0; lane < lanes; lane++) {
        const float *series = warp->series + rows[least(lane, count - 1)].row * warp->stride;
        for (size_t step = 0; step < warp->length; step++)
            own->panel[step * lanes + lane] = series[step];
    }
    float sums[MAX_LANES];
    warp->kernels->warp(&own->query, own->panel, float_limit(warp, own), own->scratch, sums);
    for (size_t lane = 0; lane < count; lane++)
        rows[lane].distance = sums[lane];
    Neighbor spare[MAX_LANES];
    neighbors_sort(rows, spare, count);

    Nearest *nearest = &own->nearest;
    if (!nearest_reserve(nearest, count))
        return false;
    for (size_t i = 0; i < count && rows[i].distance <= float_limit(warp, own); i++) {
        if (search_cancelled(warp->state))
            return false;
        metric_measure(search->metric, query, search->train, &rows[i], 1);
        nearest_offer(nearest, rows[i]);
        // A trim sorts, so it is not repeated for each row of a long tie.
        if (nearest->count >= search->k && nearest->count <= 2 * search->k + MAX_LANES)
            nearest_trim(nearest);
    }
    return progress_advance(search->progress, 0);
}

// A query that it does not answer is left to the plain route.
static void answer(void *context, size_t index, size_t worker)
{
    const WarpSearch *warp = context;
    const Search *search = warp->state->search;
    WarpWorker *own = &warp->workers[worker];
    size_t query = warp->state->pending[index], count = 0;
    const double *values = matrix_row(search->queries, query);
    uint32_t left_out = search->left_out ? search->left_out[query] : UINT32_MAX;
    if (search_cancelled(warp->state) || !prepare_query(warp, own, values))
        return;
    if (!order_rows(warp, own))
        return;
    nearest_start(&own->nearest, search);
    Neighbor waiting[MAX_LANES];
    for (size_t place = 0; place < search->train->rows; place++) {
        uint32_t row = own->order[place].row;
        float bound = warp->kernels->warp_bound(&own->query, warp->series + row * warp->stride);
        if (row == left_out || bound > float_limit(warp, own))
            continue;
        waiting[count++].row = row;
        if (count < warp->kernels->float_lanes)
            continue;
        if (!try_rows(warp, own, values, waiting, count))
            return;
        count = 0;
    }
    if (count > 0 && !try_rows(warp, own, values, waiting, count))
        return;
    nearest_trim(&own->nearest);
    search_deliver(warp->state, worker, query, &own->nearest);
    progress_advance(search->progress, 1);
}

static WarpQuery new_query(size_t length, size_t window, Arena *arena)
{
    size_t room = length + MAX_LANES;
    float *numbers = ARENA_NEW(arena, float, 3 * room);
    return (WarpQuery){length, window, numbers, numbers + room, numbers + 2 * room};
}

static bool start_workers(WarpSearch *warp, Arena *arena, Error *error)
{
    const Search *search = warp->state->search;
    size_t window = search->metric->type->warping_window(search->metric);
    warp->workers = ARENA_TRY(arena, WarpWorker, warp->state->workers, error);
    if (!warp->workers)
        return false;
    for (WarpWorker *own = warp->workers; own < warp->workers + warp->state->workers; own++) {
        own->query = new_query(warp->length, window, arena);
        own->short_query = new_query(warp->short_length, divide_up(window, SHORTENING), arena);
        own->order = ARENA_TRY(arena, Neighbor, 2 * search->train->rows, error);
        own->panel = ARENA_TRY(arena, float, 3 * warp->length * MAX_LANES, error);
        if (!own->order || !own->panel)
            return false;
        own->scratch = own->panel + warp->length * MAX_LANES;
    }
    return true;
}

bool warping_answer(SearchState *state, const Kernels *kernels, Arena *arena, Error *error)
{
    const Search *search = state->search;
    size_t length = search->train->columns;
    if (!search->metric->type->warping_window || length == 0 || search->train->rows == 0)
        return true;
    if (!state->forced && (length < FEWEST_STEPS || search->train->rows < FEWEST_ROWS))
        return true;
    WarpSearch warp = {.state = state,
                       .kernels = kernels,
                       .length = length,
                       .short_length = divide_up(length, SHORTENING),
                       .stride = divide_up(length, MAX_LANES) * MAX_LANES};
    if (!pack_training(&warp, arena, error) || !start_workers(&warp, arena, error))
        return false;
    parallel_for(state->pending_count, answer, &warp);
    for (size_t worker = 0; worker < state->workers; worker++)
        nearest_free(&warp.workers[worker].nearest);
    return true;
}
