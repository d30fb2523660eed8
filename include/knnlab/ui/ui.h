// The three ways in: batch, the prompt and the workbench.
#ifndef KNNLAB_UI_UI_H
#define KNNLAB_UI_UI_H

#include "knnlab/base/text.h"

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

// A script's path, or commands themselves.
typedef struct {
    const char *text;
    bool is_path;
} CommandSource;

typedef struct {
    const char *data;       // to load first, or NULL
    CommandSource *sources; // none for the prompt, or for commands on standard input
    size_t source_count;
    bool json, ascii, workbench;
    ColorChoice color;
} Launch;

// False if a command failed in batch, or the data could not be loaded.
bool ui_run(const Launch *launch);

#endif
