#include "knnlab/core/evaluate/mistakes.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

static int largest_first(const void *a, const void *b)
{
    const Mistake *x = a, *y = b;
    if (fabs(x->miss) != fabs(y->miss))
        return fabs(x->miss) > fabs(y->miss) ? -1 : 1;
    return x->row < y->row ? -1 : 1;
}

bool mistakes_find(Answers answers, Rows tested, Mistakes *mistakes, Arena *arena, Error *error)
{
    assert(tested.count == answers.count);
    *mistakes = (Mistakes){.items = ARENA_TRY(arena, Mistake, answers.count, error)};
    if (!mistakes->items)
        return false;
    for (size_t place = 0; place < answers.count; place++) {
        double miss = answers.predictions[place] - answers.truth[place];
        if (fabs(miss) > 0)
            mistakes->items[mistakes->count++] =
                (Mistake){place, tested.items[place], answers.classes ? 0 : miss};
    }
    qsort(mistakes->items, mistakes->count, sizeof *mistakes->items, largest_first);
    return true;
}

double confusion_recall(const size_t *confusion, size_t classes, size_t label)
{
    size_t actual = 0;
    for (size_t other = 0; other < classes; other++)
        actual += confusion[label * classes + other];
    return actual ? (double)confusion[label * classes + label] / (double)actual : NAN;
}

double confusion_precision(const size_t *confusion, size_t classes, size_t label)
{
    size_t predicted = 0;
    for (size_t other = 0; other < classes; other++)
        predicted += confusion[other * classes + label];
    return predicted ? (double)confusion[label * classes + label] / (double)predicted : NAN;
}
