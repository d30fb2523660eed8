// Users' Markdown, made harmless for any viewer. cmark's own safe mode would not do: it drops HTML
// instead of showing it, fetches pictures, and leaves Markdown output as it is.
#include "format.h"
#include "knnlab/report/canvas.h"

#include <string.h>

static cmark_node *text_node(const char *text)
{
    cmark_node *node = cmark_node_new(CMARK_NODE_TEXT);
    cmark_node_set_literal(node, text);
    return node;
}

static void move_children_before(cmark_node *node, cmark_node *place)
{
    while (cmark_node_first_child(node))
        cmark_node_insert_before(place, cmark_node_first_child(node));
}

static bool is_safe_address(const char *address)
{
    static const char *const schemes[] = {"https://", "http://", "mailto:"};
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        if (text_starts_with(address, schemes[i]))
            return true;
    // A relative path. An entity or a backslash could hide a scheme or a host from this test.
    return !strpbrk(address, ":&\\") && address[strspn(address, " \t\r\n")] != '/';
}

// Its words stay, and the address follows them.
static void spell_out_link(cmark_node *link, Arena *arena)
{
    const char *address = glyphs_clean(cmark_node_get_url(link), arena);
    move_children_before(link, link);
    cmark_node_insert_before(link, text_node(arena_format(arena, " (%s)", address)));
}

static void link_to_picture(cmark_node *picture)
{
    const char *address = cmark_node_get_url(picture);
    cmark_node *link = cmark_node_new(CMARK_NODE_LINK);
    cmark_node_set_url(link, address);
    while (cmark_node_first_child(picture))
        cmark_node_append_child(link, cmark_node_first_child(picture));
    if (!cmark_node_first_child(link))
        cmark_node_append_child(link, text_node(address));
    cmark_node_insert_before(picture, link);
}

// Puts something harmless before the node if that is needed, and says whether it was.
static bool add_substitute(cmark_node *node, Arena *arena)
{
    cmark_node_type type = cmark_node_get_type(node);
    const char *address = cmark_node_get_url(node);
    if (type == CMARK_NODE_HTML_INLINE) {
        cmark_node_insert_before(node, text_node(cmark_node_get_literal(node)));
    } else if (type == CMARK_NODE_HTML_BLOCK) {
        cmark_node *paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
        const char *line = glyphs_clean(cmark_node_get_literal(node), arena);
        cmark_node_append_child(paragraph, text_node(line));
        cmark_node_insert_before(node, paragraph);
    } else if (address && !is_safe_address(address)) {
        spell_out_link(node, arena);
    } else if (type == CMARK_NODE_IMAGE) {
        link_to_picture(node);
    } else {
        return false;
    }
    return true;
}

static const char *clean_lines(const char *text, Arena *arena)
{
    Strings lines = strings_split(text, '\n', arena);
    for (size_t i = 0; i < lines.count; i++)
        lines.items[i] = glyphs_clean(lines.items[i], arena);
    return strings_join(lines, "\n", arena);
}

cmark_node *prose_parse(const char *markdown)
{
    Arena arena = {0};
    markdown = clean_lines(markdown, &arena);
    cmark_node *prose = cmark_parse_document(markdown, strlen(markdown), CMARK_OPT_DEFAULT);

    // The tree must not change while it is walked.
    cmark_node **nodes = NULL;
    size_t count = 0;
    cmark_iter *walk = cmark_iter_new(prose);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        if (event == CMARK_EVENT_ENTER)
            ARENA_PUSH(&arena, nodes, count, cmark_iter_get_node(walk));
    cmark_iter_free(walk);

    for (size_t i = 0; i < count; i++) {
        // An entity such as &#27; has become a control character by now.
        if (cmark_node_get_type(nodes[i]) == CMARK_NODE_TEXT)
            cmark_node_set_literal(nodes[i],
                                   glyphs_clean(cmark_node_get_literal(nodes[i]), &arena));
        if (add_substitute(nodes[i], &arena))
            cmark_node_free(nodes[i]);
    }
    arena_free(&arena);
    return prose;
}
