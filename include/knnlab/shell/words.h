// Cuts a line into statements, and those into words.
#ifndef KNNLAB_SHELL_WORDS_H
#define KNNLAB_SHELL_WORDS_H

#include "knnlab/core/setting/setting.h"

typedef struct {
    const char *text; // without its quotes
    Strings parts;    // between the commas that stand outside quotes
    bool quoted;
    size_t start, length; // in the statement's text
    size_t last_part;     // where the last of the parts starts there
    const char *path;     // set once the word has been found to name a file
} Word;

typedef struct {
    const char *text;
    size_t start; // in the line
    Word *words;
    size_t count;
    bool open_quote;  // the last word lacks its closing quote
    bool ends_line;   // no `;` or comment follows it
    bool has_comment; // a comment follows it
} Statement;

// Reads the statement at *position, which may have no words, and moves past it. The words are
// as keyboard_narrow gives them; the statement's text and all offsets are as typed.
Statement words_next(const char *line, size_t *position, Arena *arena);
bool text_is_utf8(const char *text);
// A word that nobody typed, such as one value out of a range.
Word word_of(const char *text, Arena *arena);
bool word_is(const Word *word, const char *keyword);
ValueText word_value(const Word *word); // the word as a setting reads it

#endif
