// Picks the target, the column that names the rows, and the columns that will be used.
#include "data/table/column_name.h"
#include "data/table/value_counts.h"
#include "infer.h"

enum { COUNTED_ROWS = 2000, TINY_TABLE = 10 };

typedef struct {
    Reader *reader;
    Table *table;
    bool *listed, *ignored; // by `features` and `ignore`
    bool *candidate;
    size_t first, last; // among the candidates
} RoleSearch;

static TargetRank name_of(const RoleSearch *search, size_t column)
{
    return column_name_target_rank(span_of(search->table->columns[column].name));
}

// Remarks, or a last column that says the same in every row.
static bool is_comment_or_constant(const RoleSearch *search, size_t column)
{
    const Table *table = search->table;
    if (column_name_is_comment(span_of(table->columns[column].name)))
        return true;
    return column + 1 == table->column_count && column > 1 && search->reader->layout.has_names &&
           table->rows > TINY_TABLE && name_of(search, column) == TARGET_NOT &&
           value_counts(table, column, SIZE_MAX).distinct == 1;
}

static bool may_be_target(const RoleSearch *search, size_t column)
{
    const Column *own = &search->table->columns[column];
    if (search->listed[column] || search->ignored[column] || own->exclusion == EXCLUSION_EMPTY ||
        own->exclusion == EXCLUSION_DECLARED)
        return false;
    if (!own->exclusion)
        return !is_comment_or_constant(search, column);
    if (own->exclusion == EXCLUSION_ID) // species_id
        return name_of(search, column) != TARGET_NOT &&
               !values_nearly_unique(search->table, column);
    // In a handful of rows, every label may well be different.
    bool plain_last =
        column + 1 == search->table->column_count && !column_name_is_row_name(span_of(own->name));
    if (search->table->rows <= TINY_TABLE &&
        (plain_last || name_of(search, column) >= TARGET_CLASS))
        return true;
    return own->exclusion == EXCLUSION_ROW_NUMBERS && name_of(search, column) != TARGET_NOT;
}

// Two or more values that come again and again. With `balanced`, none is nearly all there is.
static bool looks_like_class(const RoleSearch *search, size_t column, bool balanced)
{
    const Column *own = &search->table->columns[column];
    ValueCounts counts = value_counts(search->table, column, COUNTED_ROWS);
    return counts.countable && counts.distinct >= 2 && counts.distinct < counts.present &&
           value_counts_suggest_classes(counts, own) &&
           !(balanced && 10 * counts.commonest > 9 * counts.present);
}

static bool has_other_class_column(const RoleSearch *search, size_t column, bool only_text)
{
    for (size_t other = search->first; other <= search->last; other++)
        if (other != column && search->candidate[other] &&
            (only_text ? search->table->columns[other].kind == COLUMN_TEXT
                       : looks_like_class(search, other, true)))
            return true;
    return false;
}

static bool alone_looks_like_class(const RoleSearch *search, size_t column)
{
    if (!looks_like_class(search, column, false))
        return false;
    if (search->reader->format->target_is_last && name_of(search, column) == TARGET_NOT)
        return false;
    bool last_is_class = looks_like_class(search, search->last, false);
    bool bare = !search->reader->layout.has_names;
    if (!bare && name_of(search, column) != TARGET_NOT && !last_is_class)
        return true;
    ValueCounts last = value_counts(search->table, search->last, COUNTED_ROWS);
    if (bare && last.countable && last.distinct == 1)
        return true;
    // Letters before small counts; but a last column of a few codes is a class in its own right.
    if (bare && search->table->columns[column].kind == COLUMN_TEXT &&
        (!last_is_class || last.distinct > 10) && !has_other_class_column(search, column, true))
        return true;
    return !last_is_class && !has_other_class_column(search, column, false);
}

static bool is_coded_dat_file(const RoleSearch *search)
{
    Span name = span_of(search->reader->name);
    if (span_length(name) > 3 && span_is((Span){name.end - 3, name.end}, ".gz"))
        name.end -= 3;
    const char *dot = memrchr(name.start, '.', span_length(name));
    if (!dot ||
        !(span_is((Span){dot, name.end}, ".dat") || span_is((Span){dot, name.end}, ".dt")) ||
        search->reader->layout.has_names || search->reader->layout.separator == ',')
        return false;
    for (size_t column = 0; column < search->table->column_count; column++)
        if (search->table->columns[column].kind == COLUMN_TEXT ||
            !value_counts(search->table, column, MOST_COUNTED / 2).countable)
            return false;
    return true;
}

// `why` is set where there is something to doubt.
static size_t guess_target(const RoleSearch *search, const char **why)
{
    size_t best = search->last;
    for (size_t column = search->last; column-- > search->first;)
        if (search->candidate[column] && name_of(search, column) > name_of(search, best))
            best = column;
    TargetRank best_name = name_of(search, best), last_name = name_of(search, search->last);
    *why = "for its name";
    // Standing last makes "fruit_label" as good a name as "class", but not as "target".
    if (last_name >= TARGET_IN_PART && best_name <= TARGET_CLASS)
        return search->last;
    if (best_name >= TARGET_IN_PART)
        return best;
    if (last_name != TARGET_NOT)
        return search->last;
    *why = "the first column";
    if (is_coded_dat_file(search) || alone_looks_like_class(search, search->first))
        return search->first;
    *why = "the column after what may be an id";
    if (!search->reader->layout.has_names && search->first + 1 < search->last &&
        search->candidate[search->first + 1] &&
        values_nearly_unique(search->table, search->first) &&
        alone_looks_like_class(search, search->first + 1))
        return search->first + 1;
    *why = "the last column";
    return search->last;
}

// Columns with a name as good, then others that look like classes, from both ends inwards.
static Strings alternatives(const RoleSearch *search, size_t target)
{
    Strings others = {0};
    bool named =
        name_of(search, target) >= (target == search->last ? TARGET_IF_AT_AN_END : TARGET_IN_PART);
    for (int by_name = 1; by_name >= named; by_name--) {
        for (size_t step = 0; step <= search->last - search->first; step++) {
            size_t column = step == 0 ? search->last : search->first + step - 1;
            if (column == target || !search->candidate[column])
                continue;
            bool has_name = name_of(search, column) >= TARGET_IN_PART ||
                            (step == 0 && name_of(search, column) != TARGET_NOT);
            bool plausible = step == 0 || (others.count < 3 && step < 100 &&
                                           looks_like_class(search, column, step > 1));
            if (by_name ? has_name : !has_name && plausible)
                reader_list_column(search->reader, &others, column);
        }
    }
    return others;
}

static bool choose_target(RoleSearch *search)
{
    Reader *reader = search->reader;
    Table *table = search->table;
    if (reader->options.target)
        return table_find_column(table, reader->options.target, &table->target, reader->error);
    if (reader->layout.declares_target)
        return true;
    search->first = NO_COLUMN;
    for (size_t column = 0; column < table->column_count; column++) {
        if (!(search->candidate[column] = may_be_target(search, column)))
            continue;
        search->last = column;
        if (search->first == NO_COLUMN)
            search->first = column;
    }
    if (search->first == NO_COLUMN) // the last column it is, for want of any other
        return true;
    const char *why;
    table->target = guess_target(search, &why);
    Strings others = alternatives(search, table->target);
    if (others.count)
        reader_note(reader, "the target is a guess: %s, %s; `target COL` picks another, such as %s",
                    reader_quote(reader, table->columns[table->target].name), why,
                    reader_summary(reader, others));
    return true;
}

// A lone column of 1, 2, 3... or of different words is all that there is to learn from.
static void keep_one_feature(Table *table)
{
    size_t spare = NO_COLUMN;
    for (size_t column = 0; column < table->column_count; column++) {
        const Column *own = &table->columns[column];
        if (column != table->target && !own->exclusion)
            return;
        if (column != table->target && !column_name_is_id(span_of(own->name)) &&
            (own->exclusion == EXCLUSION_ROW_NUMBERS || own->exclusion == EXCLUSION_NAMES))
            spare = column;
    }
    if (spare != NO_COLUMN)
        table->columns[spare].exclusion = EXCLUSION_NONE;
}

static int row_name_rank(const Table *table, const Column *column)
{
    if (column->kind != COLUMN_TEXT || !column->exclusion || 2 * column->level_count <= table->rows)
        return 0;
    if (column_name_is_row_name(span_of(column->name)))
        return 3;
    return column->exclusion == EXCLUSION_FREE_TEXT ? strlen(column->levels[0]) <= 40 : 2;
}

static void choose_name_column(Table *table)
{
    int best = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        int rank = row_name_rank(table, &table->columns[column]);
        if (rank > best) {
            best = rank;
            table->name_column = column;
        }
    }
    for (size_t column = 0; column < table->column_count; column++)
        if (table->columns[column].exclusion == EXCLUSION_NAMES && column != table->name_column)
            table->columns[column].exclusion = EXCLUSION_FREE_TEXT;
}

bool infer_roles(Reader *reader)
{
    Table *table = reader->table;
    size_t width = table->column_count;
    RoleSearch search = {.reader = reader,
                         .table = table,
                         .listed = ARENA_NEW(&reader->arena, bool, width),
                         .ignored = ARENA_NEW(&reader->arena, bool, width),
                         .candidate = ARENA_NEW(&reader->arena, bool, width)};
    const LoadOptions *options = &reader->options;
    if (!table->image_width)
        infer_exclusions(reader);
    if (!reader_check_cancel(reader))
        return false;
    if (!table_mark_columns(table, options->features, search.listed, reader->error) ||
        !table_mark_columns(table, options->ignore, search.ignored, reader->error) ||
        !choose_target(&search))
        return false;
    if (table->columns[table->target].exclusion == EXCLUSION_EMPTY)
        return FAIL(reader->error, "the target, %s, has no values",
                    table->columns[table->target].name);
    table->columns[table->target].exclusion = EXCLUSION_NONE;
    keep_one_feature(table);
    choose_name_column(table);
    for (size_t column = 0; column < width; column++) {
        bool feature =
            options->features.count ? search.listed[column] : !table->columns[column].exclusion;
        reader->columns[column].used =
            column == table->target || (feature && !search.ignored[column]);
    }
    return reader_check_cancel(reader);
}
