#include "xlsx_dates.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_FORMATS = 4096 };

typedef struct {
    XlsxDates *dates;
    Error *error;
    bool is_date[MOST_FORMATS]; // by the number of the format
    bool in_cell_styles;
} XlsxStyles;

// Letters for parts of a date count only outside "text", [colours] and \escapes.
static bool code_shows_date(const char *code)
{
    for (const char *at = code; *at; at++) {
        if (strchr("ymdhsYMDHS", *at))
            return true;
        if (*at == '"' || *at == '[')
            at = strchr(at + 1, *at == '[' ? ']' : '"');
        else if (strchr("\\_*", *at) && at[1])
            at++;
        if (!at)
            break;
    }
    return false;
}

static bool open_in_styles(void *context, const char *element, const char **attributes)
{
    XlsxStyles *styles = context;
    size_t format = strtoul(xml_attribute(attributes, "numFmtId"), NULL, 10);
    if (strcmp(element, "numFmt") == 0 && format < MOST_FORMATS)
        styles->is_date[format] = code_shows_date(xml_attribute(attributes, "formatCode"));
    styles->in_cell_styles |= strcmp(element, "cellXfs") == 0;
    if (!styles->in_cell_styles || strcmp(element, "xf") != 0)
        return true;
    char is_date = (char)(format < MOST_FORMATS && styles->is_date[format]);
    return buffer_append(&styles->dates->styles, &is_date, 1, styles->error);
}

static bool close_in_styles(void *context, const char *element)
{
    ((XlsxStyles *)context)->in_cell_styles &= strcmp(element, "cellXfs") != 0;
    return true;
}

bool dates_read_styles(XlsxDates *dates, Zip *zip, const char *part)
{
    // The date formats that are built in, the East Asian ones among them.
    static const size_t ranges[][2] = {{14, 22}, {27, 36}, {45, 47}, {50, 58}};
    XlsxStyles styles = {.dates = dates, .error = zip->error};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        for (size_t format = ranges[i][0]; format <= ranges[i][1]; format++)
            styles.is_date[format] = true;
    return zip_read_xml(zip, part, (XmlHandlers){open_in_styles, NULL, close_in_styles}, &styles);
}

bool dates_has_style(const XlsxDates *dates, size_t style)
{
    return style < dates->styles.size && dates->styles.bytes[style];
}

NumberText dates_text(const XlsxDates *dates, double days)
{
    enum { DAY = 86400, LAST_DAY = 2958465, UNIX_FROM_1900 = 25569, UNIX_FROM_1904 = 24107 };
    NumberText text = {{0}};
    if (days < 0 || days > LAST_DAY)
        return text;
    int64_t seconds = llround(days * DAY);
    time_t moment = seconds - (int64_t)DAY * (dates->from_1904 ? UNIX_FROM_1904 : UNIX_FROM_1900);
    struct tm parts;
    if (!gmtime_r(&moment, &parts))
        return text;
    if (seconds < DAY)
        strftime(text.text, sizeof text.text, "%T", &parts);
    else
        strftime(text.text, sizeof text.text, seconds % DAY ? "%F %T" : "%F", &parts);
    return text;
}
