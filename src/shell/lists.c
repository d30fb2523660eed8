#include "knnlab/shell/lists.h"

#include <math.h>
#include <string.h>

static bool parse_bound(const char *text, size_t length, double *number, bool *percent,
                        Arena *arena)
{
    if (length > 0 && text[length - 1] == '%') {
        *percent = true;
        length--;
    }
    return number_parse(arena_copy(arena, text, length), number);
}

static bool expand_range(Call *call, const Word *word, const char *range, size_t limit,
                         Strings *values)
{
    Arena *arena = call->arena;
    const char *end = strstr(range, "..") + 2, *colon = strchrnul(end, ':');
    double first, last, step = 1;
    bool percent = false;
    if (!parse_bound(range, (size_t)(end - 2 - range), &first, &percent, arena) ||
        !parse_bound(end, (size_t)(colon - end), &last, &percent, arena) ||
        (*colon && !parse_bound(colon + 1, strlen(colon + 1), &step, &percent, arena)))
        return REFUSE(call, word, "'%s' is not a range such as 1..20 or 1..21:2", range);
    if (last < first || step <= 0)
        return REFUSE(call, word, "the range '%s' must rise, by a step above 0", range);
    double steps = floor((last - first) / step + 1e-9);
    if (!(steps + (double)values->count < (double)limit))
        return REFUSE(call, word, "'%s' has too many values: the limit is %zu", word->text, limit);
    // Twelve digits make 0.1 + 2 x 0.1 the 0.3 that the user meant.
    for (size_t i = 0; i <= (size_t)steps; i++)
        strings_format(values, arena, "%.12g%s", first + (double)i * step, percent ? "%" : "");
    return true;
}

// All the choices that suit the data.
static Strings every_choice(Call *call, const Setting *setting)
{
    Strings choices = setting_choices(setting, call->arena), suitable = {0};
    Task task = settings_task(&call->settings, call->table);
    for (size_t i = 0; i < choices.count; i++) {
        if ((SETTING_IS(setting, score) && score_info((Score)i)->task != task) ||
            (SETTING_IS(setting, split.kind) && i == SPLIT_FILE && !call->table->test_rows))
            continue;
        if (strcmp(choices.items[i], "all") == 0) // then it is a value of its own, as in `ties all`
            return (Strings){choices.items + i, 1};
        strings_add(&suitable, call->arena, choices.items[i]);
    }
    return suitable;
}

bool list_expand(Call *call, const Setting *setting, const Word *word, size_t limit,
                 Strings *values)
{
    *values = (Strings){0};
    if (setting->type == SETTING_ROWS || setting->type == SETTING_COLUMNS) {
        strings_add(values, call->arena, word->text);
        return true;
    }
    if (setting->type == SETTING_CHOICE && word_is(word, "all")) {
        *values = every_choice(call, setting);
        return true;
    }
    for (size_t i = 0; i < word->parts.count; i++) {
        const char *part = word->parts.items[i];
        if (!setting_is_numeric(setting) || !strstr(part, ".."))
            strings_add(values, call->arena, part);
        else if (!expand_range(call, word, part, limit, values))
            return false;
    }
    return true;
}
