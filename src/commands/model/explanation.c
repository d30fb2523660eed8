#include "explanation.h"

#include "commands/common/dates.h"
#include "commands/common/values.h"

#include <assert.h>

enum { SCREEN_VOTERS = 25, MOST_VALUE_CELLS = 200 * 1000 };

bool has_feature_parts_or_note(Call *call, const Model *model)
{
    const Step *mixing = preparation_mixing_step(&model->preparation);
    if (mixing) {
        result_note(call->result,
                    "`%s` mixes the features, so the distance has no breakdown by feature",
                    mixing->name);
        return false;
    }
    if (!metric_has_parts(model->metric)) {
        result_note(call->result, "%s distance has no breakdown by feature",
                    model->metric->chosen->name);
        return false;
    }
    return true;
}

bool model_scales_numbers(const Model *model)
{
    if (model->preparation.transform_count > 0 && !preparation_mixing_step(&model->preparation))
        return true;
    for (size_t f = 0; f < model->preparation.feature_count; f++)
        if (model->preparation.features[f].coding == CODING_NUMBER)
            return model->preparation.normalize != NORMALIZE_NONE;
    return false;
}

bool query_explain(Call *call, const Model *model, Query *query)
{
    return model_prepare(model, query->table, (Rows){&query->row, 1}, &query->prepared, call->arena,
                         call->error) &&
           model_explain(model, &call->settings.method.vote, &query->prepared, &query->explanation,
                         call->arena, call->error);
}

static Value voter_name(Call *call, const Table *table, size_t row, Origin origin)
{
    uint32_t number = table->row_numbers[row];
    if (origin.kind == ORIGIN_COPY)
        return TEXT(arena_format(call->arena, "copy of %u", number));
    if (origin.kind == ORIGIN_BLEND)
        return TEXT(arena_format(call->arena, "%u~%u", number, table->row_numbers[origin.partner]));
    return NUMBER(number);
}

// One feature of a row of the model, in the units of the table.
static Value voter_cell(const Model *model, size_t row, size_t f)
{
    const Table *table = model->table;
    const Feature *feature = &model->preparation.features[f];
    size_t source = model->rows.items[row];
    Origin origin = model_origin(model, row);
    if (origin.kind != ORIGIN_BLEND)
        return cell_value(table, source, feature->source);
    if (feature->coding == CODING_NUMBER) {
        double value = origin_between(origin, feature_read(feature, table_row(table, source)),
                                      feature_read(feature, table_row(table, origin.partner)));
        return NUMBER(value);
    }
    if (preparation_mixing_step(&model->preparation))
        return TEXT(""); // then it is a blend of two categories
    return cell_value(table, origin_is_nearer_partner(origin) ? origin.partner : source,
                      feature->source);
}

static void show_voters(Call *call, const Model *model, const Query *query)
{
    const Problem *problem = model->problem;
    const Table *table = problem->table;
    const Explanation *explanation = &query->explanation;
    bool named = table->name_column != NO_COLUMN && table->name_column != problem->target &&
                 !columns_contain(problem->features, table->name_column);
    Columns features = problem->features;
    if (table->image_width || table->is_series ||
        features.count * explanation->voter_count > MOST_VALUE_CELLS)
        features.count = 0;

    Listing *listing = result_listing(call->result, "row");
    listing->screen_rows = SCREEN_VOTERS + 1;
    listing->keep_last = 3;
    listing_add(listing, value_toned(TEXT("query"), TONE_STRONG));
    if (named) {
        listing_heading(listing, table->columns[table->name_column].name);
        listing_add(listing, query->table == table
                                 ? cell_value(table, query->row, table->name_column)
                                 : TEXT(""));
    }
    for (size_t f = 0; f < features.count; f++) {
        listing_heading(listing, table->columns[features.items[f]].name);
        Value cell =
            dated_value(&table->columns[features.items[f]],
                        cell_value(query->table, query->row, features.items[f]), call->arena);
        listing_add(listing, value_toned(cell, TONE_STRONG));
    }
    const char *last[] = {table->columns[problem->target].name, "distance", "vote"};
    for (size_t i = 0; i < COUNT_OF(last); i++) {
        listing_heading(listing, last[i]);
        listing_add(listing, TEXT(i ? "" : "?"));
    }
    for (size_t i = 0; i < explanation->voter_count && !progress_is_cancelled(model->progress);
         i++) {
        Voter voter = explanation->voters[i];
        size_t row = model->rows.items[voter.row];
        Origin origin = model_origin(model, voter.row);
        bool real = origin.kind != ORIGIN_BLEND;
        listing_add(listing, voter_name(call, table, row, origin));
        if (named)
            listing_add(listing, real ? cell_value(table, row, table->name_column) : TEXT(""));
        for (size_t f = 0; f < features.count; f++)
            listing_add(listing, dated_value(&table->columns[features.items[f]],
                                             voter_cell(model, voter.row, f), call->arena));
        listing_add(listing, target_value(problem, model->truth[voter.row]));
        listing_add(listing, NUMBER(voter.distance));
        listing_add(listing, NUMBER(voter.share * voter.weight));
    }
}

static void show_distance_tie(Call *call, const Explanation *explanation)
{
    const VoteRule *rule = &call->settings.method.vote;
    if (vote_by_radius(rule) || explanation->nearer + explanation->tied <= rule->k)
        return;
    size_t votes_left = rule->k - explanation->nearer;
    static const char *const outcomes[] = {
        [TIES_SHARE] = "they share",
        [TIES_FIRST] = "file order decides",
        [TIES_ALL] = "all vote",
    };
    result_text(call->result, TONE_PLAIN, "tie: %zu rows at distance %s want the last %s, so %s",
                explanation->tied,
                number_brief(explanation->voters[explanation->nearer].distance).text,
                votes_left == 1 ? "vote" : arena_format(call->arena, "%zu votes", votes_left),
                outcomes[rule->ties]);
}

void explanation_show_threshold(Call *call, const Model *model, const Explanation *explanation)
{
    const VoteRule *rule = &call->settings.method.vote;
    if (!rule->threshold.is_on || explanation->decision == DECIDED_BY_BASELINE)
        return;
    size_t positive = problem_positive(model->problem, rule->positive);
    result_text(call->result, TONE_PLAIN, "threshold: %s needs %s%% of the vote, and has %s%%",
                model->problem->labels.items[positive],
                number_brief(100 * rule->threshold.share).text,
                number_brief(100 * explanation->shares[positive]).text);
}

static void show_tally(Call *call, const Model *model, const Explanation *explanation)
{
    Strings labels = model->problem->labels, parts = {0};
    double *votes = ARENA_NEW(call->arena, double, labels.count);
    for (size_t i = 0; i < explanation->voter_count; i++) {
        Voter voter = explanation->voters[i];
        votes[(size_t)model->truth[voter.row]] += voter.share * voter.weight;
    }
    // From the most votes down; of equals, the winner first.
    for (size_t next = (size_t)explanation->prediction;;) {
        for (size_t label = 0; label < labels.count; label++)
            next = votes[label] > votes[next] * (1 + TIE_TOLERANCE) ? label : next;
        if (!(votes[next] > 0))
            break;
        strings_format(&parts, call->arena, "%s for %s (%.0f%%)", number_brief(votes[next]).text,
                       labels.items[next], 100 * explanation->shares[next]);
        votes[next] = 0;
    }
    result_text(call->result, TONE_PLAIN, "tally: %s", strings_join(parts, ", ", call->arena));
    explanation_show_threshold(call, model, explanation);

    static const char *const reasons[] = {
        [DECIDED_BY_NEAREST] = "it has the nearest voter",
        [DECIDED_BY_SIZE] = "the nearest voters tie too, and it has more training rows",
        [DECIDED_BY_LABEL] = "its label comes first",
    };
    assert(explanation->decision < COUNT_OF(reasons));
    if (explanation->decision != DECIDED_BY_VOTE)
        result_text(call->result, TONE_PLAIN, "tie: the vote is level, and %s wins because %s",
                    labels.items[(size_t)explanation->prediction], reasons[explanation->decision]);
}

static void show_mean(Call *call, const Model *model, const Explanation *explanation)
{
    double weights = 0, sum = 0;
    for (size_t i = 0; i < explanation->voter_count; i++) {
        Voter voter = explanation->voters[i];
        weights += voter.share * voter.weight;
        sum += voter.share * voter.weight * model->truth[voter.row];
    }
    result_text(call->result, TONE_PLAIN, "mean: sum of vote x value / sum of votes = %s / %s",
                number_brief(sum).text, number_brief(weights).text);
}

void explanation_show(Call *call, const Model *model, const Query *query)
{
    const Explanation *explanation = &query->explanation;
    if (explanation->voter_count) {
        show_voters(call, model, query);
        show_distance_tie(call, explanation);
        if (model->problem->task == TASK_CLASSIFICATION)
            show_tally(call, model, explanation);
        else
            show_mean(call, model, explanation);
    }
    result_text(call->result, TONE_GOOD, "prediction: %s",
                target_text(model->problem, explanation->prediction, call->arena));
    explanation_fields(call, model, query);
}

typedef struct {
    Voter voter; // its row is the number that people see
    OriginKind kind;
    uint32_t partner;
    double truth;
} ListedVoter;

// What the JSON reads from, so that a million neighbors stay small.
typedef struct {
    Strings labels; // none in regression
    ListedVoter *items;
} VoterList;

static json_t *neighbor_field(const void *source, size_t index)
{
    const VoterList *list = source;
    const ListedVoter *listed = &list->items[index];
    json_t *neighbor = json_object();
    field_count(neighbor, listed->kind == ORIGIN_TABLE ? "row" : "made_from", listed->voter.row);
    if (listed->kind == ORIGIN_BLEND)
        field_count(neighbor, "made_toward", listed->partner);
    field_number(neighbor, "distance", listed->voter.distance);
    field_number(neighbor, "share", listed->voter.share);
    field_number(neighbor, "weight", listed->voter.weight);
    if (list->labels.count) {
        field_text(neighbor, "label", list->labels.items[(size_t)listed->truth]);
        return neighbor;
    }
    field_text(neighbor, "label", number_exact(listed->truth).text);
    field_number(neighbor, "value", listed->truth);
    return neighbor;
}

static void add_neighbors_field(Result *result, const Model *model, const Explanation *explanation)
{
    const uint32_t *numbers = model->problem->table->row_numbers;
    VoterList *list = ARENA_NEW(&result->arena, VoterList, 1);
    list->labels = strings_copy(model->problem->labels, &result->arena);
    list->items = ARENA_NEW(&result->arena, ListedVoter, explanation->voter_count);
    size_t count = 0;
    for (; count < explanation->voter_count && !progress_is_cancelled(model->progress); count++) {
        Voter voter = explanation->voters[count];
        Origin origin = model_origin(model, voter.row);
        ListedVoter *listed = &list->items[count];
        *listed =
            (ListedVoter){.voter = voter, .kind = origin.kind, .truth = model->truth[voter.row]};
        listed->voter.row = numbers[model->rows.items[voter.row]];
        if (origin.kind == ORIGIN_BLEND)
            listed->partner = numbers[origin.partner];
    }
    result_computed_field(
        result, (ComputedField){
                    .name = "neighbors", .count = count, .item = neighbor_field, .source = list});
}

void explanation_fields(Call *call, const Model *model, const Query *query)
{
    const Problem *problem = model->problem;
    const Explanation *explanation = &query->explanation;
    json_t *fields = call->result->fields;
    json_object_set_new(fields, "prediction", target_field(problem, explanation->prediction));
    json_t *votes = field_object(fields, "votes");
    for (size_t label = 0; label < problem->labels.count; label++)
        field_number(votes, problem->labels.items[label], explanation->shares[label]);
    add_neighbors_field(call->result, model, explanation);
    note_if_all_zeros(call, model, matrix_row(&query->prepared, 0), "the query");
    explanation_add_notes(call, model, explanation);
    query_add_notes(call, model, query);
}
