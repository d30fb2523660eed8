#include "pause.h"

#include <sys/param.h>

enum { NAMED_CLASSES = 10 };

typedef struct {
    Call *call;
    LessonPause pause;
    Scope scope; // follows the user's commands
    size_t hints_given;
} Dialogue;

static void say(const Dialogue *dialogue, Tone tone, const char *key, const char *text)
{
    const Host *host = dialogue->call->host;
    Result *result = result_new("lesson");
    result_text(result, tone, "%s", text);
    field_text(result->fields, key, text);
    Error unused; // the next page fails in the same way
    host->emit(host->context, result, &unused);
    result_release(result);
}

// The last one is repeated.
static const char *next_hint(Dialogue *dialogue)
{
    Strings hints = dialogue->pause.answer->hints;
    if (hints.count == 0)
        return "Try again, or type `skip` to see the answer.";
    size_t place = MIN(dialogue->hints_given, hints.count - 1);
    dialogue->hints_given++;
    return arena_format(dialogue->call->arena, "Hint: %s", hints.items[place]);
}

static void say_wrong(Dialogue *dialogue, const char *verdict)
{
    say(dialogue, TONE_BAD, "wrong",
        arena_format(dialogue->call->arena, "%s %s", verdict, next_hint(dialogue)));
}

static bool has_goal(const Dialogue *dialogue)
{
    return dialogue->pause.answer && dialogue->pause.answer->kind == QUESTION_GOAL;
}

static LessonReply run_command(Dialogue *dialogue, const char *line)
{
    const Host *host = dialogue->call->host;
    Scope *scope = &dialogue->scope;
    result_release(scope->result); // only the user's own result can reach a goal
    scope->result = NULL;
    Error error;
    bool ok = scope_execute(scope, line, host, &error);
    if (!ok)
        host->complain(host->context, &error);
    if (host->progress)
        host->progress->cancelled = false;
    if (session_has_quit(scope->session))
        return REPLY_LEAVE;
    if (!ok || !has_goal(dialogue))
        return REPLY_NONE;
    bool is_reached;
    if (!expression_holds(scope, dialogue->pause.question->expression.text, &is_reached, &error))
        return REPLY_NONE; // a command such as `help`, which says nothing about the goal
    if (is_reached)
        return REPLY_RIGHT;
    say_wrong(dialogue, "Not there yet.");
    return REPLY_NONE;
}

typedef enum { LIKE_NO_COMMAND, LIKE_A_MISSPELLED_COMMAND, LIKE_A_COMMAND } Likeness;

static Likeness likeness_of(const Call *call, Statement statement)
{
    if (statement.count == 0)
        return LIKE_A_COMMAND;
    const CommandList *commands = session_commands(call->session);
    const char *word = statement.words->text;
    if (command_or_setting_is_called(commands, word))
        return LIKE_A_COMMAND;
    if (text_closest(word, command_first_words(commands, call->arena)))
        return LIKE_A_MISSPELLED_COMMAND;
    return LIKE_NO_COMMAND;
}

static LessonReply take_answer(Dialogue *dialogue, const char *line, AnswerMark mark,
                               Likeness likeness)
{
    const Answer *answer = dialogue->pause.answer;
    bool is_wrong_choice = mark == ANSWER_WRONG && answer->kind == QUESTION_CHOICE;
    if (likeness == LIKE_A_COMMAND && !is_wrong_choice)
        return run_command(dialogue, line);
    bool is_other_word = answer->kind == QUESTION_LABEL && !answer->classes.count &&
                         !strchr(answer_plain_form(line, dialogue->call->arena), ' ');
    if (mark == ANSWER_WRONG || is_other_word)
        say_wrong(dialogue, "Not quite.");
    else if (likeness == LIKE_A_MISSPELLED_COMMAND)
        return run_command(dialogue, line);
    else if (answer->kind == QUESTION_CHOICE)
        say(dialogue, TONE_PLAIN, "advice",
            arena_format(dialogue->call->arena, "Type one of the letters a to %c.",
                         answer_letter(answer->choices.count - 1)));
    else if (answer->kind == QUESTION_NUMBER)
        say(dialogue, TONE_PLAIN, "advice", "Type one number, such as 12, 0.5, 1/2 or 50%.");
    else if (answer->classes.count)
        say(dialogue, TONE_PLAIN, "advice",
            arena_format(dialogue->call->arena, "Type one of these: %s.",
                         strings_summary(answer->classes, NAMED_CLASSES, dialogue->call->arena)));
    else
        say(dialogue, TONE_PLAIN, "advice", "Type your answer as a word.");
    return REPLY_NONE;
}

static LessonReply take_line(Dialogue *dialogue, const char *line)
{
    Call *call = dialogue->call;
    const Answer *answer = dialogue->pause.answer;
    bool is_marked = answer && !has_goal(dialogue);
    AnswerMark mark = is_marked ? answer_mark(answer, line) : ANSWER_UNREADABLE;
    if (mark == ANSWER_RIGHT)
        return REPLY_RIGHT;
    Statement statement = words_next(line, &(size_t){0}, call->arena);
    if (statement.count == 0 && statement.ends_line)
        return REPLY_ENTER;
    const char *word = statement.count == 1 ? statement.words->text : "";
    if (text_same(word, "q"))
        return REPLY_LEAVE;
    if (text_same(word, "back"))
        return REPLY_BACK;
    if (text_same(word, "skip"))
        return REPLY_SKIP;
    if (text_same(word, "hint")) {
        say(dialogue, TONE_PLAIN, "hint",
            answer ? next_hint(dialogue) : "There is no hint here. Enter goes on.");
        return REPLY_NONE;
    }
    Likeness likeness = likeness_of(call, statement);
    if (is_marked)
        return take_answer(dialogue, line, mark, likeness);
    if (answer || !dialogue->pause.question || likeness != LIKE_NO_COMMAND)
        return run_command(dialogue, line);
    say(dialogue, TONE_PLAIN, "advice", "This question is not marked. Press Enter, and compare.");
    return REPLY_NONE;
}

LessonReply lesson_pause(LessonRun *run, LessonPause pause)
{
    Call *call = run->call;
    const Host *host = call->host;
    if (!host->ask)
        return REPLY_ENTER;
    Dialogue dialogue = {.call = call, .pause = pause, .scope = scope_copy(&run->scope)};
    const History *before = session_copy_history(call->session, call->arena);
    script_set_paused(call->session, true);
    LessonReply reply = REPLY_NONE;
    while (reply == REPLY_NONE) {
        const char *line = host->ask(host->context, pause.prompt, call->arena);
        reply = line ? take_line(&dialogue, line) : REPLY_LEAVE;
    }
    script_set_paused(call->session, false);
    session_restore(call->session, before);
    scope_free(&dialogue.scope);
    return reply;
}
