// The comments that are prose.
#include "knnlab/base/keyboard.h"
#include "knnlab/shell/history.h"

#include <string.h>

const char *line_comment(const char *line, Arena *arena)
{
    for (size_t position = 0; line[position];) {
        Statement statement = words_next(line, &position, arena);
        if (!statement.has_comment)
            continue;
        const char *rest = line + statement.start + strlen(statement.text);
        NarrowText narrow = keyboard_narrow(rest, arena);
        return rest + narrow.origins[strcspn(narrow.text, "#")];
    }
    return "";
}

const char *comment_prose(const char *comment, Arena *arena)
{
    NarrowText narrow = keyboard_narrow(comment, arena);
    if (strncmp(narrow.text, "## ", 3) == 0)
        return arena_format(arena, "## %s", comment + narrow.origins[3]);
    if (strncmp(narrow.text, "#:", 2) != 0)
        return NULL;
    return comment + narrow.origins[narrow.text[2] == ' ' ? 3 : 2];
}
