#include "lessons.h"

#include "knnlab/base/embed.h"
#include "knnlab/base/number.h"
#include "knnlab/shell/script.h"

#include <string.h>
#include <unistd.h>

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
EMBED(lesson_rare_classes, "src/lessons/rare-classes.knn");
EMBED(lesson_search, "src/lessons/search.knn");
EMBED(lesson_study, "src/lessons/study.knn");
EMBED(lesson_metrics, "src/lessons/metrics.knn");

static const Lesson lessons[] = {
    {"basics", lesson_basics},         {"distance", lesson_distance},
    {"choosing-k", lesson_choosing_k}, {"scaling", lesson_scaling},
    {"mushroom", lesson_mushroom},     {"circles", lesson_circles},
    {"regression", lesson_regression}, {"bayes", lesson_bayes},
    {"curse", lesson_curse},           {"leakage", lesson_leakage},
    {"metrics", lesson_metrics},       {"rare-classes", lesson_rare_classes},
    {"search", lesson_search},         {"study", lesson_study},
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

void complete_lessons(const Call *call, Completions *completions)
{
    for (size_t i = 0; lesson_at(i); i++)
        strings_add(&completions->words, call->arena, lesson_at(i)->name);
    completions->paths = true;
}

size_t lesson_find(const char *name)
{
    size_t i = 0;
    for (; lesson_at(i); i++)
        if (text_same(lesson_at(i)->name, name) ||
            text_same(number_exact((double)i + 1).text, name))
            break;
    return i;
}

bool lesson_open_file(Call *call, const Word *word, const char *noun, Strings built_in,
                      LessonFile *file)
{
    const char *path = call_script_path(call, word);
    if (!strpbrk(path, "./") && access(path, F_OK) != 0)
        return call_refuse_unknown(call, noun, word, built_in);
    const char *text = script_read(path, call->arena, call->error);
    return text && lesson_parse(call, path, text, file);
}

bool lesson_open(Call *call, const Word *word, LessonFile *file)
{
    const Lesson *lesson = lesson_at(lesson_find(word->text));
    if (lesson)
        return lesson_parse(call, lesson->name, lesson->script, file);
    Completions names = {0};
    complete_lessons(call, &names);
    return lesson_open_file(call, word, "lesson", names.words, file);
}
