// The jackknife. A row's influence is the score less the score without that row, or 0 where either
// is undefined. Each function fills one number for each answer.
#ifndef KNNLAB_CORE_EVALUATE_INFLUENCE_H
#define KNNLAB_CORE_EVALUATE_INFLUENCE_H

#include "knnlab/core/evaluate/score.h"

void influence_measure(const ScoreInfo *score, Answers answers, double *influences);

// The shortcuts for ScoreInfo.influences.
void influence_on_rmse(Answers answers, double *influences);
void influence_on_mae(Answers answers, double *influences);
void influence_on_r2(Answers answers, double *influences);
void influence_on_auc(Answers answers, double *influences);
void influence_on_ap(Answers answers, double *influences);

#endif
