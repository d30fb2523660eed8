#include "colors.h"

#include <curses.h>
#include <stdlib.h>
#include <term.h>
#include <unistd.h>

static ColorDepth look_up(void)
{
    int status;
    TERMINAL *before = cur_term; // readline's
    // A name that terminfo does not know is most likely that of a new terminal.
    if (setupterm(NULL, STDOUT_FILENO, &status) != OK)
        return getenv("TERM") ? COLORS_256 : COLORS_NONE;
    int count = tigetnum("colors");
    // Those with a second screen say "xterm" or "screen" and claim 8, but have long had 256.
    bool is_like_xterm = enter_ca_mode != NULL;
    if (cur_term != before)
        del_curterm(cur_term);
    set_curterm(before);
    if (count < 8)
        return COLORS_NONE;
    return count >= 256 || is_like_xterm ? COLORS_256 : COLORS_8;
}

ColorDepth colors_of_terminal(void)
{
    static bool is_known;
    static ColorDepth depth;
    if (!is_known)
        depth = look_up();
    is_known = true;
    return depth;
}
