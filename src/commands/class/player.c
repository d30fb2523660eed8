#include "player.h"

#include "pause.h"

#include <string.h>

enum { MOST_BOOKMARKS = 64 }; // each may hold on to a table

static const char go_on[] = "[Enter] go on, [q] leave, or type a command> ",
                  run_it[] = "[Enter] run it, [q] leave, or type a command> ",
                  the_end[] = "[Enter] end the lesson, or type a command> ";

// The start of a page, for `back`.
typedef struct {
    size_t step;
    const History *history;
    Scope scope;
} Bookmark;

typedef struct {
    LessonRun run;
    size_t next; // step
    Result *page;
    Listing *list;                       // that the page ends with; or NULL
    const LessonQuestion *open_question; // on the page
    bool has_something_to_read;          // on the screen, so the next page waits
    bool waits_before_command;
    LessonReply reply; // the latest
    bool *is_solved;   // for each step
    bool is_finished;
    Bookmark bookmarks[MOST_BOOKMARKS];
    size_t bookmark_count;
} Player;

static void forget_bookmark(Bookmark *bookmark)
{
    history_release(bookmark->history);
    scope_free(&bookmark->scope);
}

static void add_bookmark(Player *player, size_t step)
{
    if (player->bookmark_count == MOST_BOOKMARKS) {
        forget_bookmark(player->bookmarks);
        player->bookmark_count--;
        memmove(player->bookmarks, player->bookmarks + 1,
                player->bookmark_count * sizeof(Bookmark));
    }
    const Call *call = player->run.call;
    player->bookmarks[player->bookmark_count++] = (Bookmark){
        step, session_copy_history(call->session, call->arena), scope_copy(&player->run.scope)};
}

static void new_page(Player *player)
{
    result_release(player->page);
    player->page = result_new("lesson");
    field_array(player->page->fields, "text");
    player->list = NULL;
    player->open_question = NULL;
}

// The last bookmark is of the page in hand, so this goes to the one before it, if there is one.
static void go_back(Player *player)
{
    if (player->bookmark_count > 1)
        forget_bookmark(&player->bookmarks[--player->bookmark_count]);
    Bookmark *bookmark = &player->bookmarks[--player->bookmark_count];
    session_restore(player->run.call->session, bookmark->history);
    scope_free(&player->run.scope);
    player->run.scope = bookmark->scope;
    player->next = bookmark->step;
    player->has_something_to_read = player->waits_before_command = false;
    player->reply = REPLY_NONE;
    new_page(player);
}

static bool is_interrupted(const Player *player)
{
    return player->reply == REPLY_BACK || player->reply == REPLY_LEAVE;
}

static void add_item(Player *player, const char *marker, const char *text, Tone tone)
{
    if (!player->list) {
        player->list = result_listing(player->page, "marker|text");
        player->list->headless = player->list->wraps = true;
    }
    listing_add(player->list, value_toned(TEXT(marker), tone));
    listing_add(player->list, TEXT(text));
}

static Tone tone_of(const LessonStep *step)
{
    if (step->kind == LESSON_HEADING)
        return TONE_STRONG;
    return step->kind == LESSON_QUESTION ? TONE_GOOD : TONE_PLAIN;
}

static bool add_text(Player *player, const LessonStep *step)
{
    Result *page = player->page;
    if (page->block_count == 0)
        add_bookmark(player, player->next - 1);
    const char *text = lesson_text(&player->run, step, &page->arena);
    if (!text)
        return false;
    if (page->block_count && !step->follows_item) {
        result_blank(page);
        player->list = NULL;
    }
    if (step->kind == LESSON_ITEM) {
        add_item(player, step->marker, text, TONE_PLAIN);
        text = arena_format(&page->arena, "%s %s", step->marker, text);
    } else {
        result_text(page, tone_of(step), "%s", text);
    }
    json_array_append_new(json_object_get(page->fields, "text"), json_string_nocheck(text));
    return true;
}

static bool emit_page(Player *player)
{
    const Call *call = player->run.call;
    bool ok = call->host->emit(call->host->context, player->page, call->error);
    player->has_something_to_read = true;
    new_page(player);
    return ok;
}

// Lets the user finish reading before new text comes. False if they go elsewhere.
static bool wait_to_turn(Player *player)
{
    if (player->has_something_to_read)
        player->reply = lesson_pause(&player->run, (LessonPause){.prompt = go_on});
    return !is_interrupted(player);
}

static bool play_command(Player *player, const LessonStep *step)
{
    LessonRun *run = &player->run;
    bool has_words = player->page->block_count > 0;
    if (has_words && !wait_to_turn(player))
        return true;
    const char *line = lesson_text(run, step, run->call->arena);
    if (!line)
        return false;
    if (has_words)
        result_blank(player->page);
    result_text(player->page, TONE_STRONG, "knnlab> %s", line);
    field_text(player->page->fields, "runs", line);
    LessonPause pause = {.prompt = run_it, .question = player->open_question};
    if (!emit_page(player))
        return false;
    if (has_words || player->waits_before_command)
        player->reply = lesson_pause(run, pause);
    player->waits_before_command = false;
    return is_interrupted(player) || lesson_do(run, step, line, run->call->host);
}

static void add_question(Player *player, const Answer *answer)
{
    Result *page = player->page;
    json_t *question = field_object(page->fields, "question");
    field_text(question, "kind", answer_kind_name(answer->kind));
    if (answer->choices.count)
        field_strings(question, "choices", answer->choices);
    for (size_t i = 0; i < answer->choices.count; i++)
        add_item(player, arena_format(&page->arena, "  %c)", answer_letter(i)),
                 answer->choices.items[i], TONE_GOOD);
}

static const char *prompt_for(const Answer *answer, Arena *arena)
{
    static const char *const wanted[] = {[QUESTION_LABEL] = "your answer",
                                         [QUESTION_NUMBER] = "a number",
                                         [QUESTION_CHOICE] = "a letter",
                                         [QUESTION_GOAL] = "a command"};
    return arena_format(arena, "[Enter] go on, [q] leave, hint, skip, back, or %s> ",
                        answer->is_share ? "a percentage" : wanted[answer->kind]);
}

static bool show_answer(Player *player, const Answer *answer)
{
    Result *page = player->page;
    bool is_right = player->reply == REPLY_RIGHT;
    if (answer->kind == QUESTION_GOAL && is_right)
        result_text(page, TONE_GOOD, "Right: that reaches the goal.");
    else if (answer->kind == QUESTION_GOAL)
        result_text(page, TONE_PLAIN, "One way: `%s`", answer->text);
    else if (is_right)
        result_text(page, TONE_GOOD, "Right: %s", answer->text);
    else
        result_text(page, TONE_PLAIN, "Answer: %s", answer->text);
    field_text(page->fields, "answer", answer->typed);
    field_flag(page->fields, "right", is_right);
    if (answer->working) {
        result_text(page, TONE_PLAIN, "%s", answer->working);
        field_text(page->fields, "working", answer->working);
    }
    return emit_page(player);
}

static bool command_comes_next(const Player *player)
{
    const LessonFile *file = player->run.file;
    for (size_t i = player->next; i < file->step_count && !lesson_step_is_text(&file->steps[i]);
         i++)
        if (file->steps[i].kind == LESSON_COMMAND)
            return true;
    return false;
}

static bool play_question(Player *player, const LessonStep *step)
{
    LessonRun *run = &player->run;
    Arena *arena = run->call->arena;
    Answer answer;
    if (!wait_to_turn(player))
        return true;
    if (!lesson_answer(run, step, &answer, arena))
        return false;
    add_question(player, &answer);
    if (!emit_page(player))
        return false;
    player->reply =
        lesson_pause(run, (LessonPause){prompt_for(&answer, arena), step->question, &answer});
    if (is_interrupted(player))
        return true;
    player->is_solved[player->next - 1] |= player->reply == REPLY_RIGHT;
    // In a lecture the command itself gives the answer.
    if (run->call->host->ask && player->reply == REPLY_ENTER && command_comes_next(player))
        return true;
    player->waits_before_command = command_comes_next(player);
    return show_answer(player, &answer);
}

static bool is_marked(const LessonStep *step)
{
    return step->question && step->question->kind != QUESTION_OPEN;
}

static bool play_step(Player *player)
{
    const LessonStep *step = &player->run.file->steps[player->next++];
    if (step->kind == LESSON_COMMAND)
        return play_command(player, step);
    if (!lesson_step_is_text(step))
        return lesson_do(&player->run, step, NULL, NULL);
    if (!add_text(player, step))
        return false;
    if (is_marked(step))
        return play_question(player, step);
    if (step->question)
        player->open_question = step->question;
    return true;
}

// The lesson's data stays until the user is done with it.
static bool play_end(Player *player)
{
    LessonPause pause = {.prompt = the_end, .question = player->open_question};
    if (player->page->block_count == 0)
        add_bookmark(player, player->next);
    else if (!wait_to_turn(player))
        return true;
    else if (!emit_page(player))
        return false;
    player->is_finished = true;
    player->reply = lesson_pause(&player->run, pause);
    if (player->reply != REPLY_BACK)
        player->reply = REPLY_LEAVE;
    return true;
}

static bool play_pages(Player *player)
{
    while (player->reply != REPLY_LEAVE && !session_has_quit(player->run.call->session)) {
        bool is_at_end = player->next == player->run.file->step_count;
        if (!(is_at_end ? play_end(player) : play_step(player)))
            return false;
        if (player->reply == REPLY_BACK)
            go_back(player);
    }
    return true;
}

bool lesson_play(Call *call, const LessonFile *file, size_t seed, LessonOutcome *outcome)
{
    Player player = {.is_solved = ARENA_NEW(call->arena, bool, file->step_count + 1)};
    if (!lesson_begin(&player.run, call, file, seed))
        return false;
    new_page(&player);
    bool ok = play_pages(&player);
    result_release(player.page);
    for (size_t i = 0; i < player.bookmark_count; i++)
        forget_bookmark(&player.bookmarks[i]);
    lesson_end(&player.run);
    *outcome = (LessonOutcome){.is_finished = player.is_finished};
    for (size_t i = 0; i < file->step_count; i++) {
        outcome->questions += is_marked(&file->steps[i]);
        outcome->right += player.is_solved[i];
    }
    return ok;
}
