// With D the k-th distance, the m rows nearer than D get a whole vote and the t rows at D share the
// k - m that are left. A vote is that share times a weight. Nothing here depends on the order of
// the rows, unless the user asks for `ties first`.
#include "vote.h"

#include <assert.h>
#include <string.h>
#include <sys/param.h>

enum { CACHE_LINE = 64 }; // padding, so that two workers never write to the same one

enum { FEW_VOTERS = 32 }; // so many are counted anew for each k, rather than through a series

enum { WEIGHT_POWERS, VALUE_POWERS, REGRESSION_POWERS }; // in place of the classes

static Tally tally_new(size_t classes, Arena *arena)
{
    size_t powers = (classes + REGRESSION_POWERS) * MOST_SERIES_TERMS + CACHE_LINE / sizeof(Sum);
    return (Tally){.classes = ARENA_NEW(arena, double, classes + CACHE_LINE),
                   .powers = ARENA_NEW(arena, Sum, powers)};
}

Ballot *ballot_new(const Model *model, Arena *arena)
{
    size_t classes = model->problem->labels.count + CACHE_LINE;
    Ballot *ballot = arena_get(arena, 1, sizeof *ballot + CACHE_LINE);
    ballot->model = model;
    ballot->whole = tally_new(model->problem->labels.count, arena);
    ballot->tied = tally_new(model->problem->labels.count, arena);
    ballot->present = ARENA_NEW(arena, uint32_t, classes);
    ballot->is_present = ARENA_NEW(arena, bool, classes);
    ballot->standings = ARENA_NEW(arena, uint64_t, classes);
    return ballot;
}

static bool is_regression(const Ballot *ballot)
{
    return ballot->model->problem->task == TASK_REGRESSION;
}

static Sum *powers_of(const Tally *tally, size_t label)
{
    return tally->powers + label * MOST_SERIES_TERMS;
}

static void clear_tally(const Ballot *ballot, Tally *tally)
{
    for (size_t i = 0; i < ballot->present_count; i++)
        tally->classes[ballot->present[i]] = 0;
    tally->weight = tally->value = (Sum){0, 0};
    if (ballot->series.terms == 0)
        return;
    for (size_t i = 0; i < ballot->present_count; i++)
        memset(powers_of(tally, ballot->present[i]), 0, ballot->series.terms * sizeof(Sum));
    if (is_regression(ballot))
        memset(tally->powers, 0, sizeof(Sum[REGRESSION_POWERS][MOST_SERIES_TERMS]));
}

static void clear_ballot(Ballot *ballot)
{
    clear_tally(ballot, &ballot->whole);
    clear_tally(ballot, &ballot->tied);
    while (ballot->present_count)
        ballot->is_present[ballot->present[--ballot->present_count]] = false;
    ballot->nearer = ballot->end = 0;
}

void ballot_open(Ballot *ballot, const Neighbor *neighbors, size_t count, uint32_t left_out)
{
    if (ballot->present_count > 0 || ballot->end > 0)
        clear_ballot(ballot);
    ballot->neighbors = neighbors;
    ballot->neighbor_count = count;
    ballot->left_out = left_out;
    ballot->lead = 0;
    for (size_t place = 0; place < count; place++) // asked for together, the misses overlap
        __builtin_prefetch(&ballot->model->truth[neighbors[place].row]);
}

// The first place from `low` to `high` whose distance is beyond the limit, or `high`.
static size_t first_beyond(const Neighbor *neighbors, size_t low, size_t high, double limit,
                           bool or_equal)
{
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (neighbors[middle].distance > limit || (or_equal && neighbors[middle].distance == limit))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static size_t tie_start(const Ballot *ballot, size_t place)
{
    const Neighbor *neighbors = ballot->neighbors;
    double limit = neighbors[place].distance * (1 - TIE_TOLERANCE);
    if (place == 0 || neighbors[place - 1].distance < limit)
        return place;
    return first_beyond(neighbors, 0, place, limit, true);
}

static size_t tie_end(const Ballot *ballot, size_t from, double distance)
{
    double limit = distance * (1 + TIE_TOLERANCE);
    if (from == ballot->neighbor_count || ballot->neighbors[from].distance > limit)
        return from;
    return first_beyond(ballot->neighbors, from, ballot->neighbor_count, limit, false);
}

// The last in the file of the `votes` tied rows that come first. Rows that tie only within the
// tolerance are not in file order, so it is found by bisection.
static uint32_t last_voting_row(const Neighbor *tied, size_t count, size_t votes)
{
    if (tied[0].distance == tied[count - 1].distance)
        return tied[votes - 1].row;
    uint32_t low = 0, high = UINT32_MAX;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        size_t voting = 0;
        for (size_t i = 0; i < count; i++)
            voting += tied[i].row <= middle;
        if (voting >= votes)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// Weights that use only a row's own distance are the same at every k.
static bool weights_follow_k(Weights weights)
{
    return weights != WEIGHTS_UNIFORM && weights != WEIGHTS_DISTANCE && weights != WEIGHTS_SQUARED;
}

// The k and the D of a weight's formula.
static double votes_under(const VoteRule *rule, size_t end)
{
    return (double)(vote_by_radius(rule) ? end : rule->k);
}

static double reach_under(const VoteRule *rule, const Neighbor *neighbors)
{
    return vote_by_radius(rule) ? rule->radius : neighbors[rule->k - 1].distance;
}

static double nearer_rows(const Ballot *ballot, size_t place)
{
    return (double)tie_start(ballot, MIN(place, ballot->nearer));
}

static inline double kernel_weight(const Ballot *ballot, size_t place)
{
    const VoteRule *rule = &ballot->rule;
    double votes = votes_under(rule, ballot->end), reach = reach_under(rule, ballot->neighbors);
    if (rule->weights == WEIGHTS_RANK)
        return votes - nearer_rows(ballot, place);
    double distance = ballot->neighbors[place].distance;
    double fraction = distance < reach ? distance / reach : 1;
    if (distance == 0)
        fraction = 0;
    return rule->weights == WEIGHTS_GAUSSIAN ? exp(-2 * fraction * fraction)
                                             : 1 - fraction * votes / (votes + 1);
}

// 1/d is taken relative to the nearest row's. That cannot overflow, and where the nearest is at
// distance 0 it leaves the vote to the rows that are.
static inline double weight_at(const Ballot *ballot, size_t place)
{
    if (ballot->rule.weights == WEIGHTS_UNIFORM)
        return 1;
    if (weights_follow_k(ballot->rule.weights))
        return kernel_weight(ballot, place);
    double nearest = ballot->neighbors[0].distance, distance = ballot->neighbors[place].distance;
    double ratio = distance == nearest ? 1 : nearest / distance;
    return ballot->rule.weights == WEIGHTS_SQUARED ? ratio * ratio : ratio;
}

static bool may_vote(const Ballot *ballot, size_t place)
{
    return place < ballot->nearer || ballot->neighbors[place].row <= ballot->last_tied_row;
}

static void note_present(Ballot *ballot, uint32_t label)
{
    ballot->present[ballot->present_count] = label;
    ballot->present_count += !ballot->is_present[label];
    ballot->is_present[label] = true;
}

static void add_powers(Ballot *ballot, const Tally *tally, size_t place, double truth)
{
    const WeightSeries *series = &ballot->series;
    double position = series->unit > 0 ? ballot->neighbors[place].distance / series->unit
                                       : nearer_rows(ballot, place);
    if (is_regression(ballot)) {
        weight_series_add(series, powers_of(tally, WEIGHT_POWERS), position, 1);
        weight_series_add(series, powers_of(tally, VALUE_POWERS), position, truth);
        return;
    }
    note_present(ballot, (uint32_t)truth);
    weight_series_add(series, powers_of(tally, (size_t)truth), position, 1);
}

static void total_powers(const Ballot *ballot, Tally *tally)
{
    const WeightSeries *series = &ballot->series;
    for (size_t i = 0; i < ballot->present_count; i++)
        tally->classes[ballot->present[i]] =
            weight_series_total(series, powers_of(tally, ballot->present[i]));
    if (!is_regression(ballot))
        return;
    tally->weight.sum = weight_series_total(series, powers_of(tally, WEIGHT_POWERS));
    tally->value.sum = weight_series_total(series, powers_of(tally, VALUE_POWERS));
}

static void add_votes(Ballot *ballot, Tally *tally, size_t start, size_t end)
{
    bool regression = is_regression(ballot), by_series = ballot->series.terms > 0;
    for (size_t place = start; place < end; place++) {
        if (!may_vote(ballot, place))
            continue;
        double truth = ballot->model->truth[ballot->neighbors[place].row];
        if (by_series) {
            add_powers(ballot, tally, place, truth);
        } else if (regression) {
            double weight = weight_at(ballot, place);
            sum_add(&tally->weight, weight);
            sum_add(&tally->value, weight * truth);
        } else {
            note_present(ballot, (uint32_t)truth);
            tally->classes[(uint32_t)truth] += weight_at(ballot, place);
        }
    }
}

// Takes on the rule, and clears the tallies unless they can grow into its own.
static void adopt_rule(Ballot *ballot, const VoteRule *rule, size_t nearer, size_t end)
{
    if (rule->weights != ballot->rule.weights || nearer < ballot->nearer) {
        clear_ballot(ballot);
        ballot->series.terms = 0;
    }
    ballot->rule = *rule;
    if (!weights_follow_k(rule->weights))
        return;
    WeightSeries series = {0};
    if (end > FEW_VOTERS)
        weight_series_make(&series, rule->weights, votes_under(rule, end),
                           reach_under(rule, ballot->neighbors));
    if (series.terms == 0 || ballot->series.terms == 0 || series.unit != ballot->series.unit)
        clear_ballot(ballot);
    ballot->series = series;
}

// Rows at exactly one distance are in file order, so `ties first` takes them from the front.
static void add_tied_votes(Ballot *ballot, uint32_t last_row, bool are_new)
{
    const Neighbor *neighbors = ballot->neighbors;
    size_t start = ballot->nearer, end = ballot->end;
    bool from_front =
        last_row != UINT32_MAX && neighbors[start].distance == neighbors[end - 1].distance;
    if (from_front)
        end = ballot->rule.k;
    if (from_front && !are_new && last_row > ballot->last_tied_row)
        start = ballot->tied_counted;
    else
        clear_tally(ballot, &ballot->tied);
    ballot->last_tied_row = last_row;
    ballot->tied_counted = end;
    add_votes(ballot, &ballot->tied, start, end);
}

// Brings the two tallies up to date for this rule, counting only what the last rule did not.
static void collect_votes(Ballot *ballot, const VoteRule *rule)
{
    size_t nearer, end;
    uint32_t last_row = UINT32_MAX;
    ballot->tied_share = 1;
    if (vote_by_radius(rule)) {
        nearer = end = tie_end(ballot, 0, rule->radius);
    } else {
        nearer = tie_start(ballot, rule->k - 1);
        end = tie_end(ballot, rule->k, ballot->neighbors[rule->k - 1].distance);
        if (end > rule->k && rule->ties == TIES_SHARE)
            ballot->tied_share = (double)(rule->k - nearer) / (double)(end - nearer);
        if (end > rule->k && rule->ties == TIES_FIRST)
            last_row = last_voting_row(ballot->neighbors + nearer, end - nearer, rule->k - nearer);
    }
    adopt_rule(ballot, rule, nearer, end);
    size_t counted = ballot->nearer;
    bool has_moved = nearer != counted || end != ballot->end;
    ballot->nearer = nearer;
    ballot->end = end;
    add_votes(ballot, &ballot->whole, counted, nearer);
    if (has_moved || last_row != ballot->last_tied_row)
        add_tied_votes(ballot, last_row, has_moved);
    if (ballot->series.terms == 0)
        return;
    total_powers(ballot, &ballot->whole);
    total_powers(ballot, &ballot->tied);
}

static size_t absent_class(const Ballot *ballot)
{
    return ballot->left_out == NONE_LEFT_OUT ? SIZE_MAX
                                             : (size_t)ballot->model->truth[ballot->left_out];
}

static size_t class_size(const Ballot *ballot, size_t label)
{
    return ballot->model->class_sizes[label] - (label == absent_class(ballot));
}

static double class_weight(const Ballot *ballot, size_t label)
{
    if (ballot->model->even_size == 0)
        return 1;
    return (double)ballot->model->even_size / (double)MAX(class_size(ballot, label), 1);
}

static double total_of(const Ballot *ballot, size_t label)
{
    return class_weight(ballot, label) *
           (ballot->whole.classes[label] + ballot->tied_share * ballot->tied.classes[label]);
}

// A class that missed its threshold is out of the running.
static double running_total(const Ballot *ballot, size_t label)
{
    return label == ballot->excluded ? -1 : total_of(ballot, label);
}

// Among the classes whose total reaches `enough`: the nearest voter, then the size, then the label.
static size_t break_tie_by_nearest(const Ballot *ballot, double enough, Decision *decision)
{
    size_t winner = SIZE_MAX;
    double limit = INFINITY;
    *decision = DECIDED_BY_NEAREST;
    for (size_t place = 0; place < ballot->end; place++) {
        Neighbor neighbor = ballot->neighbors[place];
        size_t label = (size_t)ballot->model->truth[neighbor.row];
        if (neighbor.distance > limit)
            break;
        if (label == winner || running_total(ballot, label) < enough || !may_vote(ballot, place))
            continue;
        if (winner == SIZE_MAX) {
            winner = label;
            limit = neighbor.distance * (1 + TIE_TOLERANCE);
        } else if (class_size(ballot, label) == class_size(ballot, winner)) {
            winner = MIN(winner, label);
            *decision = DECIDED_BY_LABEL;
        } else if (class_size(ballot, label) > class_size(ballot, winner)) {
            winner = label;
            *decision = DECIDED_BY_SIZE;
        } else if (*decision == DECIDED_BY_NEAREST) {
            *decision = DECIDED_BY_SIZE;
        }
    }
    return winner;
}

// Then the vote says nothing about the query, and a tie must not bring the query back in.
static bool all_rows_vote_alike(const Ballot *ballot)
{
    size_t rows = ballot->model->rows.count - (ballot->left_out != NONE_LEFT_OUT);
    return ballot->end == rows && ballot->rule.weights == WEIGHTS_UNIFORM &&
           ballot->tied_share == 1 && ballot->last_tied_row == UINT32_MAX;
}

static size_t winning_class(Ballot *ballot, Decision *decision)
{
    double most = 0, second = 0;
    for (size_t i = 0; i < ballot->present_count; i++) {
        double total = running_total(ballot, ballot->present[i]);
        second = MAX(second, MIN(most, total));
        most = MAX(most, total);
    }
    ballot->lead = most * (1 - 2 * TIE_TOLERANCE) - second;
    double enough = most * (1 - TIE_TOLERANCE);
    size_t leaders = 0, first = SIZE_MAX;
    for (size_t i = 0; i < ballot->present_count; i++) {
        bool leads = running_total(ballot, ballot->present[i]) >= enough;
        leaders += leads;
        first = MIN(first, leads ? ballot->present[i] : SIZE_MAX);
    }
    if (leaders > 1 && ballot->rule.tiebreak == TIEBREAK_NEAREST && !all_rows_vote_alike(ballot))
        return break_tie_by_nearest(ballot, enough, decision);
    *decision = leaders > 1 ? DECIDED_BY_LABEL : DECIDED_BY_VOTE;
    return first;
}

// The positive class if it reaches the threshold, else the winner among the others.
static size_t class_by_threshold(Ballot *ballot, Decision *decision)
{
    size_t positive = problem_positive(ballot->model->problem, ballot->rule.positive);
    assert(positive != NO_CLASS);
    double total = 0;
    for (size_t i = 0; i < ballot->present_count; i++)
        total += total_of(ballot, ballot->present[i]);
    if (total_of(ballot, positive) >= ballot->rule.threshold.share * total * (1 - TIE_TOLERANCE))
        return positive;
    ballot->excluded = positive;
    return winning_class(ballot, decision);
}

// With no neighbor at all, the training rows vote.
static double votes_of(const Ballot *ballot, size_t label)
{
    return ballot->end ? total_of(ballot, label) : (double)class_size(ballot, label);
}

static double all_votes(const Ballot *ballot)
{
    double total = 0;
    for (size_t label = 0; label < ballot->model->problem->labels.count; label++)
        total += votes_of(ballot, label);
    return total;
}

static void write_shares(const Ballot *ballot, double *shares)
{
    double total = all_votes(ballot);
    for (size_t label = 0; label < ballot->model->problem->labels.count; label++)
        shares[label] = votes_of(ballot, label) / total;
}

// With no neighbor at all: the training majority or mean, less the row that is left out.
static double baseline_guess(const Ballot *ballot)
{
    const Model *model = ballot->model;
    if (model->problem->task == TASK_REGRESSION) {
        if (ballot->left_out == NONE_LEFT_OUT)
            return model->mean;
        return model->mean +
               (model->mean - model->truth[ballot->left_out]) / (double)(model->rows.count - 1);
    }
    return (double)problem_largest_class(model->problem, model->class_sizes, absent_class(ballot));
}

static double combine(Sum whole, Sum tied, double tied_share)
{
    return (whole.sum + whole.error) + tied_share * (tied.sum + tied.error);
}

double ballot_count(Ballot *ballot, const VoteRule *rule, Decision *decision, double *shares)
{
    collect_votes(ballot, rule);
    if (shares)
        write_shares(ballot, shares);
    *decision = ballot->end ? DECIDED_BY_VOTE : DECIDED_BY_BASELINE;
    if (*decision == DECIDED_BY_BASELINE)
        return baseline_guess(ballot);
    ballot->excluded = NO_CLASS;
    if (rule->threshold.is_on)
        return (double)class_by_threshold(ballot, decision);
    if (ballot->model->problem->task == TASK_CLASSIFICATION)
        return (double)winning_class(ballot, decision);
    return combine(ballot->whole.value, ballot->tied.value, ballot->tied_share) /
           combine(ballot->whole.weight, ballot->tied.weight, ballot->tied_share);
}

// Each further neighbor brings at most one vote, so a lead that is larger than their number holds.
static bool lead_holds(const Ballot *ballot, const VoteRule *rule)
{
    const VoteRule *counted = &ballot->rule;
    if (rule->threshold.is_on || counted->threshold.is_on || ballot->model->even_size)
        return false;
    return rule->k >= counted->k && (double)(rule->k - counted->k) < ballot->lead &&
           rule->weights == counted->weights && !weights_follow_k(rule->weights) &&
           rule->ties == counted->ties && rule->ties == TIES_SHARE && !vote_by_radius(rule);
}

static bool counts_heads(const VoteRule *rule)
{
    return rule->weights == WEIGHTS_UNIFORM && !rule->threshold.is_on && !vote_by_radius(rule) &&
           rule->tiebreak == TIEBREAK_NEAREST;
}

// A short way for the usual case: each row has one vote, and k rises from rule to rule. It answers
// the rules up to the first that needs more, and returns how many they are.
//
// A class's standing has its votes in the high half, and in the low half is the larger the nearer
// its first voter is. So the best standing wins, unless equal votes meet equal distances.
static size_t count_heads(Ballot *ballot, const VoteRule *rules, const Batch *batch, size_t at)
{
    const uint64_t one_vote = 1ULL << 32;
    const Neighbor *neighbors = ballot->neighbors;
    const double *truth = ballot->model->truth;
    size_t count = MIN(ballot->neighbor_count, ballot->model->rows.count - 2);
    uint64_t *standings = ballot->standings, best = 0, shared_votes = 0;
    size_t place = 0, rule = 0;
    bool has_ties = false, ends_in_tie = false;
    for (; rule < batch->rule_count && counts_heads(&rules[rule]); rule++) {
        size_t k = rules[rule].k;
        if (k < place || k > count)
            break;
        for (; place < k; place++) {
            uint64_t *standing = &standings[(uint32_t)truth[neighbors[place].row]];
            *standing = MAX(*standing, UINT32_MAX - place) + one_vote;
            shared_votes = *standing >> 32 == best >> 32 ? best >> 32 : shared_votes;
            best = MAX(best, *standing);
            ends_in_tie =
                place + 1 < ballot->neighbor_count &&
                neighbors[place + 1].distance <= neighbors[place].distance * (1 + TIE_TOLERANCE);
            has_ties |= ends_in_tie;
        }
        bool is_shared = shared_votes == best >> 32;
        if (has_ties && (ends_in_tie || is_shared))
            break;
        batch->predictions[at + rule] = truth[neighbors[UINT32_MAX - (uint32_t)best].row];
        if (batch->decisions)
            batch->decisions[at + rule] = is_shared ? DECIDED_BY_NEAREST : DECIDED_BY_VOTE;
    }
    for (size_t i = 0; i < place; i++)
        standings[(uint32_t)truth[neighbors[i].row]] = 0;
    return rule;
}

static void keep_neighbors(const Ballot *ballot, NeighborSample *sample, size_t place)
{
    size_t list = rows_find(sample->places, place);
    if (list == NO_ROW)
        return;
    sample->counts[list] = (uint32_t)MIN(ballot->neighbor_count, sample->width);
    for (size_t rank = 0; rank < sample->counts[list]; rank++) {
        uint32_t row = ballot->neighbors[rank].row;
        // A synthetic row gets a number that no row of the table has.
        sample->rows[list * sample->width + rank] = model_row_is_synthetic(ballot->model, row)
                                                        ? UINT32_MAX - row
                                                        : ballot->model->rows.items[row];
    }
}

void ballot_answer(Ballot *ballot, const VoteRule *rules, const Batch *batch, size_t place)
{
    if (batch->sample)
        keep_neighbors(ballot, batch->sample, place);
    size_t classes = ballot->model->problem->labels.count;
    size_t rule = 0, at = place * batch->rule_count;
    if (classes > 0 && !ballot->model->even_size && !batch->shares && !batch->winning_shares)
        rule = count_heads(ballot, rules, batch, at);
    for (at += rule; rule < batch->rule_count; rule++, at++) {
        Decision decision = DECIDED_BY_VOTE;
        double *shares = batch->shares ? batch->shares + at * classes : NULL;
        batch->predictions[at] =
            !shares && !batch->winning_shares && lead_holds(ballot, &rules[rule])
                ? batch->predictions[at - 1]
                : ballot_count(ballot, &rules[rule], &decision, shares);
        if (batch->winning_shares)
            batch->winning_shares[at] =
                votes_of(ballot, (size_t)batch->predictions[at]) / all_votes(ballot);
        if (batch->decisions)
            batch->decisions[at] = (uint8_t)decision;
    }
}

void vote_widen_search(const VoteRule *rule, Search *search)
{
    if (vote_by_radius(rule))
        search->radius = MAX(search->radius, rule->radius);
    else
        search->k = MAX(search->k, rule->k);
}

Voter ballot_voter(const Ballot *ballot, size_t place)
{
    Neighbor neighbor = ballot->neighbors[place];
    double share = 1;
    if (place >= ballot->nearer)
        share = may_vote(ballot, place) ? ballot->tied_share : 0;
    double weight = weight_at(ballot, place), nearest = ballot->neighbors[0].distance;
    if (nearest > 0 && ballot->rule.weights == WEIGHTS_DISTANCE)
        weight /= nearest;
    if (nearest > 0 && ballot->rule.weights == WEIGHTS_SQUARED)
        weight = weight / nearest / nearest;
    if (ballot->model->even_size)
        weight *= class_weight(ballot, (size_t)ballot->model->truth[neighbor.row]);
    return (Voter){neighbor.row, neighbor.distance, share, weight};
}
