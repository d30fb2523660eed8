// Chooses the routes. The cheapest that suits the data goes first, and what it leaves unanswered
// passes to the next. The choice bears on speed alone.
#include "job.h"
#include "sums.h"

#include "knnlab/parallel.h"

enum { FEWEST_SCANNED_QUERIES = 4, FEWEST_SCANNED_ROWS = 48 };

typedef struct {
    Job job;
    const Kernels *kernels;
    Space space; // fitted when first needed
    Arena arena;
} Plan;

void job_answer(Job *job, size_t worker, size_t query, const Nearest *nearest)
{
    const Search *search = job->search;
    search->sink(search->context, worker, query, nearest->items, nearest->count);
    job->answered[query] = true;
    progress_advance(search->progress, 1);
}

static bool start(Plan *plan, const Search *search, const Kernels *kernels, Error *error)
{
    size_t count = search->queries->rows;
    *plan = (Plan){.job = {search, parallel_workers(), .pending_count = count}, .kernels = kernels};
    Job *job = &plan->job;
    job->pending = ARENA_TRY(&plan->arena, uint32_t, count, error);
    job->answered = ARENA_TRY(&plan->arena, bool, count, error);
    if (!job->pending || !job->answered)
        return false;
    for (size_t query = 0; query < count; query++)
        job->pending[query] = (uint32_t)query;
    return true;
}

// Encoding a row costs as much as a few distances, and saves nothing if most rows are neighbors.
static bool sieve_may_pay(const Job *job)
{
    const Search *search = job->search;
    return job->pending_count >= FEWEST_SCANNED_QUERIES &&
           search->train->rows >= FEWEST_SCANNED_ROWS + 2 * search->k;
}

static bool sift(Plan *plan, Route route, Arena *arena, Error *error)
{
    Job *job = &plan->job;
    const Search *search = job->search;
    Space *space = &plan->space;
    if (!job->stubborn && !sieve_may_pay(job))
        return true;
    if (!space->metric && !space_fit(space, search->metric, search->train, &plan->arena, error))
        return false;
    if (route == ROUTE_TREE && !job->stubborn &&
        !tree_may_pay(space, search->train->rows, job->pending_count))
        return true;
    double *origin = ARENA_TRY(arena, double, space->numbers + MAX_LANES, error);
    if (!origin)
        return false;
    Sieve sieve;
    if (!(route == ROUTE_INTEGERS ? sieve_of_integers : sieve_of_floats)(&sieve, space,
                                                                         plan->kernels, origin))
        return true;
    return (route == ROUTE_TREE ? tree_answer : scan_answer)(job, &sieve, arena, error);
}

static bool take(Plan *plan, Route route, size_t *answered, Error *error)
{
    Job *job = &plan->job;
    Arena arena = {0};
    bool done =
        job->pending_count == 0 || (route == ROUTE_PLAIN ? plain_answer(job, &arena, error)
                                                         : sift(plan, route, &arena, error));
    arena_free(&arena);
    size_t left = 0;
    for (size_t i = 0; i < job->pending_count; i++)
        if (!job->answered[job->pending[i]])
            job->pending[left++] = job->pending[i];
    *answered = job->pending_count - left;
    job->pending_count = left;
    return done && progress_check(job->search->progress, error);
}

static const char *route_name(Route route, const Space *space)
{
    switch (route) {
    case ROUTE_TREE:
        return "k-d tree";
    case ROUTE_INTEGERS:
        return space->numbers == 0               ? "category scan"
               : space->formula == FLOAT_SQUARES ? "16-bit scan"
                                                 : "8-bit scan";
    case ROUTE_FLOATS:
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
    *path = route_name(ROUTE_PLAIN, NULL);
    for (Route route = 0; done && route < ROUTE_COUNT; route++) {
        size_t answered;
        done = take(&plan, route, &answered, error);
        if (answered > busiest) {
            busiest = answered;
            *path = route_name(route, &plan.space);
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
