// Drawing a role for each row: the step between a plan and a split.
#ifndef KNNLAB_CORE_EVALUATE_ROLES_H
#define KNNLAB_CORE_EVALUATE_ROLES_H

#include "knnlab/base/random.h"
#include "knnlab/core/evaluate/split.h"

enum { UNUSED, TRAINS, TESTED }; // in cross-validation, TESTED + the row's fold

typedef struct {
    uint32_t *items; // by place among the rows
    size_t folds;    // may be fewer than planned, where groups or blocks are few
} Roles;

// A holdout or folds of the problem's rows.
bool roles_draw(Roles *roles, const Problem *problem, const SplitPlan *plan, Random *random,
                Arena *arena, Error *error);
// Gives `role` to a sample of one of the two files, of the size that the plan has for that role.
bool roles_sample_file(Roles *roles, const Problem *problem, const SplitPlan *plan, uint32_t role,
                       Random *random, Arena *arena, Error *error);
// Turns the roles of the rows of plan->origin into those of the problem's rows.
bool roles_carry_over(Roles *roles, const Problem *problem, const SplitPlan *plan, Arena *arena,
                      Error *error);

#endif
