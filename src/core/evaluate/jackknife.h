// Gathers the Units of an evaluation and the Uncertainty of its scores, repeat by repeat.
#ifndef KNNLAB_CORE_EVALUATE_JACKKNIFE_H
#define KNNLAB_CORE_EVALUATE_JACKKNIFE_H

#include "knnlab/core/evaluate/evaluate.h"

typedef struct {
    const Experiment *experiment;
    Units *units;
    uint32_t *unit_of; // for each group or run: its unit plus 1, or 0 until it is tested
    size_t capacity;   // of the slots

    // The repeat at hand.
    const Split *split;
    uint32_t *slots;   // for each tested place
    uint32_t *leaders; // for each tested place, the first of many equal rows; NULL if none are
    double *scratch;   // for each worker
    size_t scratch_width;
} Jackknife;

// `first` is the split of the first repeat.
bool jackknife_start(Jackknife *jackknife, const Experiment *experiment, const Split *first,
                     Units *units, Arena *arena, Error *error);
// Makes room for the scores that the experiment follows.
bool jackknife_allocate(const Jackknife *jackknife, Outcome *outcome, Arena *arena, Error *error);
// The split and the arena must last until the repeat's answers are added.
bool jackknife_begin_repeat(Jackknife *jackknife, const Split *split, Arena *arena, Error *error);
// Workers may add to different outcomes at once.
void jackknife_add(const Jackknife *jackknife, Answers answers, size_t worker, Outcome *outcome);

#endif
