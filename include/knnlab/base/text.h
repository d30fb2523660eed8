// Small jobs on UTF-8 text and on lists of it.
#ifndef KNNLAB_BASE_TEXT_H
#define KNNLAB_BASE_TEXT_H

#include "knnlab/base/arena.h"

typedef struct {
    const char **items;
    size_t count;
} Strings;

void strings_add(Strings *list, Arena *arena, const char *text);
void strings_format(Strings *list, Arena *arena, const char *format, ...) PRINTF_LIKE(3);
Strings strings_copy(Strings list, Arena *arena); // with its texts
bool strings_contain(Strings list, const char *text);
Strings strings_split(const char *text, char separator, Arena *arena);
char *strings_join(Strings list, const char *separator, Arena *arena);
// For a sentence: "a, b, c and 9 more", naming about `limit`.
char *strings_summary(Strings list, size_t limit, Arena *arena);

// Equal but for letter case and the way accents are composed.
bool text_same(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix); // likewise
// The candidate that `word` is most likely a misspelling of, or NULL.
const char *text_closest(const char *word, Strings candidates);
// "s" unless the count is 1.
const char *text_plural(size_t count);
// 0.978 as 97.8, to one decimal. An error or two among thousands never rounds to 100.
double text_percent(double fraction);

#endif
