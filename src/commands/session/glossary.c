#include "glossary.h"

#include "knnlab/base/arena.h"

static const GlossaryEntry glossary[] = {
    {"knn", "To predict a new row, find the k most similar known rows and let them vote. `lesson "
            "basics` shows how."},
    {"accuracy", "The share of test rows that were predicted right. Compare it with always "
                 "guessing the majority."},
    {"interval", "The scores that fit what this test showed, at 95% confidence. More test rows "
                 "make it narrower."},
    {"recall", "Of the test rows that belong to a class, the share that were found."},
    {"precision", "Of the test rows that were called a class, the share that really belong to it."},
    {"balanced",
     "The mean recall of the classes, so that a rare class counts as much as a common one."},
    {"f1", "A blend of a class's precision and recall that is high only if both are, averaged over "
           "the classes. 1 is perfect."},
    {"kappa", "Accuracy beyond what guessing in the same proportions would get. 0 is chance and 1 "
              "is perfect."},
    {"auc", "The chance that a row of a class gets more votes for it than a row of another class. "
            "0.5 is chance and 1 is perfect."},
    {"error", "The share of test rows that were predicted wrongly: 100% less the accuracy."},
    {"mcc", "Matthews' correlation between the predicted and the true classes. 0 is chance, "
            "however rare a class is, and 1 is perfect."},
    {"ap", "Average precision: the area under `plot pr`. Chance is the positive class's share of "
           "the rows, and 1 is perfect."},
    {"rmse", "The root of the mean squared miss, in the target's units. Large misses count most."},
    {"mae", "The mean size of the miss, in the target's units."},
    {"r2", "The share of the target's variance that the predictions explain. Always guessing the "
           "mean gets 0, and 1 is perfect."},
};

const GlossaryEntry *glossary_at(size_t index)
{
    return index < COUNT_OF(glossary) ? &glossary[index] : NULL;
}
