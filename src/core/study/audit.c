#include "knnlab/core/study/audit.h"

#include "knnlab/base/span.h"
#include "knnlab/base/statistics.h"

#include <math.h>

enum { FEWEST_ROWS = 20, FEW_STEPS = 5, SLIP_ROWS = 2, USUAL_CLASS_ROWS = 5, SHORTEST_SLIP = 3 };

// 99, 999, -9999 and the like.
static bool is_nines(double value)
{
    NumberText text = number_exact(fabs(value));
    return fabs(value) >= 99 && text.text[strspn(text.text, "9.")] == '\0';
}

// The step from the value next to the code on to the one after it.
static double next_gap(const Problem *problem, const SuspectCode *code, double gap)
{
    double next = INFINITY;
    for (size_t i = 0; i < problem->rows.count; i++) {
        double cell = table_row(problem->table, problem->rows.items[i])[code->column];
        if (fabs(cell - code->code) > gap)
            next = fmin(next, fabs(cell - code->code));
    }
    return next - gap;
}

static bool is_missing_code(const Problem *problem, SuspectCode *code)
{
    bool is_small = code->code == 0 || code->code == -1 || code->code == -9;
    if (!is_small && !is_nines(code->code))
        return false;
    Moments others = {0};
    bool are_whole = true;
    for (size_t i = 0; i < problem->rows.count; i++) {
        double cell = table_row(problem->table, problem->rows.items[i])[code->column];
        code->rows += cell == code->code;
        if (cell != code->code && !isnan(cell)) {
            moments_add(&others, cell);
            are_whole &= cell == floor(cell);
        }
    }
    if (others.count < FEWEST_ROWS / 2 || others.least == others.greatest)
        return false;
    double gap = fmax(others.least - code->code, code->code - others.greatest);
    double range = others.greatest - others.least;
    if (code->rows == 1 && fabs(code->code) <= 99)
        return false;
    if (!is_small)
        return gap >= range / 2 && gap > FEW_STEPS;
    if (code->code < 0)
        return others.least >= 0 && range >= FEW_STEPS && (gap >= 2 || !are_whole);
    bool is_next_step = are_whole && gap < FEW_STEPS;
    bool fades_to_zero = gap < fabs(moments_mean(&others)) / 5; // as a trace element does
    return !is_next_step && !fades_to_zero && gap >= moments_sample_deviation(&others) / 2 &&
           gap > next_gap(problem, code, gap);
}

static void find_codes(const Problem *problem, size_t column, Audit *audit, Arena *arena)
{
    Moments all = {0};
    for (size_t i = 0; i < problem->rows.count; i++)
        moments_add(&all, table_row(problem->table, problem->rows.items[i])[column]);
    SuspectCode ends[] = {{column, all.least, 0}, {column, all.greatest, 0}};
    for (size_t end = 0; end < COUNT_OF(ends) && all.count >= FEWEST_ROWS; end++)
        if (is_missing_code(problem, &ends[end]))
            ARENA_PUSH(arena, audit->codes, audit->code_count, ends[end]);
}

static void find_slips(const Problem *problem, Audit *audit, Arena *arena)
{
    const size_t *sizes = problem_class_sizes(problem, problem->rows, arena);
    Strings usual = {0};
    for (size_t label = 0; label < problem->labels.count; label++)
        if (sizes[label] >= USUAL_CLASS_ROWS)
            strings_add(&usual, arena, problem->labels.items[label]);
    bool *seen = ARENA_NEW(arena, bool, problem->labels.count);
    for (size_t i = 0; i < problem->rows.count; i++) {
        size_t row = problem->rows.items[i], label = (size_t)problem->truth[row];
        if (sizes[label] > SLIP_ROWS || seen[label])
            continue;
        seen[label] = true;
        const char *text = problem->labels.items[label];
        if (strlen(text) < SHORTEST_SLIP || is_digit(text[strlen(text) - 1]))
            continue; // B beside A, and type3 beside type2, are no typos
        const char *meant = text_closest(text, usual);
        for (size_t other = 0; meant && other < problem->labels.count; other++)
            if (problem->labels.items[other] == meant)
                ARENA_PUSH(arena, audit->typos, audit->typo_count, (LabelTypo){label, other, row});
    }
}

bool audit_run(const Problem *problem, Progress *progress, Audit *audit, Arena *arena, Error *error)
{
    *audit = (Audit){0};
    const Table *table = problem->table;
    size_t *postcodes = NULL, count = 0;
    for (size_t f = 0; f < problem->features.count && !table->image_width; f++) {
        size_t column = problem->features.items[f];
        const Column *own = &table->columns[column];
        if (!progress_check(progress, error))
            return false;
        if (own->level_count || own->date_format)
            continue;
        if (column_is_named_postcode(own))
            ARENA_PUSH(arena, postcodes, count, column);
        find_codes(problem, column, audit, arena);
    }
    audit->postcodes = (Columns){postcodes, count};
    if (problem->task == TASK_CLASSIFICATION)
        find_slips(problem, audit, arena);
    else
        find_codes(problem, problem->target, audit, arena);
    return true;
}
