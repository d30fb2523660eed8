// Marks the forms that a class has returned, and says how the class did.
#include "commands/common/facts.h"
#include "form.h"
#include "knnlab/report/canvas.h"
#include "submissions.h"

#include <math.h>

enum { LONGEST_QUOTE = 40 };

typedef enum { FORM_MARKED, FORM_MISSING, FORM_EMPTY, FORM_UNREADABLE } FormStatus;

static const char *const status_names[] = {[FORM_MARKED] = "marked",
                                           [FORM_MISSING] = "missing",
                                           [FORM_EMPTY] = "empty",
                                           [FORM_UNREADABLE] = "unreadable"};

typedef struct {
    FormStatus status;
    size_t points;
    AnswerMark *marks; // for each question
    Strings remarks;   // what the teacher should look at
} StudentMarks;

typedef struct {
    Call *call;
    ClassKey key;
    Submissions submissions;
    StudentMarks *students;
    size_t *questions; // the indexes of those that are marked
    size_t question_count;
    size_t forms_marked;
} Marking;

static void remark_on_reply(StudentMarks *marks, size_t question, Strings replies, Arena *arena)
{
    char *quote = strings_join(replies, "' and '", arena);
    size_t length = strnlen(quote, LONGEST_QUOTE);
    while (length && (quote[length] & 0xC0) == 0x80) // inside a character
        length--;
    strings_format(&marks->remarks, arena, "answer %zu is not understood: '%s%s'", question + 1,
                   glyphs_clean(arena_copy(arena, quote, length), arena),
                   quote[length] ? "..." : "");
}

static void mark_form(const Marking *marking, size_t student, const ReturnedForm *form)
{
    Arena *arena = marking->call->arena;
    const StudentKey *key = &marking->key.students[student];
    StudentMarks *marks = &marking->students[student];
    for (size_t i = 0; i < marking->key.problems.count; i++)
        if (form->replies[i].count)
            marks->status = FORM_MARKED;
    if (form->student &&
        strcmp(answer_plain_form(form->student, arena), answer_plain_form(key->id, arena)) != 0)
        strings_format(&marks->remarks, arena, "this form was made for %s",
                       glyphs_clean(arena_format(arena, "%.100s", form->student), arena));
    for (size_t i = 0; i < marking->question_count; i++) {
        size_t question = marking->questions[i];
        AnswerMark mark = form_mark(&key->answers[question], form->replies[question]);
        marks->marks[question] = mark;
        marks->points += mark == ANSWER_RIGHT;
        if (mark == ANSWER_UNREADABLE)
            remark_on_reply(marks, question, form->replies[question], arena);
    }
}

static void refuse_form(StudentMarks *marks, const char *reason, Arena *arena)
{
    marks->status = FORM_UNREADABLE;
    strings_add(&marks->remarks, arena, glyphs_clean(reason, arena));
}

static void mark_student(const Marking *marking, size_t student, Arena *scratch)
{
    Arena *arena = marking->call->arena;
    size_t questions = marking->key.problems.count;
    StudentMarks *marks = &marking->students[student];
    *marks =
        (StudentMarks){.status = FORM_MISSING, .marks = ARENA_NEW(arena, AnswerMark, questions)};
    if (marking->submissions.files[student].count == 0)
        return;
    marks->status = FORM_EMPTY;
    Error fault;
    ReturnedForm form;
    const char *text = submission_read(&marking->submissions, student, scratch, &fault);
    if (!text)
        refuse_form(marks, fault.message, arena);
    else if (form_read(text, questions, &form, scratch))
        mark_form(marking, student, &form);
    else if (text[strspn(text, " \t\r\n")])
        refuse_form(marks, "no line starts with a question's number and a colon", arena);
}

static void state_marks(const Marking *marking)
{
    Call *call = marking->call;
    FactTable table = fact_table(call->result, "marks", call->arena);
    for (size_t i = 0; i < marking->key.student_count; i++) {
        const StudentMarks *marks = &marking->students[i];
        Facts *row = fact_table_add_row(&table);
        fact_text(row, "student", marking->key.students[i].id);
        fact_count(row, "points", marks->points);
        fact_count(row, "of", marking->question_count);
        fact_text(row, "status", status_names[marks->status]);
        for (size_t j = 0; j < marking->question_count; j++) {
            size_t question = marking->questions[j];
            fact_count(row, arena_format(call->arena, "q%zu", question + 1),
                       marks->status == FORM_MARKED && marks->marks[question] == ANSWER_RIGHT);
        }
        fact_text(row, "remarks", strings_join(marks->remarks, "; ", call->arena));
    }
    fact_table_export(&table, call->result);
}

static void show_marks(const Marking *marking)
{
    Call *call = marking->call;
    Listing *listing = result_listing(call->result, "student|points|of|lost on");
    listing->wraps = true;
    for (size_t i = 0; i < marking->key.student_count; i++) {
        const StudentMarks *marks = &marking->students[i];
        Strings lost = {0};
        for (size_t j = 0; j < marking->question_count; j++)
            if (marks->marks[marking->questions[j]] != ANSWER_RIGHT)
                strings_format(&lost, call->arena, "%zu", marking->questions[j] + 1);
        listing_add(listing, TEXT(marking->key.students[i].id));
        listing_add(listing, NUMBER(marks->points));
        listing_add(listing, NUMBER(marking->question_count));
        if (marks->status == FORM_MARKED)
            listing_add(listing, TEXT(strings_join(lost, " ", call->arena)));
        else
            listing_add(listing, value_toned(TEXT(status_names[marks->status]), TONE_BAD));
    }
}

static size_t count_marks(const Marking *marking, size_t question, AnswerMark mark)
{
    size_t count = 0;
    for (size_t i = 0; i < marking->key.student_count; i++)
        if (marking->students[i].status == FORM_MARKED)
            count += marking->students[i].marks[question] == mark;
    return count;
}

// A screen shows only the questions that someone missed.
static void describe_questions(const Marking *marking)
{
    Result *result = marking->call->result;
    json_t *questions = field_array(result->fields, "questions");
    Listing *listing = NULL;
    for (size_t i = 0; i < marking->question_count; i++) {
        size_t question = marking->questions[i], forms = marking->forms_marked;
        size_t right = count_marks(marking, question, ANSWER_RIGHT);
        size_t blank = count_marks(marking, question, ANSWER_BLANK), wrong = forms - right - blank;
        const char *problem = marking->key.problems.items[question];
        json_t *item = field_item(questions);
        field_count(item, "question", question + 1);
        field_text(item, "problem", problem);
        field_count(item, "right", right);
        field_count(item, "wrong", wrong);
        field_count(item, "blank", blank);
        if (right == forms)
            continue;
        if (!listing) {
            result_blank(result);
            listing = result_listing(result, "question|missed by|wrong|blank|problem");
        }
        listing_add(listing, NUMBER(question + 1));
        listing_add(listing, value_toned(PERCENT((double)(forms - right) / (double)forms),
                                         2 * right < forms ? TONE_BAD : TONE_PLAIN));
        listing_add(listing, NUMBER(wrong));
        listing_add(listing, NUMBER(blank));
        listing_add(listing, TEXT(problem));
    }
}

static void name_students(const Marking *marking, FormStatus status, const char *title)
{
    Call *call = marking->call;
    Strings ids = {0};
    for (size_t i = 0; i < marking->key.student_count; i++)
        if (marking->students[i].status == status)
            strings_add(&ids, call->arena, marking->key.students[i].id);
    field_strings(call->result->fields, status_names[status], ids);
    if (ids.count)
        result_text(call->result, TONE_BAD, "%s: %s", title, strings_join(ids, ", ", call->arena));
}

static void describe_class(const Marking *marking)
{
    Call *call = marking->call;
    Result *result = call->result;
    size_t points = 0;
    for (size_t i = 0; i < marking->key.student_count; i++)
        points += marking->students[i].points;
    double mean = marking->forms_marked ? (double)points / (double)marking->forms_marked : NAN;
    field_number(result->fields, "mean", mean);
    result_blank(result);
    if (marking->forms_marked)
        result_text(result, TONE_STRONG, "the marked forms have a mean of %.1f points out of %zu",
                    mean, marking->question_count);
    name_students(marking, FORM_MISSING, "handed in nothing");
    name_students(marking, FORM_EMPTY, "handed in an empty form");
    name_students(marking, FORM_UNREADABLE, "handed in something unreadable");
    for (size_t i = 0; i < marking->key.student_count; i++)
        if (marking->students[i].remarks.count)
            result_note(result, "%s: %s", marking->key.students[i].id,
                        strings_join(marking->students[i].remarks, "; ", call->arena));
    Strings other_files = marking->submissions.other_files;
    field_strings(result->fields, "other_files", other_files);
    if (other_files.count)
        result_note(result, "not marked, because no student has that ID: %s",
                    strings_summary(other_files, 10, call->arena));
}

static bool mark_students(Marking *marking)
{
    Call *call = marking->call;
    for (size_t i = 0; i < marking->key.problems.count; i++)
        if (question_is_marked(marking->key.students[0].answers[i].kind))
            ARENA_PUSH(call->arena, marking->questions, marking->question_count, i);
    marking->students = ARENA_NEW(call->arena, StudentMarks, marking->key.student_count);
    for (size_t i = 0; i < marking->key.student_count; i++) {
        if (!progress_check(call->host->progress, call->error))
            return false;
        Arena scratch = {0};
        mark_student(marking, i, &scratch);
        arena_free(&scratch);
        marking->forms_marked += marking->students[i].status == FORM_MARKED;
    }
    return true;
}

static bool mark_homework(Call *call)
{
    const Word *from = call_option(call, "from");
    if (!from)
        return call_refuse_usage(call, "mark needs `from SUBMISSIONS`");
    Marking marking = {.call = call};
    const char *path =
        arena_format(call->arena, "%s/" ANSWER_FILE_NAME, call_script_path(call, call->arguments));
    if (!answer_file_read(path, &marking.key, call->arena, call->error))
        return call_point_at(call, call->arguments);
    if (!submissions_list(call_script_path(call, from), &marking.key, &marking.submissions,
                          call->arena, call->error))
        return call_point_at(call, from);
    if (!mark_students(&marking))
        return false;
    result_heading(call->result, "%s: marked the forms of %zu of %zu students",
                   call->arguments->text, marking.forms_marked, marking.key.student_count);
    show_marks(&marking);
    state_marks(&marking);
    describe_questions(&marking);
    describe_class(&marking);
    return true;
}

static const Option mark_options[] = {
    {"from", "FOLDER", "the folder of returned forms, each named ID.txt"},
    {0},
};

const Command command_mark = {
    .name = "mark",
    .arguments = "FOLDER from SUBMISSIONS",
    .summary = "mark the forms that came back from a homework",
    .details =
        "FOLDER is the one that `homework` wrote. Each right answer gives one point. It also "
        "shows which questions the class missed, and who handed in nothing or something "
        "unreadable. `export marks.csv` then writes a row for each student.",
    .example = "new id,name; add s01 Ana; add s02 Bo; write class.csv force\n"
               "homework basics students class.csv to example force\n"
               "mark example from example/keys",
    .least = 1,
    .most = 1,
    .options = mark_options,
    .run = mark_homework,
    .complete = complete_paths,
};
