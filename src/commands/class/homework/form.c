#include "form.h"

#include "knnlab/base/span.h"
#include "knnlab/report/canvas.h"

#include <stdlib.h>
#include <utf8proc.h>

static const char student_mark[] = "# Student: ";

static void write_question(const SheetItem *item, bool is_filled, FILE *stream, Arena *arena)
{
    const Answer *answer = &item->entry->answer;
    fprintf(stream, "\n# %s\n", glyphs_clean(item->entry->text, arena));
    for (size_t i = 0; i < answer->choices.count; i++)
        fprintf(stream, "#   %c) %s\n", answer_letter(i),
                glyphs_clean(answer->choices.items[i], arena));
    const char *reply = is_filled && answer->typed ? answer->typed : "";
    fprintf(stream, "%zu: %s\n", item->number, glyphs_clean(reply, arena));
}

static void write_form(const HomeworkSheet *sheet, bool is_filled, FILE *stream)
{
    Arena arena = {0};
    fprintf(
        stream,
        "# %s\n%s%s\n"
        "# Write each answer after its number and colon. Lines that start with # are not read.\n"
        "# Save this file as plain text, and hand it in as %s.txt\n",
        glyphs_clean(sheet->title, &arena), student_mark, sheet->student, sheet->student);
    for (size_t i = 0; i < sheet->item_count; i++) {
        const SheetItem *item = &sheet->items[i];
        if (item->entry->step->kind == LESSON_HEADING)
            fprintf(stream, "\n## %s\n", glyphs_clean(item->entry->text, &arena));
        if (item->number)
            write_question(item, is_filled, stream, &arena);
    }
    arena_free(&arena);
}

void form_write_empty(const HomeworkSheet *sheet, FILE *stream)
{
    write_form(sheet, false, stream);
}

void form_write_filled(const HomeworkSheet *sheet, FILE *stream)
{
    write_form(sheet, true, stream);
}

// In narrow forms and without the blanks around it. What is not UTF-8 stays as it is.
static const char *tidy(const char *line, Arena *arena)
{
    char *narrow =
        (char *)utf8proc_NFKC((const utf8proc_uint8_t *)answer_part_fractions(line, arena));
    Span text = span_trim(span_of(narrow ? narrow : line));
    const char *copy = arena_copy(arena, text.start, span_length(text));
    free(narrow);
    return copy;
}

// Takes "3:", "Q3 =", "3)" or "3. " off the line, and returns the number; else 0.
static size_t take_number(Span *line)
{
    Span rest = *line;
    if (!span_take(&rest, "question "))
        span_take(&rest, "q");
    if (!is_digit(*rest.start))
        return 0;
    char *end;
    size_t number = strtoul(rest.start, &end, 10);
    rest = span_trim((Span){end, rest.end});
    if (span_length(rest) == 0 || !strchr(":=).", *rest.start))
        return 0;
    if (*rest.start == '.' && is_digit(rest.start[1]))
        return 0;
    *line = span_trim((Span){rest.start + 1, rest.end});
    return number;
}

static void add_reply(Strings *replies, const char *reply, Arena *arena)
{
    enum { MOST_KEPT = 3 };
    if (*reply && replies->count < MOST_KEPT && !strings_contain(*replies, reply))
        strings_add(replies, arena, reply);
}

bool form_read(const char *text, size_t questions, ReturnedForm *form, Arena *arena)
{
    *form = (ReturnedForm){.replies = ARENA_NEW(arena, Strings, questions)};
    bool has_question = false;
    Strings *waiting = NULL; // of a number with nothing after it, whose reply may stand below
    while (*text) {
        Span line = span_of(tidy(script_next_line(&text, arena), arena));
        if (span_take(&line, student_mark)) {
            form->student = line.start;
            continue;
        }
        size_t number = take_number(&line);
        if (number) {
            waiting = number <= questions ? &form->replies[number - 1] : NULL;
            has_question |= waiting != NULL;
        } else if (*line.start == '#') {
            waiting = NULL;
        }
        if (waiting && span_length(line)) {
            add_reply(waiting, line.start, arena);
            waiting = NULL;
        }
    }
    return has_question;
}

static const char *after_last(const char *text, const char *sign)
{
    for (const char *found; (found = strstr(text, sign));)
        text = found + strlen(sign);
    return text;
}

// As in "d = 3 or d = 4", where the last number is not the one answer.
static bool is_hedged(const char *calculation)
{
    static const char *const signs[] = {" or ", "not ", "maybe", "!=", "<", ">", "?"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcasestr(calculation, signs[i]))
            return true;
    return false;
}

AnswerMark form_mark(const Answer *answer, Strings replies)
{
    if (replies.count == 0)
        return ANSWER_BLANK;
    const char *reply = replies.items[0];
    if (replies.count > 1 || !text_is_utf8(reply))
        return ANSWER_UNREADABLE;
    if (answer->kind == QUESTION_NUMBER && !is_hedged(reply))
        reply = after_last(after_last(reply, "="), "\u2248"); // or "about equal"
    return answer_mark(answer, reply);
}
