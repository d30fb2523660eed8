#include "answer.h"

#include "knnlab/base/number.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static const double rounding_error = 1e-9;

char answer_letter(size_t choice)
{
    assert(choice < MOST_CHOICES);
    return (char)('a' + choice);
}

const char *answer_kind_name(QuestionKind kind)
{
    static const char *const names[] = {[QUESTION_OPEN] = "open",
                                        [QUESTION_LABEL] = "label",
                                        [QUESTION_NUMBER] = "number",
                                        [QUESTION_CHOICE] = "choice",
                                        [QUESTION_GOAL] = "goal"};
    return names[kind];
}

// Marks that Unicode's compatibility forms leave apart from those of a keyboard.
static utf8proc_int32_t keyboard_mark(utf8proc_int32_t code, void *unused)
{
    (void)unused;
    switch (code) {
    case 0x2212: // minus sign
    case 0x2013: // en dash
        return '-';
    case 0x3002: // ideographic full stop
        return '.';
    case 0x3001: // ideographic comma
        return ',';
    default:
        return code;
    }
}

const char *answer_part_fractions(const char *text, Arena *arena)
{
    char *parted = ARENA_NEW(arena, char, 2 * strlen(text) + 1), *out = parted;
    bool follows_digit = false;
    for (const char *at = text; *at; at++) {
        utf8proc_int32_t code;
        if (utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &code) > 0) {
            const utf8proc_property_t *property = utf8proc_get_property(code);
            if (follows_digit && property->decomp_type == UTF8PROC_DECOMP_TYPE_FRACTION)
                *out++ = ' ';
            follows_digit = property->category == UTF8PROC_CATEGORY_ND;
        }
        *out++ = *at;
    }
    return parted;
}

char *answer_plain_form(const char *typed, Arena *arena)
{
    typed = answer_part_fractions(typed, arena);
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_map_custom((const utf8proc_uint8_t *)typed, 0, &mapped,
                        UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                            UTF8PROC_IGNORE,
                        keyboard_mark, NULL);
    char *text = arena_format(arena, "%s", mapped ? (char *)mapped : typed);
    free(mapped);
    text += strspn(text, " \t\r\n\"'");
    size_t length = strlen(text);
    while (length && strchr(" \t\r\n\"'.!", text[length - 1]))
        text[--length] = '\0';
    return text;
}

// With both marks, the later one is the decimal mark and the other groups the thousands.
static void use_decimal_point(char *text, bool comma_groups)
{
    const char *comma = strrchr(text, ','), *point = strrchr(text, '.');
    char grouping = comma_groups ? ',' : '\0';
    if (comma && point && !strchr(text, '/'))
        grouping = comma < point ? ',' : '.';
    char *out = text;
    for (const char *at = text; *at; at++)
        if (*at != grouping || strspn(at + 1, "0123456789") != 3)
            *out++ = (char)(*at == ',' ? '.' : *at);
    *out = '\0';
}

static bool scan(const char **text, double *number)
{
    const char *start = *text + strspn(*text, " ");
    const char *end = number_scan(start, strchr(start, '\0'), '.', number);
    if (end)
        *text = end + strspn(end, " ");
    return end != NULL;
}

static bool skip(const char **text, const char *mark)
{
    bool is_there = strncmp(*text, mark, strlen(mark)) == 0;
    *text += is_there ? strlen(mark) : 0;
    return is_there;
}

static bool scan_fraction(const char **text, double *number)
{
    if (!scan(text, number))
        return false;
    double whole = 0, divisor;
    bool is_mixed = isdigit((unsigned char)**text);
    if (is_mixed) {
        whole = *number;
        scan(text, number);
    }
    if (!skip(text, "/") && !skip(text, "\u2044")) // the slash of a character such as one half
        return !is_mixed;
    if (!scan(text, &divisor) || divisor == 0)
        return false;
    *number = whole + (signbit(whole) ? -*number : *number) / divisor;
    return true;
}

// Reads 0.5, 0,5, .5, 1/2, 1 1/2, 50%, 5e-1 or 1,234.5, also in full-width digits, with 50% as 0.5.
static bool read_number(const char *typed, bool comma_groups, double *number, bool *is_percent)
{
    Arena arena = {0};
    char *plain = answer_plain_form(typed, &arena);
    use_decimal_point(plain, comma_groups);
    const char *text = plain + strspn(plain, "=~ ");
    bool is_number = scan_fraction(&text, number);
    *is_percent = skip(&text, "%") || skip(&text, "percent") || skip(&text, "per cent");
    is_number &= *text == '\0';
    arena_free(&arena);
    if (is_number && *is_percent)
        *number /= 100;
    return is_number;
}

static bool is_near(const Answer *answer, double number)
{
    return fabs(number - answer->number) <= answer->tolerance + rounding_error * fabs(number);
}

// 1,234 is either a decimal or a thousand, and counts as whichever is right.
static AnswerMark mark_number(const Answer *answer, const char *typed)
{
    AnswerMark mark = ANSWER_UNREADABLE;
    for (int comma_groups = 0; comma_groups <= 1; comma_groups++) {
        double number;
        bool is_percent;
        if (!read_number(typed, comma_groups, &number, &is_percent))
            continue;
        if (is_near(answer, number))
            return ANSWER_RIGHT;
        if (answer->is_share && !is_percent && is_near(answer, number / 100))
            return ANSWER_RIGHT;
        if (!answer->is_share && is_percent && number > 0.01 && is_near(answer, number * 100))
            return ANSWER_UNREADABLE; // 90% for 90 may be meant rightly
        mark = ANSWER_WRONG;
    }
    return mark;
}

static bool is_among(const char *plain, Strings labels, Arena *arena)
{
    for (size_t i = 0; i < labels.count; i++)
        if (strcmp(answer_plain_form(labels.items[i], arena), plain) == 0)
            return true;
    return false;
}

// Skips a first word that cannot change which label is meant. In "a b", the a is no article.
static bool skip_filler(const Answer *answer, const char **text, Arena *arena)
{
    const char *const fillers[] = {"a", "an", "the", "it", "is", "it's", "class", answer->noun};
    for (size_t i = 0; i < COUNT_OF(fillers) && fillers[i]; i++) {
        const char *word = answer_plain_form(fillers[i], arena);
        if (!is_among(word, answer->classes, arena) && strlen(*text) > strlen("a b") &&
            skip(text, arena_format(arena, "%s ", word)))
            return true;
    }
    return false;
}

// Only another class is clearly wrong: any other word may be the right one, misspelled.
static AnswerMark mark_label(const Answer *answer, const char *plain, Arena *arena)
{
    do {
        if (is_among(plain, answer->accepted, arena))
            return ANSWER_RIGHT;
        if (is_among(plain, answer->classes, arena))
            return ANSWER_WRONG;
    } while (skip_filler(answer, &plain, arena));
    return ANSWER_UNREADABLE;
}

static bool starts_with_words(const char *text, const char *words)
{
    size_t length = strlen(words);
    return strncmp(text, words, length) == 0 && strchr(" ,.:;", text[length]);
}

// As "b", "(b)" or "b) It falls". Other words after the letter may take it back.
static bool is_letter_of(const char *plain, size_t choice, const char *text)
{
    plain += *plain == '(';
    if (*plain != answer_letter(choice) || !strchr(").", plain[1]))
        return false;
    const char *rest = plain + 1 + strspn(plain + 1, "). ");
    return !*rest || starts_with_words(text, rest);
}

// A choice is named by its letter, by its text, or by first words that no other choice has.
static AnswerMark mark_choice(const Answer *answer, const char *plain, Arena *arena)
{
    size_t chosen = 0, matches = 0;
    for (size_t i = 0; i < answer->choices.count; i++) {
        const char *text = answer_plain_form(answer->choices.items[i], arena);
        if (is_letter_of(plain, i, text) || strcmp(text, plain) == 0) {
            chosen = i;
            matches = 1;
            break;
        }
        if (starts_with_words(text, plain)) {
            chosen = i;
            matches++;
        }
    }
    if (matches != 1)
        return ANSWER_UNREADABLE;
    char letter[] = {answer_letter(chosen), '\0'};
    return is_among(letter, answer->accepted, arena) ? ANSWER_RIGHT : ANSWER_WRONG;
}

AnswerMark answer_mark(const Answer *answer, const char *typed)
{
    assert(answer->kind != QUESTION_OPEN && answer->kind != QUESTION_GOAL);
    Arena arena = {0};
    const char *plain = answer_plain_form(typed, &arena);
    AnswerMark mark;
    if (!*plain)
        mark = ANSWER_BLANK;
    else if (answer->kind == QUESTION_NUMBER)
        mark = mark_number(answer, typed);
    else if (answer->kind == QUESTION_CHOICE)
        mark = mark_choice(answer, plain, &arena);
    else
        mark = mark_label(answer, plain, &arena);
    arena_free(&arena);
    return mark;
}
