// Loads small files and says in one line what became of them, so that a test is a table of cases.
#ifndef KNNLAB_TESTS_SUPPORT_LOAD_H
#define KNNLAB_TESTS_SUPPORT_LOAD_H

#include "knnlab/data/load.h"
#include "support_files.h"

#define WORDS(...)                                                                                 \
    {                                                                                              \
        (const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)      \
    }

// A table is written as "u <id> *y | 1.5 7 'A' | ? 8 'B'": the names, with the target starred and
// those set aside in brackets, then each row, with text in quotes. Test rows follow "||", and "."
// ends it.
typedef struct {
    const char *text;
    const char *table; // how the table's description begins; or
    const char *error; // part of the message and hint
    const char *note;  // part of one
    LoadOptions options;
    const char *test_text;
    const char *name; // of the file
} LoadCase;

const char *load_describe(const Table *table, Arena *arena);
void load_expect_file(const char *path, LoadCase expected);
void load_expect(const LoadCase *cases, size_t count);

#define EXPECT_LOADS(...)                                                                          \
    load_expect((const LoadCase[]){__VA_ARGS__},                                                   \
                sizeof((const LoadCase[]){__VA_ARGS__}) / sizeof(LoadCase))

#endif
