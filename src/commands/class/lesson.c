// A lesson is a script whose comments speak: "## " starts a heading, "#: " is prose, and "#? " is a
// question for the class. The words gather on a page, which is shown before the next command.
#include "knnlab/shell/state.h"
#include "lessons.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    Call *call;
    Result *page;
    Strings paragraph; // its lines so far
    Tone tone;
    bool is_fresh; // nothing has been shown that the next page would push away
    bool has_left;
} Player;

static void end_paragraph(Player *player)
{
    if (player->paragraph.count == 0)
        return;
    Result *page = player->page;
    const char *text = strings_join(player->paragraph, " ", player->call->arena);
    if (page->block_count)
        result_blank(page);
    result_text(page, player->tone, "%s", text);
    json_array_append_new(json_object_get(page->fields, "text"), json_string(text));
    player->paragraph = (Strings){0};
}

static void new_page(Player *player)
{
    result_release(player->page);
    player->page = result_new("lesson");
    field_array(player->page->fields, "text");
}

// Whatever is typed meanwhile is taken back, so that the lesson's next claim still holds.
static void wait_for_enter(Player *player, const char *prompt)
{
    Call *call = player->call;
    const Host *host = call->host;
    if (!host->ask || player->has_left)
        return;
    History before = history_copy(&call->session->history);
    for (;;) {
        const char *line = host->ask(host->context, prompt, call->arena);
        player->has_left = !line || text_same(line, "q");
        if (player->has_left || !*line)
            break;
        Error error;
        if (!session_execute(call->session, line, host, &error))
            host->complain(host->context, &error);
        if (host->progress)
            host->progress->cancelled = false;
        if ((player->has_left = call->session->has_quit))
            break;
    }
    session_restore(call->session, &before);
}

// Shows the page, with the command that it leads up to, if any.
static bool turn_page(Player *player, const char *command)
{
    Call *call = player->call;
    end_paragraph(player);
    bool has_words = player->page->block_count > 0;
    if (has_words && !player->is_fresh)
        wait_for_enter(player, "[Enter] go on, [q] leave, or type a command> ");
    if (command) {
        if (has_words)
            result_blank(player->page);
        result_text(player->page, TONE_STRONG, "knnlab> %s", command);
        field_text(player->page->fields, "runs", command);
    }
    bool ok = player->has_left || player->page->block_count == 0 ||
              call->host->emit(call->host->context, player->page, call->error);
    if (ok && has_words && command)
        wait_for_enter(player, "[Enter] run it, [q] leave, or type a command> ");
    new_page(player);
    player->is_fresh = false;
    return ok;
}

static bool play_line(Player *player, const char *line)
{
    Call *call = player->call;
    if (*line && *line != '#')
        return turn_page(player, line) &&
               (player->has_left || execute_line(call->session, line, call->host, call->error));
    bool speaks = *line && line[1] && strchr("#:?", line[1]);
    const char *words = speaks ? line + 2 + strspn(line + 2, " ") : "";
    Tone tone = !*words || line[1] == ':' ? TONE_PLAIN : line[1] == '?' ? TONE_GOOD : TONE_STRONG;
    if (!*words || tone != player->tone)
        end_paragraph(player);
    player->tone = tone;
    if (*words)
        strings_add(&player->paragraph, call->arena, words);
    return true;
}

static bool play(Call *call, const char *name, const char *script)
{
    Session *session = call->session;
    History own = history_copy(&session->history);
    Player player = {.call = call, .is_fresh = true};
    new_page(&player);
    session_start_over(session);
    session->script.is_lesson = true;
    bool ok = true;
    for (size_t number = 1; ok && *script && !player.has_left && !session->has_quit; number++) {
        ok = play_line(&player, script_next_line(&script, call->arena));
        if (!ok)
            script_name_place(call->error, name, number);
    }
    ok = ok && turn_page(&player, NULL);
    if (ok) // the exercises at the end are for the lesson's data
        wait_for_enter(&player, "[Enter] end the lesson, or type a command> ");
    result_release(player.page);
    session_restore(session, &own);
    return ok;
}

static void list_lessons(Call *call)
{
    Grid *grid = result_grid(call->result, "|lesson|what it teaches");
    json_t *list = field_array(call->result->fields, "lessons");
    for (size_t i = 0; lesson_at(i); i++) {
        const char *title = lesson_title(lesson_at(i), call->arena);
        json_t *item = field_item(list);
        field_text(item, "name", lesson_at(i)->name);
        field_text(item, "title", title);
        grid_add(grid, NUMBER(i + 1));
        grid_add(grid, value_toned(TEXT(lesson_at(i)->name), TONE_STRONG));
        grid_add(grid, TEXT(title));
    }
    result_text(call->result, TONE_PLAIN, "`lesson %s` plays the first; each takes 5 to 10 minutes",
                lesson_at(0)->name);
}

static void complete_lessons(const Call *call, Completions *completions)
{
    for (size_t i = 0; lesson_at(i); i++)
        strings_add(&completions->words, call->arena, lesson_at(i)->name);
    completions->paths = true;
}

static bool lesson(Call *call)
{
    if (call->argument_count == 0) {
        list_lessons(call);
        return true;
    }
    const char *name = call->arguments->text, *script = NULL;
    const Lesson *next = NULL;
    for (size_t i = 0; lesson_at(i) && !script; i++) {
        if (text_same(lesson_at(i)->name, name) ||
            text_same(number_exact((double)i + 1).text, name)) {
            script = lesson_at(i)->script;
            next = lesson_at(i + 1);
        }
    }
    if (!script) {
        Completions names = {0};
        complete_lessons(call, &names);
        name = call_path(call, call->arguments);
        if (!strpbrk(name, "./") && access(name, F_OK) != 0)
            return refuse_unknown("lesson", name, names.words, call->error) ||
                   call_blame(call, call->arguments);
        script = script_read(name, call->arena, call->error);
    }
    ScriptPlace outer = call->session->script;
    bool ok = script && script_enter(call->session, name, script, call->arena, call->error) &&
              play(call, name, script);
    call->session->script = outer;
    if (ok && call->host->ask)
        result_text(call->result, TONE_FAINT, "your own data and settings are back%s",
                    next ? arena_format(call->arena, "; `lesson %s` comes next", next->name) : "");
    return ok;
}

const Command command_lesson = {
    .name = "lesson",
    .arguments = "[NAME|FILE]",
    .summary = "list the lessons, or play one",
    .details = "Enter goes on and q leaves. Any command may be typed in between; what it changes "
               "lasts until "
               "the lesson goes on. Afterwards your own data and settings are back. In batch a "
               "lesson plays "
               "straight through.\n"
               "To write one, take a script and add lines that start with `##` for a heading, `#:` "
               "for prose "
               "and `#?` for a question. An empty line ends a paragraph. A lesson starts from iris "
               "and the "
               "default settings.",
    .example = "lesson\nlesson basics",
    .most = 1,
    .record = RECORD_NOTHING,
    .run = lesson,
    .complete = complete_lessons,
};
