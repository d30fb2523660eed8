#include "knnlab/data/table/date.h"

#include "knnlab/base/arena.h"

#include <math.h>
#include <time.h>

enum { DAY_SECONDS = 86400, FIRST_YEAR = 1500, LAST_YEAR = 2200, TM_FIRST_YEAR = 1900 };

// The text after a date: nothing, or a time of day with perhaps a zone.
static bool parse_time(const char *text, double *seconds)
{
    static const char *const formats[] = {" %I:%M:%S %p", " %I:%M %p", " %H:%M:%S", " %H:%M"};
    *seconds = 0;
    if (!*text)
        return true;
    if (!strchr("T ,", *text))
        return false;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct tm parts = {0};
        const char *rest = strptime(text + 1, formats[i], &parts);
        if (!rest)
            continue;
        if (*rest == '.')
            rest += 1 + strspn(rest + 1, "0123456789");
        if (*rest && strcmp(rest, " UTC") != 0) {
            rest = strptime(rest, " %z", &parts);
            if (!rest || *rest)
                return false;
        }
        *seconds =
            3600.0 * parts.tm_hour + 60.0 * parts.tm_min + parts.tm_sec - (double)parts.tm_gmtoff;
        return true;
    }
    return false;
}

static bool parse_as(const char *text, const char *format, double *days)
{
    struct tm parts = {.tm_mday = 1};
    const char *rest = strptime(text, format, &parts);
    double seconds;
    if (!rest || !parse_time(rest, &seconds))
        return false;
    int year = parts.tm_year + TM_FIRST_YEAR, day = parts.tm_mday;
    if (year < FIRST_YEAR || year > LAST_YEAR)
        return false;
    *days = ((double)timegm(&parts) + seconds) / DAY_SECONDS;
    return parts.tm_mday == day; // timegm moves 30 February into March
}

// Whether the text begins with the pattern, in which 0 stands for any digit.
static inline bool fits_pattern(const char *text, const char *pattern)
{
    size_t length = strlen(pattern);
#pragma GCC unroll 10
    for (size_t i = 0; i < length; i++)
        if (pattern[i] == '0' ? !is_digit(text[i]) : text[i] != pattern[i])
            return false;
    return true;
}

static int two_digits(const char *text)
{
    return 10 * (text[0] - '0') + (text[1] - '0');
}

// Counted in years that begin in March, so that a leap day is the last of its year.
static int days_since_1970(int year, int month, int day)
{
    enum { DAYS_FROM_YEAR_0 = 719468 };
    int years = year - (month < 3), months = (month + 9) % 12;
    int leap_days = years / 4 - years / 100 + years / 400;
    return 365 * years + leap_days + (153 * months + 2) / 5 + day - 1 - DAYS_FROM_YEAR_0;
}

// Without the C library, which is slow: logs have one in each row.
bool date_parse_plain(Span span, double *days)
{
    const char *text = span.start;
    bool has_time = span_length(span) == strlen("2020-01-31 23:59:59");
    if ((!has_time && span_length(span) != strlen("2020-01-31")) ||
        !fits_pattern(text, "0000-00-00"))
        return false;
    int year = 100 * two_digits(text) + two_digits(text + 2);
    int month = two_digits(text + 5), day = two_digits(text + 8), seconds = 0;
    if (year < FIRST_YEAR || year > LAST_YEAR || month < 1 || month > 12 || day < 1)
        return false;
    static const int longest[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int date = days_since_1970(year, month, day);
    if (day > longest[month - 1] && (month != 2 || date >= days_since_1970(year, 3, 1)))
        return false;
    if (has_time) {
        const char *time = text + 11;
        if ((text[10] != ' ' && text[10] != 'T') || !fits_pattern(time, "00:00:00"))
            return false;
        int hour = two_digits(time), minute = two_digits(time + 3), second = two_digits(time + 6);
        if (hour > 23 || minute > 59 || second > 59)
            return false;
        seconds = 3600 * hour + 60 * minute + second;
    }
    *days = ((double)date * DAY_SECONDS + seconds) / DAY_SECONDS;
    return true;
}

bool date_parse(const char *text, const char *format, double *days)
{
    return date_parse_plain(span_of(text), days) || parse_as(text, format, days) ||
           parse_as(text, DATE_ISO, days);
}

NumberText date_text(double days)
{
    time_t moment = llround(days * DAY_SECONDS);
    struct tm parts;
    NumberText text;
    if (!gmtime_r(&moment, &parts))
        return number_exact(days);
    strftime(text.text, sizeof text.text, moment % DAY_SECONDS ? "%F %T" : "%F", &parts);
    return text;
}
