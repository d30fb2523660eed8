#include "knnlab/data/table/date.h"

#include "knnlab/base/arena.h"
#include "knnlab/base/span.h"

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

bool date_parse(const char *text, const char *format, double *days)
{
    return parse_as(text, format, days) || parse_as(text, DATE_ISO, days);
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
