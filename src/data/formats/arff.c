// Weka's ARFF: a header of @attribute lines, then rows that are dense (1, 'a b', ?) or sparse
// ({0 1, 2 ?}). As in Weka, commas and blanks both separate, and % begins a comment. KEEL's
// variant adds ranges to the types, @inputs and @outputs, and <null> for a missing value.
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
        *word = (TextField){{line->start + 1, at}, QUOTES_BACKSLASHED};
        line->start = at + (at < line->end);
        return true;
    }
    while (at < line->end && !is_blank(*at) && !strchr(",{}%", *at))
        at++;
    *word = (TextField){{line->start, at}, UNQUOTED};
    line->start = at;
    return true;
}

static bool arff_recognise(Span text, const LoadOptions *options)
{
    (void)options;
    Span line = record_take_statement(&text, "%");
    if (!span_take(&line, "@relation") && !span_take(&line, "@attribute"))
        return false;
    return !span_length(line) || is_blank(*line.start);
}

static bool declares_question_mark(const ReaderColumn *state)
{
    Span declared = state->declared_levels;
    for (TextField level; declared.start && take_word(&declared, &level);)
        if (level.quoting != UNQUOTED && span_is(level.text, "?"))
            return true;
    return state->free_text;
}

// A quoted value is never missing. Some programs quote the mark too, but do not declare it.
static TextField as_value(const ReaderColumn *state, TextField word)
{
    bool missing = word.quoting == UNQUOTED
                       ? span_is(word.text, "<null>")
                       : span_is(word.text, "?") && !declares_question_mark(state);
    if (missing)
        return (TextField){span_of("?"), UNQUOTED};
    if (state->expected != EXPECT_TEXT)
        return (TextField){span_trim(word.text), UNQUOTED};
    return word;
}

static bool refuse_weight(Span rest, Error *error)
{
    return FAIL(error, "'%s' follows the row; weights are not supported", label_excerpt(rest).text);
}

// A whole number above `previous` and below `width`.
static bool read_index(Span text, double previous, size_t width, double *index)
{
    if (number_scan(text.start, text.end, '.', index) != text.end)
        return false;
    return *index > previous && *index >= 0 && *index < (double)width &&
           *index == (double)(size_t)*index;
}

static bool split_sparse(const Reader *reader, Span line, TextField *fields, Error *error)
{
    size_t width = reader->table->column_count;
    for (size_t column = 0; column < width; column++)
        fields[column] = reader->columns[column].zero;
    double index, previous = -1;
    for (TextField word; take_word(&line, &word); previous = index) {
        if (!read_index(word.text, previous, width, &index))
            return FAIL(error, "'%s' is not a rising attribute number from 0 to %zu",
                        label_excerpt(word.text).text, width - 1);
        if (!take_word(&line, &word))
            return FAIL(error, "attribute %.0f has no value", index);
        fields[(size_t)index] = as_value(&reader->columns[(size_t)index], word);
    }
    if (!span_take(&line, "}"))
        return FAIL(error, "a sparse row must end with }");
    skip_separators(&line);
    if (span_length(line) && *line.start != '%')
        return refuse_weight(line, error);
    return true;
}

static bool split_row(const Reader *reader, Span text, TextField *fields, Error *error)
{
    Span whole = span_trim(record_take_line(&text)), line = whole;
    if (span_take(&line, "{"))
        return split_sparse(reader, line, fields, error);
    size_t width = reader->table->column_count, count = 0;
    for (TextField word; take_word(&line, &word); count++)
        if (count < width)
            fields[count] = as_value(&reader->columns[count], word);
    if (count != width)
        return FAIL(error, "%zu value%s for %zu attributes: '%s'", count, text_plural(count), width,
                    label_excerpt(whole).text);
    if (span_begins(line, "{"))
        return refuse_weight(line, error);
    return true;
}

static bool read_type(Span line, ReaderColumn *state, Error *error)
{
    static const char *const numbers[] = {"numeric", "real", "integer", NULL};
    static const char *const texts[] = {"string", "date", NULL};
    TextField type = {span_of(""), UNQUOTED};
    if (!take_word(&line, &type) && span_take(&line, "{")) {
        state->expected = EXPECT_TEXT;
        state->declared_levels = line;
        // A sparse row leaves out the first value.
        if (!take_word(&line, &state->zero))
            return FAIL(error, "the attribute lists no values");
        for (TextField level; take_word(&line, &level);)
            continue;
        if (span_begins(line, "%"))
            return FAIL(error, "a %% begins a comment inside the values; put that value in quotes");
        return true;
    }
    const char *range = memchr(type.text.start, '[', span_length(type.text)); // real[0, 1], of KEEL
    if (span_among((Span){type.text.start, range ? range : type.text.end}, numbers)) {
        state->expected = EXPECT_NUMBERS;
        return true;
    }
    if (!span_among(type.text, texts))
        return FAIL(error, "the attribute's type is '%s', not numeric, string, date or {values}",
                    label_excerpt(type.text).text);
    state->expected = EXPECT_TEXT;
    state->free_text = true;
    state->zero.text = span_of("?");
    return true;
}

// Also finds where the rows begin.
static bool count_attributes(Reader *reader, size_t *count)
{
    Span text = reader->input.bytes, line = record_take_statement(&text, "%");
    for (; !span_begins(line, "@data"); line = record_take_statement(&text, "%")) {
        if (!reader_check_cancel(reader))
            return false;
        if (!span_length(line))
            return FAIL(reader->error, "it has no @data line, and so no rows");
        if (*line.start != '@') {
            error_set(reader->error, "expected @attribute or @data, not '%s'",
                      label_excerpt(line).text);
            return reader_fail_at(reader, line.start);
        }
        *count += span_begins(line, "@attribute");
    }
    if (!*count)
        return FAIL(reader->error, "no @attribute line comes before @data");
    reader->layout.body = text;
    return true;
}

static bool read_attribute(Reader *reader, Span line, size_t column, TextField *name)
{
    ReaderColumn *state = &reader->columns[column];
    if (!take_word(&line, name))
        return FAIL(reader->error, "the attribute has no name");
    if (!read_type(line, state, reader->error))
        return false;
    reader->table->columns[column].declared_amount = state->expected == EXPECT_NUMBERS;
    return true;
}

// Marks the attributes that KEEL's line with this keyword names, and counts them.
static bool mark_listed(Reader *reader, const char *keyword, const Dictionary *columns,
                        bool *marked, size_t *count)
{
    Span header = {reader->input.bytes.start, reader->layout.body.start};
    while (span_length(header)) {
        Span line = record_take_statement(&header, "%");
        TextField word;
        if (!span_begins(line, keyword) || !take_word(&line, &word))
            continue;
        for (; take_word(&line, &word); ++*count) {
            const DictionaryEntry *column = dictionary_find(columns, 0, word.text);
            if (!column) {
                error_set(reader->error, "no attribute is called '%s'",
                          label_excerpt(word.text).text);
                return reader_fail_at(reader, word.text.start);
            }
            marked[column->value] = true;
        }
    }
    return true;
}

// Without @outputs, the output is what @inputs leaves out, and likewise the other way.
static bool declare_roles(Reader *reader, const TextField *names, Dictionary *columns)
{
    Table *table = reader->table;
    size_t width = table->column_count, inputs = 0, outputs = 0;
    for (size_t column = 0; column < width; column++) {
        DictionaryEntry *entry = dictionary_add(columns, 0, names[column].text, reader->error);
        if (!entry)
            return false;
        entry->value = (uint32_t)column;
    }
    bool *is_input = ARENA_NEW(&reader->arena, bool, width);
    bool *is_output = ARENA_NEW(&reader->arena, bool, width);
    if (!mark_listed(reader, "@input", columns, is_input, &inputs) ||
        !mark_listed(reader, "@output", columns, is_output, &outputs))
        return false;
    for (size_t column = 0; column < width; column++) {
        bool output = outputs ? is_output[column] : inputs && !is_input[column];
        if (output && !reader->layout.declares_target) {
            table->target = column;
            reader->layout.declares_target = true;
        } else if (output || (inputs && !is_input[column])) {
            table->columns[column].exclusion = EXCLUSION_DECLARED;
        }
    }
    return true;
}

static bool arff_read(Reader *reader)
{
    size_t count = 0;
    if (!count_attributes(reader, &count) || !reader_begin_columns(reader, count))
        return false;
    TextField *names = ARENA_TRY(&reader->arena, TextField, count, reader->error);
    if (!names)
        return false;
    Span text = reader->input.bytes;
    for (size_t column = 0; column < count;) {
        Span line = record_take_statement(&text, "%");
        if (!span_take(&line, "@attribute"))
            continue;
        if (!read_attribute(reader, line, column, &names[column]))
            return reader_fail_at(reader, line.start);
        column++;
    }
    reader->layout.decimal_is_sure = true;
    Dictionary columns = {0};
    bool ok = reader_name_columns(reader, names) && declare_roles(reader, names, &columns);
    dictionary_free(&columns);
    return ok;
}

static bool check_column(Reader *reader, size_t column, Dictionary *found, Buffer *scratch)
{
    const Column *own = &reader->table->columns[column];
    for (size_t level = 0; level < own->level_count; level++)
        if (!dictionary_add(found, 0, span_of(own->levels[level]), reader->error))
            return false;
    Span declared = reader->columns[column].declared_levels, label;
    for (TextField field; take_word(&declared, &field);) {
        if (!reader_label(field, &label, scratch, reader->error))
            return false;
        DictionaryEntry *word = dictionary_find(found, 0, label);
        if (word)
            word->value = true;
    }
    size_t level = 0, row = 0;
    while (level < found->count &&
           (found->items[level].value ||
            reader_is_missing_code(reader, column, found->items[level].text)))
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

// Every value of an attribute such as {yes, no} must be among those declared.
static bool arff_check_cells(Reader *reader)
{
    for (size_t column = 0; column < reader->table->column_count; column++) {
        if (!reader->columns[column].declared_levels.start)
            continue;
        Dictionary found = {0};
        Buffer scratch = {0};
        bool ok = check_column(reader, column, &found, &scratch);
        dictionary_free(&found);
        buffer_free(&scratch);
        if (!ok)
            return false;
    }
    return true;
}

const FileFormat format_arff = {
    .name = "ARFF",
    .recognise = arff_recognise,
    .read = arff_read,
    .split_row = split_row,
    .check_cells = arff_check_cells,
    .comment = '%',
    .literal_labels = true,
    .target_is_last = true,
};
