#include "pages.h"

#include "knnlab/base/number.h"
#include "knnlab/report/document.h"

enum { LINES_FOR_VALUE = 1, LINES_FOR_WORDS = 3 };

typedef struct {
    Document document;
    bool is_key;
    Arena arena;
    Strings list; // the items of a list, until it ends
} SheetPage;

// `head` and `plot data`, which show the data as it is. Any other output may hold an answer.
static bool only_shows_data(Statement statement)
{
    if (word_is(statement.words, "plot"))
        return statement.count > 1 && word_is(&statement.words[1], "data");
    for (size_t i = 1; i < statement.count; i++)
        if (word_is(&statement.words[i], "scaled"))
            return false;
    return word_is(statement.words, "head");
}

static void write_tables_and_plots(SheetPage *page, const Result *result)
{
    Result bare = {.command = result->command};
    for (size_t i = 0; i < result->block_count; i++)
        if (result->blocks[i].kind == BLOCK_LISTING || result->blocks[i].kind == BLOCK_PLOT)
            ARENA_PUSH(&page->arena, bare.blocks, bare.block_count, result->blocks[i]);
    document_result(&page->document, &bare);
}

static void write_commands(SheetPage *page, const LessonEntry *entry)
{
    Statement last = {0};
    size_t statements = 0;
    for (size_t position = 0; entry->text[position];) {
        Statement statement = words_next(entry->text, &position, &page->arena);
        if (statement.count == 0)
            continue;
        last = statement;
        statements++;
    }
    bool ends_in_data = statements && entry->result_count && only_shows_data(last);
    // A comment is left out, since it may be the teacher's own note of the answer.
    if (statements > (ends_in_data ? 1 : 0))
        document_command(&page->document, arena_format(&page->arena, "%.*s%s", (int)last.start,
                                                       entry->text, last.text));
    for (size_t i = 0; i < entry->result_count; i++) {
        if (ends_in_data && i + 1 == entry->result_count)
            write_tables_and_plots(page, entry->results[i]);
        else if (page->is_key && !entry->results[i]->summary.only_sets)
            document_result(&page->document, entry->results[i]);
    }
}

static const char *tolerance_text(const Answer *answer, Arena *arena)
{
    if (answer->kind != QUESTION_NUMBER || answer->tolerance == 0)
        return "";
    return arena_format(arena, " (within %s)",
                        answer->is_share ? expression_percent(answer->tolerance, arena)
                                         : number_brief(answer->tolerance).text);
}

static void write_answer(SheetPage *page, const Answer *answer)
{
    if (answer->kind == QUESTION_OPEN)
        return;
    document_text(&page->document, TONE_GOOD,
                  arena_format(&page->arena, "Answer: %s%s", answer->text,
                               tolerance_text(answer, &page->arena)));
    if (answer->working)
        document_prose(&page->document, answer->working);
}

static void write_question(SheetPage *page, const SheetItem *item)
{
    const Answer *answer = &item->entry->answer;
    Strings paragraphs = {0};
    strings_format(&paragraphs, &page->arena, "**%zu.** %s", item->number, item->entry->text);
    for (size_t i = 0; i < answer->choices.count; i++)
        strings_format(&paragraphs, &page->arena, "%c) %s", answer_letter(i),
                       answer->choices.items[i]);
    document_question(&page->document, strings_join(paragraphs, "\n\n", &page->arena));
    if (page->is_key)
        write_answer(page, answer);
    else
        document_answer_space(&page->document,
                              question_is_marked(answer->kind) ? LINES_FOR_VALUE : LINES_FOR_WORDS);
}

static void end_list(SheetPage *page)
{
    if (page->list.count)
        document_prose(&page->document, strings_join(page->list, "\n", &page->arena));
    page->list = (Strings){0};
}

static void write_item(SheetPage *page, const SheetItem *item)
{
    const LessonEntry *entry = item->entry;
    if (entry->step->kind == LESSON_ITEM) {
        strings_format(&page->list, &page->arena, "%s %s", entry->step->marker, entry->text);
        return;
    }
    end_list(page);
    if (entry->step->kind == LESSON_HEADING)
        document_heading(&page->document, 2, entry->text);
    else if (entry->step->kind == LESSON_QUESTION)
        write_question(page, item);
    else if (entry->step->kind == LESSON_COMMAND)
        write_commands(page, entry);
    else
        document_prose(&page->document, entry->text);
}

static void write_page(const HomeworkSheet *sheet, bool is_key, FILE *stream)
{
    SheetPage page = {.document = {.format = &document_html, .stream = stream}, .is_key = is_key};
    Arena *arena = &page.arena;
    const char *title = arena_format(arena, is_key ? "Key: %s" : "%s", sheet->title);
    document_begin(&page.document, arena_format(arena, "%s (%s)", title, sheet->student));
    document_heading(&page.document, 1, title);
    document_text(&page.document, TONE_STRONG, arena_format(arena, "Student: %s", sheet->student));
    document_prose(
        &page.document,
        arena_format(arena, "Where you use knnlab, first type `reset; seed %zu`.", sheet->seed));
    for (size_t i = 0; i < sheet->item_count; i++)
        if (is_key || !sheet->items[i].is_key_only)
            write_item(&page, &sheet->items[i]);
    end_list(&page);
    document_end(&page.document);
    arena_free(arena);
}

void page_write_sheet(const HomeworkSheet *sheet, FILE *stream)
{
    write_page(sheet, false, stream);
}

void page_write_key(const HomeworkSheet *sheet, FILE *stream)
{
    write_page(sheet, true, stream);
}
