// The settings that say how neighbors become a prediction.
#include "records.h"

#include "knnlab/core/prepare/step.h"

static bool takes_votes(const Method *method)
{
    return !method->rival;
}

static bool counts_neighbors(const Method *method)
{
    if (method->rival)
        return method_prepares_for_k(method);
    return !vote_by_radius(&method->vote);
}

const Setting k_setting = {
    .name = "k",
    .help = "How many neighbors vote. A small k follows the noise, and a large one blurs the "
            "classes; `sweep` shows both, and `tune` chooses.",
    .values = "1 up to the number of training rows",
    .stage = STAGE_VOTE,
    .field = FIELD(method.vote.k),
    .type = &type_count,
    .initial.count = 5,
    .least = 1,
    .most = UINT32_MAX,
    .smooths = true,
    .always_named = true,
    .used_by_method = counts_neighbors,
    .unused_note = "k changes nothing here: it needs `radius off` and `model knn`",
};

const Setting weights_setting = {
    .name = "weights",
    .help = "What the vote of a neighbor at distance d is worth. Under `uniform` it is 1, under "
            "`distance` 1/d, and under `squared` 1/d^2. With D for the k-th distance, `triangular` "
            "gives 1 - (d/D) k/(k+1) and `gaussian` exp(-2 (d/D)^2). `rank` gives k minus the "
            "number of nearer rows.",
    .stage = STAGE_VOTE,
    .field = FIELD(method.vote.weights),
    .type = &type_choice,
    .choices = "uniform distance squared triangular gaussian rank",
    .used_by_method = takes_votes,
};

const Setting ties_setting = {
    .name = "ties",
    .help = "What happens when several rows are at the k-th distance. Under `share` they share the "
            "votes that are left. Under `first` the first in the file get them. Under `all` each "
            "gets a whole vote.",
    .stage = STAGE_VOTE,
    .field = FIELD(method.vote.ties),
    .type = &type_choice,
    .choices = "share first all",
    .used_by_method = takes_votes,
};

const Setting tiebreak_setting = {
    .name = "tiebreak",
    .help = "Which class wins a tied vote. `nearest` takes the one with the nearest voter, and "
            "`label` the one whose name sorts first.",
    .stage = STAGE_VOTE,
    .field = FIELD(method.vote.tiebreak),
    .type = &type_choice,
    .choices = "nearest label",
    .used_by_method = takes_votes,
};

const Setting radius_setting = {
    .name = "radius",
    .help = "Every row within this distance votes, instead of k.",
    .values = "off, or a distance",
    .stage = STAGE_VOTE,
    .field = FIELD(method.vote.radius),
    .type = &type_distance,
    .initial.number = RADIUS_OFF,
    .none = "off",
    .resets_on_load = true,
    .used_by_method = takes_votes,
};
