#include "pager.h"

#include <sys/param.h>
#include <unistd.h>

// The notes go with the last block.
static Result part_of(const Result *result, size_t first, size_t end)
{
    return (Result){.title = first == 0 ? result->title : NULL,
                    .blocks = result->blocks + first,
                    .block_count = end - first,
                    .notes = end == result->block_count ? result->notes : (Strings){0},
                    .words_follow = result->words_follow};
}

// A plot leaves a fifth of the screen free, and shrinks once the unread lines take more.
static Screen screen_left(const Console *console)
{
    Screen screen = console_screen(console, STDOUT_FILENO);
    screen.height -= MAX(0, console->unread_lines - screen.height / 5);
    return screen;
}

// With the blank line above it.
static int height_of(const Console *console, Result part)
{
    Screen screen = screen_left(console);
    return (int)render_lines(&part, &screen, NULL, NULL) + console->has_output;
}

static bool fits(const Console *console, Result part)
{
    int height = console_screen(console, STDOUT_FILENO).height;
    return console->unread_lines + height_of(console, part) < height;
}

// Where this page ends. A plot starts a page of its own, and a block that is too tall stays whole.
static size_t page_end(const Console *console, const Result *result, size_t first)
{
    if (console->has_typed_ahead || result->blocks[first].kind == BLOCK_PLOT)
        return result->block_count;
    if (fits(console, part_of(result, first, result->block_count)))
        return result->block_count;
    size_t end = first + 1;
    while (end < result->block_count && result->blocks[end].kind != BLOCK_PLOT &&
           fits(console, part_of(result, first, end + 1)))
        end++;
    return end;
}

bool pager_write(Console *console, const Result *result, void (*wait)(Console *), Error *error)
{
    enum { ECHO_LINES = 4 }; // so few are only the command, which stays with its result
    for (size_t first = 0, end; first < result->block_count; first = end) {
        bool is_full = console->unread_lines > ECHO_LINES &&
                       !fits(console, part_of(result, first, result->block_count));
        if ((first > 0 || is_full) && !console->has_typed_ahead)
            wait(console);
        end = page_end(console, result, first);
        Result part = part_of(result, first, end);
        Screen screen = screen_left(console);
        console->unread_lines += height_of(console, part);
        if (!console_write(console, &part, &screen, error))
            return false;
    }
    return true;
}
