// A cell is cut across the middle of its widest column. Unlike a cut at the median, that takes one
// pass, keeps equal values together, and gives skewed data no long thin cells (Maneewongvatana and
// Mount, 1999). On the way back up, the parts are gathered into nodes of up to FANOUT children.
// Their boxes are measured from the points, so any cut gives right answers.
#include "kd_tree.h"
#include "core/metric/loops.h"

#include "knnlab/base/parallel.h"

#include <string.h>

enum {
    SAMPLED_ROWS = 256,
    MOST_UNEVEN_CUTS = 100, // then cells are halved as they lie, which bounds the depth
    CELLS_PER_WORKER = 8,
    SMALL_CELL = 2048,
    MOST_SHARED_CELLS = 512,
};

typedef struct {
    size_t first, count, depth;
} KdCell;

// The parts of a cell that are not yet in a node.
typedef struct {
    KdChild items[FANOUT];
    size_t count;
} Siblings;

// One of the cells at the top of the tree, which the threads share out.
typedef struct {
    KdCell cell;
    size_t low_count; // once it is cut
    size_t low_half;  // where its two halves are in the list; 0 if one thread does all the rest
    Siblings parts;
} SharedCell;

typedef struct {
    KdTree *tree;
    const TreeKernels *kernels;
    Progress *progress;
    SharedCell *cells;
    size_t cell_count, room, round_start;
    atomic_bool short_of_memory;
} KdBuilder;

static bool must_stop(const KdBuilder *builder)
{
    return builder->short_of_memory || (builder->progress && builder->progress->cancelled);
}

static float *column_at(const PointColumns *points, size_t column, size_t first)
{
    return points->values + column * points->stride + first;
}

typedef struct {
    size_t column;
    FloatRange range;
} ColumnSpan;

static ColumnSpan widest_column(const KdBuilder *builder, KdCell cell, size_t step)
{
    const PointColumns *points = &builder->tree->points;
    ColumnSpan widest = {0};
    for (size_t column = 0; column < points->columns; column++) {
        FloatRange range =
            builder->kernels->range(column_at(points, column, cell.first), cell.count, step);
        if (range.high - range.low > widest.range.high - widest.range.low)
            widest = (ColumnSpan){column, range};
    }
    return widest;
}

// Returns how many points are in the low half. Neither half is empty.
static size_t cut_cell(const KdBuilder *builder, KdCell cell)
{
    const PointColumns *points = &builder->tree->points;
    size_t step = divide_up(cell.count, SAMPLED_ROWS);
    ColumnSpan widest = widest_column(builder, cell, step);
    if (widest.range.low == widest.range.high && step > 1)
        widest = widest_column(builder, cell, 1);
    if (widest.range.low == widest.range.high || cell.depth >= MOST_UNEVEN_CUTS)
        return cell.count / 2;
    float pivot = (widest.range.low + widest.range.high) / 2;
    if (pivot == widest.range.high)
        pivot = widest.range.low;
    return builder->kernels->partition(points, cell.first, cell.count, widest.column, pivot);
}

static KdCell low_half(KdCell cell, size_t low_count)
{
    return (KdCell){cell.first, low_count, cell.depth + 1};
}

static KdCell high_half(KdCell cell, size_t low_count)
{
    return (KdCell){cell.first + low_count, cell.count - low_count, cell.depth + 1};
}

static FloatRange child_range(const KdBuilder *builder, KdChild child, size_t column)
{
    const TreeKernels *kernels = builder->kernels;
    if (!child.node)
        return kernels->range(column_at(&builder->tree->points, column, child.first), child.count,
                              1);
    const float *lows = child.node->sides + 2 * column * FANOUT;
    return (FloatRange){kernels->range(lows, child.node->count, 1).low,
                        kernels->range(lows + FANOUT, child.node->count, 1).high};
}

// Replaces the siblings with one node that holds them.
static void gather(KdBuilder *builder, Siblings *siblings, size_t worker)
{
    size_t columns = builder->tree->points.columns;
    Error error;
    KdNode *node = arena_try(&builder->tree->arenas[worker], 1,
                             sizeof *node + 2 * columns * FANOUT * sizeof(float), &error);
    if (!node) {
        builder->short_of_memory = true;
        siblings->count = 0;
        return;
    }
    node->count = siblings->count;
    for (size_t child = 0; child < node->count; child++) {
        node->children[child] = siblings->items[child];
        *(node->children[child].node ? &node->nodes : &node->leaves) |= 1U << child;
        for (size_t column = 0; column < columns; column++) {
            FloatRange range = child_range(builder, node->children[child], column);
            node->sides[2 * column * FANOUT + child] = range.low;
            node->sides[(2 * column + 1) * FANOUT + child] = range.high;
        }
    }
    siblings->items[0] = (KdChild){.node = node};
    siblings->count = 1;
}

// Adds `high` to `low`. The longer list is gathered first, so every node is at least half full.
static void join(KdBuilder *builder, Siblings *low, Siblings *high, size_t worker)
{
    while (low->count + high->count > FANOUT)
        gather(builder, low->count > high->count ? low : high, worker);
    memcpy(low->items + low->count, high->items, high->count * sizeof *high->items);
    low->count += high->count;
}

static void build_cell(KdBuilder *builder, KdCell cell, Siblings *parts, size_t worker)
{
    parts->count = 0;
    if (must_stop(builder))
        return;
    if (cell.count <= LEAF_ROWS) {
        parts->items[parts->count++] = (KdChild){NULL, (uint32_t)cell.first, (uint32_t)cell.count};
        return;
    }
    size_t low_count = cut_cell(builder, cell);
    Siblings high;
    build_cell(builder, low_half(cell, low_count), parts, worker);
    build_cell(builder, high_half(cell, low_count), &high, worker);
    join(builder, parts, &high, worker);
}

static void cut_shared_cell(void *context, size_t index, size_t worker UNUSED)
{
    const KdBuilder *builder = context;
    SharedCell *shared = &builder->cells[builder->round_start + index];
    if (shared->low_half)
        shared->low_count = cut_cell(builder, shared->cell);
}

static void build_shared_cell(void *context, size_t index, size_t worker)
{
    KdBuilder *builder = context;
    SharedCell *shared = &builder->cells[index];
    if (!shared->low_half)
        build_cell(builder, shared->cell, &shared->parts, worker);
    progress_advance(builder->progress, 0);
}

// Cuts the newest cells that are large, and adds their halves to the list.
static void cut_round(KdBuilder *builder)
{
    size_t large = builder->tree->points.count / (CELLS_PER_WORKER * parallel_workers());
    size_t start = builder->round_start, end = builder->cell_count;
    for (size_t i = start; i < end && builder->cell_count + 2 <= builder->room; i++)
        if (builder->cells[i].cell.count > most(large, SMALL_CELL)) {
            builder->cells[i].low_half = builder->cell_count;
            builder->cell_count += 2;
        }
    parallel_for(end - start, cut_shared_cell, builder);
    for (size_t i = start; i < end; i++) {
        const SharedCell *shared = &builder->cells[i];
        if (!shared->low_half)
            continue;
        SharedCell *halves = &builder->cells[shared->low_half];
        halves[0].cell = low_half(shared->cell, shared->low_count);
        halves[1].cell = high_half(shared->cell, shared->low_count);
    }
    builder->round_start = end;
}

static void build_all(KdBuilder *builder)
{
    builder->cells[builder->cell_count++].cell.count = builder->tree->points.count;
    while (builder->round_start < builder->cell_count && progress_advance(builder->progress, 0))
        cut_round(builder);
    parallel_for(builder->cell_count, build_shared_cell, builder);
    for (size_t i = builder->cell_count; i-- > 0;) {
        SharedCell *shared = &builder->cells[i];
        if (!shared->low_half)
            continue;
        shared->parts = builder->cells[shared->low_half].parts;
        join(builder, &shared->parts, &builder->cells[shared->low_half + 1].parts, 0);
    }
    gather(builder, &builder->cells[0].parts, 0);
    builder->tree->root = builder->cells[0].parts.items[0].node;
}

bool kd_tree_start(KdTree *tree, size_t count, size_t columns, Arena *arena, Error *error)
{
    // An odd number of cache lines, lest the columns compete for the same places in the cache.
    size_t stride = (divide_up(count + LEAF_ROWS, MAX_LANES) | 1) * MAX_LANES;
    float *values = arena_try(arena, stride, (columns + 1) * sizeof *values, error);
    if (!values)
        return false;
    *tree = (KdTree){
        .points = {count, columns, stride, values, (uint32_t *)(values + columns * stride)},
        .arenas = ARENA_NEW(arena, Arena, parallel_workers()),
        .arena_count = parallel_workers()};
    return true;
}

bool kd_tree_build(KdTree *tree, const TreeKernels *kernels, Progress *progress, Error *error)
{
    Arena arena = {0};
    size_t room = least(MOST_SHARED_CELLS, 1 + tree->points.count / (SMALL_CELL / 8));
    KdBuilder builder = {.tree = tree,
                         .kernels = kernels,
                         .progress = progress,
                         .cells = ARENA_TRY(&arena, SharedCell, room, error),
                         .room = room};
    if (!builder.cells)
        return false;
    build_all(&builder);
    arena_free(&arena);
    if (builder.short_of_memory)
        return FAIL(error, "out of memory for the k-d tree");
    return progress_check(progress, error);
}

void kd_tree_free(KdTree *tree)
{
    for (size_t i = 0; i < tree->arena_count; i++)
        arena_free(&tree->arenas[i]);
}
