// JSON on one line. Jansson's own writer gives 0.1 seventeen digits, lets some control characters
// through and stops at invalid text, so the values are written here.
#include "knnlab/base/number.h"
#include "knnlab/report/formats.h"
#include "knnlab/report/render.h"

#include <string.h>
#include <utf8proc.h>

static void write_string(const char *text, FILE *stream)
{
    fputc('"', stream);
    for (const char *end = text + strlen(text); text < end;) {
        int32_t code;
        utf8proc_ssize_t length =
            utf8proc_iterate((const utf8proc_uint8_t *)text, end - text, &code);
        if (length < 0)
            fputs("\\ufffd", stream);
        else if (code == '"' || code == '\\')
            fprintf(stream, "\\%c", code);
        else if (utf8proc_category(code) == UTF8PROC_CATEGORY_CC || code == 0x2028 ||
                 code == 0x2029)
            fprintf(stream, "\\u%04x", (unsigned)code);
        else
            fwrite(text, 1, (size_t)length, stream);
        text += length < 0 ? 1 : length;
    }
    fputc('"', stream);
}

static void write_value(json_t *value, FILE *stream);

static void write_members(json_t *object, const char *separator, FILE *stream)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        fputs(separator, stream);
        write_string(json_object_iter_key(at), stream);
        fputc(':', stream);
        write_value(json_object_iter_value(at), stream);
        separator = ",";
    }
}

static void write_value(json_t *value, FILE *stream)
{
    if (json_is_object(value)) {
        fputc('{', stream);
        write_members(value, "", stream);
        fputc('}', stream);
    } else if (json_is_array(value)) {
        fputc('[', stream);
        for (size_t i = 0; i < json_array_size(value); i++) {
            fputs(i ? "," : "", stream);
            write_value(json_array_get(value, i), stream);
        }
        fputc(']', stream);
    } else if (json_is_string(value)) {
        write_string(json_string_value(value), stream);
    } else if (json_is_real(value)) {
        fputs(number_exact(json_real_value(value)).text, stream);
    } else {
        json_dumpf(value, stream, JSON_ENCODE_ANY);
    }
}

static void write_computed_field(const ComputedField *field, FILE *stream, const Progress *progress)
{
    fputc(',', stream);
    write_string(field->name, stream);
    fputs(field->keys ? ":{" : ":[", stream);
    for (size_t i = 0; i < field->count && !progress_is_cancelled(progress); i++) {
        fputs(i ? "," : "", stream);
        if (field->keys) {
            write_string(field->keys[i], stream);
            fputc(':', stream);
        }
        json_t *item = field->item(field->source, i);
        write_value(item, stream);
        json_decref(item);
    }
    fputc(field->keys ? '}' : ']', stream);
}

void render_json(const Result *result, FILE *stream, const Progress *progress)
{
    Strings notes = result->notes;
    fputs("{\"command\":", stream);
    write_string(result->command, stream);
    write_members(result->fields, ",", stream);
    for (size_t i = 0; i < result->computed_field_count; i++)
        write_computed_field(&result->computed_fields[i], stream, progress);
    fputs(",\"notes\":[", stream);
    for (size_t i = 0; i < notes.count; i++) {
        fputs(i ? "," : "", stream);
        write_string(notes.items[i], stream);
    }
    fputs("]}\n", stream);
}

void render_error_json(const Error *error, FILE *stream)
{
    json_t *fields = json_object();
    field_text(fields, "error", error->message);
    if (error->hint[0])
        field_text(fields, "hint", error->hint);
    render_json(&(Result){.command = error->command, .fields = fields}, stream, NULL);
    json_decref(fields);
}

const ExportFormat export_json = {.extension = "json", .write = render_json};
