#include "knnlab/base/memory.h"

#include <setjmp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { RESERVE_BYTES = 8 << 20 };

struct MemoryGuard {
    jmp_buf start;
    MemoryGuard *outer;
};

static _Thread_local MemoryGuard *innermost;
static _Thread_local Progress *watched;
static _Atomic(void *) reserve; // never touched, so it costs addresses alone

static void fill_reserve(void)
{
    if (reserve)
        return;
    void *none = NULL;
    void *pages =
        mmap(NULL, RESERVE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages != MAP_FAILED && !atomic_compare_exchange_strong(&reserve, &none, pages))
        munmap(pages, RESERVE_BYTES);
}

bool memory_guard(bool (*work)(void *context), void *context, Error *error)
{
    fill_reserve();
    MemoryGuard guard = {.outer = innermost};
    if (setjmp(guard.start)) {
        innermost = guard.outer;
        return FAIL(error, "out of memory");
    }
    innermost = &guard;
    bool ok = work(context);
    innermost = guard.outer;
    return ok;
}

MemoryGuard *memory_suspend_guard(void)
{
    MemoryGuard *guard = innermost;
    innermost = NULL;
    return guard;
}

void memory_resume_guard(MemoryGuard *guard)
{
    innermost = guard;
}

void memory_ran_out(void)
{
    if (innermost)
        longjmp(innermost->start, 1);
    void *pages = atomic_exchange(&reserve, NULL);
    if (!pages)
        quick_exit(EXIT_FAILURE); // its handlers put the terminal right, and say why
    munmap(pages, RESERVE_BYTES);
}

void *memory_get(size_t size)
{
    void *memory;
    while (!(memory = malloc(size ? size : 1)))
        memory_ran_out();
    return memory;
}

Progress *memory_watch(Progress *progress)
{
    Progress *before = watched;
    watched = progress;
    return before;
}

bool memory_check_cancelled(Error *error)
{
    return progress_check(watched, error);
}
