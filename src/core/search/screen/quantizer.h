// A quantizer rounds rows to bytes, shorts or floats, and bounds the error of that: a row within
// some distance of a query never scores above quantizer_limit of that distance.
#ifndef KNNLAB_CORE_SEARCH_SCREEN_QUANTIZER_H
#define KNNLAB_CORE_SEARCH_SCREEN_QUANTIZER_H

#include "core/search/embedding.h"

typedef struct {
    const Embedding *embedding;
    const Kernels *kernels;
    RowFormat format;
    size_t words; // of one row
    RoundingGrid grid;
    double stretch;      // 1 + the relative error of a score
    double guess_margin; // the part of the slack by which a guess is widened
    double row_slack;    // the largest of any training row; whoever encodes them sets it
} Quantizer;

// False if the formula cannot serve the embedding. `origin` is zeroed, with room for the
// embedding's numbers and MAX_LANES more.
bool quantizer_make(Quantizer *quantizer, KernelFormula formula, const Embedding *embedding,
                    const Kernels *kernels, double *origin);
// About how many rows will pass for each that would with no rounding, when that `share` of all the
// rows is sought; 1 if the embedding is unprobed.
double quantizer_excess(const Quantizer *quantizer, double share);
// Whether a few outlying values make the step of a shared grid twice that which most rows need.
bool quantizer_has_outliers(const Quantizer *quantizer);

// Writes a point's words, and but for SHORT_ROWS may write MAX_LANES more. Returns its slack: how
// much rounding can add to a distance on the grid.
double quantizer_encode(const Quantizer *quantizer, const EmbeddedRow *point, uint32_t *words);
// For a tree: writes the floats of the matrix's rows that `points` names. Returns the largest
// slack.
double quantizer_encode_columns(const Quantizer *quantizer, const Matrix *matrix, bool are_queries,
                                PointColumns points);
int32_t quantizer_limit(const Quantizer *quantizer, double query_slack, double distance);
// Likely to be no less than quantizer_limit for the distance of a row with this score. Unproven.
int32_t quantizer_guess(const Quantizer *quantizer, double query_slack, int32_t score);

#endif
