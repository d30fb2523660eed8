#include "knnlab/core/evaluate/answers.h"

#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

Answers answers_slice(Answers answers, size_t start, size_t end)
{
    assert(start <= end && end <= answers.count);
    answers.count = end - start;
    answers.truth += start;
    answers.predictions += start;
    if (answers.shares)
        answers.shares += start * answers.classes;
    return answers;
}

size_t answers_wrong(Answers answers)
{
    size_t wrong = 0;
    for (size_t i = 0; i < answers.count; i++)
        wrong += answers.truth[i] != answers.predictions[i];
    return wrong;
}

void answers_count(Answers answers, ClassCounts *counts)
{
    memset(counts, 0, answers.classes * sizeof *counts);
    for (size_t i = 0; i < answers.count; i++) {
        uint32_t actual = (uint32_t)answers.truth[i], predicted = (uint32_t)answers.predictions[i];
        counts[actual].actual++;
        counts[actual].right += actual == predicted;
        counts[predicted].predicted++;
    }
}

// Shares that are equal on paper must tie here too, whatever their last bits.
double answers_share(Answers answers, size_t row, size_t label)
{
    return rint(answers.shares[row * answers.classes + label] * 0x1p40) * 0x1p-40;
}
