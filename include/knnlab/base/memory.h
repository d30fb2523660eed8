// What happens when an allocation fails that has no error to fill, such as arena_get's.
#ifndef KNNLAB_BASE_MEMORY_H
#define KNNLAB_BASE_MEMORY_H

#include "knnlab/base/progress.h"

typedef struct MemoryGuard MemoryGuard;

// Runs the work. If such an allocation fails on this thread, the work is left where it stands, and
// the answer is false with an error. So the caller, not the work, should own the large arenas.
bool memory_guard(bool (*work)(void *context), void *context, Error *error);
// Around a stretch that must not be left half done. Meanwhile a small reserve serves.
MemoryGuard *memory_suspend_guard(void);
void memory_resume_guard(MemoryGuard *guard);

// Call when such an allocation has failed, then try it again. It leaves the guarded work, or else
// frees the reserve, or else ends the program.
void memory_ran_out(void);
// malloc that never returns NULL, for libraries whose callers do not check.
void *memory_get(size_t size);

// A large allocation comes before nearly every long pass over the rows, so it is a good place to
// stop. Once this work is cancelled, arena_try fails for those on the calling thread. Returns the
// work that was watched before; either may be NULL.
Progress *memory_watch(Progress *progress);
bool memory_check_cancelled(Error *error); // as progress_check

#endif
