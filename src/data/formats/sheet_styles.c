#include "sheet_styles.h"

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

// [h], [mm] or [ss], but not [Magenta].
static bool is_elapsed_time(const char *bracket)
{
    size_t letters = strspn(bracket + 1, "hmsHMS");
    return letters && bracket[1 + letters] == ']';
}

// Letters for parts of a date count only outside "text", [colours] and \escapes.
static NumberMeaning code_meaning(const char *code)
{
    bool calendar_or_hours = false, months_or_minutes = false, seconds = false;
    for (const char *at = code; *at; at++) {
        calendar_or_hours |= strchr("ydhYDH", *at) != NULL;
        months_or_minutes |= *at == 'm' || *at == 'M';
        seconds |= *at == 's' || *at == 'S';
        if (*at == '[' && is_elapsed_time(at))
            return MEANS_DURATION;
        if (*at == '"' || *at == '[')
            at = strchr(at + 1, *at == '[' ? ']' : '"');
        else if (strchr("\\_*", *at) && at[1])
            at++;
        if (!at)
            break;
    }
    if (seconds && !calendar_or_hours)
        return MEANS_DURATION;
    return calendar_or_hours || months_or_minutes ? MEANS_DATE : MEANS_AMOUNT;
}

void styles_define_format(SheetStyles *styles, size_t format, const char *code)
{
    if (format < MOST_NUMBER_FORMATS)
        styles->defined[format] = code_meaning(code);
}

bool styles_add(SheetStyles *styles, size_t format, Error *error)
{
    return buffer_append(&styles->formats, &format, sizeof format, error);
}

NumberMeaning styles_meaning(const SheetStyles *styles, size_t style)
{
    // The East Asian date formats are built in too.
    static const struct {
        size_t first, last;
        NumberMeaning meaning;
    } built_in[] = {
        {14, 22, MEANS_DATE}, {27, 36, MEANS_DATE}, {45, 47, MEANS_DURATION}, {50, 58, MEANS_DATE}};
    if (style >= styles->formats.size / sizeof(size_t))
        return MEANS_AMOUNT;
    size_t format = ((const size_t *)(void *)styles->formats.bytes)[style];
    if (format < MOST_NUMBER_FORMATS && styles->defined[format] != MEANS_UNDEFINED)
        return styles->defined[format];
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++)
        if (format >= built_in[i].first && format <= built_in[i].last)
            return built_in[i].meaning;
    return MEANS_AMOUNT;
}

NumberText styles_date(const SheetStyles *styles, double days)
{
    enum { DAY = 86400, LAST_DAY = 2958465, UNIX_FROM_1900 = 25569, UNIX_FROM_1904 = 24107 };
    NumberText text = {{0}};
    if (days < 0 || days > LAST_DAY)
        return text;
    if (!styles->from_1904 && days >= 1 && days < 60) // Excel counts a 29 February 1900
        days++;
    int64_t seconds = llround(days * DAY);
    time_t moment = seconds - (int64_t)DAY * (styles->from_1904 ? UNIX_FROM_1904 : UNIX_FROM_1900);
    struct tm parts;
    if (!gmtime_r(&moment, &parts))
        return text;
    if (seconds < DAY)
        strftime(text.text, sizeof text.text, "%T", &parts);
    else
        strftime(text.text, sizeof text.text, seconds % DAY ? "%F %T" : "%F", &parts);
    return text;
}
