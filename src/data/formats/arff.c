// Weka's ARFF: a header of @attribute lines, then rows that are dense (1, 'a b', ?) or sparse
// ({0 1, 2 ?}). As in Weka, commas and blanks both separate, and % begins a comment.
#include "data/reader/reader.h"
#include "data/table/label.h"
#include "knnlab/base/dictionary.h"

static void skip_separators(Span *line)
{
    while (span_length(*line) && (is_blank(*line->start) || *line->start == ','))
        line->start++;
}

// False at a brace, a comment or the end of the line.
static bool take_word(Span *line, TextField *word)
{
    skip_separators(line);
    const char *at = line->start;
    if (at == line->end || strchr("{}%", *at))
        return false;
    if (*at == '\'' || *at == '"') {
        for (at++; at < line->end && *at != *line->start; at++)
            at += *at == '\\' && at + 1 < line->end;
        *word = (TextField){span_trim((Span){line->start + 1, at}), QUOTES_BACKSLASHED};
        line->start = at + (at < line->end);
        return true;
    }
    while (at < line->end && !is_blank(*at) && *at != ',' && *at != '{' && *at != '}')
        at++;
    *word = (TextField){{line->start, at}, UNQUOTED};
    line->start = at;
    return true;
}

// The next line that is neither blank nor a comment; empty at the end.
static Span take_statement(Span *text)
{
    while (span_length(*text)) {
        Span line = span_trim(record_take_line(text));
        if (span_length(line) && *line.start != '%')
            return line;
    }
    return *text;
}

bool arff_recognises(Span text)
{
    Span line = take_statement(&text);
    return (span_take(&line, "@relation") || span_take(&line, "@attribute")) &&
           (!span_length(line) || is_blank(*line.start));
}

static bool split_sparse(const Reader *reader, Span line, TextField *fields, Error *error)
{
    size_t width = reader->table->column_count;
    for (size_t column = 0; column < width; column++)
        fields[column] = reader->columns[column].zero;
    double index, previous = -1;
    for (TextField word; take_word(&line, &word); previous = index) {
        if (number_scan(word.text.start, word.text.end, '.', &index) != word.text.end ||
            index <= previous || index < 0 || index >= (double)width ||
            index != (double)(size_t)index)
            return FAIL(error, "'%s' is not a rising attribute number from 0 to %zu",
                        label_excerpt(word.text).text, width - 1);
        if (!take_word(&line, &fields[(size_t)index]))
            return FAIL(error, "attribute %.0f has no value", index);
    }
    if (!span_take(&line, "}"))
        return FAIL(error, "a sparse row must end with }");
    skip_separators(&line);
    return !span_length(line) || *line.start == '%' ||
           FAIL(error, "'%s' follows the row; weights are not supported", label_excerpt(line).text);
}

static bool split_row(const Reader *reader, Span text, TextField *fields, Error *error)
{
    Span whole = span_trim(record_take_line(&text)), line = whole;
    if (span_take(&line, "{"))
        return split_sparse(reader, line, fields, error);
    size_t width = reader->table->column_count, count = 0;
    for (TextField word; take_word(&line, &word); count++)
        if (count < width)
            fields[count] = word;
    if (count == width && span_begins(line, "{"))
        return FAIL(error, "'%s' follows the row; weights are not supported",
                    label_excerpt(line).text);
    return count == width || FAIL(error, "%zu value%s for %zu attributes: '%s'", count,
                                  text_plural(count), width, label_excerpt(whole).text);
}

static bool read_type(Span line, ReaderColumn *state, Error *error)
{
    static const char *const numbers[] = {"numeric", "real", "integer", NULL};
    static const char *const texts[] = {"string", "date", NULL};
    TextField type = {span_of(""), UNQUOTED};
    if (!take_word(&line, &type) && span_take(&line, "{")) {
        state->expected = EXPECT_TEXT;
        state->levels = line;
        // A sparse row leaves out the first value.
        return take_word(&line, &state->zero) || FAIL(error, "the attribute lists no values");
    }
    const char *range = memchr(type.text.start, '[', span_length(type.text)); // real[0, 1], of KEEL
    if (span_among((Span){type.text.start, range ? range : type.text.end}, numbers)) {
        state->expected = EXPECT_NUMBERS;
        return true;
    }
    state->expected = EXPECT_TEXT;
    state->open = true;
    state->zero.text = span_of("?");
    return span_among(type.text, texts) ||
           FAIL(error, "the attribute's type is '%s', not numeric, string, date or {values}",
                label_excerpt(type.text).text);
}

static bool count_attributes(Reader *reader, size_t *count)
{
    Span text = reader->input.bytes;
    for (Span line; span_length(line = take_statement(&text)) && reader_check_cancel(reader);) {
        if (span_begins(line, "@data")) {
            reader->layout.body = text;
            return *count || FAIL(reader->error, "no @attribute line comes before @data");
        }
        if (*line.start != '@') {
            error_set(reader->error, "expected @attribute or @data, not '%s'",
                      label_excerpt(line).text);
            return reader_fail_at(reader, line.start);
        }
        *count += span_begins(line, "@attribute");
    }
    return reader_check_cancel(reader) &&
           FAIL(reader->error, "it has no @data line, and so no rows");
}

bool arff_lay_out(Reader *reader)
{
    size_t count = 0;
    if (!count_attributes(reader, &count) || !reader_begin_columns(reader, count))
        return false;
    TextField *names = ARENA_TRY(&reader->arena, TextField, count, reader->error);
    Span text = reader->input.bytes;
    for (size_t column = 0; names && column < count;) {
        Span line = take_statement(&text);
        if (!span_take(&line, "@attribute"))
            continue;
        if (!(take_word(&line, &names[column]) ||
              FAIL(reader->error, "the attribute has no name")) ||
            !read_type(line, &reader->columns[column], reader->error))
            return reader_fail_at(reader, line.start);
        reader->table->columns[column].declared_amount =
            reader->columns[column].expected == EXPECT_NUMBERS;
        column++;
    }
    reader->layout.split = split_row;
    reader->layout.comment = '%';
    reader->layout.decimal_is_sure = reader->layout.literal_labels = true;
    reader->layout.target_is_last = true;
    return names && reader_name_columns(reader, names);
}

static bool check_column(Reader *reader, size_t column, Dictionary *found, Buffer *scratch)
{
    const Column *own = &reader->table->columns[column];
    for (size_t level = 0; level < own->level_count; level++)
        if (!dictionary_add(found, 0, span_of(own->levels[level]), reader->error))
            return false;
    Span declared = reader->columns[column].levels, label;
    for (TextField field; take_word(&declared, &field);) {
        if (!reader_label(field, &label, scratch, reader->error))
            return false;
        DictionaryEntry *word = dictionary_find(found, 0, label);
        if (word)
            word->value = true;
    }
    size_t level = 0, row = 0;
    while (level < found->count && found->items[level].value)
        level++;
    if (level == found->count)
        return true;
    while (table_row(reader->table, row)[column] != (double)level)
        row++;
    return FAIL(reader->error,
                "%s, column %s: '%s' is not among the attribute's values; correct "
                "it, or add it to the @attribute line",
                reader_row_place(reader, row).text, reader_quote(reader, own->name),
                label_excerpt(found->items[level].text).text);
}

bool arff_check_levels(Reader *reader)
{
    Buffer scratch = {0};
    bool ok = true;
    for (size_t column = 0; ok && column < reader->table->column_count; column++) {
        Dictionary found = {0};
        ok =
            !reader->columns[column].levels.start || check_column(reader, column, &found, &scratch);
        dictionary_free(&found);
    }
    buffer_free(&scratch);
    return ok;
}
