#include "values.h"

void score_facts(Facts *facts, const Outcome *outcome, Task task, Score chosen)
{
    for (Score score = 0; score < SCORE_COUNT; score++)
        if (score_is_computed(score, task, chosen))
            fact_number(facts, score_key(score), outcome->scores[score]);
    if (task == TASK_CLASSIFICATION) {
        fact_count(facts, "errors", outcome->errors);
        fact_count(facts, "tied_votes", outcome->tied_votes);
    }
    if (outcome->empty_radius)
        fact_count(facts, "empty_radius", outcome->empty_radius);
}

void score_fields(json_t *object, const Outcome *outcome, Task task, Score chosen)
{
    Arena scratch = {0};
    score_facts(facts_new(object, &scratch), outcome, task, chosen);
    arena_free(&scratch);
}

const char *setting_as_typed(const Setting *setting, const Settings *settings, const Table *table,
                             Arena *arena)
{
    return arena_format(arena, "%s %s", setting->name,
                        setting_text(setting, settings, table, arena));
}

void setting_text_fact(Facts *facts, const Setting *setting, const char *text)
{
    double number;
    if (setting->type->list != LIST_OF_NUMBERS || !number_parse(text, &number))
        fact_text(facts, setting->name, text);
    else if (setting->type->is_whole)
        fact_count(facts, setting->name, (size_t)number);
    else
        fact_number(facts, setting->name, number);
}

void setting_fact(Facts *facts, const Setting *setting, const Settings *settings,
                  const Table *table)
{
    setting_text_fact(facts, setting, setting_text(setting, settings, table, facts->arena));
}

static const char *interval_text(Score score, Interval interval, Arena *arena)
{
    if (isnan(interval.low))
        return "unknown";
    return arena_format(arena, "%s to %s", score_text(score, interval.low, arena),
                        score_text(score, interval.high, arena));
}

const char *score_with_interval(Score score, const Evaluation *evaluation, Arena *arena)
{
    const Outcome *outcome = evaluation->outcomes;
    return arena_format(
        arena, "%s %s (95%% interval %s)", score_info(score)->title,
        score_text(score, outcome->scores[score], arena),
        interval_text(score, evaluation_interval(evaluation, outcome, score), arena));
}

const char *p_value_text(double p, Arena *arena)
{
    if (isnan(p))
        return "";
    return p < 0.001 ? "<0.001" : arena_format(arena, "%.3f", p);
}

Value score_value(Score score, double number)
{
    return score_info(score)->percent ? PERCENT(number) : NUMBER(number);
}

Value target_value(const Problem *problem, double target)
{
    return problem->task == TASK_REGRESSION ? NUMBER(target)
                                            : TEXT(problem->labels.items[(size_t)target]);
}

const char *target_text(const Problem *problem, double target, Arena *arena)
{
    return problem->task == TASK_REGRESSION ? arena_format(arena, "%s", number_brief(target).text)
                                            : problem->labels.items[(size_t)target];
}

json_t *target_field(const Problem *problem, double target)
{
    return problem->task == TASK_REGRESSION ? field_from_number(target)
                                            : json_string(problem->labels.items[(size_t)target]);
}

Value cell_value(const Table *table, size_t row, size_t column)
{
    double cell = table_row(table, row)[column];
    NumberText unused;
    return table->columns[column].level_count ? TEXT(table_text(table, row, column, &unused))
                                              : NUMBER(cell);
}

Value origin_value(const Table *table, size_t row, Origin origin)
{
    if (origin.kind == ORIGIN_TABLE)
        return NUMBER(table->row_numbers[row]);
    return TEXT(origin.kind == ORIGIN_COPY ? "copy" : "synthetic");
}
