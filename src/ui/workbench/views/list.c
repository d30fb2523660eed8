// The list of views.
#include "ui/workbench/view.h"

#include <assert.h>

// One line for each view, in the order of the tabs. The first is shown at the start.
#define VIEWS(X)                                                                                   \
    X(view_curve)                                                                                  \
    X(view_boundary)                                                                               \
    X(view_neighbors)                                                                              \
    X(view_metrics)                                                                                \
    X(view_confusion)                                                                              \
    X(view_data)                                                                                   \
    X(view_log)                                                                                    \
    X(view_explanation)                                                                            \
    X(view_datasets)                                                                               \
    X(view_metric_picker)                                                                          \
    X(view_help)

#define DECLARE(view) extern const View view;
#define ADDRESS(view) &(view),
VIEWS(DECLARE)
static const View *const LIST[] = {VIEWS(ADDRESS)};

size_t view_count(void)
{
    return COUNT_OF(LIST);
}

const View *view_at(size_t index)
{
    assert(index < COUNT_OF(LIST));
    return LIST[index];
}
