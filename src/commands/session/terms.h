// The words that results use, in plain language.
#ifndef KNNLAB_COMMANDS_SESSION_TERMS_H
#define KNNLAB_COMMANDS_SESSION_TERMS_H

#include <stddef.h>

typedef struct {
    const char *name, *meaning;
} Term;

const Term *term_at(size_t index); // NULL past the last

#endif
