// What the parts of the workbench share. Only the thread that draws touches it.
//
// A key that changes anything issues a command, which one worker runs on the session. A view is
// the result of a command too, which a second worker runs on a copy of the session.
#ifndef KNNLAB_UI_WORKBENCH_STATE_H
#define KNNLAB_UI_WORKBENCH_STATE_H

#include "knnlab/report/render.h"
#include "terminal.h"
#include "workbench.h"
#include "worker.h"

typedef enum {
    VIEW_K,
    VIEW_BOUNDARY,
    VIEW_NEIGHBORS,
    VIEW_METRICS,
    VIEW_CONFUSION,
    VIEW_DATA,
    VIEW_LOG,
    VIEW_COUNT,
    // These cover the view while they are open.
    VIEW_DATASETS = VIEW_COUNT,
    VIEW_HELP,
    // Not shown, but computed like a view: the score for the header.
    VIEW_SCORE,
    VIEW_KINDS,
} View;

// The settings that the header shows. The first three tell pinned curves apart.
typedef enum {
    SHOWN_METRIC,
    SHOWN_NORMALIZE,
    SHOWN_WEIGHTS,
    SHOWN_SPLIT,
    SHOWN_SEED,
    SHOWN_K,
    SHOWN_RADIUS,
    SHOWN_SCORE,
    SHOWN_COUNT,
} Shown;

// The session as it was when last free, for drawing while a command has it.
typedef struct {
    Arena arena;
    size_t revision;
    size_t curve_revision; // the last that changed more than k
    const Table *table;
    const char *settings[SHOWN_COUNT];
    size_t k;
    Strings features, classes;
    size_t target; // its column
} Facts;

enum { ANSWER_RESULTS = 2, MOST_PINS = 4, LOG_ENTRIES = 500, TYPEAHEAD = 4096 };

// What a view's commands gave.
typedef struct {
    Arena arena;
    const char *commands; // NULL for no answer yet
    size_t revision;
    int width, height;
    Result *results[ANSWER_RESULTS];
    size_t count;
    bool failed;
} Answer;

typedef struct {
    Arena arena;
    Result *result;
    const char *settings[SHOWN_COUNT];
    size_t revision;
} Pin;

typedef struct {
    Result *result;
    size_t lines; // at the present size of the screen; 0 until counted
} LogEntry;

typedef struct {
    LogEntry entries[LOG_ENTRIES];
    size_t count;
    size_t fresh;      // how many the last command added
    int width, height; // of the screen that their lines were counted for
    bool follow;       // scroll to them at the next repaint
} Log;

// The two axes that the boundary and neighbors views share, and the place pointed at on them.
typedef struct {
    Arena arena;
    const char *names[2]; // NULL until a plot has chosen them
    double cursor[2];     // NaN until a plot has shown where the rows are
    Strings levels[2];    // where an axis is categorical
    double centre[2];     // of the magnified neighbors view
    size_t zoom;          // 0 until a plot has suggested one
    size_t label;         // of the points to add
} Pointer;

typedef struct Line Line;

typedef struct {
    Session *session;
    Screen screen;
    Terminal *terminal;
    Arena arena;
    Arena scratch; // emptied after each turn of the loop
    bool leaving;
    Facts facts;

    int reports[2];
    Worker commander, viewer;
    bool commanding, asking;
    bool typed, only_k; // about the command that is running
    Input typeahead[TYPEAHEAD];
    size_t typeahead_count;

    Session *view_session; // the viewer's; NULL while it rests
    View pending_view;
    Answer pending;
    double pending_since;
    Answer answers[VIEW_KINDS];

    View view, covered;
    long scroll[VIEW_KINDS]; // among the datasets, the one chosen
    bool more_below;
    size_t first_column; // of the data view
    PlotArea area;       // of the view's plot as last drawn, in cells of the screen
    Pointer pointer;
    Pin pins[MOST_PINS];
    size_t pin_count;
    Log log;
    char message[768];
    Tone message_tone;
    Line *line; // the command line, while it is open
} Workbench;

// workbench.c
void workbench_say(Workbench *bench, Tone tone, const char *format, ...) PRINTF_LIKE(3);
void workbench_show(Workbench *bench, View view);
double workbench_now(void); // in ms

// commands.c: commands on the session, and what they leave.
void commands_issue(Workbench *bench, const char *format, ...) PRINTF_LIKE(2);
void commands_enter(Workbench *bench, const char *line); // typed; NULL if the user backed out
// Whether the line would export a view that is not finished.
bool commands_is_early_export(Workbench *bench, const char *line);
void commands_report(Workbench *bench, Report report);
void commands_read_facts(Workbench *bench);
const char *commands_setting_name(Shown shown);
void commands_free(Workbench *bench);

// answers.c: keeps the views up to date.
void answers_refresh(Workbench *bench);
void answers_report(Workbench *bench, Report report);
void answers_cancel(Workbench *bench);
void answers_forget(Workbench *bench, View view);
bool answers_are_fresh(Workbench *bench, View view);
const char *answers_commands(Workbench *bench, View view); // NULL if it needs none
const Plot *answers_plot(const Workbench *bench, View view);
double answers_score(Workbench *bench);              // NaN while it is not known
const char *answers_score_failure(Workbench *bench); // why there is none, or NULL

// keys.c
void keys_handle(Workbench *bench, Input input);
bool keys_need_picture(Workbench *bench, Input input); // and the one it needs is on its way
void keys_draw_hints(const Workbench *bench, const Canvas *line);

// pointer.c
void pointer_reset(Pointer *pointer);
void pointer_adopt(Workbench *bench, const Result *result);
const char *pointer_word(Workbench *bench, size_t axis);
bool pointer_is_ready(const Workbench *bench);
Plot pointer_frame(Workbench *bench,
                   const Plot *plot); // the neighbors, as far as they are in sight
void pointer_draw(const Workbench *bench, const Canvas *screen);
void pointer_move(Workbench *bench, Input input);
void pointer_next_axis(Workbench *bench, Input input);
void pointer_next_class(Workbench *bench, Input input);
void pointer_add(Workbench *bench, Input input);
void pointer_remove(Workbench *bench, Input input);
void pointer_zoom(Workbench *bench, Input input);

// curve.c: the score against k, with the current k and the pinned curves.
void curve_pin(Workbench *bench, Input input);
void curve_unpin_all(Workbench *bench);
Plot curve_dress(Workbench *bench, const Plot *plot);

// sheet.c
size_t sheet_lines(const Workbench *bench, const Result *result, const Canvas *canvas);
void sheet_draw(const Workbench *bench, const Result *result, const Canvas *canvas, long y);
void sheet_draw_scrolled(Workbench *bench, const Result *result, const Canvas *canvas);
// Keeps the view's scrolling within so many lines, and returns how many are out of sight above.
long sheet_settle_scroll(Workbench *bench, size_t lines, int height);
Canvas sheet_title(const Canvas *canvas, const char *title); // returns the rest of the canvas

// frame.c
bool frame_fits(const Workbench *bench);
void frame_paint(Workbench *bench);
Screen frame_view_screen(const Workbench *bench);

// views.c and plots.c. Both return a caption for the status line.
const char *plots_draw_view(Workbench *bench, const Canvas *whole);
const char *views_draw(Workbench *bench, const Canvas *canvas);
const char *views_chosen_dataset(Workbench *bench); // the command that loads it

// line.c
void line_prepare(Workbench *bench);
void line_open(Workbench *bench, const char *prompt);
void line_feed(Workbench *bench, Input input);
bool line_needs_picture(Workbench *bench, Input input);
void line_finish(void);
void line_close(Workbench *bench);
int line_draw(Workbench *bench, const Canvas *canvas); // returns the cursor's column

#endif
