#include "knnlab/shell/command.h"

#include <string.h>

// Puts the caret under the bytes to blame, which lie inside the formula's quotes.
static bool point_into(Call *call, const Word *word, FormulaFault fault)
{
    Word place = *word;
    const char *typed = call->statement.text + word->start + word->quoted;
    if (strncmp(typed, word->text, fault.start + fault.length) == 0 && word->length > 0) {
        place.start += word->quoted + fault.start;
        place.length = fault.length ? fault.length : 1;
        place.start -= place.start == strlen(call->statement.text);
    }
    return call_point_at(call, &place);
}

static bool check_name(Call *call, const Word *name)
{
    if (!defined_check_name(name->text, call->arena, call->error))
        return call_point_at(call, name);
    if (command_or_setting_is_called(session_commands(call->session), name->text))
        return REFUSE(call, name, "%s is a command or a setting, so the metric needs another name",
                      name->text);
    return true;
}

static bool starts_with_other_quote(const char *text)
{
    static const char *const QUOTES[] = {"'", "`", "‘"};
    for (size_t i = 0; i < COUNT_OF(QUOTES); i++)
        if (text_starts_with(text, QUOTES[i]))
            return true;
    return false;
}

static bool check_one_formula(Call *call)
{
    const Word *formula = &call->arguments[1], *blamed = formula;
    if (formula->text[0] == '=' || strcmp(formula->text, ":=") == 0) {
        error_set(call->error, "define needs no equals sign between the name and the formula");
    } else if (!formula->quoted && starts_with_other_quote(formula->text)) {
        error_set(call->error, "a formula needs double quotes around it");
    } else if (call->argument_count == 2) {
        return true;
    } else if (formula->quoted) {
        error_set(call->error, "nothing may follow the formula");
        blamed = &call->arguments[2];
    } else {
        error_set(call->error, "a formula with blanks needs double quotes around it");
    }
    error_hint(call->error, "as in `define root \"sum(sqrt(abs(x - y)))\"`");
    return call_point_at(call, blamed);
}

// On paper, "sum (a)^2" is a sum of squares. The formula's brackets are known to match.
static void note_power_of_total(Call *call, const char *formula, const char *function)
{
    for (const char *start = formula; (start = strstr(start, function)); start++) {
        const char *name_end = start + strlen(function), *end = name_end + strspn(name_end, " \t");
        if (end == name_end)
            continue;
        for (int depth = 0; (depth += (*end == '(') - (*end == ')')) > 0;)
            end++;
        end++;
        if (end[strspn(end, " \t")] != '^')
            continue;
        call->result->summary.only_confirms = false;
        result_note(call->result,
                    "the power is taken of the whole %.*s; for a power of each "
                    "feature, write %s((...)^2)",
                    (int)(end - start), start, function);
    }
}

static bool define(Call *call)
{
    const Word *name = &call->arguments[0], *formula = &call->arguments[1];
    if (!check_name(call, name) || !check_one_formula(call))
        return false;
    Settings *settings = &call->settings;
    size_t count_before = settings->defined.count;
    FormulaFault fault = {0, strlen(formula->text)};
    if (!defined_add(&settings->defined, name->text, formula->text, &fault, call->arena,
                     call->error))
        return point_into(call, formula, fault);
    settings->method.metric = known_metric_find(settings->defined, settings->method.metric->name);
    call_keep_settings(call, settings);

    call->result->summary.only_confirms = true;
    field_text(call->result->fields, "name", name->text);
    field_text(call->result->fields, "formula", formula->text);
    result_text(call->result, TONE_PLAIN, "%s is %s %s; `metric %s` selects it", name->text,
                settings->defined.count == count_before ? "now" : "the metric", formula->text,
                name->text);
    note_power_of_total(call, formula->text, "sum");
    note_power_of_total(call, formula->text, "mean");
    note_power_of_total(call, formula->text, "max");
    return true;
}

_Static_assert(FORMULA_MOST_LENGTH == 500 && FORMULA_MOST_DEPTH == 32 &&
                   MOST_DEFINED_METRICS == 100,
               "the help states these limits");

static const Option formula_words[] = {
    {"x y", "", "the query and a training row, both scaled"},
    {"n p", "", "the number of columns, and the setting p"},
    {"+ - * / ^", "",
     "these work feature by feature, as do abs, sqrt, log (natural), exp, min(a, b), max(a, b) "
     "and if(test, a, b)"},
    {"< <= > >= == !=", "", "1 where it holds, and 0 where not"},
    {"sum mean min max", "", "with one argument, they make one number of all the features"},
    {"share(a)", "", "a / sum(a)"},
    {"rank(a)", "", "each value's place in its row, from 1"},
    {0},
};

const Command command_define = {
    .name = "define",
    .arguments = "NAME \"FORMULA\"",
    .summary = "make a metric of your own from a formula",
    .forms = formula_words,
    .details =
        "A category is a column of 0 or 1 for each of its values. "
        "0/0 and 0 * log(0) are 0. A distance that is undefined or negative is an error. A formula "
        "may have 500 characters and be nested 32 deep. A session keeps up to 100 metrics, through "
        "`load` and `reset`; defining a name again replaces it.",
    .example = "define root \"sum(sqrt(abs(x - y)))\"; compare metric euclidean,root",
    .least = 2,
    .most = SIZE_MAX,
    .keep = KEEP_LINE,
    .run = define,
};
