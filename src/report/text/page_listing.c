// Tables. One that is too wide first has its longest texts cut, then loses its middle columns.
#include "page.h"

#include <sys/param.h>

enum { GAP = 2, SHORTEST_CUT = 7, USUAL_CUT = 20, LEAST_PROSE = 24, LONGEST_TEXT = 1000 };

typedef struct {
    ColumnFormat format;
    int natural; // the width that shows everything
    int least;   // numbers are never cut
    int width;
} ListingColumn;

typedef struct {
    Page *page;
    const Listing *listing;
    size_t rows, count;
    ListingColumn *columns;
    int gap;
    size_t hidden_from, hidden; // the columns that gave way
} ListingLayout;

static bool is_cancelled(const ListingLayout *layout)
{
    return progress_is_cancelled(layout->page->screen.progress);
}

static void measure(ListingLayout *layout, size_t index, bool with_heading)
{
    const Listing *listing = layout->listing;
    ListingColumn *column = &layout->columns[index];
    column->format = column_format(listing, index, layout->rows, layout->page->screen.progress);
    column->natural = with_heading ? glyphs_width(listing->headings.items[index]) : 0;
    for (size_t row = 0; row < layout->rows && !is_cancelled(layout); row++) {
        NumberText buffer;
        Value value = listing_value(listing, row, index);
        int width = glyphs_width(column_text(&column->format, value, &buffer));
        column->natural = MAX(column->natural, width);
        if (value.kind != VALUE_TEXT)
            column->least = MAX(column->least, width);
    }
}

static bool is_prose(const ListingLayout *layout, size_t index)
{
    return layout->listing->wraps && index + 1 == layout->count;
}

static bool is_hidden(const ListingLayout *layout, size_t index)
{
    return index >= layout->hidden_from && index < layout->hidden_from + layout->hidden;
}

// Cuts every text to `cut` columns, and returns the width of the table.
static long cut_to(ListingLayout *layout, int cut)
{
    long total = -layout->gap;
    for (size_t i = 0; i < layout->count; i++) {
        ListingColumn *column = &layout->columns[i];
        // The first column names the rows, and the answer begins the kept ones: they stay readable.
        bool matters = i == 0 || i + layout->listing->keep_last == layout->count;
        int limit = matters ? 2 * cut : cut;
        if (is_prose(layout, i))
            limit = LEAST_PROSE;
        column->width = MAX(column->least, MIN(column->natural, limit));
        total += column->width + layout->gap;
    }
    return total;
}

static void hide_middle(ListingLayout *layout)
{
    int width = layout->page->screen.width;
    layout->gap = GAP;
    long total = cut_to(layout, MIN(USUAL_CUT, width / 5)) + 1 + GAP; // with the ellipsis
    layout->hidden_from = layout->count - MIN(layout->listing->keep_last, layout->count - 1);
    while (total > width && layout->hidden_from > 1) {
        total -= layout->columns[--layout->hidden_from].width + GAP;
        layout->hidden++;
    }
}

static void fit(ListingLayout *layout)
{
    Page *page = layout->page;
    if (page->whole) {
        long total = cut_to(layout, LONGEST_TEXT);
        if (total > page->line.width)
            page->line = canvas_new(&page->screen, (int)total, 1, &page->arena);
        return;
    }
    for (int cut = page->screen.width; cut >= SHORTEST_CUT; cut--) {
        for (layout->gap = GAP; layout->gap >= (cut > USUAL_CUT ? GAP : 1); layout->gap--)
            if (cut_to(layout, cut) <= page->screen.width)
                return;
    }
    hide_middle(layout);
}

static void draw_row(const ListingLayout *layout, const size_t *row) // NULL for the headings
{
    Page *page = layout->page;
    int x = 0;
    for (size_t i = 0; i < layout->count; i++) {
        if (is_hidden(layout, i)) {
            x = GAP + canvas_text(&page->line, x, 0, page->screen.unicode ? "…" : "~",
                                  attributes_of_tone(TONE_FAINT));
            i += layout->hidden - 1;
            continue;
        }
        const ListingColumn *column = &layout->columns[i];
        Value value = row ? listing_value(layout->listing, *row, i)
                          : value_toned(TEXT(layout->listing->headings.items[i]), TONE_STRONG);
        NumberText buffer;
        const char *text = column_text(&column->format, value, &buffer);
        if (is_prose(layout, i)) {
            page_wrap(page, x, text, value.tone, layout->listing->lists_items);
            return;
        }
        canvas_fit(&page->line, x, 0, column->width,
                   column->format.numeric ? ALIGN_RIGHT : ALIGN_LEFT, text,
                   attributes_of_tone(value.tone));
        x += column->width + layout->gap;
    }
    page_end_line(page);
}

static void draw_upright(ListingLayout *layout)
{
    fit(layout);
    if (!layout->listing->headless)
        draw_row(layout, NULL);
    for (size_t row = 0; row < layout->rows && !is_cancelled(layout); row++)
        draw_row(layout, &row);
}

// Shows the first column and those from `first` that fit beside it. Returns the next one.
static size_t draw_column_band(ListingLayout *layout, size_t first)
{
    const Listing *listing = layout->listing;
    Listing band = {.arena = &layout->page->arena};
    ListingLayout part = {.page = layout->page,
                          .listing = &band,
                          .rows = layout->rows,
                          .columns = ARENA_NEW(band.arena, ListingColumn, layout->count)};
    int width = layout->page->screen.width, used = MIN(layout->columns[0].natural, width / 3);
    size_t end = first;
    do
        used += GAP + layout->columns[end++].natural;
    while (end < layout->count && used + GAP + layout->columns[end].natural <= width);
    for (size_t i = 0; i < end; i = MAX(i + 1, first)) {
        listing_heading(&band, listing->headings.items[i]);
        part.columns[part.count++] = layout->columns[i];
    }
    for (size_t row = 0; row < layout->rows; row++)
        for (size_t i = 0; i < end; i = MAX(i + 1, first))
            listing_add(&band, listing_value(listing, row, i));
    draw_upright(&part);
    return end;
}

static void draw_column_bands(ListingLayout *layout)
{
    size_t next = 1;
    for (size_t band = 0; band < layout->listing->bands && next < layout->count; band++) {
        if (band > 0)
            page_end_line(layout->page);
        next = draw_column_band(layout, next);
    }
    layout->hidden = layout->count - next;
}

static size_t bands_needed(size_t rows, int room, int pitch)
{
    size_t per_band = (size_t)MAX(1, room / pitch);
    return (rows + per_band - 1) / per_band;
}

static void draw_sideways(const ListingLayout *layout)
{
    Page *page = layout->page;
    const Listing *listing = layout->listing;
    int label = 0, cell = 1;
    for (size_t i = 0; i < layout->count; i++) {
        label = MAX(label, listing->headless ? 0 : glyphs_width(listing->headings.items[i]));
        cell = MAX(cell, layout->columns[i].natural);
    }
    label = MIN(label, page->screen.width / 2);
    int room = page->screen.width - label;
    cell = MIN(cell, room - 1);
    size_t bands = bands_needed(layout->rows, room, cell + 1);
    int gap = cell + GAP <= room && bands_needed(layout->rows, room, cell + GAP) == bands ? GAP : 1;
    size_t per_band = bands ? (layout->rows + bands - 1) / bands : 1;

    for (size_t first = 0; first < layout->rows && !is_cancelled(layout); first += per_band) {
        for (size_t i = 0; i < layout->count; i++) {
            Tone tone = i == 0 ? TONE_STRONG : TONE_PLAIN;
            canvas_fit(&page->line, 0, 0, label, ALIGN_LEFT, listing->headings.items[i],
                       attributes_of_tone(tone));
            for (size_t row = first; row < MIN(first + per_band, layout->rows); row++) {
                NumberText buffer;
                Value value = listing_value(listing, row, i);
                canvas_fit(&page->line, label + gap + (int)(row - first) * (cell + gap), 0, cell,
                           ALIGN_RIGHT, column_text(&layout->columns[i].format, value, &buffer),
                           attributes_of_tone(value.tone == TONE_PLAIN ? tone : value.tone));
            }
            page_end_line(page);
        }
    }
}

static void say_what_is_left_out(const ListingLayout *layout)
{
    Arena *arena = &layout->page->arena;
    size_t rows = listing_rows(layout->listing) - layout->rows;
    Strings parts = {0};
    if (rows)
        strings_format(&parts, arena, "%zu more row%s", rows, text_plural(rows));
    if (layout->hidden)
        strings_format(&parts, arena, "%zu more column%s", layout->hidden,
                       text_plural(layout->hidden));
    if (parts.count)
        page_wrap(layout->page, 0, arena_format(arena, "(%s)", strings_join(parts, " and ", arena)),
                  TONE_FAINT, false);
}

void page_listing(Page *page, const Listing *listing)
{
    if (listing->headings.count == 0)
        return;
    ListingLayout layout = {.page = page,
                            .listing = listing,
                            .rows = listing_rows(listing),
                            .count = listing->headings.count,
                            .columns =
                                ARENA_NEW(&page->arena, ListingColumn, listing->headings.count),
                            .gap = GAP};
    if (listing->screen_rows && !page->whole)
        layout.rows = MIN(layout.rows, listing->screen_rows);
    if (page->screen.most_rows)
        layout.rows = MIN(layout.rows, page->screen.most_rows);
    for (size_t i = 0; i < layout.count; i++)
        measure(&layout, i, !listing->headless && !listing->sideways);
    if (is_cancelled(&layout))
        return;
    if (listing->sideways)
        draw_sideways(&layout);
    else if (listing->bands && layout.count > 1 && !page->whole)
        draw_column_bands(&layout);
    else
        draw_upright(&layout);
    say_what_is_left_out(&layout);
}
