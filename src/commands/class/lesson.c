// A lesson is a script with text in its comments: "## " starts a heading, "#: " is prose, and "#? "
// is a question for the class. The words gather on a page, which is shown before the next command.
#include "knnlab/shell/command.h"
#include "knnlab/shell/history.h"
#include "knnlab/shell/script.h"
#include "lessons.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    Call *call;
    Result *page;
    Strings paragraph; // its lines so far
    Tone tone;
    bool is_first_page; // so there is no earlier one to wait on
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

// Runs what the user types, until an empty line. False if they leave the lesson.
static bool run_typed_commands(Call *call, const char *prompt)
{
    const Host *host = call->host;
    while (!session_has_quit(call->session)) {
        const char *line = host->ask(host->context, prompt, call->arena);
        if (!line || text_same(line, "q"))
            return false;
        if (!*line)
            return true;
        Error error;
        if (!session_execute(call->session, line, host, &error))
            host->complain(host->context, &error);
        if (host->progress)
            host->progress->cancelled = false;
    }
    return false;
}

// Whatever is typed meanwhile is taken back, so that what the lesson says next is still true.
static void wait_for_enter(Player *player, const char *prompt)
{
    Call *call = player->call;
    if (!call->host->ask || player->has_left)
        return;
    const History *before = session_copy_history(call->session, call->arena);
    script_set_paused(call->session, true);
    player->has_left = !run_typed_commands(call, prompt);
    script_set_paused(call->session, false);
    session_restore(call->session, before);
}

// Shows the page, with the command that it leads up to, if any.
static bool turn_page(Player *player, const char *command)
{
    Call *call = player->call;
    end_paragraph(player);
    bool has_words = player->page->block_count > 0;
    if (has_words && !player->is_first_page)
        wait_for_enter(player, "[Enter] go on, [q] leave, or type a command> ");
    if (player->has_left || (!has_words && !command))
        return true;
    if (command) {
        if (has_words)
            result_blank(player->page);
        result_text(player->page, TONE_STRONG, "knnlab> %s", command);
        field_text(player->page->fields, "runs", command);
    }
    if (!call->host->emit(call->host->context, player->page, call->error))
        return false;
    if (has_words && command)
        wait_for_enter(player, "[Enter] run it, [q] leave, or type a command> ");
    new_page(player);
    player->is_first_page = false;
    return true;
}

// An empty line, a plain comment or a change of tone ends the paragraph.
static void add_text(Player *player, const char *line)
{
    static const struct {
        const char *mark;
        Tone tone;
    } marks[] = {{"##", TONE_STRONG}, {"#:", TONE_PLAIN}, {"#?", TONE_GOOD}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (strncmp(line, marks[i].mark, 2) != 0)
            continue;
        const char *words = line + 2 + strspn(line + 2, " ");
        if (!*words)
            break;
        if (marks[i].tone != player->tone)
            end_paragraph(player);
        player->tone = marks[i].tone;
        strings_add(&player->paragraph, player->call->arena, words);
        return;
    }
    end_paragraph(player);
}

static bool play_line(Player *player, const char *line)
{
    Call *call = player->call;
    if (!*line || *line == '#') {
        add_text(player, line);
        return true;
    }
    if (!turn_page(player, line))
        return false;
    if (player->has_left)
        return true;
    return session_execute(call->session, line, call->host, call->error);
}

static bool play_lines(Player *player, const Script *script)
{
    Call *call = player->call;
    const char *text = script->text;
    for (size_t number = 1; *text; number++) {
        if (!play_line(player, script_next_line(&text, call->arena))) {
            script_name_place(call->error, script->path, number);
            return false;
        }
        if (player->has_left || session_has_quit(call->session))
            return true;
    }
    if (!turn_page(player, NULL))
        return false;
    // The exercises at the end are for the lesson's data.
    wait_for_enter(player, "[Enter] end the lesson, or type a command> ");
    return true;
}

static bool play(Call *call, Script *script)
{
    Session *session = call->session;
    if (!script_enter(session, script, call->error))
        return false;
    const History *own = session_copy_history(session, call->arena);
    Player player = {.call = call, .is_first_page = true};
    new_page(&player);
    session_start_over(session);
    bool ok = play_lines(&player, script);
    result_release(player.page);
    session_restore(session, own);
    script_leave(session);
    return ok;
}

static void list_lessons(Call *call)
{
    Listing *listing = result_listing(call->result, "|lesson|what it teaches");
    json_t *list = field_array(call->result->fields, "lessons");
    for (size_t i = 0; lesson_at(i); i++) {
        const char *title = lesson_title(lesson_at(i), call->arena);
        json_t *item = field_item(list);
        field_text(item, "name", lesson_at(i)->name);
        field_text(item, "title", title);
        listing_add(listing, NUMBER(i + 1));
        listing_add(listing, value_toned(TEXT(lesson_at(i)->name), TONE_STRONG));
        listing_add(listing, TEXT(title));
    }
    result_text(call->result, TONE_PLAIN, "`lesson %s` plays the first; each takes 5 to 10 minutes",
                lesson_at(0)->name);
}

static bool read_lesson_file(Call *call, Script *script)
{
    script->path = call_script_path(call, call->arguments);
    if (!strpbrk(script->path, "./") && access(script->path, F_OK) != 0) {
        Completions names = {0};
        complete_lessons(call, &names);
        refuse_unknown("lesson", script->path, names.words, call->error);
        return call_point_at(call, call->arguments);
    }
    script->text = script_read(script->path, call->arena, call->error);
    return script->text != NULL;
}

static bool lesson(Call *call)
{
    if (call->argument_count == 0) {
        list_lessons(call);
        return true;
    }
    Script script = {.path = call->arguments->text, .is_lesson = true};
    size_t place = lesson_find(script.path);
    if (lesson_at(place))
        script.text = lesson_at(place)->script;
    else if (!read_lesson_file(call, &script))
        return false;
    if (!play(call, &script))
        return false;
    const Lesson *next = lesson_at(place + 1);
    if (call->host->ask)
        result_text(call->result, TONE_FAINT, "your own data and settings are back%s",
                    next ? arena_format(call->arena, "; `lesson %s` comes next", next->name) : "");
    return true;
}

const Command command_lesson = {
    .name = "lesson",
    .arguments = "[NAME|FILE]",
    .summary = "list the lessons, or play one",
    .details = "Enter goes on and q leaves. Any command may be typed in between; what it changes "
               "lasts until the lesson goes on. Afterwards your own data and settings are back. "
               "In batch a lesson plays straight through.\n"
               "To write one, take a script and add lines that start with `##` for a heading, "
               "`#:` for prose and `#?` for a question. An empty line ends a paragraph. A lesson "
               "starts from iris and the default settings. It cannot write a hidden file, or one "
               "outside the working folder.",
    .example = "lesson\nlesson basics",
    .most = 1,
    .keep = KEEP_NOTHING,
    .run = lesson,
    .complete = complete_lessons,
};
