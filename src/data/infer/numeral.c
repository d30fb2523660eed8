#include "numeral.h"

#include "knnlab/base/number.h"

#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <math.h>

enum { LONGEST_NUMERAL = 80, LONGEST_UNIT = 8 };

static const char *const symbols[] = {"$",  "€",  "£", "¥", "₹", "₩", "元",
                                      "円", "R$", "%", "‰", "°", NULL};

static bool take_any(Span *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (span_take(text, *prefixes))
            return true;
    return false;
}

static bool take_minus(Span *text)
{
    return take_any(text, (const char *const[]){"-", "−", "▲", "△", NULL});
}

static bool take_suffix(Span *text, const char *suffix)
{
    size_t length = strlen(suffix);
    if (span_length(*text) < length || memcmp(text->end - length, suffix, length) != 0)
        return false;
    text->end -= length;
    return true;
}

// Accountants write a negative amount in brackets.
static bool take_brackets(Span *text)
{
    Span inside = *text;
    if (!span_take(&inside, "(") && !span_take(&inside, "（"))
        return false;
    if (!take_suffix(&inside, ")") && !take_suffix(&inside, "）"))
        return false;
    *text = span_trim(inside);
    return true;
}

// Ledgers write 625.00-. With few digits, as in 18-, it is more likely an open range.
static bool take_final_minus(Span *text)
{
    return span_length(*text) > 3 && is_digit(text->end[-2]) && take_suffix(text, "-");
}

static bool take_sign(Span *text, Numeral *numeral)
{
    if (take_minus(text))
        return true;
    numeral->bracketed = take_brackets(text);
    return numeral->bracketed || take_final_minus(text);
}

static bool take_space(Span *text)
{
    return take_any(text, (const char *const[]){" ", "\u00A0", "\u202F", "\u2009", NULL});
}

static size_t leading_digits(Span text)
{
    size_t count = 0;
    while (count < span_length(text) && is_digit(text.start[count]))
        count++;
    return count;
}

// Moves past a mark between groups of digits, other than a comma.
static bool take_group_mark(Span *text, char point)
{
    if (point == ',' && span_take(text, "."))
        return true;
    return take_space(text) || span_take(text, "'") || span_take(text, "’");
}

// Moves past digits in groups such as 1,234,567 (or 12,34,567, as in India), if they are there.
static bool take_groups(Span *text, char point)
{
    Span rest = *text;
    size_t digits = leading_digits(rest);
    if (digits < 1 || digits > 3 || *rest.start == '0')
        return false;
    for (const char *first = text->start;;) {
        rest.start += digits;
        bool comma = point == '.' && span_take(&rest, ",");
        if (!comma && !take_group_mark(&rest, point))
            return text->start != first;
        digits = leading_digits(rest);
        if (digits == 3)
            text->start = rest.start + digits;
        else if (digits != 2 || !comma)
            return text->start != first;
    }
}

static bool take_number(Span *text, char point, Numeral *numeral)
{
    Span rest = *text;
    char plain[LONGEST_NUMERAL];
    size_t length = 0;
    numeral->grouped = take_groups(&rest, point);
    for (const char *at = text->start; at < rest.start; at++)
        if (is_digit(*at))
            plain[length++] = *at;
    memcpy(plain + length, rest.start, span_length(rest));
    const char *end =
        number_scan(plain, plain + length + span_length(rest), point, &numeral->value);
    if (end)
        text->start = rest.start + (end - (plain + length));
    return end;
}

// 万 and 亿 are part of the number: 853.2万 and 2.9亿 may stand in one column.
static void take_multiplier(Span *text, double *value)
{
    static const struct {
        const char *word;
        double factor;
    } multipliers[] = {{"百万", 1e6}, {"千万", 1e7},  {"万亿", 1e12}, {"万", 1e4}, {"百萬", 1e6},
                       {"千萬", 1e7}, {"萬億", 1e12}, {"萬", 1e4},    {"亿", 1e8}, {"億", 1e8}};
    Span rest = *text;
    take_space(&rest);
    for (size_t i = 0; i < sizeof multipliers / sizeof *multipliers; i++) {
        double product = *value * multipliers[i].factor, whole = round(product);
        if (!isfinite(product) || !span_take(&rest, multipliers[i].word))
            continue;
        // 0.57 times 10000 falls just short of 5700.
        *value = fabs(product - whole) <= 2 * DBL_EPSILON * whole ? whole : product;
        *text = rest;
        return;
    }
}

static bool is_unit(Span text)
{
    for (const char *at = text.start; at < text.end; at++)
        if (isascii(*at) && !isalpha(*at) && !strchr("%$/", *at))
            return false;
    return span_length(text) <= LONGEST_UNIT;
}

// Chinese and Japanese keyboards type the characters of ASCII as U+FF01 to U+FF5E.
static bool read_full_width(Span text, char point, double *value)
{
    char plain[LONGEST_NUMERAL];
    size_t length = 0;
    while (span_length(text)) {
        bool wide = span_length(text) >= 3 && span_take(&text, "\xEF\xBC");
        plain[length++] = (char)(wide ? (*text.start & 0x3F) + ' ' : *text.start);
        text.start++;
    }
    return number_scan(plain, plain + length, point, value) == plain + length;
}

// Whether the text after a number is the other mark and no group of digits, as in 1.5 or 1,5.
static bool has_other_point(Span rest, char point)
{
    if (*rest.start != numeral_other_point(point))
        return false;
    size_t digits = leading_digits((Span){rest.start + 1, rest.end});
    return digits != 3 && (digits != 2 || point == ',');
}

bool numeral_read(Span text, char point, Numeral *numeral)
{
    assert(point == '.' || point == ',');
    *numeral = (Numeral){.unit = {text.start, text.start}};
    const char *end = number_scan(text.start, text.end, point, &numeral->value);
    if (end == text.end)
        return true;
    if (end && has_other_point((Span){end, text.end}, point))
        return false;
    if (!span_length(text) || span_length(text) > LONGEST_NUMERAL)
        return false;
    if (isascii(*text.start) && isalpha(*text.start) && *text.start != 'R') // R$ is a currency
        return false;

    if (span_has(text, '\xBC') && read_full_width(text, point, &numeral->value))
        return true;

    bool negative = take_sign(&text, numeral);
    numeral->unit.start = text.start;
    bool has_symbol = take_any(&text, symbols);
    numeral->unit.end = text.start;
    if (has_symbol) {
        while (take_space(&text))
            continue;
        if (!negative && span_is(text, "-")) { // the accountant's zero
            numeral->value = 0;
            return true;
        }
        negative = negative || take_sign(&text, numeral);
    }
    if (span_begins(text, "-") || !take_number(&text, point, numeral))
        return false;
    take_multiplier(&text, &numeral->value);
    numeral->value = (negative ? -numeral->value : numeral->value) + 0.0;
    if (!span_length(text))
        return true;
    bool apart = take_space(&text);
    numeral->unit = text;
    numeral->loose_unit = span_length(text) && !apart && !span_among(text, symbols);
    return !has_symbol && is_unit(text);
}

bool numeral_is_infinite(Span text)
{
    if (!take_minus(&text))
        span_take(&text, "+");
    if (span_among(text, (const char *const[]){"inf", "infinity", "∞", "1.#INF", NULL}))
        return true;
    const char *mark = memchr(text.start, 'e', span_length(text));
    mark = mark ? mark : memchr(text.start, 'E', span_length(text));
    double part;
    if (!mark || number_scan(text.start, mark, '.', &part) != mark)
        return false;
    if (number_scan(mark + 1, text.end, '.', &part) != text.end)
        return false;
    return !number_scan(text.start, text.end, '.', &part); // well formed, so it overflows
}
