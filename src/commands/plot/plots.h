// The kinds of `plot`. Each finds its own arguments in the call, with the kind's name taken off.
#ifndef KNNLAB_COMMANDS_PLOT_PLOTS_H
#define KNNLAB_COMMANDS_PLOT_PLOTS_H

#include "commands/common/drawing.h"
#include "commands/model/explanation.h"
#include "knnlab/core/evaluate/evaluate.h"

bool plot_k(Call *call);
bool plot_heat(Call *call);
bool plot_learning(Call *call);
bool plot_data(Call *call);
bool plot_train(Call *call);
bool plot_test(Call *call);
bool plot_boundary(Call *call);
bool plot_neighbors(Call *call);
bool plot_confusion(Call *call);
bool plot_roc(Call *call);
bool plot_pr(Call *call);
bool plot_distances(Call *call);
bool plot_ball(Call *call);
bool plot_agreement(Call *call);
bool plot_hubs(Call *call);
bool plot_tree(Call *call);

// Draws one plot of rows under the call's settings or, if some are listed, a panel for each value.
typedef bool DrawPanel(Call *call);
bool plot_in_panels(Call *call, DrawPanel *draw);

// An error if there are too many classes to draw.
bool plot_check_class_count(Call *call, size_t classes);

// For `explain`: draws the query and its neighbors, if the rows are images.
void plot_images(Call *call, const Model *model, const Query *query);
// Likewise, if they are time series.
bool plot_series_neighbors(Call *call, const Model *model, const Query *query);
// For `distance`: draws two prepared series and, if the metric warps them, its path.
bool plot_series_pair(Call *call, const Metric *metric, const double *a, const double *b);

// What stands in for a picture of classes in regression: each prediction against the truth.
bool plot_predictions(Call *call, const Experiment *experiment, const Evaluation *evaluation);

#endif
