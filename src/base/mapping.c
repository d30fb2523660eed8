#include "knnlab/base/mapping.h"

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static atomic_size_t open_mappings, lost_pages;

const char *mapping_open(int file, size_t size)
{
    const char *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (start == MAP_FAILED)
        return NULL;
    open_mappings++;
    return start;
}

void mapping_close(const char *start, size_t size)
{
    munmap((void *)start, size);
    open_mappings--;
}

bool mapping_replace_lost_page(void *address)
{
    if (open_mappings == 0)
        return false;
    size_t size = (size_t)getpagesize();
    char *page = (char *)address - (uintptr_t)address % size;
    lost_pages++;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    if (mmap(page, size, PROT_READ | PROT_WRITE, flags, -1, 0) != page)
        return false;
    memset(page, '\n', size); // or each of the remaining rows would run to the end of the file
    return true;
}

size_t mapping_lost_pages(void)
{
    return lost_pages;
}
