#include "knnlab/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Text that does not fit ends in "...", cut between characters so that it stays UTF-8.
static void write_within(char *buffer, size_t size, const char *format, va_list arguments)
{
    if ((size_t)vsnprintf(buffer, size, format, arguments) < size)
        return;
    size_t end = size - sizeof "...";
    while (end > 0 && (buffer[end] & 0xC0) == 0x80)
        end--;
    memcpy(buffer + end, "...", sizeof "...");
}

void error_set(Error *error, const char *format, ...)
{
    Error fresh = {0}; // apart, since an argument may point into the old error
    va_list arguments;
    va_start(arguments, format);
    write_within(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void error_hint(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_within(error->hint, sizeof error->hint, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...)
{
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    write_within(place, sizeof place, format, arguments);
    va_end(arguments);

    Error joined;
    error_set(&joined, "%s%s", place, error->message);
    memcpy(error->message, joined.message, sizeof error->message);
}
