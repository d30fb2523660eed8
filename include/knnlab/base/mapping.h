// Files that are mapped into memory. If one is cut short meanwhile, reading its lost end raises
// SIGBUS; the handler lets the reader go on, and the result is thrown away.
#ifndef KNNLAB_BASE_MAPPING_H
#define KNNLAB_BASE_MAPPING_H

#include <stdbool.h>
#include <stddef.h>

// For reading only. NULL, with errno set, if it fails.
const char *mapping_open(int file, size_t size);
void mapping_close(const char *start, size_t size);

// For the handler of SIGBUS: puts line ends at the address. False if no file is mapped.
bool mapping_replace_lost_page(void *address);
// How often that has happened. What was read while this grew is not to be trusted.
size_t mapping_lost_pages(void);

#endif
