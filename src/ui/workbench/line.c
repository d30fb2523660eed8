// Readline's hooks are global, and are put back when the line closes.
#include "line.h"

#include "keys.h"
#include "state.h"
#include "ui/editing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <readline/readline.h>

typedef struct {
    FILE *output;
    rl_getc_func_t *get_byte;
    rl_hook_func_t *has_input;
    rl_voidfunc_t *redisplay, *restore_terminal;
    rl_vintfunc_t *prepare_terminal;
    rl_compdisp_func_t *show_matches;
    int catches_signals, catches_resizes;
} ReadlineHooks;

struct CommandLine {
    ReadlineHooks before;
    bool done;
    bool has_alt; // for the next key
    char *text;   // as entered; NULL at Ctrl-D
};

// Readline's callbacks take no context.
static Workbench *editing;

static ReadlineHooks swap_hooks(ReadlineHooks hooks)
{
    ReadlineHooks old = {.output = rl_outstream,
                         .get_byte = rl_getc_function,
                         .has_input = rl_input_available_hook,
                         .redisplay = rl_redisplay_function,
                         .restore_terminal = rl_deprep_term_function,
                         .prepare_terminal = rl_prep_term_function,
                         .show_matches = rl_completion_display_matches_hook,
                         .catches_signals = rl_catch_signals,
                         .catches_resizes = rl_catch_sigwinch};
    rl_outstream = hooks.output;
    rl_getc_function = hooks.get_byte;
    rl_input_available_hook = hooks.has_input;
    rl_redisplay_function = hooks.redisplay;
    rl_deprep_term_function = hooks.restore_terminal;
    rl_prep_term_function = hooks.prepare_terminal;
    rl_completion_display_matches_hook = hooks.show_matches;
    rl_catch_signals = hooks.catches_signals;
    rl_catch_sigwinch = hooks.catches_resizes;
    return old;
}

// Only a command that waits for one more key asks for it this way; it is told to give up.
static int abort_key(FILE *stream)
{
    (void)stream;
    return ABORT_CHAR;
}

static int no_input(void)
{
    return 0;
}

static void no_redisplay(void)
{
}

static void show_matches(char **matches, int count, int longest)
{
    (void)longest;
    Strings words = {(const char **)matches + 1, (size_t)count};
    workbench_say(editing, TONE_PLAIN, "%s", strings_join(words, "  ", &editing->scratch));
}

static void take_line(char *text)
{
    editing->line->done = true;
    editing->line->text = text;
    rl_callback_handler_remove();
}

// Readline's first start reads the terminal's description, which must not happen under ncurses.
void line_prepare(Workbench *bench)
{
    editing = bench;
    editing_start(bench->session);
    rl_initialize();
}

// The prompt has not heard of the resizes meanwhile.
void line_finish(void)
{
    rl_reset_screen_size();
}

bool line_waits_for_plot(Workbench *bench, Input input)
{
    return input.code == INPUT_ENTER && commands_is_early_export(bench, rl_line_buffer);
}

void line_open(Workbench *bench, const char *prompt)
{
    FILE *nowhere = fopencookie(NULL, "w", (cookie_io_functions_t){0});
    bench->line = ARENA_NEW(&bench->arena, CommandLine, 1);
    bench->line->before = swap_hooks((ReadlineHooks){.output = nowhere ? nowhere : rl_outstream,
                                                     .get_byte = abort_key,
                                                     .has_input = no_input,
                                                     .redisplay = no_redisplay,
                                                     .show_matches = show_matches});
    rl_callback_handler_install(prompt, take_line);
}

void line_close(Workbench *bench)
{
    CommandLine *line = bench->line;
    if (!line)
        return;
    if (!line->done) {
        rl_free_line_state();
        rl_callback_sigcleanup();
        rl_callback_handler_remove();
    }
    FILE *nowhere = swap_hooks(line->before).output;
    rl_initialize(); // lets go of that stream
    if (nowhere != rl_outstream)
        fclose(nowhere);
    bench->line = NULL;
}

// ncurses has turned these sequences into keys, and readline wants them back.
static const char *sequence_of(int code)
{
    static const char *const SEQUENCES[] = {
        [0] = "\033[A",
        [INPUT_DOWN - INPUT_UP] = "\033[B",
        [INPUT_RIGHT - INPUT_UP] = "\033[C",
        [INPUT_LEFT - INPUT_UP] = "\033[D",
        [INPUT_HOME - INPUT_UP] = "\033[H",
        [INPUT_END - INPUT_UP] = "\033[F",
    };
    return code - INPUT_UP < (int)COUNT_OF(SEQUENCES) ? SEQUENCES[code - INPUT_UP] : NULL;
}

static void feed(const char *bytes)
{
    for (; *bytes; bytes++)
        rl_stuff_char((unsigned char)*bytes);
    rl_callback_read_char();
}

// In two steps: readline 8.2 crashes on a sequence that is bound to nothing if it comes in one.
static void feed_alt_key(char key)
{
    feed((char[]){INPUT_ESCAPE, '\0'});
    feed((char[]){key, '\0'});
}

// Line breaks stay, but do not run the line: only the Enter key does.
static void insert_pasted(char byte)
{
    if (byte == '\t')
        byte = ' ';
    if (byte == '\n' || !iscntrl((unsigned char)byte))
        rl_insert_text((char[]){byte, '\0'});
}

void line_feed(Workbench *bench, Input input)
{
    CommandLine *line = bench->line;
    if (input.code == INPUT_PASTED) {
        insert_pasted(input.byte);
        return;
    }
    bool with_alt = line->has_alt && input.code < INPUT_UP && input.code != INPUT_INTERRUPT;
    line->has_alt = input.is_alt;
    if (input.is_alt)
        return;
    bool erases_prompt =
        input.code == INPUT_BACKSPACE && rl_end == 0 && !with_alt && !bench->commands.asking;
    bool backs_out = input.code == INPUT_ESCAPE || input.code == INPUT_INTERRUPT || erases_prompt;
    if (with_alt)
        feed_alt_key((char)input.code);
    else if (input.code == INPUT_DELETE)
        rl_delete(rl_point < rl_end, 0);
    else if (input.code >= INPUT_UP && sequence_of(input.code))
        feed(sequence_of(input.code));
    else if (input.code >= INPUT_UP && bench->shown->view->scrolls_while_typing)
        keys_handle(bench, input);
    else if (input.code < INPUT_UP && !backs_out)
        feed((char[]){(char)input.code, '\0'});
    if (!backs_out && !line->done)
        return;
    line_close(bench);
    if (line->text && !bench->commands.asking)
        editing_remember(line->text);
    commands_enter(bench, line->text);
    free(line->text);
}

int line_draw(Workbench *bench, const Canvas *canvas)
{
    const char *prompt = rl_display_prompt ? rl_display_prompt : "";
    int start = glyphs_width(prompt);
    char *text = arena_format(&bench->scratch, "%s", rl_line_buffer);
    for (char *at = text; (at = strchr(at, '\n'));)
        *at = ';'; // pasted, and it ends a command just as well
    int cursor = start + glyphs_width(arena_copy(&bench->scratch, text, (size_t)rl_point));
    int slide = MAX(0, cursor - (canvas->width - 1));
    canvas_text(canvas, -slide, 0, prompt, attributes_of_style(0));
    canvas_text(canvas, start - slide, 0, text, (Attributes){0});
    return cursor - slide;
}
