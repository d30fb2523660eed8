// `export FILE.py`: the last evaluation as a scikit-learn script, with its rows beside it.
#ifndef KNNLAB_COMMANDS_SESSION_PYTHON_EXPORT_PYTHON_H
#define KNNLAB_COMMANDS_SESSION_PYTHON_EXPORT_PYTHON_H

#include "knnlab/shell/command.h"

bool export_python(Call *call, const char *name, bool force);

#endif
