#include "glossary.h"

#include "knnlab/base/arena.h"

static const GlossaryEntry glossary[] = {
    {"knn", "To predict a new row, find the k most similar known rows and let them vote. `lesson "
            "basics` shows how."},
    {"row", "One example in the data, such as one flower: its features and its label."},
    {"feature", "A column that describes each row, such as a length or a color. Distance is "
                "measured on the features. `help features` tells how to choose them."},
    {"label", "The answer that belongs to a row, such as a flower's species. It stands in the "
              "target column, and is what KNN predicts for a new row."},
    {"class", "One of the values that a label can have, and all the rows that have it. The classes "
              "of iris are its three species."},
    {"classification", "Predicting a class, by the vote of the neighbors."},
    {"regression", "Predicting a number, by the mean of the neighbors' targets."},
    {"category", "A column of words, such as colors. Its kinds are the different words in it."},
    {"test", "The test rows are kept apart from the training rows. The label predicted for each is "
             "compared with its actual label."},
    {"query", "The new row, whose label is to be predicted."},
    {"vote", "Each neighbor votes for its own class, and the class with the most votes is the "
             "prediction. `help weights` tells how near rows can count for more."},
    {"tally", "The votes of the neighbors, added up for each class."},
    {"neighbor",
     "One of the k training rows that are nearest to a new row. `plot neighbors` draws them."},
    {"training",
     "The training rows are the known rows, which vote. The test rows are kept apart from them, to "
     "see how often the vote is right. `help split` lists the ways to do that."},
    {"majority", "The class with the most training rows. Always guessing it needs no features, so "
                 "a useful model must score higher."},
    {"chance", "A gap between two scores could be chance if other test rows could well reverse it. "
               "Only more rows can tell the two apart."},
    {"best",
     "The try that scored best on these test rows. Another try \"could be best\" or \"could be as "
     "good\" if other test rows could well put it first; else it is \"clearly worse\"."},
    {"lucky", "The best of many tries won partly because it happened to suit these test rows, so "
              "it will probably score less on new rows. `tune` tests its choice on other rows."},
    {"optimistic", "Of a score: probably better than new rows would give. See `help lucky`."},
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
    {"overfitting",
     "A model follows the noise of its training rows, so it does well on them and worse on new "
     "rows. A small k overfits: compare `eval k 1 split train` with `eval k 1`."},
    {"underfitting", "A model is too smooth to follow the real pattern, so it does badly even on "
                     "its training rows. A very large k underfits: `sweep k 1..99:7` shows it."},
    {"confusion", "The confusion matrix counts the test rows by their actual and their predicted "
                  "class. The right answers lie on its diagonal. `plot confusion` draws it."},
    {"roc", "For every threshold on the vote: the share of a class's rows that are found, against "
            "the share of the other rows that are false alarms. `plot roc` draws it, and auc is "
            "the area under it."},
    {"voronoi",
     "The Voronoi cell of a row is all the places that are nearer to it than to any other row. "
     "Under k = 1 a class's region is its rows' cells joined: see `plot boundary k 1`."},
    {"bayes", "The Bayes rule picks the likeliest class from the true densities, and no rule errs "
              "less in the long run. Its boundary is known for generated data: try `generate "
              "moons; plot boundary`."},
    {"scaling", "Bringing the features to a like size, so that one with large numbers does not "
                "drown the others. `help normalize` lists the ways."},
    {"minmax",
     "Scales each feature so that its smallest training value is 0 and its largest is 1."},
    {"deviation",
     "The standard deviation: how far a column's values typically lie from their mean."},
    {"zscore",
     "A value less its feature's mean, divided by the standard deviation. It is also called "
     "standardizing. `normalize zscore` scales every feature so, from the training rows."},
    {"onehot", "A category becomes one 0/1 column for each of its values, so that no two values "
               "are nearer than any others. `encode onehot` does this."},
    {"kmeans", "Another method, which is often confused with KNN. It finds k clusters in rows that "
               "have no labels; KNN predicts a label from k labelled neighbors. knnlab does not "
               "cluster. `eval model centroid` predicts by the nearest class mean."},
    {"cross-validation", "The rows are cut into folds. Each fold is tested once, on a model of the "
                         "other folds, so every row is tested. Try `eval split cv`."},
};

const GlossaryEntry *glossary_at(size_t index)
{
    return index < COUNT_OF(glossary) ? &glossary[index] : NULL;
}
