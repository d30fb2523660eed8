// Histograms of the distances between rows: within a class, and between classes.
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "knnlab/base/random.h"
#include "plots.h"

#include <sys/param.h>

enum { MOST_PAIRS = 20000, ABOUT_BINS = 48 };

typedef struct {
    double *distances;
    size_t count;
    double mean;
} Heap;

static void measure_pair(const Model *model, size_t a, size_t b, Heap heaps[2])
{
    double distance = metric_distance(model->metric, matrix_row(&model->matrix, a),
                                      matrix_row(&model->matrix, b));
    Heap *heap = &heaps[model->problem->labels.count && model->truth[a] != model->truth[b]];
    if (!isfinite(distance))
        return;
    heap->distances[heap->count++] = distance;
    heap->mean += (distance - heap->mean) / (double)heap->count;
}

// All pairs if they are few, and else a seeded sample. Returns how many it took.
static size_t measure_pairs(Call *call, const Model *model, Heap heaps[2])
{
    size_t rows = model->matrix.rows, pairs = rows * (rows - 1) / 2;
    Random random = random_start(call->settings.split.seed, 0);
    progress_plan(model->progress, "measuring", MIN(pairs, MOST_PAIRS));
    for (size_t a = 1; a < rows && pairs <= MOST_PAIRS && progress_advance(model->progress, a); a++)
        for (size_t b = 0; b < a; b++)
            measure_pair(model, a, b, heaps);
    for (size_t i = 0; i < MOST_PAIRS && pairs > MOST_PAIRS && progress_advance(model->progress, 1);
         i++) {
        size_t a = random_below(&random, rows);
        measure_pair(model, a, (a + 1 + random_below(&random, rows - 1)) % rows, heaps);
    }
    return MIN(pairs, MOST_PAIRS);
}

// The bins start at 0, so that distances that are all alike look it.
static bool draw_histograms(Call *call, const Heap heaps[2], const char *const names[2])
{
    double largest = 0;
    for (size_t h = 0; h < 2; h++)
        for (size_t i = 0; i < heaps[h].count; i++)
            largest = MAX(largest, heaps[h].distances[i]);
    double about = fmin(ABOUT_BINS, 8 + sqrt((double)(heaps[0].count + heaps[1].count)));
    double width = ruler_round_step(largest > 1e-300 ? largest / about : 1);
    size_t bins = (size_t)(largest / width) + 2;
    double *middles = plot_numbers(call, 3 * bins);
    if (!middles)
        return false;
    Plot *plot = plot_begin(call, "distances between rows");
    plot->x.label = "distance";
    plot->y = (Axis){.label = "share of pairs", .percent = true};
    Grid *grid = result_data(call->result, "from|to");
    for (size_t h = 0; h < 2; h++) {
        double *shares = middles + (h + 1) * bins;
        for (size_t i = 0; i < heaps[h].count; i++)
            shares[(size_t)(heaps[h].distances[i] / width)] += 1 / (double)heaps[h].count;
        if (heaps[h].count) {
            grid_heading(grid, names[h]);
            plot_add_series(call, plot,
                            (Series){.name = names[h],
                                     .kind = SERIES_BARS,
                                     .style = h,
                                     .count = bins,
                                     .x = middles,
                                     .y = shares});
        }
    }
    for (size_t bin = 0; bin < bins; bin++) {
        middles[bin] = ((double)bin + 0.5) * width;
        grid_add(grid, NUMBER((double)bin * width));
        grid_add(grid, NUMBER((double)(bin + 1) * width));
        for (size_t s = 0; s < plot->series_count; s++)
            grid_add(grid, NUMBER(plot->series[s].y[bin]));
    }
    return true;
}

bool plot_distances(Call *call)
{
    const Problem *problem = call_problem(call, &call->settings);
    Model model;
    if (!problem || !call_fit_model(call, problem, NULL, &model))
        return false;
    if (model.matrix.rows < 2)
        return FAIL(call->error, "distances need at least two rows");
    Heap heaps[2] = {{.distances = ARENA_NEW(call->arena, double, MOST_PAIRS)},
                     {.distances = ARENA_NEW(call->arena, double, MOST_PAIRS)}};
    size_t pairs = measure_pairs(call, &model, heaps);
    if (!progress_check(model.progress, call->error))
        return false;
    heading_add(call, &call->settings,
                arena_format(call->arena, "%s%zu pairs of rows",
                             pairs == MOST_PAIRS ? "a sample of " : "all ", pairs));
    const char *const names[] = {problem->labels.count ? "same class" : "any two rows",
                                 "other class"};
    if (!draw_histograms(call, heaps, names))
        return false;

    json_t *means = field_object(call->result->fields, "means");
    Strings parts = {0};
    for (size_t h = 0; h < 2; h++) {
        if (heaps[h].count) {
            field_number(means, names[h], heaps[h].mean);
            strings_format(&parts, call->arena, "%s %s", names[h],
                           number_brief(heaps[h].mean).text);
        }
    }
    field_count(call->result->fields, "pairs", pairs);
    result_text(call->result, TONE_PLAIN, "mean distance: %s",
                strings_join(parts, ", ", call->arena));
    return true;
}
