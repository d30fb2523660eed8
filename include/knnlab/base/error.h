// How a function says that it failed: it returns false or NULL and fills the caller's Error.
#ifndef KNNLAB_BASE_ERROR_H
#define KNNLAB_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

typedef struct {
    char message[512]; // the cause and the place, in lower case with no full stop
    char hint[256];    // what to do about it, or ""
    char command[24];  // the command that failed, or ""
    char line[256];    // what was typed, where one word is to blame; or ""
    size_t word_start; // that word, in bytes of `line`
    size_t word_length;
    bool cancelled; // the user stopped it; nothing is wrong
    bool in_script; // the message already names a script and its line
} Error;

// Starts the error afresh with this message.
void error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);
void error_hint(Error *error, const char *format, ...) PRINTF_LIKE(2);
// Puts a place such as "data.csv: " before the message.
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

// For `return FAIL(error, "...")`. A macro, so that static analysis sees the false.
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)

#endif
