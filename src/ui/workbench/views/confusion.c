// The confusion matrix, and the rows that were predicted wrongly.
#include "ui/workbench/draw.h"

static const char *commands(Workbench *bench, Pane *pane)
{
    (void)bench, (void)pane;
    return "plot confusion; mistakes";
}

const View view_confusion = {
    .name = "confusion",
    .key = '5',
    .commands = commands,
    .draw = draw_output,
    .keys = {&key_scroll},
};
