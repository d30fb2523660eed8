// Which two features make the best picture.
#include "knnlab/core/model/plane.h"

#include <float.h>
#include <sys/param.h>

enum { BINS = 12, SAMPLE_ROWS = 2000 };

// How much of the target's variance the column's bins explain, plus a constant. A class counts as
// a 0/1 number, which makes this the gain in Gini purity.
static double explained_variance(const Problem *problem, size_t column, double *sums)
{
    const Table *table = problem->table;
    size_t width = MAX(problem->labels.count, 1), stride = problem->rows.count / SAMPLE_ROWS + 1;
    double low = INFINITY, high = -INFINITY, counts[BINS + 1] = {0}, explained = 0;
    for (size_t i = 0; i < problem->rows.count; i += stride) {
        double cell = table_row(table, problem->rows.items[i])[column];
        low = cell < low ? cell : low;
        high = cell > high ? cell : high;
    }
    Range range = {low, high};
    for (size_t i = 0; i < problem->rows.count; i += stride) {
        size_t row = problem->rows.items[i];
        double place = range_fraction(range, table_row(table, row)[column]);
        size_t bin = place >= 0 && place <= 1 ? (size_t)(place * (BINS - 0.001)) : BINS;
        counts[bin]++;
        if (problem->labels.count)
            sums[bin * width + (size_t)problem->truth[row]]++;
        else
            sums[bin] += problem->truth[row];
    }
    for (size_t i = 0; i < (BINS + 1) * width; i++) {
        size_t bin = i / width;
        explained += counts[bin] > 0 ? sums[i] * sums[i] / counts[bin] : 0;
        sums[i] = 0;
    }
    return explained;
}

void plane_informative_axes(const Problem *problem, PlaneAxis axes[2])
{
    Columns features = problem->features;
    axes[0] = (PlaneAxis){PLANE_FEATURE, features.items[0]};
    axes[1] = features.count > 1 ? (PlaneAxis){PLANE_FEATURE, features.items[1]}
                                 : (PlaneAxis){PLANE_TARGET, problem->target};
    if (features.count <= 2)
        return;
    size_t numeric = 0;
    for (size_t f = 0; f < features.count; f++)
        numeric += problem->table->columns[features.items[f]].kind == COLUMN_NUMBER;

    Arena arena = {0};
    double *sums = ARENA_NEW(&arena, double, (BINS + 1) * MAX(problem->labels.count, 1));
    double best[2] = {-1, -1};
    for (size_t f = 0; f < features.count; f++) {
        if (numeric >= 2 && problem->table->columns[features.items[f]].kind != COLUMN_NUMBER)
            continue; // numbers make the better picture
        double explained = fmin(DBL_MAX, explained_variance(problem, features.items[f], sums));
        size_t weaker = best[1] < best[0];
        if (explained > best[weaker]) {
            best[weaker] = explained;
            axes[weaker].index = features.items[f];
        }
    }
    size_t first = MIN(axes[0].index, axes[1].index);
    axes[1].index = MAX(axes[0].index, axes[1].index);
    axes[0].index = first;
    arena_free(&arena);
}
