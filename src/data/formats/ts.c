// The .ts format of sktime and aeon: a header of @ lines, then one series to a line, as in
// 0.5,0.7,?,0.2:label. A colon also separates the channels of a series, which knnlab does not read.
#include "data/table/label.h"
#include "series.h"

typedef struct {
    bool has_classes, has_amounts;
} TsHeader;

static const char comment_marks[] = "#%"; // files that came from ARFF keep its mark

// Leaves the rest of the line, without its padding.
static Span take_word(Span *line)
{
    Span word = {line->start, line->start};
    while (word.end < line->end && !is_blank(*word.end))
        word.end++;
    *line = span_trim((Span){word.end, line->end});
    return word;
}

static bool ts_recognise(Span text, const LoadOptions *options)
{
    static const char *const keywords[] = {
        "@problemName", "@timeStamps",   "@missing",    "@univariate",  "@dimensions",
        "@equalLength", "@seriesLength", "@classLabel", "@targetLabel", NULL};
    (void)options;
    Span line = record_take_statement(&text, comment_marks);
    return span_among(take_word(&line), keywords) > 0;
}

static size_t count_bytes(Span text, char byte)
{
    size_t count = 0;
    for (const char *at = text.start; at < text.end; at++)
        count += *at == byte;
    return count;
}

// Refuses a row that is not one channel and, if the file has labels, a label.
static bool check_channels(Span line, bool labelled, Error *error)
{
    size_t channels = count_bytes(line, ':') + !labelled;
    if (channels == 0)
        return FAIL(error, "the series is not followed by a colon and its label");
    if (channels == 1)
        return true;
    error_set(error, "this series has %zu channels; multivariate series are not supported",
              channels);
    error_hint(error, "keep one channel, so that each line has one list of values");
    return false;
}

static bool split_row(const Reader *reader, Span text, TextField *fields, Error *error)
{
    size_t width = reader->table->column_count, count = 0;
    bool labelled = reader->layout.declares_target;
    size_t length = width - labelled;
    Span line = span_trim(record_take_line(&text));
    if (!check_channels(line, labelled, error))
        return false;
    if (labelled) {
        const char *colon = record_find(line, ':');
        fields[length] = (TextField){span_trim((Span){colon + 1, line.end}), UNQUOTED};
        line.end = colon;
    }
    for (bool more = true; more; count++) {
        const char *comma = record_find(line, ',');
        if (count < length)
            fields[count] = (TextField){span_trim((Span){line.start, comma}), UNQUOTED};
        more = comma < line.end;
        line.start = comma + more;
    }
    return count == length || series_refuse_length(count, length, error);
}

// The length and the channels are taken from the rows, which a header may contradict.
static bool read_keyword(Span line, TsHeader *header, Error *error)
{
    if (*line.start != '@')
        return FAIL(error, "expected a line such as @classLabel or @data, not '%s'",
                    label_excerpt(line).text);
    Span keyword = take_word(&line);
    if (!span_is(take_word(&line), "true"))
        return true;
    if (span_is(keyword, "@timeStamps"))
        return FAIL(error, "series with time stamps are not supported");
    header->has_classes |= span_is(keyword, "@classLabel");
    header->has_amounts |= span_is(keyword, "@targetLabel");
    return true;
}

// Leaves the text of the rows.
static bool read_header(Reader *reader, Span *text, TsHeader *header)
{
    for (Span line = record_take_statement(text, comment_marks); !span_is(line, "@data");
         line = record_take_statement(text, comment_marks)) {
        if (!span_length(line))
            return FAIL(reader->error, "it has no @data line, and so no rows");
        if (!reader_check_cancel(reader) || !read_keyword(line, header, reader->error))
            return reader_fail_at(reader, line.start);
    }
    return true;
}

static bool ts_read(Reader *reader)
{
    Span body = reader->input.bytes;
    TsHeader header = {0};
    if (!read_header(reader, &body, &header))
        return false;
    bool labelled = header.has_classes || header.has_amounts;
    if (!labelled && !reader->training) {
        error_set(reader->error, "its series have no labels: it lacks `@classLabel true`");
        error_hint(reader->error, "load labelled series, then use `predict from FILE`");
        return false;
    }
    Span rest = body, first = record_take_statement(&rest, comment_marks);
    if (!span_length(first))
        return FAIL(reader->error, "the file has a header but no rows");
    if (!reader_check_line_length(reader, first))
        return false;
    if (!check_channels(first, labelled, reader->error))
        return reader_fail_at(reader, first.start);
    size_t length = count_bytes((Span){first.start, record_find(first, ':')}, ',') + 1;
    body.start = first.start;
    if (!series_begin_columns(reader, length, labelled ? SERIES_LABEL_LAST : SERIES_UNLABELLED,
                              body))
        return false;
    reader->layout.declares_target = labelled;
    if (!labelled)
        return true;
    reader->columns[length].expected = header.has_classes ? EXPECT_TEXT : EXPECT_NUMBERS;
    reader->table->columns[length].declared_amount = !header.has_classes;
    return true;
}

const FileFormat format_ts = {
    .name = ".ts",
    .recognise = ts_recognise,
    .read = ts_read,
    .split_row = split_row,
    .comment = '#',
    .literal_labels = true,
};
