// Histograms of the distances between rows: within a class, and between classes.
#include "knnlab/core/study/distances.h"
#include "commands/common/evaluation.h"
#include "commands/common/heading.h"
#include "plots.h"

enum { ABOUT_BINS = 48 };

// The pairs of one histogram. Those with no pairs are left out.
typedef struct {
    const char *name;
    const Distances *distances;
} Histogram;

enum { HISTOGRAMS = 2 };

// The bins start at 0, so that distances that are all alike look it.
static bool draw_histograms(Call *call, const PairDistances *pairs,
                            const Histogram histograms[HISTOGRAMS])
{
    double about = fmin(ABOUT_BINS, 8 + sqrt((double)(pairs->within.count + pairs->between.count)));
    double width = axis_round_step(pairs->largest > 1e-300 ? pairs->largest / about : 1);
    size_t bins = (size_t)(pairs->largest / width) + 2;
    double *middles = plot_numbers(call, (1 + HISTOGRAMS) * bins);
    if (!middles)
        return false;
    Plot *plot = plot_begin(call, "distances between rows");
    plot->x.label = "distance";
    plot->y = (Axis){.label = "share of pairs", .percent = true};
    Listing *listing = result_data(call->result, "from|to");
    for (size_t h = 0; h < HISTOGRAMS; h++) {
        if (histograms[h].distances->count == 0)
            continue;
        double *shares = middles + (h + 1) * bins;
        distances_histogram(histograms[h].distances, width, shares, bins);
        listing_heading(listing, histograms[h].name);
        plot_add_series(call, plot,
                        (Series){.name = histograms[h].name,
                                 .kind = SERIES_BARS,
                                 .style = h,
                                 .count = bins,
                                 .x = middles,
                                 .y = shares});
    }
    for (size_t bin = 0; bin < bins; bin++) {
        middles[bin] = ((double)bin + 0.5) * width;
        listing_add(listing, NUMBER((double)bin * width));
        listing_add(listing, NUMBER((double)(bin + 1) * width));
        for (size_t s = 0; s < plot->series_count; s++)
            listing_add(listing, NUMBER(plot->series[s].y[bin]));
    }
    return true;
}

static void show_means(Call *call, const Histogram histograms[HISTOGRAMS])
{
    json_t *means = field_object(call->result->fields, "means");
    Strings parts = {0};
    for (size_t h = 0; h < HISTOGRAMS; h++) {
        const Distances *distances = histograms[h].distances;
        if (distances->count == 0)
            continue;
        field_number(means, histograms[h].name, distances->mean);
        strings_format(&parts, call->arena, "%s %s", histograms[h].name,
                       number_brief(distances->mean).text);
    }
    result_text(call->result, TONE_PLAIN, "mean distance: %s",
                strings_join(parts, ", ", call->arena));
}

bool plot_distances(Call *call)
{
    call->settings.method.rival = NULL; // distances need no model
    const Problem *problem = call_problem(call, &call->settings);
    Model model;
    if (!problem || !call_fit_model(call, problem, NULL, &model))
        return false;
    PairDistances pairs;
    if (!distances_measure(&model, call->settings.split.seed, &pairs, call->arena, call->error))
        return false;

    heading_add(call, &call->settings,
                arena_format(call->arena, "%s %zu pairs of rows",
                             pairs.sampled ? "a sample of" : "all", pairs.pairs));
    const Histogram histograms[HISTOGRAMS] = {
        {problem->task == TASK_CLASSIFICATION ? "same class" : "any two rows", &pairs.within},
        {"other class", &pairs.between},
    };
    if (!draw_histograms(call, &pairs, histograms))
        return false;
    show_means(call, histograms);
    field_count(call->result->fields, "pairs", pairs.pairs);
    return true;
}
