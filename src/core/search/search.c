// Chooses the routes. The cheapest that suits the data goes first, and what it leaves unanswered
// passes to the next. The choice bears on speed alone.
#include "core/metric/loops.h"
#include "job.h"

#include "knnlab/base/parallel.h"

enum {
    FEWEST_SCANNED_QUERIES = 4,
    FEWEST_SCANNED_ROWS = 48,
    ROW_OVERHEAD = 100,     // what encoding any row costs, in columns of a plain distance
    PROBED_PAIRS = 1 << 21, // a smaller search would not repay a probe
};

typedef struct {
    Job job;
    const Kernels *kernels;
    Space space; // fitted when first needed
    const char *distinct_path;
    Arena arena;
} Plan;

void job_answer(Job *job, size_t worker, size_t query, const Nearest *nearest)
{
    const Search *search = job->search;
    search->sink(search->context, worker, query, nearest->items, nearest->count);
    job->answered[query] = true;
}

static bool start(Plan *plan, const Search *search, const Kernels *kernels, Error *error)
{
    size_t count = search->queries->rows;
    *plan = (Plan){.job = {.search = search,
                           .workers = parallel_workers(),
                           .batch = metric_batch(search->metric),
                           .pending_count = count},
                   .kernels = kernels};
    Job *job = &plan->job;
    job->pending = ARENA_TRY(&plan->arena, uint32_t, count, error);
    job->answered = ARENA_TRY(&plan->arena, bool, count, error);
    if (!job->pending || !job->answered)
        return false;
    for (size_t query = 0; query < count; query++)
        job->pending[query] = (uint32_t)query;
    return true;
}

// Encoding a row costs as much as a few distances, or a dozen short ones, and saves nothing if most
// rows are neighbors.
static bool sieve_may_pay(const Job *job)
{
    const Search *search = job->search;
    bool cheap = search->metric->kind <= METRIC_CHEBYSHEV;
    size_t fewest =
        FEWEST_SCANNED_QUERIES + (cheap ? ROW_OVERHEAD / (search->train->columns + 8) : 0);
    return job->pending_count >= fewest &&
           search->train->rows >= FEWEST_SCANNED_ROWS + 2 * search->k;
}

static bool survey(Plan *plan, Error *error)
{
    const Search *search = plan->job.search;
    if (plan->space.metric)
        return true;
    if (!space_fit(&plan->space, search->metric, search->train, &plan->arena, error))
        return false;
    if (search->train->rows * plan->job.pending_count >= PROBED_PAIRS && plan->job.batch > 1)
        space_probe(&plan->space, search->train);
    return true;
}

static Formula formula_for(Route route, const Space *space)
{
    if (route == ROUTE_INTEGERS)
        return space->formula == FLOAT_SQUARES ? SHORT_SQUARES : BYTE_GAPS;
    return route == ROUTE_TWO_SIEVES ? SHORT_ROWS : space->formula;
}

static bool sift(Plan *plan, Route route, Arena *arena, Error *error)
{
    Job *job = &plan->job;
    const Space *space = &plan->space;
    if (!job->stubborn && !sieve_may_pay(job))
        return true;
    if (!survey(plan, error))
        return false;
    size_t length = space->numbers + MAX_LANES;
    double *origins = ARENA_TRY(arena, double, 2 * length, error);
    if (!origins)
        return false;
    Sieve sieve, first, *coarse = route == ROUTE_TWO_SIEVES ? &first : NULL;
    if (!sieve_make(&sieve, formula_for(route, space), space, plan->kernels, origins) ||
        (coarse && !sieve_make(coarse, BYTE_SQUARES, space, plan->kernels, origins + length)))
        return true;
    if (route == ROUTE_TREE) {
        bool pays =
            job->stubborn || tree_may_pay(space, job->search->train->rows, job->pending_count);
        return !pays || tree_answer(job, &sieve, arena, error);
    }
    bool pays = job->stubborn || scan_may_pay(job, &sieve, coarse);
    return !pays || scan_answer(job, &sieve, coarse, arena, error);
}

static bool follow(Plan *plan, Route route, Arena *arena, Error *error)
{
    if (route == ROUTE_DISTINCT)
        return distinct_answer(&plan->job, &plan->distinct_path, arena, error);
    return route == ROUTE_PLAIN ? plain_answer(&plan->job, arena, error)
                                : sift(plan, route, arena, error);
}

static bool take(Plan *plan, Route route, size_t *answered, Error *error)
{
    Job *job = &plan->job;
    Arena arena = {0};
    job->route = route;
    bool done = job->pending_count == 0 || follow(plan, route, &arena, error);
    arena_free(&arena);
    size_t left = 0;
    for (size_t i = 0; i < job->pending_count; i++)
        if (!job->answered[job->pending[i]])
            job->pending[left++] = job->pending[i];
    *answered = job->pending_count - left;
    job->pending_count = left;
    return done && progress_check(job->search->progress, error);
}

static const char *route_name(Route route, const Plan *plan)
{
    const Space *space = &plan->space;
    switch (route) {
    case ROUTE_DISTINCT:
        return plan->distinct_path;
    case ROUTE_TREE:
        return "k-d tree";
    case ROUTE_TWO_SIEVES:
        return "8-bit and 16-bit scan";
    case ROUTE_INTEGERS:
        return space->numbers == 0               ? "category scan"
               : space->formula == FLOAT_SQUARES ? "16-bit scan"
                                                 : "8-bit scan";
    case ROUTE_FLOATS:
    case ROUTE_CROWDS:
        return "float scan";
    default:
        return "plain";
    }
}

bool search_run(const Search *search, const char **path, Error *error)
{
    Plan plan;
    bool done = start(&plan, search, kernels_choose(), error);
    size_t busiest = 0;
    *path = route_name(ROUTE_PLAIN, &plan);
    for (Route route = 0; done && route < ROUTE_COUNT; route++) {
        size_t answered;
        done = take(&plan, route, &answered, error);
        if (answered > busiest) {
            busiest = answered;
            *path = route_name(route, &plan);
        }
    }
    arena_free(&plan.arena);
    return done;
}

bool search_by(const Search *search, Route route, const Kernels *kernels, size_t *answered,
               Error *error)
{
    Plan plan;
    size_t rest;
    bool done = start(&plan, search, kernels, error);
    plan.job.stubborn = true;
    done = done && take(&plan, route, answered, error) && take(&plan, ROUTE_PLAIN, &rest, error);
    arena_free(&plan.arena);
    return done;
}
