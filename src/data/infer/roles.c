// Picks the target, the column that names the rows, and the columns that will be used.
#include "data/formats/reading.h"
#include "data/table/tally.h"
#include "heading.h"

enum { GLANCE_ROWS = 2000, TINY_TABLE = 10 };

typedef struct {
    Reading *reading;
    Table *draft;
    bool *listed, *ignored; // by `features` and `ignore`
    bool *candidate;
    size_t first, last; // among the candidates
} Choice;

static TargetName name_of(const Choice *choice, size_t column)
{
    return heading_target(span_of(choice->draft->columns[column].name));
}

// Remarks, or a last column that says the same in every row.
static bool is_afterthought(const Choice *choice, size_t column)
{
    const Table *table = choice->draft;
    if (heading_is_remark(span_of(table->columns[column].name)))
        return true;
    return column + 1 == table->column_count && column > 1 && choice->reading->layout.has_names &&
           table->rows > TINY_TABLE && name_of(choice, column) == TARGET_NOT &&
           tally_column(table, column, SIZE_MAX).distinct == 1;
}

static bool may_be_target(const Choice *choice, size_t column)
{
    const Column *own = &choice->draft->columns[column];
    if (choice->listed[column] || choice->ignored[column] || own->exclusion == EXCLUSION_EMPTY ||
        own->exclusion == EXCLUSION_DECLARED)
        return false;
    if (!own->exclusion)
        return !is_afterthought(choice, column);
    if (own->exclusion == EXCLUSION_ID) // species_id
        return name_of(choice, column) != TARGET_NOT && !aside_all_differ(choice->draft, column);
    // In a handful of rows, every label may well be different.
    bool plain_last =
        column + 1 == choice->draft->column_count && !heading_is_name(span_of(own->name));
    if (choice->draft->rows <= TINY_TABLE &&
        (plain_last || name_of(choice, column) >= TARGET_CLASS))
        return true;
    return own->exclusion == EXCLUSION_ROW_NUMBERS && name_of(choice, column) != TARGET_NOT;
}

// Two or more values that come again and again. With `balanced`, none is nearly all there is.
static bool looks_like_class(const Choice *choice, size_t column, bool balanced)
{
    const Column *own = &choice->draft->columns[column];
    Tally tally = tally_column(choice->draft, column, GLANCE_ROWS);
    return tally.countable && tally.distinct >= 2 && tally.distinct < tally.present &&
           tally_means_classes(tally, own) &&
           !(balanced && 10 * tally.commonest > 9 * tally.present);
}

static bool has_rival(const Choice *choice, size_t column, bool only_text)
{
    for (size_t other = choice->first; other <= choice->last; other++)
        if (other != column && choice->candidate[other] &&
            (only_text ? choice->draft->columns[other].kind == COLUMN_TEXT
                       : looks_like_class(choice, other, true)))
            return true;
    return false;
}

static bool alone_looks_like_class(const Choice *choice, size_t column)
{
    if (!looks_like_class(choice, column, false))
        return false;
    if (choice->reading->layout.target_is_last && name_of(choice, column) == TARGET_NOT)
        return false;
    bool last_is_class = looks_like_class(choice, choice->last, false);
    bool bare = !choice->reading->layout.has_names;
    if (!bare && name_of(choice, column) != TARGET_NOT && !last_is_class)
        return true;
    Tally last = tally_column(choice->draft, choice->last, GLANCE_ROWS);
    if (bare && last.countable && last.distinct == 1)
        return true;
    // Letters before small counts; but a last column of a few codes is a class in its own right.
    if (bare && choice->draft->columns[column].kind == COLUMN_TEXT &&
        (!last_is_class || last.distinct > 10) && !has_rival(choice, column, true))
        return true;
    return !last_is_class && !has_rival(choice, column, false);
}

static bool is_coded_dat_file(const Choice *choice)
{
    Span name = span_of(choice->reading->name);
    if (span_length(name) > 3 && span_is((Span){name.end - 3, name.end}, ".gz"))
        name.end -= 3;
    const char *dot = memrchr(name.start, '.', span_length(name));
    if (!dot ||
        !(span_is((Span){dot, name.end}, ".dat") || span_is((Span){dot, name.end}, ".dt")) ||
        choice->reading->layout.has_names || choice->reading->layout.separator == ',')
        return false;
    for (size_t column = 0; column < choice->draft->column_count; column++)
        if (choice->draft->columns[column].kind == COLUMN_TEXT ||
            !tally_column(choice->draft, column, MOST_TALLIED / 2).countable)
            return false;
    return true;
}

// `why` is set where there is something to doubt.
static size_t guess_target(const Choice *choice, const char **why)
{
    size_t best = choice->last;
    for (size_t column = choice->last; column-- > choice->first;)
        if (choice->candidate[column] && name_of(choice, column) > name_of(choice, best))
            best = column;
    TargetName best_name = name_of(choice, best), last_name = name_of(choice, choice->last);
    *why = "for its name";
    // Standing last makes "fruit_label" as good a name as "class", but not as "target".
    if (last_name >= TARGET_IN_PART && best_name <= TARGET_CLASS)
        return choice->last;
    if (best_name >= TARGET_IN_PART)
        return best;
    if (last_name != TARGET_NOT)
        return choice->last;
    *why = "the first column";
    if (is_coded_dat_file(choice) || alone_looks_like_class(choice, choice->first))
        return choice->first;
    *why = "the column after what may be an id";
    if (!choice->reading->layout.has_names && choice->first + 1 < choice->last &&
        choice->candidate[choice->first + 1] && aside_all_differ(choice->draft, choice->first) &&
        alone_looks_like_class(choice, choice->first + 1))
        return choice->first + 1;
    *why = "the last column";
    return choice->last;
}

// Columns with a name as good, then others that look like classes, from both ends inwards.
static Strings alternatives(const Choice *choice, size_t target)
{
    Strings others = {0};
    bool named =
        name_of(choice, target) >= (target == choice->last ? TARGET_IF_AT_AN_END : TARGET_IN_PART);
    for (int by_name = 1; by_name >= named; by_name--) {
        for (size_t step = 0; step <= choice->last - choice->first; step++) {
            size_t column = step == 0 ? choice->last : choice->first + step - 1;
            if (column == target || !choice->candidate[column])
                continue;
            bool has_name = name_of(choice, column) >= TARGET_IN_PART ||
                            (step == 0 && name_of(choice, column) != TARGET_NOT);
            bool plausible = step == 0 || (others.count < 3 && step < 100 &&
                                           looks_like_class(choice, column, step > 1));
            if (by_name ? has_name : !has_name && plausible)
                reading_list_column(choice->reading, &others, column);
        }
    }
    return others;
}

static bool choose_target(Choice *choice)
{
    Reading *reading = choice->reading;
    Table *draft = choice->draft;
    if (reading->options.target)
        return table_find_column(draft, reading->options.target, &draft->target, reading->error);
    if (reading->layout.declares_target)
        return true;
    choice->first = NO_COLUMN;
    for (size_t column = 0; column < draft->column_count; column++) {
        if (!(choice->candidate[column] = may_be_target(choice, column)))
            continue;
        choice->last = column;
        if (choice->first == NO_COLUMN)
            choice->first = column;
    }
    if (choice->first == NO_COLUMN) // the last column it is, for want of any other
        return true;
    const char *why;
    draft->target = guess_target(choice, &why);
    Strings others = alternatives(choice, draft->target);
    if (others.count)
        reading_note(reading,
                     "the target is a guess: %s, %s; `target COL` picks another, such as %s",
                     reading_quote(reading, draft->columns[draft->target].name), why,
                     reading_summary(reading, others));
    return true;
}

// A lone column of 1, 2, 3... or of different words is all that there is to learn from.
static void keep_one_feature(Table *draft)
{
    size_t spare = NO_COLUMN;
    for (size_t column = 0; column < draft->column_count; column++) {
        const Column *own = &draft->columns[column];
        if (column != draft->target && !own->exclusion)
            return;
        if (column != draft->target && !heading_is_id(span_of(own->name)) &&
            (own->exclusion == EXCLUSION_ROW_NUMBERS || own->exclusion == EXCLUSION_NAMES))
            spare = column;
    }
    if (spare != NO_COLUMN)
        draft->columns[spare].exclusion = EXCLUSION_NONE;
}

static int claim_to_name_rows(const Table *draft, const Column *column)
{
    if (column->kind != COLUMN_TEXT || !column->exclusion || 2 * column->level_count <= draft->rows)
        return 0;
    if (heading_is_name(span_of(column->name)))
        return 3;
    return column->exclusion == EXCLUSION_FREE_TEXT ? strlen(column->levels[0]) <= 40 : 2;
}

static void choose_name_column(Table *draft)
{
    int best = 0;
    for (size_t column = 0; column < draft->column_count; column++) {
        int claim = claim_to_name_rows(draft, &draft->columns[column]);
        if (claim > best) {
            best = claim;
            draft->name_column = column;
        }
    }
    for (size_t column = 0; column < draft->column_count; column++)
        if (draft->columns[column].exclusion == EXCLUSION_NAMES && column != draft->name_column)
            draft->columns[column].exclusion = EXCLUSION_FREE_TEXT;
}

bool roles_decide(Reading *reading)
{
    Table *draft = reading->draft;
    size_t width = draft->column_count;
    Choice choice = {.reading = reading,
                     .draft = draft,
                     .listed = ARENA_NEW(&reading->arena, bool, width),
                     .ignored = ARENA_NEW(&reading->arena, bool, width),
                     .candidate = ARENA_NEW(&reading->arena, bool, width)};
    const LoadOptions *options = &reading->options;
    if (!draft->image_width)
        aside_decide(reading);
    if (!reading_goes_on(reading))
        return false;
    if (!table_mark_columns(draft, options->features, choice.listed, reading->error) ||
        !table_mark_columns(draft, options->ignore, choice.ignored, reading->error) ||
        !choose_target(&choice))
        return false;
    if (draft->columns[draft->target].exclusion == EXCLUSION_EMPTY)
        return FAIL(reading->error, "the target, %s, has no values",
                    draft->columns[draft->target].name);
    draft->columns[draft->target].exclusion = EXCLUSION_NONE;
    keep_one_feature(draft);
    choose_name_column(draft);
    for (size_t column = 0; column < width; column++) {
        bool feature =
            options->features.count ? choice.listed[column] : !draft->columns[column].exclusion;
        reading->columns[column].used =
            column == draft->target || (feature && !choice.ignored[column]);
    }
    return reading_goes_on(reading);
}
