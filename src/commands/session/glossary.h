// The words that results use, in plain language.
#ifndef KNNLAB_COMMANDS_SESSION_GLOSSARY_H
#define KNNLAB_COMMANDS_SESSION_GLOSSARY_H

#include <stddef.h>

typedef struct {
    const char *name, *meaning;
} GlossaryEntry;

const GlossaryEntry *glossary_at(size_t index); // NULL past the last

#endif
