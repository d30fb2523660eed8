// The notes under one prediction: on the query's values, and on its neighbors.
#include "explanation.h"

#include "commands/common/arguments.h"
#include "commands/common/dates.h"
#include "commands/common/step_notes.h"
#include "commands/common/values.h"

// Outside the data by more than a third of its width, a value is probably a typing mistake.
static void note_if_out_of_range(Call *call, const Problem *problem, size_t column, double cell)
{
    double least = INFINITY, greatest = -INFINITY;
    for (size_t i = 0; i < problem->rows.count; i++) {
        double value = table_row(problem->table, problem->rows.items[i])[column];
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
        double margin = greatest / 3 - least / 3;
        if (cell >= least - margin && cell <= greatest + margin)
            return;
    }
    const Column *own = &problem->table->columns[column];
    const char *advice = arguments_comma_advice(call);
    if (least < greatest)
        result_note(call->result, "%s %s is far outside the data's %s to %s%s%s", own->name,
                    dated_text(own, cell).text, dated_text(own, least).text,
                    dated_text(own, greatest).text, advice ? ". " : "", advice ? advice : "");
}

static void note_new_category(Call *call, const Column *column, const char *category)
{
    const char *meant = text_closest(category, (Strings){column->levels, column->level_count});
    result_note(call->result, "no row has the %s '%s'%s", column->name, category,
                meant ? arena_format(call->arena, "; did you mean '%s'?", meant) : "");
}

static void note_rebalancing(Call *call, const Model *model, const Explanation *explanation)
{
    if (model->even_size)
        result_note(
            call->result,
            "`rebalance weights` multiplies each vote by %zu / the training rows of its class",
            model->even_size);
    for (size_t i = 0; i < explanation->voter_count; i++) {
        if (model_origin(model, explanation->voters[i].row).kind == ORIGIN_BLEND) {
            result_note(call->result,
                        "some neighbors are synthetic: A~B was made between rows A and B");
            return;
        }
    }
}

void explanation_add_notes(Call *call, const Model *model, const Explanation *explanation)
{
    const Method *method = &call->settings.method;
    Result *result = call->result;
    if (explanation->decision == DECIDED_BY_BASELINE)
        result_note(result, "no row is within the radius, so this is just the training %s",
                    model->problem->task == TASK_REGRESSION ? "mean" : "majority");
    else if (explanation->voters[explanation->voter_count - 1].weight == 0 &&
             explanation->voters->distance == 0)
        result_note(result, "rows at distance 0 exist, so they alone vote");
    note_rebalancing(call, model, explanation);
    if (model_scales_numbers(model))
        result_note(result, "distances are on scaled values%s",
                    method->metric->scales_by_range ? "" : "; `normalize none` uses the raw ones");
    notes_on_maps(call);
    notes_on_noise(call, model, explanation);
}

void note_if_all_zeros(Call *call, const Model *model, const double *row, const char *name)
{
    if (!metric_needs_proportions(model->metric->chosen))
        return;
    for (size_t i = 0; i < model->matrix.columns; i++)
        if (row[i] != 0)
            return;
    bool by_scaling =
        model->preparation.normalize == NORMALIZE_MINMAX && model_scales_numbers(model);
    result_note(
        call->result,
        "%s is all zeros%s. Such a row has no proportions, so its %s distances say nothing%s", name,
        by_scaling ? " once scaled, as no value is above the training minimum" : "",
        model->metric->chosen->name, by_scaling ? "; try `normalize none`" : "");
}

void query_add_notes(Call *call, const Model *model, const Query *query)
{
    Result *result = call->result;
    for (size_t f = 0; f < model->preparation.feature_count; f++) {
        const Feature *feature = &model->preparation.features[f];
        const Column *column = &model->problem->table->columns[feature->source];
        double cell = table_row(query->table, query->row)[feature->source];
        if (model->preparation.keeps_missing && isnan(cell))
            result_note(result, "%s is missing, so its gap to every row is 1", column->name);
        else if (column->kind == COLUMN_NUMBER && isnan(cell))
            result_note(result, "%s is missing, and was taken as the training median, %s",
                        column->name, dated_text(column, feature->fill).text);
        else if (column->kind == COLUMN_NUMBER)
            note_if_out_of_range(call, model->problem, feature->source, cell);
        else if (cell >= (double)column->level_count)
            note_new_category(call, column,
                              cell_value(query->table, query->row, feature->source).text);
    }
}
