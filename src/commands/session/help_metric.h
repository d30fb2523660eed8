// What `help` says about a metric.
#ifndef KNNLAB_COMMANDS_SESSION_HELP_METRIC_H
#define KNNLAB_COMMANDS_SESSION_HELP_METRIC_H

#include "knnlab/shell/command.h"

// The formula and meaning of the method's metric, and an example under its parameters.
bool help_metric(Call *call, const Method *method);

#endif
