#include "support_render.h"

char *shown(Result *result, const Screen *screen)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    render_text(result, screen, stream);
    fclose(stream);
    result_release(result);
    return text;
}

char *written(Result *result, const char *format)
{
    size_t index = 0, size;
    while (strcmp(render_format_name(index), format) != 0)
        index++;
    char *text;
    Error error;
    FILE *stream = open_memstream(&text, &size);
    bool fits = render_file(result, index, stream, &error);
    fclose(stream);
    result_release(result);
    if (fits)
        return text;
    free(text);
    return NULL;
}

void assert_shown(Result *result, const Screen *screen, const char *expected)
{
    char *text = shown(result, screen);
    assert_string_equal(text, expected);
    free(text);
}
