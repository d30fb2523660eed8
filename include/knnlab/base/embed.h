// Compiles a file of the source tree into the program, as a string.
#ifndef KNNLAB_BASE_EMBED_H
#define KNNLAB_BASE_EMBED_H

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #name "\n.hidden " #name "\n" #name ":\n"                                    \
            ".incbin \"" path "\"\n"                                                               \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    extern const char name[] // NOLINT(bugprone-macro-parentheses): a declarator

#endif
