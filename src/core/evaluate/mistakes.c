#include "knnlab/core/evaluate/mistakes.h"

#include "knnlab/base/sort.h"

#include <assert.h>
#include <math.h>

static int largest_first(const void *a, const void *b)
{
    const Mistake *x = a, *y = b;
    if (fabs(x->miss) != fabs(y->miss))
        return fabs(x->miss) > fabs(y->miss) ? -1 : 1;
    return (x->row > y->row) - (x->row < y->row);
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
    sort_items(mistakes->items, mistakes->count, sizeof *mistakes->items, largest_first,
               answers.progress);
    return progress_check(answers.progress, error);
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
