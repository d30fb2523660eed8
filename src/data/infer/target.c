// A name such as "label" decides first. Without one, the last column is the target, unless only the
// first looks like a class. A name alone seldom settles it: a feature may be called Class too.
#include "target.h"

#include "data/table/column_name.h"
#include "data/table/value_counts.h"

enum { COUNTED_ROWS = 2000, TINY_TABLE = 10, MOST_LIKELY = 8, COLUMNS_TRIED = 100 };

typedef struct {
    Reader *reader;
    const Table *table;
    bool *candidate;
    size_t first, last; // among the candidates
} TargetSearch;

static TargetRank name_rank(const TargetSearch *search, size_t column)
{
    return column_name_target_rank(span_of(search->table->columns[column].name));
}

// Comments, or a last column that has one value in every row.
static bool is_comment_or_constant(const TargetSearch *search, size_t column)
{
    const Table *table = search->table;
    if (column_name_is_comment(span_of(table->columns[column].name)))
        return true;
    if (column + 1 < table->column_count || column < 2 || table->rows <= TINY_TABLE)
        return false;
    if (!search->reader->layout.has_names || name_rank(search, column) != TARGET_NOT)
        return false;
    return value_counts(table, column, COUNTED_ROWS).distinct <= 1 &&
           value_counts(table, column, SIZE_MAX).distinct == 1;
}

static bool may_be_target(const TargetSearch *search, size_t column)
{
    const Column *own = &search->table->columns[column];
    if (own->exclusion == EXCLUSION_EMPTY || own->exclusion == EXCLUSION_DECLARED)
        return false;
    if (!own->exclusion)
        return !is_comment_or_constant(search, column);
    if (own->exclusion == EXCLUSION_ID) // species_id
        return name_rank(search, column) != TARGET_NOT &&
               !values_nearly_unique(search->table, column);
    if (column_holds_sentences(own))
        return false;
    // In a handful of rows, every label may well be different.
    bool plain_last =
        column + 1 == search->table->column_count && !column_name_is_row_name(span_of(own->name));
    if (search->table->rows <= TINY_TABLE &&
        (plain_last || name_rank(search, column) >= TARGET_CLASS))
        return true;
    return own->exclusion == EXCLUSION_ROW_NUMBERS && name_rank(search, column) != TARGET_NOT;
}

// Two or more values that repeat. With `balanced`, none of them fills over 90% of the rows.
static bool looks_like_class(const TargetSearch *search, size_t column, bool balanced)
{
    ValueCounts counts = value_counts(search->table, column, COUNTED_ROWS);
    if (!counts.countable || counts.distinct < 2 || counts.distinct == counts.present)
        return false;
    if (balanced && 10 * counts.commonest > 9 * counts.present)
        return false;
    return value_counts_suggest_classes(counts, &search->table->columns[column]);
}

static bool has_other_text_column(const TargetSearch *search, size_t column)
{
    for (size_t other = search->first; other <= search->last; other++)
        if (other != column && search->candidate[other] &&
            search->table->columns[other].kind == COLUMN_TEXT)
            return true;
    return false;
}

static bool has_other_class_column(const TargetSearch *search, size_t column)
{
    for (size_t other = search->first; other <= search->last; other++)
        if (other != column && search->candidate[other] && looks_like_class(search, other, true))
            return true;
    return false;
}

// Whether this column is a better guess than the last.
static bool beats_last_column(const TargetSearch *search, size_t column)
{
    bool named = name_rank(search, column) != TARGET_NOT;
    if (!looks_like_class(search, column, false))
        return false;
    if (search->reader->format->target_is_last && !named)
        return false;
    bool last_is_class = looks_like_class(search, search->last, false);
    if (!search->reader->layout.has_names) {
        ValueCounts last = value_counts(search->table, search->last, COUNTED_ROWS);
        if (last.countable && last.distinct == 1)
            return true;
        // The only text column wins, unless the last column holds a few class codes.
        bool is_text = search->table->columns[column].kind == COLUMN_TEXT;
        bool last_has_few_classes = last_is_class && last.distinct <= 10;
        if (is_text && !last_has_few_classes && !has_other_text_column(search, column))
            return true;
    } else if (named && !last_is_class) {
        return true;
    }
    return !last_is_class && !has_other_class_column(search, column);
}

static bool has_dat_extension(const char *name)
{
    static const char *const extensions[] = {".dat", ".dt", ".dat.gz", ".dt.gz", NULL};
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
        if (span_among(span_of(dot), extensions))
            return true;
    return false;
}

// A .dat file of whole numbers with no header has its class first, by custom.
static bool is_coded_dat_file(const TargetSearch *search)
{
    const Reader *reader = search->reader;
    if (!has_dat_extension(reader->name) || reader->layout.has_names ||
        reader->layout.separator == ',')
        return false;
    for (size_t column = 0; column < search->table->column_count; column++) {
        if (search->table->columns[column].kind == COLUMN_TEXT)
            return false;
        if (!value_counts(search->table, column, MOST_COUNTED / 2).countable)
            return false;
    }
    return true;
}

// In a file with no header, an id may come first and the class second.
static bool class_follows_id(const TargetSearch *search)
{
    size_t second = search->first + 1;
    if (search->reader->layout.has_names || second >= search->last || !search->candidate[second])
        return false;
    return values_nearly_unique(search->table, search->first) && beats_last_column(search, second);
}

// `why` is set to the reason, for the note.
static size_t best_candidate(const TargetSearch *search, const char **why)
{
    size_t best = search->last;
    for (size_t column = search->last; column-- > search->first;)
        if (search->candidate[column] && name_rank(search, column) > name_rank(search, best))
            best = column;
    TargetRank best_name = name_rank(search, best), last_name = name_rank(search, search->last);
    *why = "for its name";
    // Being last makes "fruit_label" as good a name as "class", but not as "target".
    if (last_name >= TARGET_IN_PART && best_name <= TARGET_CLASS)
        return search->last;
    if (best_name >= TARGET_IN_PART)
        return best;
    if (last_name != TARGET_NOT)
        return search->last;
    *why = "the first column";
    if (is_coded_dat_file(search) || beats_last_column(search, search->first))
        return search->first;
    *why = "the column after what may be an id";
    if (class_follows_id(search))
        return search->first + 1;
    *why = "the last column";
    return search->last;
}

// The last candidate, then the others from the first on.
static size_t column_at_step(const TargetSearch *search, size_t step)
{
    return step == 0 ? search->last : search->first + step - 1;
}

// The last column needs less of a name than the others.
static bool has_target_name(const TargetSearch *search, size_t column)
{
    return name_rank(search, column) >=
           (column == search->last ? TARGET_IF_AT_AN_END : TARGET_IN_PART);
}

// What the search found: the columns that may well be the target, with the guess first.
typedef struct {
    ColumnBlock items[MOST_LIKELY];
    size_t count;
} LikelyTargets;

static void add_likely(LikelyTargets *likely, ColumnBlock block)
{
    for (size_t i = 0; i < likely->count; i++)
        if (likely->items[i].first <= block.first && block.last <= likely->items[i].last)
            return;
    if (likely->count < MOST_LIKELY)
        likely->items[likely->count++] = block;
}

typedef bool ColumnTest(const TargetSearch *search, size_t column);

static void add_columns(const TargetSearch *search, ColumnTest *passes, LikelyTargets *likely)
{
    size_t steps = search->last - search->first + 1;
    for (size_t step = 0; step < steps && likely->count < MOST_LIKELY; step++) {
        size_t column = column_at_step(search, step);
        if (search->candidate[column] && passes(search, column))
            add_likely(likely, (ColumnBlock){column, column});
    }
}

static bool is_at_an_end(const TargetSearch *search, size_t column)
{
    return column == search->first || column == search->last;
}

static bool is_class_at_an_end(const TargetSearch *search, size_t column)
{
    return is_at_an_end(search, column) && looks_like_class(search, column, false);
}

static bool is_class(const TargetSearch *search, size_t column)
{
    return column < search->first + COLUMNS_TRIED && looks_like_class(search, column, false);
}

// `named` and `classes` count the other columns that have a target's name or look like classes.
static bool is_clear_choice(const TargetSearch *search, size_t guess, size_t named, size_t classes)
{
    TargetRank rank = name_rank(search, guess);
    if (named)
        return false;
    if (rank == TARGET_PLAINLY)
        return is_at_an_end(search, guess) || !classes;
    if (guess != search->last)
        return guess == search->first && rank >= TARGET_IN_PART && !classes;
    bool has_one_feature = search->first + 1 == search->last;
    if (rank != TARGET_NOT && (has_one_feature || search->reader->format->target_is_last))
        return true;
    return !classes && (rank != TARGET_NOT || looks_like_class(search, guess, false));
}

// A one-hot block at the end, if the user has given none of its columns another use.
static ColumnBlock last_block(const TargetSearch *search)
{
    ColumnBlock alone = {search->last, search->last};
    ColumnBlock block = one_hot_ending_at(search->table, search->last);
    for (size_t column = block.first; column < block.last; column++)
        if (!search->candidate[column])
            return alone;
    return block.first > search->first ? block : alone;
}

// Lists the guess alone if the file settles it.
static LikelyTargets find_likely(const TargetSearch *search, const char **why)
{
    LikelyTargets likely = {0};
    size_t guess = best_candidate(search, why);
    ColumnBlock block = last_block(search);
    bool has_block = block.first < block.last;
    // Beside a column with a target's name, such a block is more likely an encoded feature.
    if (has_block && (guess >= block.first || !has_target_name(search, guess))) {
        *why = "the one-hot columns at the end";
        add_likely(&likely, block);
    }
    add_likely(&likely, (ColumnBlock){guess, guess});
    if (has_block)
        add_likely(&likely, block);
    add_columns(search, has_target_name, &likely);
    LikelyTargets classes = {.items = {likely.items[0]}, .count = 1};
    add_columns(search, is_class, &classes);
    if (is_clear_choice(search, guess, likely.count - 1, classes.count - 1))
        return likely;
    add_columns(search, is_class_at_an_end, &likely);
    add_likely(&likely, block);
    add_columns(search, is_class, &likely);
    add_columns(search, is_at_an_end, &likely);
    return likely;
}

// Some ids are set aside only once the target is known, and one without a name never is.
static bool may_be_id(const TargetSearch *search, ColumnBlock block)
{
    Span name = span_of(search->table->columns[block.first].name);
    if (block.first < block.last || name_rank(search, block.first) != TARGET_NOT)
        return false;
    if (column_name_is_id(name) || column_name_is_row_name(name))
        return true;
    if (looks_like_class(search, block.first, false) && !column_name_is_person(name))
        return false;
    if (column_name_is_person(name) || column_name_is_record(name) || column_name_may_be_id(name))
        return true;
    return block.first == 0 && !column_name_means_amount(name) &&
           values_nearly_unique(search->table, 0);
}

static void note_guess(Reader *reader, Strings names, const char *why)
{
    enum { MOST_NAMED = 3 };
    Strings others = {0};
    for (size_t i = 1; i < names.count && i <= MOST_NAMED; i++)
        strings_add(&others, &reader->arena, reader_quote(reader, names.items[i]));
    reader_note(reader, "the target is a guess: %s, %s; `target COL` picks another%s%s",
                reader_quote(reader, names.items[0]), why, others.count ? ", such as " : "",
                others.count ? reader_summary(reader, others) : "");
}

bool target_guess(Reader *reader, const bool *listed, const bool *ignored)
{
    Table *table = reader->table;
    TargetSearch search = {.reader = reader,
                           .table = table,
                           .candidate = ARENA_NEW(&reader->arena, bool, table->column_count),
                           .first = NO_COLUMN};
    for (size_t column = 0; column < table->column_count; column++) {
        if (listed[column] || ignored[column] || !may_be_target(&search, column))
            continue;
        search.candidate[column] = true;
        search.last = column;
        if (search.first == NO_COLUMN)
            search.first = column;
    }
    if (search.first == NO_COLUMN)
        return true;
    const char *why;
    LikelyTargets likely = find_likely(&search, &why);
    reader->target = likely.items[0];
    if (likely.count == 1)
        return true;
    Strings names = {0};
    for (size_t i = 0; i < likely.count; i++)
        if (i == 0 || !may_be_id(&search, likely.items[i]))
            strings_add(&names, &reader->arena,
                        one_hot_name(table, likely.items[i], &reader->arena));
    LoadReport *report = reader->report;
    if (!report->ask_target) {
        note_guess(reader, names, why);
        return true;
    }
    const char *answer = report->ask_target(report->context, table, names);
    return answer && one_hot_find_target(table, answer, &reader->target, reader->error);
}
