#include "target_question.h"

#include "knnlab/base/span.h"
#include "knnlab/data/table/one_hot.h"
#include "knnlab/shell/script.h"

enum { LISTED_COLUMNS = 12, SHOWN_VALUES = 4, ROWS_TRIED = 2000 };

// The first few different values, and "..." if there are more.
static const char *some_values(const Table *table, size_t column, Arena *arena)
{
    Strings values = {0};
    size_t step = (table->rows / ROWS_TRIED) | 1;
    for (size_t row = 0; row < table->rows && values.count <= SHOWN_VALUES; row += step) {
        NumberText buffer;
        const char *text = table_text(table, row, column, &buffer);
        if (!strings_contain(values, text))
            strings_format(&values, arena, "%s", values.count < SHOWN_VALUES ? text : "...");
    }
    return strings_join(values, ", ", arena);
}

static void list_choice(Listing *listing, const Table *table, ColumnBlock block, Arena *arena)
{
    bool is_one_hot = block.first < block.last;
    listing_add(listing,
                TEXT(is_one_hot ? arena_format(arena, "%zu..%zu", block.first + 1, block.last + 1)
                                : arena_format(arena, "%zu", block.first + 1)));
    listing_add(listing, value_toned(TEXT(one_hot_name(table, block, arena)), TONE_STRONG));
    listing_add(listing, TEXT(is_one_hot ? "one-hot: the column with the 1 is the class"
                                         : some_values(table, block.first, arena)));
}

// The likely columns, then the others while there is room.
static bool show_choices(Call *call, const Table *table, Strings likely)
{
    Result *result = result_new("load");
    result_heading(result, "%s: which column is to be predicted?", table->name);
    field_strings(result->fields, "likely_targets", likely);
    Listing *listing = result_listing(result, "column|name|values");
    bool *listed = ARENA_NEW(call->arena, bool, table->column_count);
    for (size_t i = 0; i < likely.count; i++) {
        ColumnBlock block;
        if (!one_hot_find_target(table, likely.items[i], &block, call->error))
            continue;
        list_choice(listing, table, block, call->arena);
        memset(listed + block.first, true, block.last - block.first + 1);
    }
    size_t unlisted = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        if (listed[column] || table->columns[column].exclusion)
            continue;
        if (listing_rows(listing) < LISTED_COLUMNS)
            list_choice(listing, table, (ColumnBlock){column, column}, call->arena);
        else
            unlisted++;
    }
    if (unlisted)
        result_text(result, TONE_FAINT, "and %zu more column%s", unlisted, text_plural(unlisted));
    bool shown = call->host->emit(call->host->context, result, call->error);
    result_release(result);
    return shown;
}

// The answer may be a name with blanks, a word as in a command, or the whole `target COLUMN`.
static bool read_answer(Call *call, const Table *table, const char *line, ColumnBlock *block)
{
    Span trimmed = span_trim(span_of(line));
    const char *whole = arena_copy(call->arena, trimmed.start, span_length(trimmed));
    if (one_hot_find_target(table, whole, block, call->error))
        return true;
    Statement typed = words_next(line, &(size_t){0}, call->arena);
    if (typed.count == 1 || (typed.count == 2 && word_is(typed.words, "target")))
        return one_hot_find_target(table, typed.words[typed.count - 1].text, block, call->error);
    return false;
}

static const char *ask_until_answered(Call *call, const Table *table, const char *guess)
{
    const Host *host = call->host;
    const char *prompt = arena_format(call->arena, "name or number (Enter for %s): ", guess);
    for (const char *line; (line = host->ask(host->context, prompt, call->arena));) {
        ColumnBlock block;
        if (!span_length(span_trim(span_of(line))))
            return guess;
        if (read_answer(call, table, line, &block))
            return one_hot_name(table, block, call->arena);
        host->complain(host->context, call->error);
    }
    error_set(call->error, "cancelled");
    call->error->cancelled = true;
    return NULL;
}

static const char *ask_target(void *context, const Table *table, Strings likely)
{
    Call *call = context;
    if (!show_choices(call, table, likely))
        return NULL;
    const char *target = ask_until_answered(call, table, likely.items[0]);
    if (!target)
        return NULL;
    *call->error = (Error){0};
    call->statement.text = arena_format(call->arena, "%s target %s", call->statement.text,
                                        session_quote(target, call->arena));
    return target;
}

void target_question_offer(Call *call, LoadReport *report)
{
    if (!call->host->ask || session_origin(call->session) != FROM_USER)
        return;
    report->ask_target = ask_target;
    report->context = call;
}
