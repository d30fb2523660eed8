#include "knnlab/report/render.h"
#include "knnlab/shell/state.h"
#include "output.h"

#include <string.h>

static size_t format_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    size_t format = 0;
    while (render_format_name(format) && !(dot && text_same(dot + 1, render_format_name(format))))
        format++;
    return format;
}

static bool write_result(Call *call, const char *path, FILE *stream)
{
    (void)path;
    return render_file(call->session->history.last_result, format_of(call->arguments->text), stream,
                       call->error);
}

static bool export_result(Call *call)
{
    if (!render_format_name(format_of(call->arguments->text))) {
        Strings endings = {0};
        for (size_t format = 0; render_format_name(format); format++)
            strings_format(&endings, call->arena, ".%s", render_format_name(format));
        return REFUSE(call, call->arguments, "the file name must end in one of %s",
                      strings_join(endings, ", ", call->arena));
    }
    if (!call->session->history.last_result)
        return FAIL(call->error, "there is no result to export yet");
    return output_write(call, write_result);
}

const Command command_export = {
    .name = "export",
    .arguments = "FILE [force]",
    .summary = "write the last result as .csv, .json, .md, .txt or .svg",
    .details = "A .csv file gets the result's table with full precision, and an .svg file its "
               "plot. A file "
               "that exists is replaced only with `force`, or a yes at the prompt.",
    .example = "sweep; export sweep.svg force; export sweep.csv force",
    .least = 1,
    .most = 2,
    .record = RECORD_NOTHING,
    .run = export_result,
    .complete = output_complete,
};
