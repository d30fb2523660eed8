#include "answer_file.h"

#include <string.h>

json_t *answer_file_new(size_t seed)
{
    json_t *file = json_object();
    field_count(file, "format", ANSWER_FILE_FORMAT);
    field_count(file, "seed", seed);
    field_array(file, "problems");
    field_array(file, "students");
    return file;
}

static void write_answer(const Answer *answer, json_t *object)
{
    field_text(object, "kind", answer_kind_name(answer->kind));
    if (answer->accepted.count)
        field_strings(object, "accepted", answer->accepted);
    if (answer->choices.count)
        field_strings(object, "choices", answer->choices);
    if (answer->classes.count) {
        field_strings(object, "classes", answer->classes);
        field_text(object, "noun", answer->noun);
    }
    if (answer->kind != QUESTION_NUMBER)
        return;
    field_number(object, "number", answer->number);
    field_number(object, "tolerance", answer->tolerance);
    field_flag(object, "percent", answer->is_share);
}

const json_t *answer_file_add(json_t *file, const HomeworkSheet *sheet)
{
    json_t *problems = json_object_get(file, "problems");
    json_t *student = field_item(json_object_get(file, "students"));
    field_text(student, "id", sheet->student);
    json_t *answers = field_array(student, "answers");
    for (size_t i = 0; i < sheet->item_count; i++) {
        const SheetItem *item = &sheet->items[i];
        if (item->number > json_array_size(problems))
            json_array_append_new(problems, json_string_nocheck(item->problem));
        if (item->number)
            write_answer(&item->entry->answer, field_item(answers));
    }
    return answers;
}

static bool read_strings(const json_t *array, Strings *strings, Arena *arena)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (!text)
            return false;
        strings_format(strings, arena, "%s", text);
    }
    return strings->count > 0;
}

static bool read_kind(const char *name, QuestionKind *kind)
{
    for (*kind = QUESTION_OPEN; *kind <= QUESTION_GOAL; (*kind)++)
        if (name && strcmp(name, answer_kind_name(*kind)) == 0)
            return true;
    return false;
}

static bool read_answer(json_t *object, Answer *answer, Arena *arena)
{
    if (!read_kind(json_string_value(json_object_get(object, "kind")), &answer->kind))
        return false;
    if (!question_is_marked(answer->kind))
        return true;
    if (answer->kind == QUESTION_NUMBER) {
        answer->is_share = json_is_true(json_object_get(object, "percent"));
        return json_unpack(object, "{s:F,s:F}", "number", &answer->number, "tolerance",
                           &answer->tolerance) == 0;
    }
    if (!read_strings(json_object_get(object, "accepted"), &answer->accepted, arena))
        return false;
    if (answer->kind == QUESTION_LABEL) {
        const char *noun = json_string_value(json_object_get(object, "noun"));
        if (!noun)
            return true;
        answer->noun = arena_format(arena, "%s", noun);
        return read_strings(json_object_get(object, "classes"), &answer->classes, arena);
    }
    return read_strings(json_object_get(object, "choices"), &answer->choices, arena) &&
           answer->choices.count <= MOST_CHOICES;
}

static bool read_student(json_t *object, ClassKey *key, Arena *arena)
{
    const char *id = json_string_value(json_object_get(object, "id"));
    json_t *answers = json_object_get(object, "answers");
    if (!id || json_array_size(answers) != key->problems.count)
        return false;
    StudentKey student = {arena_format(arena, "%s", id),
                          ARENA_NEW(arena, Answer, key->problems.count)};
    for (size_t i = 0; i < key->problems.count; i++) {
        if (!read_answer(json_array_get(answers, i), &student.answers[i], arena))
            return false;
        if (key->student_count && student.answers[i].kind != key->students[0].answers[i].kind)
            return false;
    }
    ARENA_PUSH(arena, key->students, key->student_count, student);
    return true;
}

static bool read_class(json_t *file, ClassKey *key, Arena *arena, Error *error)
{
    json_int_t format = json_integer_value(json_object_get(file, "format"));
    if (format > ANSWER_FILE_FORMAT)
        return FAIL(error, "it was written by a newer knnlab: this one reads format %d",
                    ANSWER_FILE_FORMAT);
    json_t *students = json_object_get(file, "students");
    if (format < 1 || json_array_size(students) == 0 ||
        !read_strings(json_object_get(file, "problems"), &key->problems, arena))
        return FAIL(error, "it is not a file that `homework` wrote");
    for (size_t i = 0; i < json_array_size(students); i++)
        if (!read_student(json_array_get(students, i), key, arena))
            return FAIL(error, "the answers of student %zu are damaged", i + 1);
    return true;
}

bool answer_file_read(const char *path, ClassKey *key, Arena *arena, Error *error)
{
    *key = (ClassKey){0};
    json_error_t fault;
    json_t *file = json_load_file(path, 0, &fault);
    if (!file && json_error_code(&fault) == json_error_cannot_open_file) {
        error_set(error, "%s", fault.text);
        error_hint(error, "after `mark`, name the folder that `homework` wrote");
        return false;
    }
    if (!file)
        return FAIL(error, "%s, line %d: %s", path, fault.line, fault.text);
    bool ok = read_class(file, key, arena, error);
    json_decref(file);
    if (!ok)
        error_prefix(error, "%s: ", path);
    return ok;
}

bool answer_file_seed(const char *path, size_t *seed)
{
    json_t *file = json_load_file(path, 0, NULL);
    json_int_t stored;
    bool has_seed = file && json_unpack(file, "{s:I}", "seed", &stored) == 0 && stored >= 0;
    json_decref(file);
    if (has_seed)
        *seed = (size_t)stored;
    return has_seed;
}
