#include "levels.h"

#include "builder.h"
#include "label.h"

#include <ctype.h>
#include <math.h>
#include <sys/param.h>

enum { MOST_LABELS = 10000, FEW_LETTERS = 5, LEVELS_TRIED = 100, SENTENCE_IDEOGRAPHS = 6 };

static bool is_ascii_letter(char byte)
{
    return isascii(byte) && isalpha(byte);
}

// Pairs of one letter: Aa, A/a, RrYy.
static bool is_genotype(const char *label)
{
    while (*label) {
        const char *second = label + 1 + (label[1] == '/');
        if (!is_ascii_letter(*label) || (*label | ' ') != (*second | ' '))
            return false;
        label = second + 1 + (second[1] == ' ');
    }
    return true;
}

static bool holds_genotypes(const Column *column)
{
    size_t genotypes = 0;
    for (size_t level = 0; level < column->level_count; level++)
        genotypes += is_genotype(column->levels[level]);
    return 2 * genotypes > column->level_count;
}

// The alleles A and a, or an alphabet. A few letters, such as M, m, F and f, are abbreviations.
static bool holds_letters_as_such(const Column *column)
{
    unsigned letters = 0;
    size_t others = 0;
    for (size_t level = 0; level < column->level_count; level++) {
        const char *label = column->levels[level];
        if (*label && label[1])
            return false;
        int small = *label | ' ';
        if (small >= 'a' && small <= 'z')
            letters |= 1U << (small - 'a');
        else
            others++;
    }
    size_t count = (size_t)__builtin_popcount(letters) + others;
    return count == 1 || count > FEW_LETTERS;
}

bool levels_ignore_case(const Column *column)
{
    if (column->keeps_case || column->exclusion || column->level_count > MOST_LABELS)
        return false;
    return !holds_genotypes(column) && !holds_letters_as_such(column);
}

size_t levels_find_spelling(const Column *column, const char *word)
{
    if (!levels_ignore_case(column))
        return column->level_count;
    Arena arena = {0};
    Span key = label_fold(word, &arena);
    size_t level = 0;
    while (level < column->level_count &&
           !span_equal(label_fold(column->levels[level], &arena), key))
        level++;
    arena_free(&arena);
    return level;
}

void levels_merge(Table *table, size_t column, size_t *into)
{
    Column *own = &table->columns[column];
    size_t rows = table->rows + table->test_rows, kept = 0;
    for (size_t row = 0; row < rows; row++) {
        double *cell = builder_cell(table, row, column);
        if (!isnan(*cell))
            *cell = into[(size_t)*cell] == NO_LEVEL_LEFT ? NAN : (double)into[(size_t)*cell];
        own->has_missing |= isnan(*cell);
    }
    for (size_t level = 0; level < own->level_count; level++) {
        if (into[level] != level)
            continue;
        own->levels[kept] = own->levels[level];
        into[level] = kept++;
    }
    own->level_count = kept;
    own->kind = kept ? COLUMN_TEXT : COLUMN_NUMBER;
    for (size_t row = 0; row < rows; row++) {
        double *cell = builder_cell(table, row, column);
        if (!isnan(*cell))
            *cell = (double)into[(size_t)*cell];
    }
}

// Three words or more. Chinese and Japanese have no blanks, and three bytes to a character.
static bool is_sentence(const char *label)
{
    size_t blanks = 0, ideographs = 0;
    for (; *label; label++) {
        blanks += *label == ' ';
        ideographs += (unsigned char)*label >= 0xE3;
    }
    return blanks >= 2 || ideographs >= SENTENCE_IDEOGRAPHS;
}

bool column_holds_sentences(const Column *column)
{
    size_t sentences = 0, seen = MIN(column->level_count, LEVELS_TRIED);
    for (size_t level = 0; level < seen; level++)
        sentences += is_sentence(column->levels[level]);
    return column->kind == COLUMN_TEXT && 2 * sentences > seen;
}
