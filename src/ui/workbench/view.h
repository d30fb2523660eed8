// What a view of the workbench declares. Each is one file in views/ and one line in views/list.c.
#ifndef KNNLAB_UI_WORKBENCH_VIEW_H
#define KNNLAB_UI_WORKBENCH_VIEW_H

#include "knnlab/report/render.h"
#include "terminal.h"

typedef struct Workbench Workbench;
typedef struct Pane Pane;

// A key that acts on a plot waits a moment for it, so that typing ahead does the same as waiting.
typedef enum { WAITS_FOR_NOTHING, WAITS_FOR_ANY_PLOT, WAITS_FOR_CURRENT_PLOT } KeyWait;

enum { MAX_KEY_CODES = 12, MAX_VIEW_KEYS = 8 };

// Keys that do one thing. Their handling, their hint and their line of help all come from this.
typedef struct {
    int codes[MAX_KEY_CODES]; // characters and INPUT_ codes
    void (*act)(Workbench *bench, Input input);
    const char *label, *help; // for `?` and the manual; NULL if another key's help covers it
    const char *hint;         // for the last line: a key, a space and a word; or NULL
    KeyWait waits;
    bool always_hinted; // other hints give way to it on a narrow screen
} Key;

// Only `name`, `key` and `draw` are required.
typedef struct {
    const char *name;
    char key; // that shows it
    // It has no tab, but covers the chosen one until Esc. The keys that change settings are off.
    bool is_overlay;
    const char *help, *hint; // of the key that opens an overlay

    // The commands whose results it shows. They run in the background on a copy of the session,
    // and again whenever their text, the data or a setting has changed.
    const char *(*commands)(Workbench *bench, Pane *pane);
    bool ignores_k;    // their results hold for every k
    bool follows_size; // their results depend on the size of the screen
    // Called when they have succeeded and their results are current.
    void (*receive)(Workbench *bench, Pane *pane);
    // The header's score, if the results hold it, which saves an evaluation; else NaN.
    double (*find_score)(const Workbench *bench, const Pane *pane);

    // Returns a caption for the status line, which may be "".
    const char *(*draw)(Workbench *bench, Pane *pane, const Canvas *canvas);
    bool shows_axes;   // its plot lies on the two axes of cursor.h
    bool shows_cursor; // the brackets around the cursor are drawn over its plot

    const Key *keys[MAX_VIEW_KEYS]; // its own, in the order of their hints
    // If set, it gets every printable character and Backspace, before any key does.
    void (*take_text)(Workbench *bench, Input input);
    bool scrolls_while_typing; // the wheel, PgUp and PgDn reach it from the command line

    size_t state_size; // of pane->state, which starts as zeros
    // Called when other data is loaded and when the workbench ends. It frees what the state holds.
    void (*reset)(Pane *pane);
    void (*change_axes)(Pane *pane); // called when the user chooses other axes
} View;

// All that a view's results depend on.
typedef struct {
    const char *commands; // NULL for none
    size_t revision;      // of the session
    int width, height;
} ViewRequest;

// What a view's commands gave. It stays on the screen until the next output is complete.
typedef struct {
    Arena arena;
    ViewRequest request;
    Result **results; // one for each command, up to the first error
    size_t count;
    bool failed; // the first result is an error
} ViewOutput;

// One view while the workbench runs.
struct Pane {
    const View *view;
    void *state; // private to the view
    ViewOutput output;
    long scroll; // lines out of sight above
};

size_t view_count(void);
const View *view_at(size_t index);

extern const View view_log;      // where the output of typed commands goes
extern const View view_boundary; // where a table without rows is shown

#endif
