// Marking what a student types.
#include "unit.h"

#include "commands/class/answer.h"

static void assert_marks(const Answer *answer, AnswerMark mark, const char *texts)
{
    Arena arena = {0};
    Strings typed = strings_split(texts, '|', &arena);
    for (size_t i = 0; i < typed.count; i++)
        if (answer_mark(answer, typed.items[i]) != mark)
            fail_msg("'%s' is not marked %d", typed.items[i], mark);
    arena_free(&arena);
}

static void a_number_may_be_written_in_many_ways(void **state)
{
    (void)state;
    Answer half = {.kind = QUESTION_NUMBER, .number = 0.5, .tolerance = 0.005};
    assert_marks(&half, ANSWER_RIGHT,
                 "0.5|0,5|.5|1/2|2 / 4|½|50%|50 %|5e-1|０．５|０。５|５０％|= 0.5.| 0.505\r|0,500");
    assert_marks(&half, ANSWER_WRONG, "50|5|-0.5|0.506|0.5%|1 1/2");
    assert_marks(&half, ANSWER_UNREADABLE, "half|1/0|0.5 0.5|0.5x|0,5,0|nan|%|\xff");
    assert_marks(&half, ANSWER_BLANK, " |\r|　");
    assert_marks(&(Answer){.kind = QUESTION_NUMBER, .number = -1.5}, ANSWER_RIGHT,
                 "-1 1/2|−1,5|-3/2|-1½");
    assert_marks(&(Answer){.kind = QUESTION_NUMBER, .number = 2.5}, ANSWER_RIGHT, "2½|２½|2 ½");
    assert_marks(&(Answer){.kind = QUESTION_NUMBER, .number = -0.5}, ANSWER_RIGHT, "-½");
    assert_marks(&(Answer){.kind = QUESTION_NUMBER, .number = 1234.5}, ANSWER_RIGHT,
                 "1,234.5|1.234,5|1234,5");
    assert_marks(&(Answer){.kind = QUESTION_NUMBER, .number = 10000}, ANSWER_RIGHT, "10,000|1e4");
    assert_marks(&(Answer){.kind = QUESTION_NUMBER, .number = 90}, ANSWER_UNREADABLE, "90%");
}

static void a_share_may_lack_its_percent_sign(void **state)
{
    (void)state;
    Answer share = {.kind = QUESTION_NUMBER, .number = 0.95, .tolerance = 0.02, .is_share = true};
    assert_marks(&share, ANSWER_RIGHT, "95|95 percent|93%|0.97|19/20");
    assert_marks(&share, ANSWER_WRONG, "92|0.95%|9500%");
}

static void a_label_is_the_same_in_any_case_and_width(void **state)
{
    (void)state;
    Answer label = {.kind = QUESTION_LABEL, .accepted = {(const char *[]){"Café", "b"}, 2}};
    assert_marks(&label, ANSWER_RIGHT, "café|CAFÉ.|\"cafe\u0301\"|Ｂ");
    assert_marks(&label, ANSWER_UNREADABLE, "cafe|café b|a b");
}

static void a_label_is_marked_only_if_it_clearly_names_one_class(void **state)
{
    (void)state;
    Answer shape = {.kind = QUESTION_LABEL,
                    .accepted = {(const char *[]){"triangle"}, 1},
                    .classes = {(const char *[]){"square", "triangle"}, 2}};
    assert_marks(&shape, ANSWER_RIGHT, "a triangle|It is a triangle.|the triangle");
    assert_marks(&shape, ANSWER_WRONG, "square|a square");
    assert_marks(&shape, ANSWER_UNREADABLE, "triangel|not a triangle|a triangle or a square|a");
    Answer point = {.kind = QUESTION_LABEL,
                    .accepted = {(const char *[]){"B"}, 1},
                    .classes = {(const char *[]){"A", "B"}, 2},
                    .noun = "Point"};
    assert_marks(&point, ANSWER_RIGHT, "point B|it is point b");
    assert_marks(&point, ANSWER_WRONG, "A|point A");
    assert_marks(&point, ANSWER_UNREADABLE, "A or B|not B|A B|A point B|B?|B (0.4)|B, A");
}

static void a_choice_is_named_by_its_letter_or_its_words(void **state)
{
    (void)state;
    Answer choice = {.kind = QUESTION_CHOICE,
                     .choices = {(const char *[]){"It rises", "It falls", "No, never"}, 3},
                     .accepted = {(const char *[]){"b"}, 1}};
    assert_marks(&choice, ANSWER_RIGHT, "b|B)|(b)|b) It falls|it falls");
    assert_marks(&choice, ANSWER_WRONG, "a|no");
    assert_marks(&choice, ANSWER_UNREADABLE, "d|it|back|(|b) or a)|b. No, never");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_number_may_be_written_in_many_ways),
        cmocka_unit_test(a_share_may_lack_its_percent_sign),
        cmocka_unit_test(a_label_is_the_same_in_any_case_and_width),
        cmocka_unit_test(a_label_is_marked_only_if_it_clearly_names_one_class),
        cmocka_unit_test(a_choice_is_named_by_its_letter_or_its_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
