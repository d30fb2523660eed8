#include "commands/common/output.h"
#include "knnlab/report/formats.h"
#include "knnlab/shell/history.h"

static bool write_result(Call *call, const OutputFile *file, FILE *stream)
{
    return export_format_write(file->context, session_last_result(call->session), stream,
                               call->error);
}

static bool export_result(Call *call)
{
    const ExportFormat *format = export_format_of(call->arguments->text);
    if (!format) {
        Strings endings = {0};
        for (size_t i = 0; export_format_at(i); i++)
            strings_format(&endings, call->arena, ".%s", export_format_at(i)->extension);
        return REFUSE(call, call->arguments, "the file name must end in one of %s",
                      strings_join(endings, ", ", call->arena));
    }
    if (!session_last_result(call->session))
        return FAIL(call->error, "there is no result to export yet");
    if (session_last_result_made_data(call->session)) {
        const char *advice = "`write FILE.csv` stores the rows; export has only their summary";
        if (format->is_table)
            return FAIL(call->error, "%s", advice);
        result_note(call->result, "%s", advice);
    }
    return output_write(call, write_result, format);
}

const Command command_export = {
    .name = "export",
    .arguments = "FILE [force]",
    .summary = "write the last result as .csv, .json, .md, .txt or .svg",
    .details = "A .csv file gets the result's table with full precision, and an .svg file its "
               "plot. A file that exists is replaced only with `force`, or a yes at the prompt; "
               "one that the session reads, never. For the rows themselves, use `write`.",
    .example = "sweep; export sweep.svg force; export sweep.csv force",
    .least = 1,
    .most = 2,
    .keep = KEEP_NOTHING,
    .exports = true,
    .run = export_result,
    .complete = output_complete,
};
