// Files that must not outlive the program, even if a signal ends it. One thread at a time adds
// them.
#ifndef KNNLAB_BASE_TEMPORARY_H
#define KNNLAB_BASE_TEMPORARY_H

#include <stdbool.h>

// Call before the file is made. False, with errno set, if there is no memory.
bool temporary_add(const char *path);
// Deletes those that still exist. A signal handler may call it.
void temporary_delete_all(void);
// Deletes them, and empties the list.
void temporary_clear(void);

#endif
