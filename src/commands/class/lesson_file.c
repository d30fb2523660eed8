#include "lesson_file.h"

#include "expression.h"
#include "knnlab/shell/script.h"

#include <ctype.h>
#include <string.h>

enum { MOST_FAULTS = 20 };

typedef struct {
    Call *call;
    LessonFile *file;
    size_t line;
    Strings paragraph; // the lines of the last step, while more may follow
    Error error;
    Error *faults;
    size_t fault_count;
} LessonParser;

bool lesson_step_is_text(const LessonStep *step)
{
    return step->kind == LESSON_HEADING || step->kind == LESSON_PROSE ||
           step->kind == LESSON_ITEM || step->kind == LESSON_QUESTION;
}

static void note_fault(LessonParser *parser, size_t line)
{
    script_name_place(&parser->error, parser->file->path, line);
    if (parser->fault_count < MOST_FAULTS)
        ARENA_PUSH(parser->call->arena, parser->faults, parser->fault_count, parser->error);
}

static LessonStep *last_step(const LessonParser *parser)
{
    const LessonFile *file = parser->file;
    return file->step_count ? &file->steps[file->step_count - 1] : NULL;
}

static bool check_prose(LessonParser *parser, const char *text)
{
    return expression_fill(NULL, text, FILL_PROSE, parser->call->arena, &parser->error) != NULL;
}

static bool check_expression(LessonParser *parser, const char *text)
{
    double unused;
    return expression_number(NULL, text, &unused, &parser->error);
}

static bool check_commands(LessonParser *parser, const char *line)
{
    if (strstr(line, "{{")) // its words are not known yet
        return check_prose(parser, line);
    for (size_t position = 0; line[position];) {
        Call call = {.session = parser->call->session,
                     .host = parser->call->host,
                     .arena = parser->call->arena,
                     .error = &parser->error,
                     .statement = words_next(line, &position, parser->call->arena),
                     .table = parser->call->table,
                     .settings = parser->call->settings};
        if (call.statement.count && !call_parse(&call))
            return false;
    }
    return true;
}

static void end_paragraph(LessonParser *parser)
{
    if (parser->paragraph.count == 0)
        return;
    LessonStep *step = last_step(parser);
    step->text = strings_join(parser->paragraph, " ", parser->call->arena);
    parser->paragraph = (Strings){0};
    if (!check_prose(parser, step->text))
        note_fault(parser, step->line);
}

static void check_question_is_whole(LessonParser *parser)
{
    const LessonStep *step = last_step(parser);
    const LessonQuestion *question = step ? step->question : NULL;
    if (!question)
        return;
    bool has_help = question->hint_count || question->solution.text || question->working.text;
    if (question->kind == QUESTION_OPEN && has_help)
        error_set(&parser->error, "this question needs a `label`, `number`, `choice` or `goal`");
    else if (question->choice_count == 1)
        error_set(&parser->error, "this question needs a second `choice`");
    else if (question->kind == QUESTION_GOAL && !question->solution.text)
        error_set(&parser->error, "this goal needs a `solution`: commands that reach it");
    else
        return;
    note_fault(parser, step->line);
}

static LessonStep *add_step(LessonParser *parser, LessonStepKind kind, const char *text)
{
    end_paragraph(parser);
    check_question_is_whole(parser);
    LessonFile *file = parser->file;
    LessonStep step = {.kind = kind, .line = parser->line, .text = text};
    if (kind == LESSON_QUESTION)
        step.question = ARENA_NEW(parser->call->arena, LessonQuestion, 1);
    ARENA_PUSH(parser->call->arena, file->steps, file->step_count, step);
    return last_step(parser);
}

static const char *after_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

// The length of the "-", "*", "1." or "1)" that starts an item, or 0. As in Markdown, only the
// number 1 can break into a paragraph.
static size_t marker_length(const char *words, bool is_in_paragraph)
{
    size_t digits = strspn(words, "0123456789");
    if (!words[digits] || !strchr(digits ? ".)" : "-*", words[digits]) || words[digits + 1] != ' ')
        return 0;
    if (digits && is_in_paragraph && (digits > 1 || *words != '1'))
        return 0;
    return digits + 1;
}

// An empty line, a plain comment, another mark or a new item ends the paragraph.
static void add_text(LessonParser *parser, LessonStepKind kind, const char *text)
{
    Arena *arena = parser->call->arena;
    const char *words = after_blanks(text);
    if (!*words) {
        end_paragraph(parser);
        return;
    }
    const LessonStep *open = parser->paragraph.count ? last_step(parser) : NULL;
    bool is_in_item = open && open->kind == LESSON_ITEM && kind == LESSON_PROSE;
    bool is_in_paragraph = open && open->kind == kind;
    size_t marker = kind == LESSON_PROSE ? marker_length(words, is_in_paragraph) : 0;
    if (marker) {
        const char *start = text + (*text == ' ');
        LessonStep *item = add_step(parser, LESSON_ITEM, NULL);
        item->marker = arena_copy(arena, start, (size_t)(words - start) + marker);
        item->follows_item = is_in_item;
    } else if (!is_in_item && !is_in_paragraph) {
        add_step(parser, kind, NULL);
    }
    strings_add(&parser->paragraph, arena, after_blanks(words + marker));
}

static LessonText here(const LessonParser *parser, const char *text)
{
    return (LessonText){text, parser->line};
}

static bool set_kind(LessonParser *parser, QuestionKind kind)
{
    LessonQuestion *question = last_step(parser)->question;
    bool is_next_choice = kind == QUESTION_CHOICE && question->kind == QUESTION_CHOICE;
    if (question->kind != QUESTION_OPEN && !is_next_choice)
        return FAIL(&parser->error, "this question has its answer already");
    question->kind = kind;
    return true;
}

static bool set_answer(LessonParser *parser, QuestionKind kind, const char *expression)
{
    if (!set_kind(parser, kind))
        return false;
    last_step(parser)->question->expression = here(parser, expression);
    return check_expression(parser, expression);
}

static bool read_label(LessonParser *parser, const char *text)
{
    return set_answer(parser, QUESTION_LABEL, text);
}

static bool read_goal(LessonParser *parser, const char *text)
{
    return set_answer(parser, QUESTION_GOAL, text);
}

static bool read_number(LessonParser *parser, const char *text)
{
    static const char word[] = " within ";
    const char *within = strstr(text, word);
    if (!within)
        return set_answer(parser, QUESTION_NUMBER, text);
    const char *tolerance = last_step(parser)->question->tolerance = within + strlen(word);
    const char *number = arena_copy(parser->call->arena, text, (size_t)(within - text));
    return set_answer(parser, QUESTION_NUMBER, number) && check_expression(parser, tolerance);
}

// The ']' that closes the '[' at the start, or NULL.
static const char *closing_bracket(const char *text)
{
    if (*text != '[')
        return NULL;
    for (size_t depth = 0; *text; text++) {
        depth += *text == '[';
        if (*text == ']' && --depth == 0)
            return text;
    }
    return NULL;
}

static bool read_choice(LessonParser *parser, const char *text)
{
    LessonQuestion *question = last_step(parser)->question;
    if (!set_kind(parser, QUESTION_CHOICE))
        return false;
    if (question->choice_count == MOST_CHOICES)
        return FAIL(&parser->error, "a question may have at most %d choices", MOST_CHOICES);
    LessonChoice *choice = &question->choices[question->choice_count++];
    const char *close = closing_bracket(text);
    if (!close || !*after_blanks(close + 1))
        return FAIL(&parser->error, "a choice is [x], [ ], [else] or [CONDITION], and then text");
    choice->text = here(parser, after_blanks(close + 1));
    const char *box =
        after_blanks(arena_copy(parser->call->arena, text + 1, (size_t)(close - text - 1)));
    if (!*box)
        choice->condition = "1 = 0";
    else if (text_same(box, "x"))
        choice->condition = "1 = 1";
    else if (!text_same(box, "else"))
        choice->condition = box;
    if (choice->condition && !check_expression(parser, choice->condition))
        return false;
    return check_prose(parser, choice->text.text);
}

static bool read_hint(LessonParser *parser, const char *text)
{
    LessonQuestion *question = last_step(parser)->question;
    ARENA_PUSH(parser->call->arena, question->hints, question->hint_count, here(parser, text));
    return check_prose(parser, text);
}

// A second line of the same kind goes on where the first ended.
static void extend(LessonParser *parser, LessonText *whole, const char *joint, const char *text)
{
    if (whole->text)
        whole->text = arena_format(parser->call->arena, "%s%s%s", whole->text, joint, text);
    else
        *whole = here(parser, text);
}

static bool read_solution(LessonParser *parser, const char *text)
{
    extend(parser, &last_step(parser)->question->solution, "; ", text);
    return check_commands(parser, text);
}

static bool read_working(LessonParser *parser, const char *text)
{
    extend(parser, &last_step(parser)->question->working, " ", text);
    return check_prose(parser, text);
}

static bool read_run(LessonParser *parser, const char *text)
{
    add_step(parser, LESSON_HIDDEN, text);
    return check_commands(parser, text);
}

static bool read_require(LessonParser *parser, const char *text)
{
    add_step(parser, LESSON_REQUIRE, text);
    return check_expression(parser, text);
}

static bool read_let(LessonParser *parser, const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    const char *sign = after_blanks(text + length);
    if (length == 0 || isdigit((unsigned char)*text) || *sign != '=')
        return FAIL(&parser->error, "write `let NAME = VALUE`, with a name of letters and digits");
    add_step(parser, LESSON_LET, sign + 1)->name = arena_copy(parser->call->arena, text, length);
    return check_expression(parser, sign + 1);
}

static const struct {
    const char *name;
    bool belongs_to_question;
    bool (*read)(LessonParser *parser, const char *text);
} keywords[] = {
    {"label", true, read_label},     {"number", true, read_number},
    {"choice", true, read_choice},   {"goal", true, read_goal},
    {"hint", true, read_hint},       {"solution", true, read_solution},
    {"working", true, read_working}, {"let", false, read_let},
    {"run", false, read_run},        {"require", false, read_require},
};

// What follows "#= ". Away from a question, words that are like no keyword are a plain comment.
static bool read_directive(LessonParser *parser, const char *text)
{
    Arena *arena = parser->call->arena;
    const char *word = arena_copy(arena, text, strcspn(text, " \t"));
    const char *rest = after_blanks(text + strlen(word));
    bool is_under_question = last_step(parser) && last_step(parser)->question;
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        strings_add(&names, arena, keywords[i].name);
        if (!text_same(keywords[i].name, word))
            continue;
        if (keywords[i].belongs_to_question && !is_under_question)
            return FAIL(&parser->error, "`%s` must stand right under a `#?` question", word);
        if (!*rest)
            return FAIL(&parser->error, "nothing follows `%s`", word);
        return keywords[i].read(parser, rest);
    }
    if (!isalpha((unsigned char)*word) || (!is_under_question && !text_closest(word, names)))
        return true;
    refuse_unknown("keyword", word, names, &parser->error);
    return false;
}

static bool read_line(LessonParser *parser, const char *line)
{
    static const struct {
        const char *mark;
        LessonStepKind kind;
    } marks[] = {{"##", LESSON_HEADING}, {"#:", LESSON_PROSE}, {"#?", LESSON_QUESTION}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (strncmp(line, marks[i].mark, 2) == 0) {
            add_text(parser, marks[i].kind, line + 2);
            return true;
        }
    }
    end_paragraph(parser);
    if (strncmp(line, "#=", 2) == 0)
        return read_directive(parser, after_blanks(line + 2));
    if (!*after_blanks(line) || *after_blanks(line) == '#')
        return true;
    add_step(parser, LESSON_COMMAND, line);
    return check_commands(parser, line);
}

static bool check_encoding(LessonParser *parser, const char *line)
{
    bool is_comment = line[0] == '#' && !strchr("#:?=", line[1]);
    if (is_comment || text_is_utf8(line))
        return true;
    return FAIL(&parser->error, "this line is not UTF-8 text; save the file as UTF-8");
}

static bool report_faults(const LessonParser *parser)
{
    Call *call = parser->call;
    size_t last = parser->fault_count - 1;
    if (last > 0) {
        Result *result = result_new("lesson");
        json_t *list = field_array(result->fields, "faults");
        for (size_t i = 0; i < last; i++) {
            result_text(result, TONE_BAD, "error: %s", parser->faults[i].message);
            json_array_append_new(list, json_string_nocheck(parser->faults[i].message));
        }
        call->host->emit(call->host->context, result, call->error);
        result_release(result);
    }
    *call->error = parser->faults[last];
    return false;
}

bool lesson_parse(Call *call, const char *path, const char *text, LessonFile *file)
{
    *file = (LessonFile){.path = path, .text = text};
    LessonParser parser = {.call = call, .file = file};
    while (*text && parser.fault_count < MOST_FAULTS) {
        parser.line++;
        const char *line = script_next_line(&text, call->arena);
        if (!check_encoding(&parser, line) || !read_line(&parser, line))
            note_fault(&parser, parser.line);
    }
    end_paragraph(&parser);
    check_question_is_whole(&parser);
    return parser.fault_count == 0 || report_faults(&parser);
}
