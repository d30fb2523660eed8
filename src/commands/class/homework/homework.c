// Makes each student's sheet, form and keys, and then writes them all or none.
#include "answer_file.h"
#include "commands/class/lessons.h"
#include "commands/common/output.h"
#include "form.h"
#include "knnlab/base/embed.h"
#include "pages.h"
#include "roster.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

EMBED(homework_basics, "src/lessons/homework/basics.knn");

// A sheet lets its student test any guess at the seed, so a secret one is long. Numbers of up to 15
// digits stay exact in every reader of JSON.
static const size_t least_secret = 100000000000000, most_seed = 999999999999999;
static const size_t least_safe_seed = 100000000;

static const char built_in[] = "basics";

static const struct {
    const char *folder, *ending, *purpose;
    void (*write)(const HomeworkSheet *sheet, FILE *stream);
} papers[] = {
    {"keys", "html", "the answers, with the working", page_write_key},
    {"keys", "txt", "the form, filled in rightly", form_write_filled},
    {"sheets", "html", "hand out: the problems", page_write_sheet},
    {"forms", "txt", "hand out: to fill in and return", form_write_empty},
};

typedef struct {
    Call *call;
    LessonFile file;
    const char *folder;
    Strings students;
    size_t seed;
    OutputFile *outputs;
    size_t output_count;
    json_t *answers;
    json_t *answer_sets; // its keys are the different sets of answers
} Homework;

static bool open_homework(Call *call, LessonFile *file)
{
    if (text_same(call->arguments->text, built_in))
        return lesson_parse(call, built_in, homework_basics, file);
    return lesson_open_file(call, call->arguments, "homework",
                            (Strings){(const char *[]){built_in}, 1}, file);
}

static size_t count_questions(const LessonFile *file, bool marked)
{
    size_t count = 0;
    for (size_t i = 0; i < file->step_count; i++)
        if (file->steps[i].question)
            count += question_is_marked(file->steps[i].question->kind) == marked;
    return count;
}

// The line of a paragraph that the sheets leave out although a question of its problem follows; or
// 0.
static size_t find_prose_between_questions(const LessonFile *file)
{
    size_t line = 0;
    bool is_after_question = false;
    for (size_t i = 0; i < file->step_count; i++) {
        const LessonStep *step = &file->steps[i];
        if (step->question && line)
            return line;
        if (step->kind == LESSON_HEADING) {
            line = 0;
            is_after_question = false;
        } else if (step->question) {
            is_after_question = true;
        } else if (is_after_question && !line && lesson_step_is_text(step)) {
            line = step->line;
        }
    }
    return 0;
}

static bool write_text(Call *call, const OutputFile *file, FILE *stream)
{
    (void)call;
    fputs(file->context, stream);
    return true;
}

static bool write_answers(Call *call, const OutputFile *file, FILE *stream)
{
    (void)call;
    json_dumpf(file->context, stream, JSON_INDENT(1));
    fputc('\n', stream);
    return true;
}

static void add_output(Homework *homework, const char *name, OutputWriter *write,
                       const void *context)
{
    Arena *arena = homework->call->arena;
    OutputFile file = {.name = arena_format(arena, "%s/%s", homework->folder, name),
                       .write = write,
                       .context = context,
                       .makes_folders = true};
    ARENA_PUSH(arena, homework->outputs, homework->output_count, file);
}

// A text takes far less memory than the results that it comes from.
static bool add_paper(Homework *homework, const HomeworkSheet *sheet, size_t paper)
{
    Call *call = homework->call;
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return FAIL(call->error, "out of memory");
    papers[paper].write(sheet, stream);
    bool is_whole = !ferror(stream);
    is_whole &= fclose(stream) == 0;
    if (!is_whole) {
        free(text);
        return FAIL(call->error, "out of memory");
    }
    add_output(homework,
               arena_format(call->arena, "%s/%s.%s", papers[paper].folder, sheet->student,
                            papers[paper].ending),
               write_text, arena_copy(call->arena, text, length));
    free(text);
    return true;
}

static bool add_sheet(Homework *homework, const HomeworkSheet *sheet)
{
    for (size_t paper = 0; paper < COUNT_OF(papers); paper++)
        if (!add_paper(homework, sheet, paper))
            return false;
    char *answers = json_dumps(answer_file_add(homework->answers, sheet), JSON_COMPACT);
    if (!answers)
        return FAIL(homework->call->error, "the answers of %s cannot be stored", sheet->student);
    json_object_set_new(homework->answer_sets, answers, json_null());
    free(answers);
    return true;
}

// The commands of a sheet can still be cancelled, but do not each draw a bar of their own.
static bool draw_quietly(Homework *homework, const char *student, HomeworkSheet *sheet)
{
    Progress unused = {0}, *progress = homework->call->host->progress;
    if (!progress)
        progress = &unused;
    void (*show)(void *, const char *, double) = progress->show;
    progress->show = NULL;
    bool ok = sheet_draw(homework->call, &homework->file, homework->seed, student, sheet);
    progress->show = show;
    return ok;
}

static bool add_students(Homework *homework)
{
    Progress *progress = homework->call->host->progress;
    for (size_t i = 0; i < homework->students.count; i++) {
        HomeworkSheet sheet;
        bool ok = draw_quietly(homework, homework->students.items[i], &sheet) &&
                  add_sheet(homework, &sheet);
        sheet_free(&sheet);
        if (!ok)
            return false;
        progress_stage(progress, 0, 0);
        progress_plan(progress, "making sheets", homework->students.count);
        progress_advance(progress, i + 1);
    }
    return true;
}

static void describe(const Homework *homework)
{
    Call *call = homework->call;
    Result *result = call->result;
    size_t students = homework->students.count;
    size_t marked = count_questions(&homework->file, true);
    size_t unmarked = count_questions(&homework->file, false);
    size_t repeats = students - json_object_size(homework->answer_sets);
    field_text(result->fields, "folder", homework->folder);
    field_strings(result->fields, "students", homework->students);
    field_count(result->fields, "questions", marked);
    field_count(result->fields, "seed", homework->seed);

    result_heading(result, "%s: %zu sheet%s of %zu question%s in %s", homework->file.path, students,
                   text_plural(students), marked + unmarked, text_plural(marked + unmarked),
                   homework->folder);
    result_text(result, TONE_PLAIN, "for %s", strings_summary(homework->students, 3, call->arena));
    Listing *listing = result_listing(result, "files|purpose");
    listing->headless = true;
    for (size_t i = 0; i < COUNT_OF(papers); i++) {
        listing_add(listing, TEXT(arena_format(call->arena, "%s/ID.%s", papers[i].folder,
                                               papers[i].ending)));
        listing_add(listing, TEXT(papers[i].purpose));
    }
    listing_add(listing, TEXT(ANSWER_FILE_NAME));
    listing_add(listing, TEXT("the seed and all the answers, for `mark`"));

    if (unmarked)
        result_note(result, "`mark` leaves %zu question%s to you: goals, and those with no answer",
                    unmarked, text_plural(unmarked));
    size_t line = find_prose_between_questions(&homework->file);
    if (line)
        result_note(result,
                    "text after a question, as on line %zu, is only in the keys; if the next "
                    "question needs it, start a new problem above it with ##",
                    line);
    if (repeats)
        result_note(result,
                    "%zu of the %zu sheets repeat the answers of another; more random() and "
                    "pick() in the file would set them apart",
                    repeats, students);
    if (homework->seed < least_safe_seed)
        result_note(result,
                    "a student could guess this seed and make the keys; if the marks count, "
                    "use a new folder and no `seed`");
}

// The one that is given; else the folder's own, so that its sheets stay; else a new secret.
static bool choose_seed(Homework *homework)
{
    Call *call = homework->call;
    const Word *given = call_option(call, "seed");
    if (given && !parse_count("seed", given->text, 0, most_seed, &homework->seed, call->error))
        return call_point_at(call, given);
    const char *answers = arena_format(call->arena, "%s/" ANSWER_FILE_NAME, homework->folder);
    if (given || answer_file_seed(call_home_path(call, answers), &homework->seed))
        return true;
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0)
        return FAIL(call->error, "cannot draw a secret seed: %s", strerror(errno));
    homework->seed = least_secret + bits % (most_seed - least_secret + 1);
    return true;
}

static bool make_homework(Call *call)
{
    Word *roster = call_option(call, "students");
    const Word *folder = call_option(call, "to");
    if (!roster || !folder || !*folder->text)
        return call_refuse_usage(call, "homework needs `students ROSTER` and `to FOLDER`");
    Homework homework = {.call = call, .folder = folder->text};
    if (!choose_seed(&homework))
        return false;
    if (!open_homework(call, &homework.file) || !roster_read(call, roster, &homework.students))
        return false;
    if (count_questions(&homework.file, true) == 0)
        return REFUSE(call, call->arguments,
                      "%s has no question with a `label`, `number` or `choice` to mark",
                      homework.file.path);

    homework.answers = answer_file_new(homework.seed);
    homework.answer_sets = json_object();
    add_output(&homework, ANSWER_FILE_NAME, write_answers, homework.answers);
    bool ok = add_students(&homework) && output_files(call, homework.outputs, homework.output_count,
                                                      call_option(call, "force") != NULL);
    if (ok)
        describe(&homework);
    json_decref(homework.answers);
    json_decref(homework.answer_sets);
    return ok;
}

static void complete_homework(const Call *call, Completions *completions)
{
    strings_add(&completions->words, call->arena, built_in);
    completions->paths = true;
}

static const Option homework_options[] = {
    {"students", "FILE", "the roster, with the students' IDs in its first column"},
    {"to", "FOLDER", "the folder to write"},
    {"seed", "N", "fixes the sheets; by default a secret that FOLDER keeps"},
    {"force", "", "replace files that exist"},
    {"header", "yes|no", "whether the roster's first row names the columns"},
    {"sep", "comma|semicolon|tab|space", "what separates its fields"},
    {"encoding", "NAME", "for a roster that is not UTF-8"},
    {"sheet", "NAME", "which sheet of a workbook"},
    {0},
};

const Command command_homework = {
    .name = "homework",
    .arguments = "NAME|FILE students ROSTER to FOLDER",
    .summary = "make a different sheet, and its key, for each student",
    .details = "Hand out sheets/ID.html and forms/ID.txt, and keep the rest. `basics` is built in: "
               "distances, scaling, votes, regression and a confusion matrix on paper, and a lab "
               "question. Your own is a file in the lesson format; see `man knnlab-homework`.",
    .example = "new id,name; add s01 Ana; add s02 Bo; write class.csv force\n"
               "homework basics students class.csv to example force",
    .least = 1,
    .most = 1,
    .options = homework_options,
    .keep = KEEP_NOTHING,
    .run = make_homework,
    .complete = complete_homework,
};
