#include "lessons.h"

#include "knnlab/base/embed.h"

#include <string.h>

EMBED(lesson_basics, "src/lessons/basics.knn");
EMBED(lesson_distance, "src/lessons/distance.knn");
EMBED(lesson_choosing_k, "src/lessons/choosing-k.knn");
EMBED(lesson_scaling, "src/lessons/scaling.knn");
EMBED(lesson_mushroom, "src/lessons/mushroom.knn");
EMBED(lesson_circles, "src/lessons/circles.knn");
EMBED(lesson_regression, "src/lessons/regression.knn");
EMBED(lesson_bayes, "src/lessons/bayes.knn");
EMBED(lesson_curse, "src/lessons/curse.knn");
EMBED(lesson_leakage, "src/lessons/leakage.knn");
EMBED(lesson_metrics, "src/lessons/metrics.knn");

static const Lesson lessons[] = {
    {"basics", lesson_basics},         {"distance", lesson_distance},
    {"choosing-k", lesson_choosing_k}, {"scaling", lesson_scaling},
    {"mushroom", lesson_mushroom},     {"circles", lesson_circles},
    {"regression", lesson_regression}, {"bayes", lesson_bayes},
    {"curse", lesson_curse},           {"leakage", lesson_leakage},
    {"metrics", lesson_metrics},
};

const Lesson *lesson_at(size_t index)
{
    return index < COUNT_OF(lessons) ? &lessons[index] : NULL;
}

const char *lesson_title(const Lesson *lesson, Arena *arena)
{
    const char *title = lesson->script + strlen("## ");
    return arena_copy(arena, title, strcspn(title, "\n"));
}
