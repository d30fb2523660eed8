#include "support_render.h"

#include "knnlab/report/formats.h"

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
    size_t size;
    char path[32];
    snprintf(path, sizeof path, "result.%s", format);
    char *text;
    Error error;
    FILE *stream = open_memstream(&text, &size);
    bool fits = export_format_write(export_format_of(path), result, stream, NULL, &error);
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
