// How often each row is the neighbor of another, and how much farther the farthest rows are than
// the nearest.
#include "commands/common/evaluation.h"
#include "commands/common/geometry.h"
#include "knnlab/core/study/neighborhoods.h"
#include "plots.h"

enum { MOST_BINS = 60 };

// A bin holds the counts that round to its middle.
static bool draw_histogram(Call *call, const Hubs *hubs, size_t rows, size_t k)
{
    double highest = hubs->counts[hubs->largest];
    double width = axis_round_step(fmax(1, highest / MOST_BINS));
    size_t bins = (size_t)lround(highest / width) + 1;
    double *middles = plot_numbers(call, 2 * bins);
    if (!middles)
        return false;
    double *heights = middles + bins;
    for (size_t bin = 0; bin < bins; bin++)
        middles[bin] = (double)bin * width;
    for (size_t row = 0; row < rows; row++)
        heights[lround(hubs->counts[row] / width)]++;
    Plot *plot = plot_begin(call, "how often each row is a neighbor");
    plot->x = (Axis){.whole = true,
                     .label = arena_format(&call->result->arena,
                                           "times among the %zu nearest of another row", k)};
    plot->y = (Axis){.label = "rows", .whole = true};
    plot_add_series(call, plot,
                    (Series){.kind = SERIES_BARS, .count = bins, .x = middles, .y = heights});
    return true;
}

static void show_hubs(Call *call, const Model *model, const Hubs *hubs, size_t k)
{
    const uint32_t *numbers = call->table->row_numbers;
    Listing *listing = result_data(call->result, "row|count");
    json_t *counts = field_array(call->result->fields, "counts");
    for (size_t row = 0; row < model->rows.count; row++) {
        listing_add(listing, NUMBER(numbers[model->rows.items[row]]));
        listing_add(listing, NUMBER(hubs->counts[row]));
        json_array_append_new(counts, field_from_number(hubs->counts[row]));
    }
    unsigned hub = numbers[model->rows.items[hubs->largest]];
    field_count(call->result->fields, "hub", hub);
    field_count(call->result->fields, "never", hubs->never);
    field_number(call->result->fields, "skewness", hubs->skewness);
    result_text(call->result, TONE_PLAIN,
                "Row %u is a neighbor of %s rows; the mean is %zu. %zu %s never a neighbor.", hub,
                number_brief(hubs->counts[hubs->largest]).text, k, hubs->never,
                hubs->never == 1 ? "row is" : "rows are");
}

static void show_contrast(Call *call, const Contrast *contrast, size_t rows)
{
    double ratio = contrast->farthest / contrast->nearest;
    field_number(call->result->fields, "nearest", contrast->nearest);
    field_number(call->result->fields, "farthest", contrast->farthest);
    field_number(call->result->fields, "contrast", ratio);
    result_text(call->result, TONE_PLAIN, "Mean distance to the nearest row %s, the farthest %s%s.",
                number_brief(contrast->nearest).text, number_brief(contrast->farthest).text,
                isfinite(ratio) ? arena_format(call->arena, ": %.1f times as far", ratio) : "");
    if (contrast->rows < rows)
        result_note(call->result, "those two means are of a sample of %zu rows", contrast->rows);
}

bool plot_hubs(Call *call)
{
    const Settings *settings = &call->settings;
    const Problem *problem = call_problem(call, settings);
    Model model;
    if (!problem || !geometry_fit(call, problem, settings, &model, call->arena))
        return false;
    size_t k = settings->method.vote.k, rows = model.matrix.rows;
    Hubs hubs;
    Contrast contrast;
    if (!hubs_count(&model, k, &hubs, call->arena, call->error))
        return false;
    if (!contrast_measure(&model, settings->split.seed, &contrast, call->arena, call->error))
        return false;
    geometry_heading(call, settings, NULL, k, rows, rows);
    if (!draw_histogram(call, &hubs, rows, k))
        return false;
    show_hubs(call, &model, &hubs, k);
    show_contrast(call, &contrast, rows);
    return true;
}
